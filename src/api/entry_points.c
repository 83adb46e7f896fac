/*
 * Each entry point is read, optimized and written as if it were alone, and the results are joined.
 *
 * The first entry point of each stage is read from the whole module, so that it keeps the unused
 * declarations that its stage and the options ask for. The others are read from slices, so that
 * time grows with the number of entry points and not with its square.
 */
#include "api/entry_points.h"

#include "facts/measure.h"
#include "ir/binary/features.h"
#include "ir/binary/renumber.h"
#include "ir/binary/write.h"
#include "link/entries/join.h"
#include "link/pipeline.h"
#include "link/varyings/invariance.h"
#include "passes/optimize.h"

bool asks_for_all_entry_points(struct ir_context *context, const spvlto_stage *given)
{
    if (given->parsed || given->entry || given->kind != SPVLTO_STAGE_ANY)
        return false;
    struct ir_binary binary = ir_open_binary(context, given->words, given->word_count);
    return ir_list_entry_points(context, &binary).count > 1;
}

/* Makes the entry point the linker's only stage. Every output stays, so `keep` does not apply. */
static struct stage *load_alone(struct linker *linker, const spvlto_stage *given,
                                const struct original *unread)
{
    struct stage *stage = linker->stages;
    *stage = (struct stage){.given.name = given->name, .kind = unread->entry.stage};
    stage->original = read_original(&linker->context, given, unread);
    const struct ir_spec_value *values = stage->original.specialization.values;
    stage->shader.module =
        values ? read_baked(&linker->context, &stage->original, values) : stage->original.module;
    memset(linker->boundaries, 0, sizeof linker->boundaries);
    linker->stage_count = 1;
    return stage;
}

/* Where a pass finds one of these anywhere in a module, it is careful with all memory. */
struct cautions {
    bool has_coherent, has_volatile;
};

static void share_cautions(struct cautions *cautions, struct ir_module *module)
{
    cautions->has_coherent |= module->has_coherent;
    cautions->has_volatile |= module->has_volatile;
    module->has_coherent = cautions->has_coherent;
    module->has_volatile = cautions->has_volatile;
}

static struct original find_part(struct ir_context *context, struct entry_point_job *job,
                                 uint32_t index, uint32_t *seen_stages)
{
    const uint32_t *words = words_of(&job->whole, job->slicer.entry_points.at[index]);
    struct original part = {.binary = job->whole.binary,
                            .entry = ir_decode_entry_point(&context->lasting, words)};
    if (*seen_stages & 1U << part.entry.stage) {
        part.binary = slice_entry_point(&job->slicer, index, &context->lasting);
        part.entry = ir_list_entry_points(context, &part.binary).at[0];
        job->is_in_slice = true;
    }
    *seen_stages |= 1U << part.entry.stage;
    part.entry.has_siblings = true;
    return part;
}

/* Inlining a function into each of many entry points multiplies it, as many calls do. */
static void note_shared_functions(struct ir_module *module, const struct outline *whole,
                                  const uint32_t *counts)
{
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct ir_function *function = module->functions.at[i];
        const struct piece *piece =
            whole->definitions[module->file_ids.at[function->definition->id]];
        uint32_t count = piece ? counts[piece - whole->pieces.at] : 0;
        function->other_entry_points = count ? count - 1 : 0;
    }
}

static struct ir_binary optimize_and_join(struct linker *linker, const spvlto_stage *given,
                                          struct entry_point_job *job, uint32_t entry_count)
{
    struct ir_context *context = &linker->context;
    struct joiner joiner = {.arena = &job->arena, .original = &job->whole};
    struct cautions cautions = {0};
    uint32_t seen_stages = 0;
    const uint32_t *counts = count_entry_points(&job->slicer);
    for (uint32_t i = 0; i < entry_count; i++) {
        ir_arena_reset(&context->lasting);
        linker->passes = read_pass_options(context, &linker->options);
        struct original part = find_part(context, job, i, &seen_stages);
        struct stage *stage = load_alone(linker, given, &part);
        struct ir_module *module = stage->shader.module;
        share_cautions(&cautions, module);
        note_shared_functions(module, &job->whole, counts);
        optimize_lone_stage(linker);
        result_of(linker, stage)->result.position_may_vary |= position_may_vary(linker, stage);
        make_portable(&stage->shader, &linker->passes);
        struct ir_binary written = ir_write(module, linker->options.strip_debug, module->arena);
        join_part(&joiner, written, module->original_ids);
        job->is_in_slice = false;
    }
    struct ir_binary joined =
        ir_trim_features(&context->scratch, finish_joining(&joiner, &job->arena));
    return ir_number_by_definition(&context->scratch, &joined,
                                   find_checked_roles(&context->scratch, &joined),
                                   &linker->output.arena);
}

static struct ir_binary copy_unchanged(struct linker *linker, const spvlto_stage *given,
                                       const struct original *whole)
{
    struct stage *stage = load_alone(linker, given, whole);
    spvlto_result *result = &result_of(linker, stage)->result;
    optimize_lone_stage(linker);
    write_pipeline(linker);
    result->position_may_vary = copy_lacks_invariant(&whole->binary);
    return (struct ir_binary){result->words, result->word_count};
}

static struct ir_unknown find_unknown(struct ir_arena *arena, const struct ir_binary *binary,
                                      const ir_entry_point_array *entries)
{
    struct ir_unknown unknown = ir_find_unknown(arena, binary);
    for (uint32_t i = 0; i < entries->count && !unknown.what; i++) {
        const uint32_t *words = entries->at[i].words;
        if (entries->at[i].stage == SPVLTO_STAGE_ANY)
            unknown = (struct ir_unknown){ir_format(arena, "execution model %u", words[1]),
                                          (size_t)(words - binary->words)};
    }
    return unknown;
}

void optimize_entry_points(struct linker *linker, const spvlto_stage *given,
                           struct entry_point_job *job)
{
    struct ir_context *context = job->arena.context = &linker->context;
    struct original whole = {.binary = ir_open_binary(context, given->words, given->word_count)};
    ir_entry_point_array entries = ir_list_entry_points(context, &whole.binary);
    whole.entry = entries.at[0];
    whole.unknown = find_unknown(&context->lasting, &whole.binary, &entries);

    spvlto_result *result = &linker->output.stages[0].result;
    result->before = measure_module(context, &whole.binary, NULL);
    struct ir_binary joined;
    if (whole.unknown.what) {
        joined = copy_unchanged(linker, given, &whole);
    } else {
        const uint8_t *roles = find_checked_roles(&job->arena, &whole.binary);
        struct ir_binary compact =
            ir_compact_ids(&context->scratch, &whole.binary, roles, &job->arena);
        job->whole = outline_module(&job->arena, compact, roles);
        job->slicer = start_slicing(&job->arena, &job->whole, given->specialize_count > 0);
        joined = optimize_and_join(linker, given, job, entries.count);
    }
    result->kind = SPVLTO_STAGE_ANY;
    result->entry = "";
    result->words = joined.words;
    result->word_count = joined.word_count;
    result->after = measure_module(context, &joined, NULL);
    linker->output.stage_count = 1;
}

void end_entry_point_job(struct entry_point_job *job, const spvlto_allocator *allocator,
                         spvlto_error *error)
{
    if (error && job->is_in_slice)
        error->word = word_in_whole(&job->slicer, error->word);
    ir_arena_release(&job->arena, allocator);
}
