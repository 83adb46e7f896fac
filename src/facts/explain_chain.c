#include "facts/explain_chain.h"

#include "facts/public_constant.h"
#include "link/fixed_function.h"
#include "link/written_builtins.h"
#include "liveness/liveness.h"
#include "passes/optimize.h"

/* The next stage's input that the output feeds, or NULL. */
static const struct io_slot *input_fed_by(const struct stage *stage, const struct io_slot *output)
{
    const struct stage *consumer = next_stage(stage);
    for (uint32_t i = 0; consumer && i < consumer->shader.inputs.slots.count; i++)
        if (source_of(&consumer->input_side, consumer->shader.inputs.slots.at[i]) == output)
            return consumer->shader.inputs.slots.at[i];
    return NULL;
}

static spvlto_step_kind fixed_function_of(const struct stage *stage, const struct io_slot *output)
{
    if (stage->kind == SPVLTO_STAGE_TESS_CONTROL)
        return SPVLTO_STEP_TESSELLATOR;
    if (stage->kind != SPVLTO_STAGE_FRAGMENT)
        return SPVLTO_STEP_RASTERIZER;
    return output->builtin == IR_NONE               ? SPVLTO_STEP_ATTACHMENT
           : output->builtin == SpvBuiltInFragDepth ? SPVLTO_STEP_DEPTH
                                                    : SPVLTO_STEP_FRAGMENT_TESTS;
}

static bool is_kept(struct linker *linker, const struct stage *stage, const struct io_slot *output)
{
    for (size_t i = 0; i < stage->given.keep_count; i++)
        if (io_slot_is_selected(&linker->context.scratch, output, &stage->given.keep[i]))
            return true;
    return false;
}

/* What needs a live output: SPVLTO_STEP_READ if only the next stage's code does. */
static spvlto_step_kind observer_of(struct linker *linker, const struct stage *stage,
                                    const struct io_slot *output)
{
    const struct stage *consumer = next_stage(stage);
    const struct io_slot *input = input_fed_by(stage, output);
    if (fixed_function_reads(linker, stage, output))
        return fixed_function_of(stage, output);
    if (io_is_captured(stage->shader.module, output))
        return SPVLTO_STEP_TRANSFORM_FEEDBACK;
    if (is_kept(linker, stage, output))
        return SPVLTO_STEP_KEEP;
    if (input && io_is_needed(input, IO_OBSERVED) && !never_runs(linker, consumer))
        return SPVLTO_STEP_READ;
    return stage->given.shared && (!next_stage(stage) || has_matched_inputs(consumer))
               ? SPVLTO_STEP_SHARED
               : SPVLTO_STEP_LEFT_ALONE;
}

static const struct traced_stage *trace_optimized(struct tracer *tracer, const struct stage *stage);

/* NULL unless the next stage's code is what needs the output. */
static const struct trail_step *onward_step(struct tracer *tracer, const struct stage *stage,
                                            const struct io_slot *output)
{
    if (observer_of(tracer->linker, stage, output) != SPVLTO_STEP_READ)
        return NULL;
    return trail_of_input(trace_optimized(tracer, next_stage(stage))->trail,
                          input_fed_by(stage, output));
}

static const struct traced_stage *trace_optimized(struct tracer *tracer, const struct stage *stage)
{
    struct traced_stage *traced = &tracer->optimized[stage - tracer->linker->stages];
    if (traced->trail)
        return traced;
    *traced = (struct traced_stage){&stage->shader, trail_new(stage->shader.module)};
    for (uint32_t i = 0; i < stage->shader.outputs.slots.count; i++) {
        const struct io_slot *output = stage->shader.outputs.slots.at[i];
        if (!io_is_needed(output, IO_OBSERVED))
            continue;
        const struct trail_step *onward = onward_step(tracer, stage, output);
        trail_add_output(traced->trail, output, onward ? onward->distance : 0);
    }
    trace_liveness(traced->shader, traced->trail);
    return traced;
}

static const struct traced_stage *trace_whole(struct tracer *tracer, const struct stage *stage)
{
    struct traced_stage *traced = &tracer->whole[stage - tracer->linker->stages];
    if (traced->trail)
        return traced;
    struct ir_context *context = blame(tracer->linker, stage);
    struct ir_module *module =
        read_baked(context, &stage->original, stage->original.specialization.values);
    struct shader *shader = IR_NEW(module->arena, struct shader, 1);
    shader->module = module;
    shader->inputs = io_lay_out(module, SpvStorageClassInput);
    shader->outputs = io_lay_out(module, SpvStorageClassOutput);
    const struct io_slot *const *actual = stage->shader.outputs.slots.at;
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++) {
        const struct io_slot *output = shader->outputs.slots.at[i];
        io_set_needed(output, IO_OBSERVED, true);
        io_set_needed(output, IO_EXACT, io_is_needed(actual[i], IO_EXACT));
        output->variable->inst->flags |= IR_PINNED;
    }
    optimize_shader(shader, &tracer->linker->passes);

    *traced = (struct traced_stage){shader, trail_new(module)};
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++)
        trail_add_output(traced->trail, shader->outputs.slots.at[i],
                         io_is_needed(actual[i], IO_OBSERVED) ? 0 : TRAIL_FAR);
    trace_liveness(shader, traced->trail);
    return traced;
}

/* One component on its way. `output` is NULL once the chain has ended. */
struct walker {
    struct tracer *tracer;
    struct ir_arena *arena;
    const struct stage *stage;
    const struct io_slot *output;
    step_array steps;
};

static const struct outcome *current_outcome(const struct walker *walker)
{
    return outcome_of(boundary_after(walker->stage), walker->output);
}

static void end_with(struct walker *walker, spvlto_step step)
{
    IR_PUSH(walker->arena, walker->steps, step);
    walker->output = NULL;
}

static void end_in(struct walker *walker, spvlto_step_kind kind, const struct stage *stage)
{
    end_with(walker, (spvlto_step){kind, .stage = stage->kind});
}

static void cross_consumer(struct walker *walker, const struct traced_stage *traced,
                           const struct io_slot *input)
{
    const struct trail_step *root = add_steps(walker->arena, &walker->steps, traced->trail,
                                              traced->shader->inputs.slots.at[input->index]);
    walker->stage = next_stage(walker->stage);
    walker->output =
        root->output ? walker->stage->shader.outputs.slots.at[root->output->index] : NULL;
}

static void follow_live(struct walker *walker)
{
    const struct stage *stage = walker->stage;
    spvlto_step_kind observer = observer_of(walker->tracer->linker, stage, walker->output);
    if (onward_step(walker->tracer, stage, walker->output))
        cross_consumer(walker, trace_optimized(walker->tracer, next_stage(stage)),
                       input_fed_by(stage, walker->output));
    else if (observer == SPVLTO_STEP_ATTACHMENT)
        end_with(walker, (spvlto_step){observer, stage->kind, .has_index = true,
                                       .index = walker->output->location});
    else
        end_in(walker, observer == SPVLTO_STEP_READ ? SPVLTO_STEP_LEFT_ALONE : observer, stage);
}

static void end_as_replaced(struct walker *walker)
{
    const struct outcome *outcome = current_outcome(walker);
    spvlto_step step = {SPVLTO_STEP_MOVED, .stage = walker->stage->kind};
    if (outcome->reason == SPVLTO_REASON_DUPLICATE) {
        step = step_at_slot(walker->arena, SPVLTO_STEP_DUPLICATE, step.stage, outcome->twin);
    } else if (outcome->reason == SPVLTO_REASON_CONSTANT) {
        step.kind = SPVLTO_STEP_CONSTANT;
        step.values[0] = constant_of_bits(ir_scalar_type(walker->output->type), outcome->bits);
        step.component_count = 1;
    }
    end_with(walker, step);
}

static void follow_dead_input(struct walker *walker, const struct io_slot *input)
{
    const struct stage *consumer = next_stage(walker->stage);
    const struct traced_stage *traced = trace_whole(walker->tracer, consumer);
    const struct trail_step *root =
        trail_of_input(traced->trail, traced->shader->inputs.slots.at[input->index]);
    while (root && root->cause)
        root = root->cause;
    if (root && root->output && root->distance == TRAIL_FAR)
        cross_consumer(walker, traced, input);
    else
        end_with(walker, step_at_slot(walker->arena, root ? SPVLTO_STEP_FOLDED : SPVLTO_STEP_UNUSED,
                                      consumer->kind, input));
}

static void follow_dead(struct walker *walker)
{
    const struct linker *linker = walker->tracer->linker;
    const struct stage *stage = walker->stage;
    const struct stage *consumer = next_stage(stage);
    const struct io_slot *input = input_fed_by(stage, walker->output);

    if (current_outcome(walker)->reason != SPVLTO_REASON_UNREAD)
        end_as_replaced(walker);
    else if (never_runs(linker, stage) || (input && never_runs(linker, consumer)))
        end_in(walker, SPVLTO_STEP_NOT_RASTERIZED, stage);
    else if (stage->kind == SPVLTO_STAGE_FRAGMENT)
        end_in(walker, SPVLTO_STEP_MASKED, stage);
    else if (input)
        follow_dead_input(walker, input);
    else if (feeds_rasterizer(stage) && walker->output->builtin == SpvBuiltInPointSize)
        end_in(walker, SPVLTO_STEP_NO_POINTS, stage);
    else if (next_stage(stage))
        end_in(walker, SPVLTO_STEP_NO_INPUT, consumer);
    else
        end_in(walker, SPVLTO_STEP_LAST_STAGE, stage);
}

static bool is_unwritten_builtin(const struct stage *stage, const struct io_slot *output)
{
    if (output->builtin == IR_NONE)
        return false;
    return !find_written_builtins(&stage->shader, true)[output->index] &&
           !stage->written_builtins[output->index];
}

bool is_live_output(const struct stage *stage, const struct io_slot *output)
{
    return io_is_needed(output, IO_OBSERVED) && !is_unwritten_builtin(stage, output);
}

step_array follow_output(struct tracer *tracer, const struct stage *stage,
                         const struct io_slot *output)
{
    struct walker walker = {tracer, &tracer->linker->output.arena, stage, .output = output};
    IR_PUSH(walker.arena, walker.steps,
            step_at_slot(walker.arena, SPVLTO_STEP_OUTPUT, stage->kind, output));
    if (is_unwritten_builtin(stage, output))
        end_in(&walker, SPVLTO_STEP_UNWRITTEN, stage);
    while (walker.output) {
        bool is_unwritten = current_outcome(&walker)->is_unwritten;
        if (is_unwritten)
            IR_PUSH(walker.arena, walker.steps,
                    ((spvlto_step){SPVLTO_STEP_READ_UNWRITTEN, .stage = walker.stage->kind}));
        if (io_is_needed(walker.output, IO_OBSERVED))
            follow_live(&walker);
        else if (is_unwritten)
            break;
        else
            follow_dead(&walker);
    }
    return walker.steps;
}
