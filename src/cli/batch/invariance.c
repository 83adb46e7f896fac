#include "cli/batch/invariance.h"

#include <stdlib.h>

#include "cli/base/keyed.h"

/* The shaders that became several binaries, and two uses that differ of the earliest of them. */
struct splits {
    size_t count;
    const struct slot *first, *second;
};

static struct splits find_splits(const struct keyed *uses, size_t count)
{
    struct splits splits = {0};
    for (size_t at = 0, end = 0; at < count; at = end) {
        const struct slot *first = uses[at].item;
        const struct slot *other = first;
        end = keyed_run_end(uses, count, at);
        while (++at < end && digest_compare(other->output, first->output) == 0)
            other = uses[at].item;
        if (digest_compare(other->output, first->output) == 0)
            continue;
        splits.count++;
        if (!splits.first || first < splits.first)
            splits = (struct splits){splits.count, first, other};
    }
    return splits;
}

static void report(const struct splits *splits, struct diagnostics *diagnostics)
{
    struct place place = place_of_file(splits->first->stage->module);
    diagnose_warning(diagnostics, place,
                     "this shader became different binaries in pipelines \"%s\" and \"%s\", so a "
                     "depth prepass may not match its colour pass; declare Position invariant "
                     "(in GLSL, \"invariant gl_Position;\")",
                     splits->first->job->pipeline->name, splits->second->job->pipeline->name);
    if (splits->count > 1)
        diagnose_note(diagnostics, place, "the same holds for %zu other shader%s",
                      splits->count - 1, splits->count > 2 ? "s" : "");
}

void invariance_warn(const struct batch *batch, struct diagnostics *diagnostics)
{
    struct keyed *uses = calloc(batch->slot_count, sizeof *uses);
    if (!uses) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return;
    }
    size_t count = 0;
    for (struct slot *slot = batch->slots; slot != batch->slots + batch->slot_count; slot++)
        if (slot->job->succeeded && slot->position_may_vary)
            uses[count++] = (struct keyed){slot->shader, slot};
    keyed_sort(uses, count);
    struct splits splits = find_splits(uses, count);
    free(uses);
    if (splits.first)
        report(&splits, diagnostics);
}
