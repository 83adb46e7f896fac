#include "link/varyings/invariance.h"

#include "ir/pointers.h"
#include "link/match.h"
#include "passes/interface/wrap_in_block.h"

static void decorate_variable(struct ir_module *module, struct ir_inst *variable)
{
    if (!ir_has_decoration(variable, SpvDecorationInvariant))
        ir_decorate(module, variable, SpvDecorationInvariant, IR_NONE);
}

static void decorate_member(struct ir_module *module, const struct ir_inst *variable,
                            uint32_t member)
{
    struct ir_inst *block = ir_strip_arrays(ir_pointee(variable));
    if (ir_decoration(block, member, SpvDecorationInvariant) == IR_NONE)
        ir_decorate_member(module, block, member, SpvDecorationInvariant);
}

static const struct io_slot *find_position(const struct stage *stage)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        if (outputs->slots.at[i]->builtin == SpvBuiltInPosition)
            return outputs->slots.at[i];
    return NULL;
}

void make_position_invariant(const struct stage *stage)
{
    /* A shared stage may feed the rasterizer in another pipeline, and must come out the same. */
    bool is_shared = stage->given.shared || boundary_after(stage)->kind == BOUNDARY_SHARED;
    bool may_be_last =
        feeds_rasterizer(stage) || (is_shared && stage->kind != SPVLTO_STAGE_TESS_CONTROL);
    const struct io_slot *position = may_be_last ? find_position(stage) : NULL;
    if (!position || (position->qualifiers & IO_INVARIANT))
        return;
    if (position->member == IR_NONE)
        decorate_variable(stage->shader.module, position->variable->inst);
    else
        decorate_member(stage->shader.module, position->variable->inst, position->member);
}

static bool is_block(const struct io_variable *variable)
{
    return ir_has_decoration(ir_strip_arrays(variable->type), SpvDecorationBlock);
}

/* If exact code reads the input, and the varying is not yet Invariant, its output. Or else NULL. */
static const struct io_variable *exact_source(const struct side *consumer,
                                              const struct io_variable *input)
{
    for (uint32_t i = 0; i < input->slot_count; i++) {
        const struct io_slot *slot = &input->slots[i];
        const struct io_slot *source = source_of(consumer, slot);
        if (io_is_needed(slot, IO_EXACT) && source &&
            !(slot->qualifiers & source->qualifiers & IO_INVARIANT))
            return source->variable;
    }
    return NULL;
}

/*
 * Drivers apply the decoration of a block's variable to each member, but translators look only at
 * the members. So members are decorated too, where translators can express that: in a user output,
 * and on Position outside tessellation control.
 */
static void decorate_block(struct varying_end end, struct ir_inst *block)
{
    const struct io_variable *variable = end.variable;
    bool is_output = ir_storage_of(block) == SpvStorageClassOutput;
    decorate_variable(end.module, block);
    for (uint32_t i = 0; i < variable->slot_count; i++) {
        const struct io_slot *slot = &variable->slots[i];
        bool can_spell = slot->builtin == IR_NONE
                             ? is_output
                             : slot->builtin == SpvBuiltInPosition &&
                                   end.module->stage != SPVLTO_STAGE_TESS_CONTROL;
        if (can_spell && io_is_needed(slot, IO_EXACT))
            decorate_member(end.module, block, block == variable->inst ? slot->member : 0);
    }
}

static bool can_decorate_builtin(struct varying_end end)
{
    return is_block(end.variable) || end.module->stage != SPVLTO_STAGE_TESS_CONTROL;
}

static void decorate_in_place(struct varying_end end)
{
    if (is_block(end.variable))
        decorate_block(end, end.variable->inst);
    else
        decorate_variable(end.module, end.variable->inst);
}

/* A block takes whole locations. */
static bool shares_location(const struct io_interface *outputs, const struct io_variable *output)
{
    uint32_t first = output->slots[0].location;
    uint32_t last = output->slots[output->slot_count - 1].location;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *slot = outputs->slots.at[i];
        if (io_is_declared(slot->variable) && slot->component && slot->lane == 0 &&
            slot->location >= first && slot->location <= last)
            return true;
    }
    return false;
}

/* SPIRV-Cross cannot translate a tessellation stage to Metal if a block has larger members. */
static bool can_wrap(struct varying_end input, struct varying_end output)
{
    const struct ir_inst *type = input.variable->type;
    return place_key(input.variable->slots) == place_key(output.variable->slots) &&
           ir_types_match(type, output.variable->type) &&
           (input.module->stage == SPVLTO_STAGE_GEOMETRY || ir_is_vector(type) ||
            !ir_is_composite(type)) &&
           can_wrap_in_block(input.variable, input.uses) &&
           can_wrap_in_block(output.variable, output.uses);
}

enum invariance_method choose_invariance_method(struct varying_end input, struct varying_end output,
                                                const struct io_interface *outputs)
{
    const struct io_slot *first = output.variable->slots;
    if (output.variable->fixed || !(output.variable->inst->flags & IR_LISTED))
        return INVARIANCE_IMPOSSIBLE;
    bool is_plain =
        first->builtin == IR_NONE && !is_block(input.variable) && !is_block(output.variable);
    /* Component already rules out translation to ESSL and HLSL. */
    bool needs_no_block = is_plain ? shares_location(outputs, output.variable)
                          : first->builtin == IR_NONE
                              ? is_block(input.variable) && is_block(output.variable)
                              : can_decorate_builtin(input) && can_decorate_builtin(output);
    if (needs_no_block)
        return INVARIANCE_IN_PLACE;
    return is_plain && can_wrap(input, output) ? INVARIANCE_IN_BLOCK : INVARIANCE_IMPOSSIBLE;
}

void make_end_invariant(struct varying_end end, enum invariance_method method, const char *prefix)
{
    const struct io_slot *first = end.variable->slots;
    if (method == INVARIANCE_IN_PLACE)
        decorate_in_place(end);
    if (method != INVARIANCE_IN_BLOCK)
        return;
    const char *name = ir_format(end.module->scratch, "%s_%sinvariant_%u", prefix,
                                 first->qualifiers & IO_PATCH ? "patch_" : "", first->location);
    decorate_block(end, wrap_in_block(end.module, end.variable, end.uses, name));
}

bool make_varyings_invariant(const struct stage *producer, const struct stage *consumer)
{
    const struct shader *from = &producer->shader;
    const struct shader *to = &consumer->shader;
    if (consumer->kind == SPVLTO_STAGE_FRAGMENT)
        return false;
    struct ir_uses input_uses = ir_find_uses(to->module);
    struct ir_uses output_uses = ir_find_uses(from->module);
    bool changed = false;
    for (uint32_t i = 0; i < to->inputs.variable_count; i++) {
        const struct io_variable *input = &to->inputs.variables[i];
        const struct io_variable *output = exact_source(&consumer->input_side, input);
        if (!output)
            continue;
        struct varying_end in = {to->module, input, ir_uses_of(&input_uses, input->inst)};
        struct varying_end out = {from->module, output, ir_uses_of(&output_uses, output->inst)};
        enum invariance_method method = choose_invariance_method(in, out, &from->outputs);
        make_end_invariant(in, method, spvlto_stage_name(producer->kind));
        make_end_invariant(out, method, spvlto_stage_name(producer->kind));
        changed |= method != INVARIANCE_IMPOSSIBLE;
    }
    ir_arena_reset(to->module->scratch);
    return changed;
}

/* Whether `inst` gives a target, or a member of it, that decoration. */
static bool decorates(const uint32_t *inst, uint32_t decoration)
{
    uint32_t at = ir_opcode(inst) == SpvOpMemberDecorate ? 3 : 2;
    return (ir_opcode(inst) == SpvOpDecorate || ir_opcode(inst) == SpvOpMemberDecorate) &&
           ir_word_count(inst) > at && inst[at] == decoration;
}

static bool is_also_invariant(const struct ir_binary *binary, const uint32_t *builtin)
{
    IR_EACH_ENCODED (inst, binary)
        if (decorates(inst, SpvDecorationInvariant) && ir_opcode(inst) == ir_opcode(builtin) &&
            inst[1] == builtin[1] && (ir_opcode(inst) == SpvOpDecorate || inst[2] == builtin[2]))
            return true;
    return false;
}

/* The last Position in the module is taken to be the output. */
bool copy_lacks_invariant(const struct ir_binary *binary)
{
    const uint32_t *position = NULL;
    IR_EACH_ENCODED (inst, binary)
        if (decorates(inst, SpvDecorationBuiltIn) &&
            inst[ir_word_count(inst) - 1] == SpvBuiltInPosition)
            position = inst;
    return position && !is_also_invariant(binary, position);
}

bool position_may_vary(const struct linker *linker, const struct stage *stage)
{
    if (stage->kind == SPVLTO_STAGE_FRAGMENT || !feeds_rasterizer(stage))
        return false;
    if (!stage->shader.module)
        return copy_lacks_invariant(&stage->original.binary);
    const struct io_slot *position = find_position(stage);
    return linker->options.no_invariant_position && position &&
           !(position->qualifiers & IO_INVARIANT);
}
