/*
 * When ids count up, one more instruction changes every id after it, and a compressor finds little
 * that two versions of a shader share. A canonical id is a hash of what is near its definition:
 *
 * - For a global, its declaration and decorations, but not the members of a struct, which trimming
 *   changes from one module to the next.
 * - For a local, the shape of its instruction. If that id is taken, those of the last two
 *   instructions, then four, and so on: the less an id depends on, the more modules agree on it.
 *
 * Drivers allocate tables by id, so each kind has a range that is only a few times its number.
 */
#include "ir/binary/renumber.h"

#include "ir/binary/write.h"
#include "ir/intern.h"

enum {
    MIN_RANGE = 1024, /* small modules share a size, and so their ids */
    IDS_PER_GLOBAL = 2,
    IDS_PER_LOCAL = 4,
    MAX_WINDOW = 16
};

struct numbering {
    struct ir_binary binary; /* with compact ids, which index the tables */
    const uint8_t *roles;
    uint32_t *ids;    /* the new id, or 0 */
    uint32_t *hashes; /* of a global; 0 for a local */
};

/* The new ids from `first` on. */
struct range {
    uint32_t first, size; /* the size is a power of two */
    bool *is_taken;
    uint32_t *visits; /* how often a hash has led to each place */
};

static struct numbering start_numbering(struct ir_arena *scratch, const struct ir_binary *binary,
                                        const uint8_t *roles, struct ir_arena *into)
{
    struct ir_binary compact = ir_compact_ids(scratch, binary, roles, into);
    return (struct numbering){compact, roles, IR_NEW(scratch, uint32_t, compact.words[3]),
                              IR_NEW(scratch, uint32_t, compact.words[3])};
}

/* Gives the ids that nothing defines the numbers from `bound` on. */
static struct ir_binary apply(const struct numbering *numbering, uint32_t bound)
{
    uint32_t *words = (uint32_t *)numbering->binary.words;
    for (size_t i = 0; i < numbering->binary.word_count; i++) {
        if (numbering->roles[i] == IR_WORD_LITERAL)
            continue;
        if (!numbering->ids[words[i]])
            numbering->ids[words[i]] = bound++;
        words[i] = numbering->ids[words[i]];
    }
    words[3] = bound;
    return numbering->binary;
}

static const uint8_t *roles_of(const struct numbering *numbering, const uint32_t *inst)
{
    return numbering->roles + (inst - numbering->binary.words);
}

/* The id that the instruction defines, or 0. */
static uint32_t result_of(const struct numbering *numbering, const uint32_t *inst)
{
    const uint8_t *roles = roles_of(numbering, inst);
    for (uint32_t i = 1; i <= 2 && i < ir_word_count(inst); i++)
        if (roles[i] == IR_WORD_RESULT)
            return inst[i];
    return 0;
}

struct ir_binary ir_number_by_definition(struct ir_arena *scratch, const struct ir_binary *binary,
                                         const uint8_t *roles, struct ir_arena *into)
{
    struct numbering numbering = start_numbering(scratch, binary, roles, into);
    uint32_t bound = 1;
    IR_EACH_ENCODED (inst, &numbering.binary) {
        uint32_t result = result_of(&numbering, inst);
        if (result && !numbering.ids[result])
            numbering.ids[result] = bound++;
    }
    return apply(&numbering, bound);
}

/* Of the words from `first` on, with each global's hash in place of its id. */
static uint32_t hash_words(const struct numbering *numbering, const uint32_t *inst, uint32_t first)
{
    const uint8_t *roles = roles_of(numbering, inst);
    uint32_t hash = ir_hash_step(0, *inst);
    for (uint32_t i = first; i < ir_word_count(inst); i++)
        hash =
            ir_hash_step(hash, roles[i] == IR_WORD_LITERAL ? inst[i] : numbering->hashes[inst[i]]);
    return hash;
}

/* The opcode, the type and the literals. */
static uint32_t hash_shape(const struct numbering *numbering, const uint32_t *inst)
{
    const uint8_t *roles = roles_of(numbering, inst);
    uint32_t hash = ir_hash_step(0, *inst);
    for (uint32_t i = 1; i < ir_word_count(inst); i++)
        if (roles[i] == IR_WORD_LITERAL)
            hash = ir_hash_step(hash, inst[i]);
        else if (i == 1)
            hash = ir_hash_step(hash, numbering->hashes[inst[i]]);
    return hash;
}

/* A binding or a location says best which variable this is. */
static uint32_t hash_global(const struct numbering *numbering, const uint32_t *inst,
                            uint32_t decorations)
{
    if (ir_opcode(inst) == SpvOpTypeStruct)
        return ir_hash_step(0, SpvOpTypeStruct);
    bool is_decorated_variable = ir_opcode(inst) == SpvOpVariable && decorations;
    return ir_hash_step(
        is_decorated_variable ? ir_word_at(inst, 3) : hash_words(numbering, inst, 1), decorations);
}

/* Returns how many globals there are. */
static uint32_t hash_globals(struct ir_arena *scratch, const struct numbering *numbering)
{
    uint32_t *decorations = IR_NEW(scratch, uint32_t, numbering->binary.words[3]);
    uint32_t count = 0;
    IR_EACH_ENCODED (inst, &numbering->binary) {
        uint32_t result = result_of(numbering, inst);
        if (ir_opcode(inst) == SpvOpFunction)
            break;
        if (ir_opcode(inst) == SpvOpDecorate)
            decorations[ir_word_at(inst, 1)] += hash_words(numbering, inst, 2);
        if (result && !numbering->hashes[result]) {
            numbering->hashes[result] =
                hash_global(numbering, inst, decorations[result]) | 1U << 31;
            count++;
        }
    }
    return count;
}

static struct range new_range(struct ir_arena *scratch, uint32_t first, uint32_t wanted)
{
    uint32_t size = MIN_RANGE;
    while (size < wanted)
        size *= 2;
    return (struct range){first, size, IR_NEW(scratch, bool, size),
                          IR_NEW(scratch, uint32_t, size)};
}

/* Repeated code has equal hashes, so each visit to a place that is taken goes on to another. */
static uint32_t take_id(const struct range *range, uint32_t hash)
{
    uint32_t place = hash & (range->size - 1);
    for (uint32_t *visits = &range->visits[place]; range->is_taken[place];)
        place = ir_hash_step(hash, ++*visits) & (range->size - 1);
    range->is_taken[place] = true;
    return range->first + place;
}

/* `shapes` is a ring of those of the last instructions, and the newest is at `last`. */
static uint32_t take_local_id(const struct range *range, const uint32_t *shapes, uint32_t last)
{
    uint32_t hash = 0;
    for (uint32_t length = 0, window = 1; window <= MAX_WINDOW; window *= 2) {
        for (; length < window; length++)
            hash = ir_hash_step(hash, shapes[(last - length) % MAX_WINDOW]);
        if (!range->is_taken[hash & (range->size - 1)])
            break;
    }
    return take_id(range, hash);
}

struct ir_binary ir_canonicalize_ids(struct ir_arena *scratch, const struct ir_binary *binary,
                                     const uint8_t *roles, struct ir_arena *into)
{
    struct numbering numbering = start_numbering(scratch, binary, roles, into);
    uint32_t id_count = numbering.binary.words[3];
    /* A range is less than twice what is wanted, so below this the result keeps SPIR-V's limit. */
    if (id_count > IR_MAX_ID_BOUND / (2 * IDS_PER_LOCAL + 2))
        return ir_number_by_definition(scratch, binary, roles, into);
    uint32_t global_count = hash_globals(scratch, &numbering);
    struct range globals = new_range(scratch, 1, global_count * IDS_PER_GLOBAL);
    struct range locals =
        new_range(scratch, globals.first + globals.size, (id_count - global_count) * IDS_PER_LOCAL);

    uint32_t shapes[MAX_WINDOW] = {0}, last = 0, highest = 0;
    bool in_code = false;
    IR_EACH_ENCODED (inst, &numbering.binary) {
        uint32_t result = result_of(&numbering, inst);
        in_code |= ir_opcode(inst) == SpvOpFunction;
        if (in_code)
            shapes[++last % MAX_WINDOW] = hash_shape(&numbering, inst);
        if (!result || numbering.ids[result])
            continue;
        uint32_t id = in_code ? take_local_id(&locals, shapes, last)
                              : take_id(&globals, numbering.hashes[result]);
        numbering.ids[result] = id;
        highest = id > highest ? id : highest;
    }
    return apply(&numbering, highest + 1);
}
