#include "link/varyings/bundles.h"

static struct format format_of(const struct varying *varying)
{
    return (struct format){ir_scalar_type(varying->output->type),
                           varying->output->qualifiers & IO_OWN_TO_EACH_SIDE,
                           varying->input->qualifiers & IO_OWN_TO_EACH_SIDE};
}

static bool same_format(struct format a, struct format b)
{
    return a.scalar == b.scalar && a.of_output == b.of_output && a.of_input == b.of_input;
}

/* The least format that holds both. The bits of another type need full precision. */
static struct format join_formats(struct format a, struct format b)
{
    uint32_t relaxed = a.scalar == b.scalar ? IO_RELAXED : 0;
    return (struct format){
        a.scalar->op == SpvOpTypeInt ? a.scalar : b.scalar,
        (a.of_output & b.of_output & relaxed) | ((a.of_output | b.of_output) & IO_INVARIANT),
        (a.of_input & b.of_input & relaxed) | ((a.of_input | b.of_input) & IO_INVARIANT)};
}

struct format format_of_bundle(const struct bundle *bundle)
{
    struct format format = format_of(bundle->varyings[bundle->size - 1]);
    for (uint32_t i = bundle->size - 1; i-- > 0;)
        if (bundle->varyings[i])
            format = join_formats(format_of(bundle->varyings[i]), format);
    return format;
}

/* The fullest bundle that has `size` components free, or else the emptiest one. */
static struct bundle *choose_bundle(struct bundle *bundles, uint32_t count, uint32_t size)
{
    struct bundle *fullest = NULL;
    struct bundle *emptiest = bundles;
    for (struct bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        if (bundle->size + size <= IR_MAX_VECTOR && (!fullest || bundle->size > fullest->size))
            fullest = bundle;
        if (bundle->size < emptiest->size)
            emptiest = bundle;
    }
    return fullest ? fullest : emptiest;
}

static void place_vector(struct bundle *bundles, uint32_t count, const struct bundle *vector)
{
    for (uint32_t lane = 0; lane < vector->size;) {
        struct bundle *bundle = choose_bundle(bundles, count, vector->size - lane);
        while (lane < vector->size && bundle->size < IR_MAX_VECTOR)
            bundle->varyings[bundle->size++] = vector->varyings[lane++];
    }
}

/* Packs the class of vector `first`, the largest vectors first, and marks them as done. */
static void pack_class(struct ir_arena *scratch, const bundle_array *vectors, uint32_t first,
                       bool *done, bundle_array *packed)
{
    struct varying example = *vectors->at[first].varyings[0];
    uint32_t start = packed->count;
    uint32_t components = 0;
    for (uint32_t i = first; i < vectors->count; i++)
        components += same_class(example, *vectors->at[i].varyings[0]) ? vectors->at[i].size : 0;
    for (uint32_t i = 0; i < components; i += IR_MAX_VECTOR)
        IR_PUSH(scratch, *packed, (struct bundle){0});
    for (uint32_t size = IR_MAX_VECTOR; size > 0 && packed->count > start; size--) {
        for (uint32_t i = first; i < vectors->count; i++) {
            if (vectors->at[i].size == size && same_class(example, *vectors->at[i].varyings[0])) {
                place_vector(packed->at + start, packed->count - start, &vectors->at[i]);
                done[i] = true;
            }
        }
    }
}

static bool is_exact(const struct varying *varying)
{
    return io_is_needed(varying->output, IO_EXACT) || io_is_needed(varying->input, IO_EXACT);
}

static bool can_share_location(struct varying a, struct varying b)
{
    const struct ir_inst *x = ir_scalar_type(a.output->type);
    const struct ir_inst *y = ir_scalar_type(b.output->type);
    return same_route(a, b) &&
           (x == y || (ir_bit_width(x) == 32 && ir_bit_width(y) == 32 && !is_interpolated(a)));
}

static struct bundle with_guest(struct bundle host, const struct varying *guest)
{
    host.varyings[host.size++] = guest;
    return host;
}

static bool can_host(const struct bundle *host, const struct varying *guest)
{
    if (!host->size || host->size == IR_MAX_VECTOR ||
        !can_share_location(*host->varyings[0], *guest))
        return false;
    struct bundle joined = with_guest(*host, guest);
    struct format format = format_of_bundle(&joined);
    for (uint32_t i = 0; i < joined.size; i++)
        if (is_exact(joined.varyings[i]) && !same_format(format, format_of(joined.varyings[i])))
            return false;
    return true;
}

/* A host is best if it has room for all `remaining` guests, and next best if it keeps its format.
 */
static uint32_t rank_host(const struct bundle *host, const struct varying *guest,
                          uint32_t remaining)
{
    if (!can_host(host, guest))
        return 0;
    struct bundle joined = with_guest(*host, guest);
    return 1U + 2U * (host->size + remaining <= IR_MAX_VECTOR) +
           same_format(format_of_bundle(host), format_of_bundle(&joined));
}

/* NULL if there is none. */
static struct bundle *choose_host(const bundle_array *bundles, const struct varying *guest,
                                  uint32_t remaining)
{
    struct bundle *best = NULL;
    uint32_t best_rank = 0;
    for (uint32_t i = 0; i < bundles->count; i++) {
        uint32_t rank = rank_host(&bundles->at[i], guest, remaining);
        if (rank > best_rank) {
            best = &bundles->at[i];
            best_rank = rank;
        }
    }
    return best;
}

/* Empties the bundle into the others, or changes nothing if they cannot take all of it. */
static void try_to_dissolve(const bundle_array *bundles, struct bundle *bundle)
{
    struct bundle *hosts[IR_MAX_VECTOR] = {0};
    uint32_t size = bundle->size;
    bundle->size = 0;
    for (uint32_t moved = 0; moved < size; moved++) {
        hosts[moved] = choose_host(bundles, bundle->varyings[moved], size - moved);
        if (!hosts[moved]) {
            while (moved > 0)
                hosts[--moved]->size--;
            bundle->size = size;
            return;
        }
        *hosts[moved] = with_guest(*hosts[moved], bundle->varyings[moved]);
    }
}

bundle_array fill_bundles(struct ir_arena *scratch, const bundle_array *vectors)
{
    bundle_array bundles = {0};
    bool *done = IR_NEW(scratch, bool, vectors->count);
    for (uint32_t i = 0; i < vectors->count; i++)
        if (!done[i])
            pack_class(scratch, vectors, i, done, &bundles);

    for (uint32_t size = 1; size < IR_MAX_VECTOR; size++)
        for (uint32_t i = 0; i < bundles.count; i++)
            if (bundles.at[i].size == size)
                try_to_dissolve(&bundles, &bundles.at[i]);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < bundles.count; i++)
        if (bundles.at[i].size)
            bundles.at[kept++] = bundles.at[i];
    bundles.count = kept;
    return bundles;
}
