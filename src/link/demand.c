#include "link/demand.h"

#include "link/fixed_function.h"
#include "link/reflected.h"

static void pin(struct io_variable *variable)
{
    variable->inst->flags |= IR_PINNED;
}

/* Declaring one of these changes how often the fragment stage runs. */
static bool acts_by_presence(const struct io_slot *input)
{
    return (input->qualifiers & IO_SAMPLE) || input->builtin == SpvBuiltInSampleId ||
           input->builtin == SpvBuiltInSamplePosition || input->builtin == SpvBuiltInSampleMask;
}

static void pin_payload(const struct ir_module *module)
{
    for (uint32_t i = 0; i < module->variables.count; i++) {
        struct ir_inst *variable = module->variables.at[i];
        if (variable->op == SpvOpVariable && (variable->flags & IR_LISTED) &&
            variable->literals[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
            variable->flags |= IR_PINNED;
    }
}

void pin_declarations(const struct linker *linker, struct stage *stage)
{
    const struct ir_module *module = stage->shader.module;
    const struct io_interface *inputs = &stage->shader.inputs;
    /* Only at first: later, a descriptor may be a mere copy of another stage's. */
    if (is_unvisited(stage)) {
        pin_reflected_resources(&linker->options, module);
        pin_payload(module);
    }
    bool is_frozen =
        stage != linker->stages && (stage->given.shared ? inputs->open : !stage->matched);
    for (uint32_t i = 0; i < inputs->variable_count && is_frozen; i++)
        pin(&inputs->variables[i]);
    for (uint32_t i = 0; i < inputs->slots.count && module->stage == SPVLTO_STAGE_FRAGMENT; i++)
        if (acts_by_presence(inputs->slots.at[i]))
            pin(inputs->slots.at[i]->variable);
}

static void demand(struct io_slot *output)
{
    output->needed[IO_OBSERVED] = true;
    pin(output->variable);
}

static void demand_unchanged(struct io_slot *output)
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

static void demand_for_consumer(const struct linker *linker, const struct stage *consumer)
{
    bool runs = !never_runs(linker, consumer);
    const struct io_interface *inputs = &consumer->shader.inputs;
    for (uint32_t i = 0; i < inputs->slots.count; i++) {
        const struct io_slot *input = inputs->slots.at[i];
        if (!input->source || !io_is_declared(input->variable))
            continue;
        pin(input->source->variable);
        for (int goal = 0; goal < IO_GOAL_COUNT && runs; goal++)
            input->source->needed[goal] |= input->needed[goal];
    }
}

/* For a consumer that cannot be looked into. Unless it is the fragment stage, it makes a position.
 */
static void demand_all(struct io_interface *outputs, const struct stage *consumer)
{
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        demand_unchanged(outputs->slots.at[i]);
        outputs->slots.at[i]->needed[IO_EXACT] |= consumer->kind != SPVLTO_STAGE_FRAGMENT;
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

void demand_outputs(struct linker *linker, struct stage *stage, const struct stage *consumer)
{
    const struct ir_module *module = stage->shader.module;
    struct io_interface *outputs = &stage->shader.outputs;
    for (uint32_t i = 0; i < outputs->variable_count; i++)
        outputs->variables[i].inst->flags &= (uint32_t)~IR_PINNED;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        struct io_slot *output = outputs->slots.at[i];
        output->needed[IO_EXACT] = must_be_exact(output);
        output->needed[IO_OBSERVED] = false;
        if (fixed_function_reads(linker, stage, output))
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
    if (consumer && consumer->matched)
        demand_for_consumer(linker, consumer);
    else if (consumer)
        demand_all(outputs, consumer);
    for (size_t i = 0; i < stage->given.keep_count; i++)
        keep_output(blame(linker, stage), outputs, &stage->given.keep[i]);
}
