/*
 * Give an output that is read back, or written over and over, a Private copy. The stage works on
 * the copy, and stores it to the output when it returns or emits a vertex.
 *
 *     pos = m * p;  gl_Position = pos;    =>    copy = m * p;  gl_Position = copy;  pos = copy;
 *
 * If the next stage does not need `pos`, the last store is dead and the output goes.
 *
 * Must not touch the outputs of tessellation control and mesh stages, which other invocations
 * share; outputs that are captured, initialized or stored with a rounding mode; the fragment
 * stage's builtins, for which a write on one more path has a meaning; or a member of a builtin
 * block that was never accessed, which may lack its capability.
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "ir/stages.h"
#include "ir/structure.h"
#include "passes/passes.h"

/* An output, or one member of an output block. */
struct unit {
    struct ir_inst *type;
    struct ir_inst *copy;
    uint32_t loads, stores;
    ir_lanes written; /* the lanes that some store is known to write */
    const struct ir_inst *last_store, *outermost_store;
    bool is_overwritten; /* as a whole, in the block of the store before */
    bool is_indexed;     /* by something other than a constant */
};

struct shadower {
    struct ir_module *module;
    bool awaits_constants;
    ir_inst_array emit_points; /* the returns or EmitVertex instructions that pass outputs on */
    bool found_emit_points;
    bool leaves_reused_output;
};

static bool emits_outputs(const struct ir_module *module, const struct ir_inst *inst)
{
    if (module->stage == SPVLTO_STAGE_GEOMETRY)
        return inst->op == SpvOpEmitVertex || inst->op == SpvOpEmitStreamVertex;
    return inst->op == SpvOpReturn && inst->block->function == module->entry;
}

static const ir_inst_array *emit_points(struct shadower *shadower)
{
    struct ir_module *module = shadower->module;
    bool emits = module->stage == SPVLTO_STAGE_GEOMETRY;
    for (uint32_t i = 0; i < module->functions.count && !shadower->found_emit_points; i++)
        IR_EACH_BLOCK (block, module->functions.at[i])
            for (struct ir_inst *inst = emits ? block->first : block->last; inst; inst = inst->next)
                if (emits_outputs(module, inst))
                    IR_PUSH(module->scratch, shadower->emit_points, inst);
    shadower->found_emit_points = true;
    return &shadower->emit_points;
}

static bool is_worth_a_copy(struct shadower *shadower, const struct unit *unit)
{
    if (!ir_can_invent(unit->type) ||
        ir_has_decoration(ir_strip_arrays(unit->type), SpvDecorationBlock))
        return false;
    bool is_vector_or_scalar = ir_is_vector(unit->type) || !ir_is_composite(unit->type);
    bool saves_stores =
        is_vector_or_scalar ? unit->stores > 1 : unit->is_overwritten && !unit->is_indexed;
    return unit->loads || (saves_stores && unit->stores > emit_points(shadower)->count);
}

/* A colour output whose stores a baked constant removes must stay unwritten. A copy would not. */
static bool may_be_switched_off(struct shadower *shadower, const struct unit *unit)
{
    if (!shadower->awaits_constants || shadower->module->stage != SPVLTO_STAGE_FRAGMENT)
        return false;
    const struct ir_block *block = unit->outermost_store ? unit->outermost_store->block : NULL;
    if (!block || block->function != shadower->module->entry)
        return true;
    for (uint32_t i = 0; i < emit_points(shadower)->count; i++)
        if (!ir_dominates(block, shadower->emit_points.at[i]->block))
            return true;
    return false;
}

/* IR_NONE for an access to the whole of a block. */
static uint32_t unit_of(const struct ir_module *module, const struct ir_path *path, bool is_block,
                        uint32_t count)
{
    uint32_t member = is_block ? IR_NONE : 0;
    if (is_block && path->length &&
        (!ir_constant_index(path->indices[0], &member) || member >= count))
        ir_malformed(module, "an index names a member that its block does not have");
    return member;
}

static struct ir_inst *build_pointer(struct ir_cursor at, const struct io_variable *output,
                                     uint32_t member)
{
    struct ir_inst *index = ir_uint(at.module, member);
    return ir_build_chain(at, output->inst, &index, output->type->op == SpvOpTypeStruct);
}

static void redirect_access(struct ir_module *module, const struct io_variable *output,
                            struct ir_inst *access, const struct unit *units, uint32_t count)
{
    bool is_block = output->type->op == SpvOpTypeStruct;
    struct ir_path path;
    ir_trace(module, ir_arg(access, 0), &path);
    uint32_t member = unit_of(module, &path, is_block, count);
    if (member != IR_NONE) {
        if (units[member].copy)
            ir_redirect(access, &path, is_block, units[member].copy);
        return;
    }
    struct ir_inst **parts = IR_NEW(module->scratch, struct ir_inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = units[i].copy ? units[i].copy : build_pointer(ir_before(access), output, i);
    ir_split_access(access, parts, count, IR_NEW(module->scratch, struct ir_inst *, count));
}

/*
 * The copy's initial value. It is zero if the output is read back or has a lane that no store
 * writes: that value is undefined, but most drivers give zero. Otherwise it is undefined, so that a
 * path without a store costs nothing.
 */
static struct ir_inst *initial_value(struct ir_module *module, const struct unit *unit)
{
    bool has_gaps = unit->loads || unit->written != ir_lanes_of(unit->type);
    return has_gaps && ir_has_zero(unit->type) ? ir_zero(module, unit->type)
                                               : ir_undef(module, unit->type);
}

static void add_copy(struct shadower *shadower, const struct io_variable *output, struct unit *unit,
                     uint32_t member)
{
    struct ir_module *module = shadower->module;
    unit->copy = ir_new_global(module, SpvStorageClassPrivate, unit->type);
    unit->copy->flags |= output->inst->flags & IR_RELAXED;
    ir_build_store(ir_before(module->entry->entry->first), unit->copy, initial_value(module, unit));
    for (uint32_t i = 0; unit->stores && i < emit_points(shadower)->count; i++) {
        struct ir_cursor at = ir_before(shadower->emit_points.at[i]);
        struct ir_inst *value = ir_build_load(at, unit->copy);
        ir_build_store(at, build_pointer(at, output, member), value);
    }
}

/* `first` is the position in `path` of the first index within the unit. */
static void count_access(struct unit *unit, const struct ir_inst *access,
                         const struct ir_path *path, uint32_t first)
{
    uint32_t lane = 0;
    if (access->op == SpvOpLoad) {
        unit->loads++;
        return;
    }
    unit->stores++;
    unit->is_overwritten |=
        path->length <= first && unit->last_store && unit->last_store->block == access->block;
    unit->last_store = access;
    if (!unit->outermost_store || access->block->depth < unit->outermost_store->block->depth)
        unit->outermost_store = access;
    for (uint32_t i = first; i < path->length; i++)
        unit->is_indexed |= !ir_constant_index(path->indices[i], &lane);
    if (path->length <= first)
        unit->written = ir_lanes_of(unit->type);
    else if (ir_is_vector(unit->type) && ir_constant_index(path->indices[first], &lane) &&
             lane < unit->type->lanes)
        unit->written |= (ir_lanes)1 << lane;
}

static void count_accesses(const struct ir_module *module, const struct ir_variable_uses *uses,
                           bool is_block, struct unit *units, uint32_t count)
{
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        const struct ir_inst *access = uses->accesses.at[i];
        struct ir_path path;
        ir_trace(module, ir_arg(access, 0), &path);
        uint32_t member = unit_of(module, &path, is_block, count);
        uint32_t end = member == IR_NONE ? count : member + 1;
        for (uint32_t j = member == IR_NONE ? 0 : member; j < end; j++)
            count_access(&units[j], access, &path, is_block);
    }
}

/*
 * An access to a whole builtin block would be split into one for each member, and some members may
 * lack their capability.
 */
static bool can_redirect(const struct io_variable *output, const struct ir_variable_uses *uses)
{
    bool is_builtin_block = ir_any_member_has(output->type, SpvDecorationBuiltIn);
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        const struct ir_inst *access = uses->accesses.at[i];
        if (ir_stores_rounded_value(access) ||
            (is_builtin_block && ir_arg(access, 0) == output->inst))
            return false;
    }
    return !uses->escapes;
}

static bool can_shadow(const struct ir_module *module, const struct io_variable *output)
{
    if (!output->slot_count || output->inst->arg_count || ir_is_frozen(output->inst))
        return false;
    for (uint32_t i = 0; i < output->slot_count; i++)
        if (io_is_captured(module, &output->slots[i]))
            return false;
    return module->stage != SPVLTO_STAGE_FRAGMENT || ir_builtin_of(output->inst) == IR_NONE;
}

static bool shadow_output(struct shadower *shadower, const struct io_variable *output,
                          const struct ir_variable_uses *uses)
{
    struct ir_module *module = shadower->module;
    bool is_block = output->type->op == SpvOpTypeStruct;
    uint32_t count = is_block ? output->type->arg_count : 1;
    struct unit *units = IR_NEW(module->scratch, struct unit, count);
    for (uint32_t i = 0; i < count; i++)
        units[i].type = is_block ? output->type->args[i] : output->type;
    count_accesses(module, uses, is_block, units, count);

    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (is_worth_a_copy(shadower, &units[i]) && !may_be_switched_off(shadower, &units[i])) {
            add_copy(shadower, output, &units[i], i);
            changed = true;
        }
        shadower->leaves_reused_output |= units[i].copy ? emit_points(shadower)->count > 1
                                                        : units[i].loads || units[i].stores > 1;
    }
    for (uint32_t i = 0; changed && i < uses->accesses.count; i++)
        redirect_access(module, output, uses->accesses.at[i], units, count);
    return changed;
}

change_set shadow_outputs(struct optimizer *optimizer)
{
    const struct shader *shader = optimizer->shader;
    struct shadower shadower = {shader->module, .awaits_constants = optimizer->awaits_constants};
    bool changed = false;
    if (ir_shares_outputs(shader->module) || (shader->module->known_absent & REUSED_OUTPUTS))
        return CHANGED_NOTHING;
    for (uint32_t i = 0; i < shader->outputs.variable_count; i++) {
        const struct io_variable *output = &shader->outputs.variables[i];
        if (!can_shadow(shader->module, output))
            continue;
        const struct ir_variable_uses *own = ir_uses_of(variable_uses(optimizer), output->inst);
        if (own && can_redirect(output, own))
            changed |= shadow_output(&shadower, output, own);
        else if (own)
            shadower.leaves_reused_output = true;
    }
    if (!shadower.leaves_reused_output)
        shader->module->known_absent |= REUSED_OUTPUTS;
    return changed ? CHANGED_MEMORY | CHANGED_VALUES : CHANGED_NOTHING;
}
