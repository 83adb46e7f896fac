#include "facts/explain_steps.h"

#include "ir/binary/binary.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/opcodes.h"

struct step_list {
    struct ir_arena *arena;
    const struct ir_module *module;
    step_array *steps;
    uint64_t listed_kinds; /* a bit for each kind of step */
};

spvlto_step step_at_slot(struct ir_arena *arena, spvlto_step_kind kind, spvlto_stage_kind stage,
                         const struct io_slot *slot)
{
    spvlto_step step = {kind, stage, .component_count = ir_is_vector(slot->type)};
    step.components[0] = (uint8_t)slot->lane;
    if (slot->builtin != IR_NONE) {
        step.builtin = ir_builtin_name(slot->builtin);
        const struct ir_inst *type = slot->variable->type;
        if (slot->member != IR_NONE)
            type = ir_strip_arrays(slot->variable->type)->args[slot->member];
        step.has_index = type->op == SpvOpTypeArray;
        step.index = step.has_index ? slot->location : 0;
    } else {
        step.name = io_slot_name(arena, slot);
        step.has_index = true;
        step.index = slot->location;
        if (!step.name) {
            step.components[0] = (uint8_t)(slot->component / io_slot_width(slot));
            step.component_count |= slot->component != 0;
        }
    }
    return step;
}

static const char *text_of(struct ir_arena *arena, const struct ir_inst *string)
{
    return string->op == SpvOpString
               ? ir_decode_string(arena, string->literals, string->literal_count)
               : NULL;
}

static void add_line(const struct step_list *step_list, spvlto_step *step,
                     const struct ir_inst *inst)
{
    const struct ir_inst *line =
        inst->origin ? step_list->module->origins.at[inst->origin].line : NULL;
    if (!line || !line->arg_count)
        return;
    const struct ir_inst *source = ir_arg(line, 0);
    if (line->op == SpvOpLine)
        step->line = line->literals[0];
    else if (line->arg_count < 2 || !ir_constant_index(ir_arg(line, 1), &step->line))
        return;
    if (source->op == IR_DEBUG(Source) && source->arg_count)
        source = ir_arg(source, 0);
    step->file = text_of(step_list->arena, source);
}

/* The variable that a pointer or an image comes from, or NULL. */
static const struct ir_inst *variable_behind(const struct ir_inst *value)
{
    while (ir_is_chain(value) || value->op == SpvOpLoad || value->op == SpvOpSampledImage ||
           value->op == SpvOpImage || value->op == SpvOpImageTexelPointer ||
           value->op == SpvOpCopyObject)
        value = ir_arg(value, 0);
    return value->op == SpvOpVariable ? value : NULL;
}

/* A step about the memory or image that is the instruction's first operand. */
static spvlto_step step_at_resource(const struct step_list *step_list, spvlto_step_kind kind,
                                    const struct ir_inst *inst)
{
    spvlto_step step = {.kind = kind};
    const struct ir_inst *variable = variable_behind(ir_arg(inst, 0));
    if (!variable)
        return step;
    step.name = ir_variable_name(step_list->arena, variable);
    step.set = ir_decoration(variable, IR_NONE, SpvDecorationDescriptorSet);
    step.index = ir_decoration(variable, IR_NONE, SpvDecorationBinding);
    step.has_index = step.is_binding = step.set != IR_NONE && step.index != IR_NONE;
    return step;
}

static spvlto_step step_at_write(const struct step_list *step_list, const struct ir_inst *inst)
{
    const struct ir_inst *target = inst->arg_count ? ir_arg(inst, 0)->type : NULL;
    uint32_t storage = target && target->op == SpvOpTypePointer ? target->literals[0] : IR_NONE;
    if (storage == SpvStorageClassImage)
        return step_at_resource(step_list, SPVLTO_STEP_IMAGE_WRITE, inst);
    if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
        storage == SpvStorageClassPhysicalStorageBuffer)
        return step_at_resource(step_list, SPVLTO_STEP_BUFFER_WRITE, inst);
    return (spvlto_step){.kind = SPVLTO_STEP_SIDE_EFFECT};
}

static spvlto_step step_at_effect(const struct step_list *step_list, const struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
        return (spvlto_step){.kind = SPVLTO_STEP_DISCARD};
    case SpvOpEmitVertex:
    case SpvOpEmitStreamVertex:
    case SpvOpEndPrimitive:
    case SpvOpEndStreamPrimitive:
        return (spvlto_step){.kind = SPVLTO_STEP_EMIT};
    case SpvOpRayQueryInitializeKHR:
    case SpvOpRayQueryTerminateKHR:
    case SpvOpRayQueryGenerateIntersectionKHR:
    case SpvOpRayQueryConfirmIntersectionKHR:
    case SpvOpRayQueryProceedKHR:
        return (spvlto_step){.kind = SPVLTO_STEP_RAY_QUERY};
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return (spvlto_step){.kind = inst->block->continue_target ? SPVLTO_STEP_LOOP
                                                                  : SPVLTO_STEP_SIDE_EFFECT};
    case SpvOpImageWrite:
        return step_at_resource(step_list, SPVLTO_STEP_IMAGE_WRITE, inst);
    case SpvOpFunctionCall:
        return (spvlto_step){SPVLTO_STEP_CALL,
                             .name = ir_name(step_list->arena, inst->args[0], IR_NONE)};
    case SpvOpLoad:
    case SpvOpAtomicLoad:
        return (spvlto_step){.kind = SPVLTO_STEP_SIDE_EFFECT};
    default:
        return step_at_write(step_list, inst);
    }
}

/* `operand` is what the trail came from, and may be a branch that controls the instruction. */
static spvlto_step step_on_the_way(const struct step_list *step_list, const struct ir_inst *inst,
                                   const struct ir_inst *operand)
{
    if (inst->op == SpvOpBranchConditional || inst->op == SpvOpSwitch)
        return (spvlto_step){.kind = SPVLTO_STEP_BRANCH};
    if (ir_has_trait(inst, OP_LOOKS_UP_TEXEL) && operand != ir_arg(inst, 0) &&
        !ir_ends_block(operand))
        return step_at_resource(step_list, SPVLTO_STEP_SAMPLE, inst);
    for (uint32_t i = 1; ir_is_chain(inst) && i < inst->arg_count; i++)
        if (operand == ir_arg(inst, i))
            return step_at_resource(step_list, SPVLTO_STEP_INDEX, inst);
    return (spvlto_step){.kind = SPVLTO_STEP_COMPUTE};
}

static bool same_line(const spvlto_step *a, const spvlto_step *b)
{
    return a->line == b->line && (!a->file || !b->file || strcmp(a->file, b->file) == 0);
}

/* Lists each kind once, and a computation only if the steps around it are on other lines. */
static void add_step(struct step_list *step_list, spvlto_step step, const struct ir_inst *inst)
{
    step_array *steps = step_list->steps;
    const spvlto_step *last = &steps->at[steps->count - 1];
    if (step_list->listed_kinds >> step.kind & 1)
        return;
    step.stage = step_list->module->stage;
    add_line(step_list, &step, inst);
    if (step.kind == SPVLTO_STEP_COMPUTE &&
        (!step.line || last->kind != SPVLTO_STEP_READ || same_line(last, &step)))
        return;
    if (last->kind == SPVLTO_STEP_COMPUTE && same_line(last, &step))
        steps->count--;
    step_list->listed_kinds |= UINT64_C(1) << step.kind;
    IR_PUSH(step_list->arena, *steps, step);
}

static bool computes_nothing(const struct ir_inst *inst)
{
    return ir_only_moves_data(inst) || inst->op == SpvOpLoad || inst->op == SpvOpStore ||
           inst->op == SpvOpPhi || inst->op == SpvOpBranch || inst->op == SpvOpVariable;
}

const struct trail_step *add_steps(struct ir_arena *arena, step_array *steps,
                                   const struct trail *trail, const struct io_slot *input)
{
    struct step_list step_list = {arena, trail->module, steps, 0};
    spvlto_stage_kind stage = trail->module->stage;
    const struct trail_step *before = trail_of_input(trail, input);
    const struct trail_step *at = before->cause;
    add_step(&step_list, step_at_slot(arena, SPVLTO_STEP_READ, stage, input), at->inst);
    for (; at->cause; before = at, at = at->cause)
        if (!computes_nothing(at->inst))
            add_step(&step_list, step_on_the_way(&step_list, at->inst, before->inst), at->inst);
    if (at->output)
        add_step(&step_list, step_at_slot(arena, SPVLTO_STEP_WRITE, stage, at->output),
                 before->inst);
    else
        add_step(&step_list, step_at_effect(&step_list, at->inst), at->inst);
    return at;
}
