/* The functions of spvlto.h. Each call gets its context here, and ir_fail() jumps back to here. */
#include <stdlib.h>

#include "api/entry_points.h"
#include "api/parsed.h"
#include "api/set.h"
#include "facts/describe.h"
#include "facts/explain.h"
#include "ir/grammar.h"
#include "ir/stages.h"
#include "link/edits/edits.h"
#include "link/pipeline.h"
#include "link/stages.h"

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static void release_nothing(void *user, void *memory, size_t size)
{
    (void)user;
    (void)memory;
    (void)size;
}

static spvlto_allocator complete_allocator(const spvlto_allocator *given)
{
    if (!given || (!given->allocate && !given->release))
        return (spvlto_allocator){allocate_with_malloc, release_with_free, NULL};
    return (spvlto_allocator){given->allocate, given->release ? given->release : release_nothing,
                              given->user};
}

static void require(struct ir_context *context, bool is_given, const char *argument)
{
    if (!is_given)
        ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD, "%s must not be NULL",
                argument);
}

/* A field that a later release adds must not start in what an older caller passes as padding. */
#define ENDS_WITH(type, field) (sizeof(type) == offsetof(type, field) + sizeof(((type *)0)->field))
_Static_assert(ENDS_WITH(spvlto_stage, specialization_info), "spvlto_stage has tail padding");
_Static_assert(ENDS_WITH(spvlto_options, spec_default_count), "spvlto_options has tail padding");
_Static_assert(ENDS_WITH(spvlto_result, keep_count), "spvlto_result has tail padding");

/* A caller that was built against an older header passes a shorter struct. */
static void copy_known_fields(void *to, size_t known_size, const void *from, size_t size)
{
    memcpy(to, from, size < known_size ? size : known_size);
}

static spvlto_stage complete_stage(struct ir_context *context, const void *stage, size_t size)
{
    spvlto_stage given = {0};
    copy_known_fields(&given, sizeof given, stage, size);
    if (!given.name)
        given.name = "(unnamed module)";
    context->blamed = given.name;
    require(context, given.words || !given.word_count || given.parsed, "`words`");
    require(context, given.keep || !given.keep_count, "`keep`");
    require(context, given.specialize || !given.specialize_count, "`specialize`");
    require(context, given.may_read || !given.may_read_count, "`may_read`");
    require(context, given.shared_needs || !given.shared_need_count, "`shared_needs`");
    return given;
}

typedef void *task(struct ir_context *context, void *arguments);

/* The context lives in the caller's frame, which a longjmp to this one leaves intact. */
static void *attempt(struct ir_context *context, task *run, void *arguments)
{
    if (setjmp(context->on_failure))
        return NULL;
    require(context, context->allocator.allocate, "the allocator's `allocate`");
    return run(context, arguments);
}

/* Runs a task in a zeroed context, and releases that. Returns NULL if the task fails. */
static void *run_task(struct ir_context *context, const spvlto_allocator *allocator,
                      spvlto_error *error, task *run, void *arguments)
{
    spvlto_error ignored;
    context->allocator = complete_allocator(allocator);
    context->error = error ? error : &ignored;
    context->lasting.context = context->scratch.context = context;
    void *result = attempt(context, run, arguments);
    ir_arena_release(&context->lasting, &context->allocator);
    ir_arena_release(&context->scratch, &context->allocator);
    context->error = NULL;
    return result;
}

/* Takes both by value, because the originals lie in the memory that it releases. */
static void release_all(struct ir_arena arena, spvlto_allocator allocator)
{
    ir_arena_release(&arena, &allocator);
}

static void optimize(struct linker *linker)
{
    settle_pipeline(linker);
    pack_pipeline(linker);
    describe_outputs(linker);
    finish_pipeline(linker);
    describe_keep(linker);
    write_pipeline(linker);
    describe_modules(linker);
    describe_unused(linker);
    edit_pipeline(linker);
    describe_stages(linker);
}

static void optimize_alone(struct linker *linker, const spvlto_stage *given,
                           struct entry_point_job *job)
{
    if (asks_for_all_entry_points(&linker->context, given)) {
        optimize_entry_points(linker, given, job);
        return;
    }
    struct stage stage = load_stage(linker, given, 0);
    add_stage(linker, &stage);
    optimize_lone_stage(linker);
    write_pipeline(linker);
    describe_modules(linker);
    describe_unused(linker);
    describe_stages(linker);
}

static void find_live_outputs(struct linker *linker)
{
    find_pipeline_liveness(linker);
    describe_liveness(linker);
    describe_stages(linker);
}

struct linking {
    const char *stages; /* or, for a set, its pipelines */
    size_t stage_count, stage_size;
    void (*work)(struct linker *linker); /* NULL: explain the output below */
    spvlto_stage_kind asked_stage;
    const spvlto_output *asked_output;
    size_t member_size; /* of a set's spvlto_member */
    struct linker linker;
    struct entry_point_job entry_points;
};

static struct linker *start_linker(struct ir_context *context, struct linking *linking)
{
    struct linker *linker = &linking->linker;
    linker->output.arena.context = context;
    linker->output.allocator = context->allocator;
    linker->output.stages = IR_NEW(&linker->output.arena, struct stage_result, MAX_STAGES);
    linker->stages = linker->own_stages;
    linker->options.drop_unused |= linker->options.optimize_size;
    linker->passes = read_pass_options(context, &linker->options);
    const spvlto_state *state = &linker->options.state;
    require(context, linking->stages || !linking->stage_count, "`stages`");
    require(context, state->blend || !state->blend_count, "`blend`");
    return linker;
}

static spvlto_pipeline *publish(struct linker *linker)
{
    spvlto_pipeline *pipeline = ir_reserve(&linker->output.arena, sizeof *pipeline);
    *pipeline = linker->output;
    return pipeline;
}

static void *link_stages(struct ir_context *context, void *arguments)
{
    struct linking *linking = arguments;
    struct linker *linker = start_linker(context, linking);
    require(context, linking->work || linking->asked_output, "`output`");
    for (size_t i = 0; i < linking->stage_count; i++) {
        spvlto_stage given =
            complete_stage(context, linking->stages + i * linking->stage_size, linking->stage_size);
        struct stage stage = load_stage(linker, &given, i);
        add_stage(linker, &stage);
    }
    if (linking->work)
        linking->work(linker);
    else
        explain_pipeline(linker, linking->asked_stage, linking->asked_output);
    return publish(linker);
}

static void *transform_module(struct ir_context *context, void *arguments)
{
    struct linking *linking = arguments;
    struct linker *linker = start_linker(context, linking);
    spvlto_stage given = complete_stage(context, linking->stages, linking->stage_size);
    edit_input(linker, &given, &linking->entry_points.arena);
    if (!linker->options.no_optimize)
        optimize_alone(linker, &given, &linking->entry_points);
    edit_output(linker, &given);
    return publish(linker);
}

static spvlto_member complete_member(struct ir_context *context, const struct linking *linking,
                                     size_t index)
{
    static const spvlto_state unknown;
    spvlto_member member = {0};
    copy_known_fields(&member, sizeof member, linking->stages + index * linking->member_size,
                      linking->member_size);
    member.state = member.state ? member.state : &unknown;
    context->blamed = NULL;
    require(context, member.stages || !member.stage_count, "`stages`");
    require(context, member.shaders || !member.stage_count, "`shaders`");
    require(context, member.state->blend || !member.state->blend_count, "`blend`");
    spvlto_stage *stages = IR_NEW(&context->lasting, spvlto_stage, member.stage_count);
    for (size_t i = 0; i < member.stage_count; i++)
        stages[i] = complete_stage(context, (const char *)member.stages + i * linking->stage_size,
                                   linking->stage_size);
    member.stages = stages;
    return member;
}

static void *link_set(struct ir_context *context, void *arguments)
{
    struct linking *linking = arguments;
    struct linker *linker = start_linker(context, linking);
    spvlto_member *members = IR_NEW(&context->lasting, spvlto_member, linking->stage_count);
    for (size_t i = 0; i < linking->stage_count; i++)
        members[i] = complete_member(context, linking, i);
    return optimize_set(linker, members, linking->stage_count);
}

static void *run_linker(task *run, struct linking *linking, const spvlto_options *options,
                        size_t options_size, spvlto_error *error)
{
    struct linker *linker = &linking->linker;
    if (options)
        copy_known_fields(&linker->options, sizeof linker->options, options, options_size);
    void *pipeline = run_task(&linker->context, linker->options.allocator, error, run, linking);
    end_entry_point_job(&linking->entry_points, &linker->context.allocator,
                        pipeline ? NULL : error);
    if (!pipeline)
        release_all(linker->output.arena, linker->context.allocator);
    return pipeline;
}

spvlto_pipeline *spvlto_optimize_sized(const spvlto_stage *stages, size_t stage_count,
                                       size_t stage_size, const spvlto_options *options,
                                       size_t options_size, spvlto_error *error)
{
    struct linking linking = {(const char *)stages, stage_count, stage_size, .work = optimize};
    return run_linker(link_stages, &linking, options, options_size, error);
}

spvlto_pipeline *spvlto_optimize_module_sized(const spvlto_stage *module, size_t stage_size,
                                              const spvlto_options *options, size_t options_size,
                                              spvlto_error *error)
{
    struct linking linking = {(const char *)module, 1, .stage_size = stage_size};
    spvlto_pipeline *pipeline =
        run_linker(transform_module, &linking, options, options_size, error);
    if (!pipeline && error && edits_move_words(&linking.linker.options))
        error->word = SPVLTO_NO_WORD;
    return pipeline;
}

spvlto_set *spvlto_optimize_set_sized(const spvlto_member *members, size_t member_count,
                                      size_t member_size, size_t stage_size,
                                      const spvlto_options *options, size_t options_size,
                                      spvlto_error *error)
{
    struct linking linking = {(const char *)members, member_count, stage_size,
                              .member_size = member_size};
    return run_linker(link_set, &linking, options, options_size, error);
}

const spvlto_pipeline *spvlto_set_pipeline(const spvlto_set *set, size_t index)
{
    return index < set->pipeline_count ? &set->pipelines[index] : NULL;
}

const spvlto_error *spvlto_set_warning(const spvlto_set *set, size_t index)
{
    return spvlto_pipeline_warning(&set->whole, index);
}

void spvlto_set_free(spvlto_set *set)
{
    spvlto_pipeline_free(set ? &set->whole : NULL);
}

spvlto_pipeline *spvlto_find_liveness_sized(const spvlto_stage *stages, size_t stage_count,
                                            size_t stage_size, const spvlto_options *options,
                                            size_t options_size, spvlto_error *error)
{
    struct linking linking = {(const char *)stages, stage_count, stage_size,
                              .work = find_live_outputs};
    return run_linker(link_stages, &linking, options, options_size, error);
}

spvlto_pipeline *spvlto_explain_sized(const spvlto_stage *stages, size_t stage_count,
                                      size_t stage_size, const spvlto_options *options,
                                      size_t options_size, spvlto_stage_kind stage,
                                      const spvlto_output *output, spvlto_error *error)
{
    struct linking linking = {(const char *)stages, stage_count, stage_size, .asked_stage = stage,
                              .asked_output = output};
    return run_linker(link_stages, &linking, options, options_size, error);
}

const spvlto_explanation *spvlto_pipeline_explanation(const spvlto_pipeline *pipeline)
{
    return &pipeline->explanation;
}

void spvlto_pipeline_free(spvlto_pipeline *pipeline)
{
    if (pipeline)
        release_all(pipeline->arena, pipeline->allocator);
}

struct parsing {
    const spvlto_stage *stage;
    size_t stage_size;
    struct linker linker;
};

static void *parse_module(struct ir_context *context, void *arguments)
{
    struct parsing *parsing = arguments;
    require(context, parsing->stage, "`stage`");
    spvlto_stage given = complete_stage(context, parsing->stage, parsing->stage_size);
    given.parsed = NULL;
    parsing->linker.passes = read_pass_options(context, &parsing->linker.options);
    require(context, given.words || !given.word_count, "`words`");
    return parse_stage(&parsing->linker, &given);
}

spvlto_module *spvlto_parse_sized(const spvlto_stage *stage, size_t stage_size,
                                  const spvlto_allocator *allocator, spvlto_error *error)
{
    struct parsing parsing = {.stage = stage, .stage_size = stage_size};
    return run_task(&parsing.linker.context, allocator, error, parse_module, &parsing);
}

void spvlto_module_free(spvlto_module *module)
{
    if (module)
        release_all(module->arena, module->allocator);
}

struct visit {
    struct ir_binary unchecked;
    spvlto_entry_point_visitor *visitor;
    void *user;
};

static void *visit_entry_points(struct ir_context *context, void *arguments)
{
    struct visit *visit = arguments;
    require(context, visit->unchecked.words || !visit->unchecked.word_count, "`words`");
    require(context, visit->visitor, "`visit`");
    struct ir_binary binary =
        ir_open_binary(context, visit->unchecked.words, visit->unchecked.word_count);
    ir_entry_point_array entries = ir_list_entry_points(context, &binary);
    for (uint32_t i = 0; i < entries.count; i++)
        visit->visitor(visit->user, entries.at[i].stage, entries.at[i].name);
    return visit;
}

bool spvlto_visit_entry_points(const uint32_t *words, size_t word_count,
                               spvlto_entry_point_visitor *visit, void *user,
                               const spvlto_allocator *allocator, spvlto_error *error)
{
    return run_task(&(struct ir_context){0}, allocator, error, visit_entry_points,
                    &(struct visit){{words, word_count}, visit, user});
}

size_t spvlto_pipeline_stage_count(const spvlto_pipeline *pipeline)
{
    return pipeline->stage_count;
}

const spvlto_result *spvlto_pipeline_stage(const spvlto_pipeline *pipeline, size_t index)
{
    return index < pipeline->stage_count ? &pipeline->stages[index].result : NULL;
}

const spvlto_elimination *spvlto_result_elimination(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->eliminations.count ? &stage->eliminations.at[index] : NULL;
}

const spvlto_placement *spvlto_result_placement(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->placements.count ? &stage->placements.at[index] : NULL;
}

const spvlto_live_output *spvlto_result_live_output(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->live_outputs.count ? &stage->live_outputs.at[index] : NULL;
}

const spvlto_fate *spvlto_result_fate(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->fates.count ? &stage->fates.at[index] : NULL;
}

const spvlto_left_alone *spvlto_result_left_alone(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->left_alone.count ? &stage->left_alone.at[index] : NULL;
}

const spvlto_unused *spvlto_pipeline_unused(const spvlto_pipeline *pipeline, size_t index)
{
    return index < pipeline->unused.count ? &pipeline->unused.at[index] : NULL;
}

const spvlto_error *spvlto_pipeline_warning(const spvlto_pipeline *pipeline, size_t index)
{
    return index < pipeline->warnings.count ? &pipeline->warnings.at[index] : NULL;
}

const spvlto_transformation *spvlto_transformation_at(size_t index)
{
    return describe_transformation(index);
}

const char *spvlto_grammar_version(void)
{
    return ir_grammar_version;
}

const char *spvlto_stage_name(spvlto_stage_kind kind)
{
    return ir_stage_traits(kind)->name;
}
