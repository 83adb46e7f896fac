#include "link/demand.h"

#include "ir/pointers.h"
#include "ir/stages.h"
#include "link/fixed_function.h"
#include "link/needs.h"
#include "link/reflected.h"
#include "link/shared/junction.h"

static void pin(struct io_variable *variable)
{
    variable->inst->flags |= IR_PINNED;
}

/* Declaring one of these changes how often the fragment stage runs. */
static bool matters_if_only_declared(const struct io_slot *input)
{
    return (input->qualifiers & IO_SAMPLE) || input->builtin == SpvBuiltInSampleId ||
           input->builtin == SpvBuiltInSamplePosition || input->builtin == SpvBuiltInSampleMask;
}

/* A payload stays even if no code names it: NV's ray tracing finds one by its location. */
static void pin_payloads(const struct stage *stage)
{
    const struct ir_module *module = stage->shader.module;
    bool is_ray_stage = ir_stage_traits(stage->kind)->is_ray_stage;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        struct ir_inst *variable = module->variables.at[i];
        uint32_t storage = variable->literals[0];
        if (is_ray_stage ? ir_is_ray_storage(storage)
                         : storage == SpvStorageClassTaskPayloadWorkgroupEXT &&
                               (variable->flags & IR_LISTED))
            variable->flags |= IR_PINNED;
    }
}

static bool keeps_all_inputs(const struct linker *linker, const struct stage *stage)
{
    enum boundary_kind kind = boundary_before(stage)->kind;
    if (kind == BOUNDARY_UNLINKED)
        return !linker->options.drop_unused || linker->options.preserve_interface;
    return kind != BOUNDARY_FIXED_FUNCTION &&
           (stage->given.shared ? stage->shader.inputs.open : kind == BOUNDARY_OPEN);
}

void pin_declarations(const struct linker *linker, struct stage *stage)
{
    const struct ir_module *module = stage->shader.module;
    const struct io_interface *inputs = &stage->shader.inputs;
    /* Only the first time: code motion may later add descriptors, which need not stay. */
    if (is_unoptimized(stage)) {
        pin_reflected_resources(&linker->options, module);
        pin_payloads(stage);
    }
    for (uint32_t i = 0; i < inputs->variable_count; i++)
        if (keeps_all_inputs(linker, stage) ||
            (has_matched_inputs(stage) && !inputs->variables[i].slot_count))
            pin(&inputs->variables[i]);
    for (uint32_t i = 0; i < inputs->slots.count && module->stage == SPVLTO_STAGE_FRAGMENT; i++)
        if (matters_if_only_declared(inputs->slots.at[i]))
            pin(inputs->slots.at[i]->variable);
}

static void demand(const struct io_slot *output)
{
    io_set_needed(output, IO_OBSERVED, true);
    pin(output->variable);
}

static void demand_unchanged(const struct io_slot *output)
{
    demand(output);
    output->variable->fixed = true;
}

static bool must_be_exact(const struct io_slot *output)
{
    return (output->qualifiers & IO_INVARIANT) || output->builtin == SpvBuiltInPosition ||
           output->builtin == SpvBuiltInTessLevelOuter ||
           output->builtin == SpvBuiltInTessLevelInner;
}

/* Whether a later stage must compute the position, which any output of this one may then feed. */
static bool leaves_position_to_later_stage(const struct stage *stage)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    if (stage->kind != SPVLTO_STAGE_VERTEX && stage->kind != SPVLTO_STAGE_TESS_EVALUATION)
        return stage->kind == SPVLTO_STAGE_TESS_CONTROL;
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        if (outputs->slots.at[i]->builtin == SpvBuiltInPosition)
            return false;
    return true;
}

/* An input and an output of open length at one place must have one type, and so one length. */
static bool has_open_output_for(const struct io_interface *outputs, const struct io_variable *input)
{
    for (uint32_t i = 0; i < outputs->variable_count; i++)
        if (!outputs->variables[i].slot_count && io_start_alike(&outputs->variables[i], input))
            return true;
    return false;
}

/* Any other input of open length may read every output from its first location on. */
static void need_overlapped_outputs(const struct side *consumer, const struct io_variable *input)
{
    const struct io_interface *outputs = lead_outputs(consumer->boundary);
    if (input->slot_count || has_open_output_for(outputs, input))
        return;
    uint32_t open_from = ir_decoration(input->inst, IR_NONE, SpvDecorationLocation);
    uint8_t needs = NEED_DECLARED | NEED_OBSERVED | NEED_FIXED;
    needs |= consumer->stage->kind == SPVLTO_STAGE_FRAGMENT ? 0 : NEED_EXACT;
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        if (outputs->slots.at[i]->builtin == IR_NONE && outputs->slots.at[i]->location >= open_from)
            consumer->boundary->needs[i] |= needs;
}

void merge_needs(const struct linker *linker, struct boundary *boundary)
{
    if (boundary->kind != BOUNDARY_MATCHED)
        return;
    memset(boundary->needs, 0, lead_outputs(boundary)->slots.count);
    for (uint32_t i = boundary->producer_count; i < boundary->sides.count; i++) {
        const struct side *consumer = boundary->sides.at[i];
        const struct io_interface *inputs = interface_of(consumer);
        uint8_t mask = never_runs(linker, consumer->stage)
                           ? NEED_DECLARED
                           : NEED_DECLARED | NEED_OBSERVED | NEED_EXACT;
        for (uint32_t j = 0; j < inputs->slots.count; j++) {
            const struct io_slot *input = inputs->slots.at[j];
            const struct io_slot *source = source_of(consumer, input);
            if (source && io_is_declared(input->variable))
                boundary->needs[source->index] |= (needs_of(input) | NEED_DECLARED) & mask;
        }
        for (uint32_t j = 0; j < inputs->variable_count; j++)
            need_overlapped_outputs(consumer, &inputs->variables[j]);
    }
}

static void demand_merged_needs(const struct side *producer)
{
    const struct io_interface *outputs = interface_of(producer);
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *source = source_of(producer, outputs->slots.at[i]);
        if (source)
            add_needs(outputs->slots.at[i], producer->boundary->needs[source->index]);
    }
}

/* An unknown consumer may read any output and, unless it is a fragment stage, feed a position. */
static void demand_all(struct stage *stage)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    const struct stage *consumer = next_stage(stage);
    bool may_feed_position = stage->uses.count
                                 ? stage->feeds_earlier_stage
                                 : !consumer || consumer->kind != SPVLTO_STAGE_FRAGMENT;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        demand_unchanged(outputs->slots.at[i]);
        if (may_feed_position)
            io_set_needed(outputs->slots.at[i], IO_EXACT, true);
    }
}

static void keep_output(struct ir_context *context, struct io_interface *outputs,
                        const spvlto_output *selector)
{
    bool found = outputs->open;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        if (io_slot_is_selected(&context->scratch, outputs->slots.at[i], selector)) {
            demand_unchanged(outputs->slots.at[i]);
            found = true;
        }
    }
    if (!found && selector->name)
        ir_fail(context, SPVLTO_ERROR_NOT_FOUND, SPVLTO_NO_WORD,
                "\"keep\" names \"%s\", but the stage has no such output; if the module has no "
                "names, give the location, as a number without quotes",
                selector->name);
    if (!found)
        ir_fail(context, SPVLTO_ERROR_NOT_FOUND, SPVLTO_NO_WORD,
                "\"keep\" names location %u, but the stage has no output there",
                selector->location);
}

static void keep_outputs(struct ir_context *context, struct io_interface *outputs,
                         const spvlto_stage *given)
{
    for (size_t i = 0; i < given->keep_count; i++)
        keep_output(context, outputs, &given->keep[i]);
}

void demand_outputs(struct linker *linker, struct stage *stage)
{
    const struct ir_module *module = stage->shader.module;
    struct io_interface *outputs = &stage->shader.outputs;
    bool all_are_exact =
        boundary_after(stage)->kind == BOUNDARY_UNLINKED && leaves_position_to_later_stage(stage);
    for (uint32_t i = 0; i < outputs->variable_count; i++)
        outputs->variables[i].inst->flags &= (uint32_t)~IR_PINNED;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *output = outputs->slots.at[i];
        io_set_needed(output, IO_EXACT, all_are_exact || must_be_exact(output));
        io_set_needed(output, IO_OBSERVED, false);
        if (boundary_after(stage)->kind == BOUNDARY_UNLINKED ||
            fixed_function_reads(linker, stage, output))
            demand(output);
        if (io_is_captured(module, output))
            demand_unchanged(output);
    }
    for (uint32_t i = 0; i < outputs->variable_count; i++) {
        if (!outputs->variables[i].slot_count) {
            pin(&outputs->variables[i]);
            outputs->variables[i].fixed = true;
        }
    }
    pin_reflected_locations(linker, stage);
    if (boundary_after(stage)->kind == BOUNDARY_MATCHED)
        demand_merged_needs(&stage->output_side);
    else if (boundary_after(stage)->kind == BOUNDARY_OPEN)
        demand_all(stage);
    else if (boundary_after(stage)->kind == BOUNDARY_SHARED)
        demand_shared_needs(stage);
    keep_outputs(blame(linker, stage), outputs, &stage->given);
    for (uint32_t i = 0; i < stage->uses.count; i++)
        keep_outputs(&linker->context, outputs, stage->uses.at[i].given);
}
