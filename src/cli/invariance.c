/* Jobs keep no words, so shaders are compared by their hashes. */
#include "cli/invariance.h"

#include <stdlib.h>

#include "cli/job.h"

static uint64_t mix(uint64_t hash, uint32_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static uint64_t hash_words(const uint32_t *words, size_t count)
{
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = mix(hash, words[i]);
    return hash;
}

struct position_writer invariance_find_writer(const spvlto_stage *stages,
                                              const spvlto_pipeline *optimized)
{
    const spvlto_result *result = NULL;
    for (size_t i = 0; (result = spvlto_pipeline_stage(optimized, i)) != NULL; i++) {
        if (!result->position_may_vary)
            continue;
        const spvlto_stage *stage = &stages[result->source];
        uint64_t source = mix(hash_words(stage->words, stage->word_count), result->kind);
        for (const char *letter = result->entry; *letter; letter++)
            source = mix(source, (unsigned char)*letter);
        return (struct position_writer){stage->name, source,
                                        hash_words(result->words, result->word_count)};
    }
    return (struct position_writer){0};
}

struct use {
    uint64_t source;
    const struct job *job;
};

static int compare_uses(const void *left_pointer, const void *right_pointer)
{
    const struct use *left = left_pointer;
    const struct use *right = right_pointer;
    if (left->source != right->source)
        return left->source < right->source ? -1 : 1;
    return (left->job > right->job) - (left->job < right->job);
}

/* The shaders that became several binaries, and two jobs that differ on the earliest of them. */
struct splits {
    size_t count;
    const struct job *first, *second;
};

/* The uses are sorted by source, and then in the order of their jobs. */
static struct splits find_splits(const struct use *uses, size_t count)
{
    struct splits splits = {0};
    for (size_t i = 0; i < count;) {
        const struct use *first = &uses[i];
        const struct job *other = NULL;
        for (; i < count && uses[i].source == first->source; i++)
            if (!other && uses[i].job->position_writer.binary != first->job->position_writer.binary)
                other = uses[i].job;
        if (!other)
            continue;
        splits.count++;
        if (!splits.first || first->job < splits.first) {
            splits.first = first->job;
            splits.second = other;
        }
    }
    return splits;
}

static void report(const struct splits *splits, struct diagnostics *diagnostics)
{
    struct place place = place_of_file(splits->first->position_writer.module);
    diagnose_warning(diagnostics, place,
                     "this shader became different binaries in pipelines \"%s\" and \"%s\", so a "
                     "depth prepass may not match its colour pass; declare Position invariant "
                     "(in GLSL, \"invariant gl_Position;\")",
                     splits->first->pipeline->name, splits->second->pipeline->name);
    if (splits->count > 1)
        diagnose_note(diagnostics, place, "the same holds for %zu other shader%s",
                      splits->count - 1, splits->count > 2 ? "s" : "");
}

void invariance_warn(const struct job *jobs, size_t job_count, struct diagnostics *diagnostics)
{
    struct use *uses = calloc(job_count, sizeof *uses);
    if (!uses) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < job_count; i++)
        if (jobs[i].written && jobs[i].position_writer.module)
            uses[count++] = (struct use){jobs[i].position_writer.source, &jobs[i]};
    qsort(uses, count, sizeof *uses, compare_uses);
    struct splits splits = find_splits(uses, count);
    free(uses);
    if (splits.first)
        report(&splits, diagnostics);
}
