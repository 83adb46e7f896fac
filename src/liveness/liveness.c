#include "liveness/liveness.h"

#include "analysis/alias.h"
#include "analysis/loops.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "liveness/footprint.h"
#include "liveness/lanes.h"
#include "liveness/trail.h"

/* A variable whose stores matter only where a load, or the next stage, can see them. */
struct tracked {
    struct footprint needed;
    ir_inst_array stores;
    bool grew; /* since its stores were last looked at */
};

struct solver {
    struct ir_module *module;
    ir_lanes *lanes;
    struct tracked **tracked; /* by variable id */
    bool *has_effects;        /* by function id */
    ir_inst_array pending;
    IR_ARRAY(struct tracked *) grown;
    struct trail *trail; /* if not NULL, needs are recorded there instead of in `lanes` */
};

static inline void mark(struct solver *solver, struct ir_inst *inst, ir_lanes lanes)
{
    if (solver->trail) {
        trail_need(solver->trail, inst, lanes);
        return;
    }
    if (!(lanes & ~solver->lanes[inst->id]))
        return;
    solver->lanes[inst->id] |= lanes;
    if (inst->block)
        IR_PUSH(solver->module->scratch, solver->pending, inst);
}

static inline void mark_whole(struct solver *solver, struct ir_inst *inst)
{
    mark(solver, inst, inst->type ? ir_lanes_of(inst->type) : 1);
}

static void note_growth(struct solver *solver, struct tracked *tracked)
{
    if (!tracked->grew)
        IR_PUSH(solver->module->scratch, solver->grown, tracked);
    tracked->grew = true;
}

static struct tracked *track(struct solver *solver, const struct ir_inst *variable,
                             const struct ir_inst *type, bool per_vertex)
{
    struct tracked *tracked = IR_NEW(solver->module->scratch, struct tracked, 1);
    tracked->needed = footprint_new(solver->module, type, per_vertex);
    return solver->tracked[variable->id] = tracked;
}

/* NULL for memory that others can see, and for a pointer of unknown origin. */
static struct tracked *tracked_at(struct solver *solver, struct ir_inst *pointer)
{
    const struct ir_inst *root = ir_pointer_root(pointer);
    if (root->op != SpvOpVariable || solver->tracked[root->id])
        return solver->tracked[root->id];
    bool is_private = ir_storage_of(root) == SpvStorageClassFunction ||
                      ir_storage_of(root) == SpvStorageClassPrivate;
    return is_private ? track(solver, root, ir_pointee(root), false) : NULL;
}

static void need_contents(struct solver *solver, struct ir_inst *pointer, ir_lanes lanes)
{
    mark_whole(solver, pointer);
    struct tracked *tracked = tracked_at(solver, pointer);
    if (!tracked)
        return;
    struct ir_path path;
    ir_trace(solver->module, pointer, &path);
    if (solver->trail)
        trail_need_contents(solver->trail, &tracked->needed, &path, lanes);
    else if (footprint_mark(&tracked->needed, &path, lanes))
        note_growth(solver, tracked);
}

static inline void need_value(struct solver *solver, struct ir_inst *value, ir_lanes lanes)
{
    const struct ir_inst *type = value->type;
    if (!type)
        return;
    /* A pointer that escapes may be loaded from at any time. */
    if (type->op == SpvOpTypePointer && value->op != SpvOpFunction)
        need_contents(solver, value, IR_ALL_LANES);
    /* A dead operand is replaced by an undefined value. If its type has none, all of it is live. */
    mark(solver, value, (ir_can_invent(type) ? lanes : IR_ALL_LANES) & ir_lanes_of(type));
}

static void need_terminators(struct solver *solver, const ir_block_array *blocks)
{
    for (uint32_t i = 0; i < blocks->count; i++)
        mark_whole(solver, blocks->at[i]->last);
}

/* Whether an instruction runs depends on the construct around it, and on every way out of that. */
static inline void need_control(struct solver *solver, const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;
    if (block->header)
        mark(solver, block->header->last, 1);
    if (block->continue_target)
        mark(solver, block->last, 1);
    if (inst->op == SpvOpPhi)
        need_terminators(solver, &block->preds);
    if (inst != block->last || !block->merge)
        return;
    need_terminators(solver, &block->merge->preds);
    if (block->continue_target)
        need_terminators(solver, &block->continue_target->preds);
}

static bool reads_through_pointer(const struct ir_inst *inst)
{
    return inst->op == SpvOpLoad || ir_has_trait(inst, OP_INTERPOLATES);
}

static void need_operands(struct solver *solver, const struct ir_inst *inst, ir_lanes lanes)
{
    uint32_t first = 1;
    if (ir_has_trait(inst, OP_LANEWISE)) {
        for (uint32_t i = 0; i < inst->arg_count; i++)
            need_value(solver, ir_arg(inst, i),
                       lanes_of_lanewise_operand(inst, ir_arg(inst, i), lanes));
        return;
    }
    if (reads_through_pointer(inst))
        need_contents(solver, ir_arg(inst, 0), lanes);
    else if (ir_is_chain(inst) || inst->op == SpvOpStore)
        mark_whole(solver, ir_arg(inst, 0));
    else
        first = 0;

    /* A store's own lanes are those of the value that it writes. */
    for (uint32_t i = first; i < inst->arg_count; i++)
        if (inst->op == SpvOpEmitMeshTasksEXT && i == IR_PAYLOAD_OPERAND)
            mark_whole(solver, ir_arg(inst, i));
        else
            need_value(solver, ir_arg(inst, i),
                       inst->op == SpvOpStore ? lanes
                                              : lanes_of_operand(solver->module, inst, i, lanes));
}

static void revisit_stores(struct solver *solver, struct tracked *tracked)
{
    tracked->grew = false;
    for (uint32_t i = 0; i < tracked->stores.count; i++) {
        struct ir_inst *store = tracked->stores.at[i];
        struct ir_path path;
        ir_trace(solver->module, ir_arg(store, 0), &path);
        mark(solver, store, footprint_lanes(&tracked->needed, &path));
    }
}

static void solve(struct solver *solver)
{
    while (solver->pending.count || solver->grown.count) {
        if (solver->pending.count) {
            const struct ir_inst *inst = solver->pending.at[--solver->pending.count];
            need_control(solver, inst);
            need_operands(solver, inst, solver->lanes[inst->id]);
        } else {
            revisit_stores(solver, solver->grown.at[--solver->grown.count]);
        }
    }
}

/* Returns whether the function's caller can tell that the store happened. */
static bool seed_store(struct solver *solver, struct ir_inst *store)
{
    struct tracked *tracked = tracked_at(solver, ir_arg(store, 0));
    if (!tracked || ir_memory_of(solver->module, store) == IR_MEMORY_VOLATILE) {
        mark(solver, store, IR_ALL_LANES);
        return true;
    }
    IR_PUSH(solver->module->scratch, tracked->stores, store);
    return !ir_pointer_root(ir_arg(store, 0))->block;
}

static bool is_side_effect(const struct solver *solver, const struct ir_inst *inst)
{
    const struct ir_block *block = inst->block;
    switch (inst->op) {
    case SpvOpLoad:
        return (inst->literal_count || solver->module->has_volatile) &&
               ir_memory_of(solver->module, inst) == IR_MEMORY_VOLATILE;
    case SpvOpFunctionCall:
        return solver->has_effects[inst->args[0]->id];
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return block->continue_target && !loop_is_finite(block);
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
        return false;
    default:
        return ir_has_side_effect(inst);
    }
}

/*
 * Whether the terminator is live by itself. A conditional branch to a merge block or a continue
 * target is not: it is live only if the construct that it leaves is live.
 */
static bool is_terminator_always_live(const struct ir_block *block)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        if (block->targets[i]->merge_of || block->targets[i]->continue_of)
            return false;
    return !block->merge && block->last->op != SpvOpUnreachable && block->target_count != 1;
}

static void seed_function(struct solver *solver, const struct ir_function *function)
{
    bool has_effects = false;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INST (inst, block) {
            if (ir_is_pure(inst))
                continue;
            if (inst->op == SpvOpStore) {
                has_effects |= seed_store(solver, inst);
            } else if (is_side_effect(solver, inst)) {
                mark_whole(solver, inst);
                has_effects = true;
            }
        }
        if (is_terminator_always_live(block))
            mark_whole(solver, block->last);
    }
    solver->has_effects[function->definition->id] = has_effects;
}

static void seed_interfaces(struct solver *solver, const struct shader *shader, enum io_goal goal)
{
    for (uint32_t i = 0; i < shader->inputs.variable_count; i++) {
        const struct io_variable *input = &shader->inputs.variables[i];
        track(solver, input->inst, input->type, input->per_vertex);
    }
    for (uint32_t i = 0; i < shader->outputs.variable_count; i++) {
        const struct io_variable *output = &shader->outputs.variables[i];
        struct tracked *tracked = track(solver, output->inst, output->type, output->per_vertex);
        tracked->needed.marked[0] = output->slot_count == 0;
        memcpy(tracked->needed.marked, output->needed[goal], output->slot_count * sizeof(bool));
        note_growth(solver, tracked);
    }
}

static void seed_payload(struct solver *solver, const struct payload *payload)
{
    const struct ir_inst *type = ir_pointee(payload->variable);
    struct tracked *tracked = track(solver, payload->variable, type, false);
    if (solver->module->stage == SPVLTO_STAGE_TASK)
        memcpy(tracked->needed.marked, payload->read, type->scalars * sizeof *payload->read);
    note_growth(solver, tracked);
}

static void record_payload(const struct solver *solver, const struct payload *payload)
{
    const struct footprint *needed = &solver->tracked[payload->variable->id]->needed;
    memcpy(payload->read, needed->marked, needed->type->scalars * sizeof *payload->read);
}

static void record_use(const struct solver *solver, struct io_interface *interface)
{
    for (uint32_t i = 0; i < interface->variable_count; i++)
        interface->variables[i].used = solver->lanes[interface->variables[i].inst->id] != 0;
}

static struct solver seed(const struct shader *shader, enum io_goal goal)
{
    struct ir_module *module = shader->module;
    struct solver solver = {
        .module = module,
        .lanes = IR_TABLE(module, ir_lanes),
        .tracked = IR_TABLE(module, struct tracked *),
        .has_effects = IR_TABLE(module, bool),
    };
    seed_interfaces(&solver, shader, goal);
    if (shader->payload.variable)
        seed_payload(&solver, &shader->payload);
    for (uint32_t i = 0; i < module->functions.count; i++)
        seed_function(&solver, module->functions.at[i]);
    return solver;
}

struct liveness find_liveness(struct shader *shader, enum io_goal goal)
{
    struct ir_module *module = shader->module;
    struct solver solver = seed(shader, goal);
    solve(&solver);

    for (uint32_t i = 0; i < shader->inputs.variable_count; i++) {
        struct io_variable *input = &shader->inputs.variables[i];
        memcpy(input->needed[goal], solver.tracked[input->inst->id]->needed.marked,
               input->slot_count * sizeof(bool));
    }
    if (goal == IO_OBSERVED) {
        record_use(&solver, &shader->inputs);
        record_use(&solver, &shader->outputs);
        if (shader->payload.variable && module->stage == SPVLTO_STAGE_MESH)
            record_payload(&solver, &shader->payload);
    }
    return (struct liveness){solver.lanes, module->id_count};
}

void trace_liveness(const struct shader *shader, struct trail *trail)
{
    struct solver solver = seed(shader, IO_OBSERVED);
    for (uint32_t i = 0; i < solver.pending.count; i++)
        trail_add_effect(trail, solver.pending.at[i], solver.lanes[solver.pending.at[i]->id]);
    solver.trail = trail;
    for (const struct trail_step *step = trail_next(trail); step; step = trail_next(trail)) {
        if (step->lanes) {
            need_operands(&solver, step->inst, step->lanes);
            need_control(&solver, step->inst);
        } else {
            struct tracked alone = *solver.tracked[step->inst->id];
            memset(alone.needed.marked, 0, alone.needed.type->scalars * sizeof(bool));
            alone.needed.marked[step->scalar] = true;
            revisit_stores(&solver, &alone);
        }
    }
}
