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

/*
 * A call's result needs the callee's return values, and a parameter needs the arguments of the live
 * calls. The lanes of the OpFunction are those of the result that any call needs.
 */
struct summary {
    ir_inst_array calls, returns;
    bool has_effects;
    bool polls; /* it reads what another invocation may write at any time */
};

struct solver {
    struct ir_module *module;
    ir_lanes *lanes;
    struct tracked **tracked;  /* by variable id */
    struct summary *summaries; /* by the index of the function */
    bool *is_current;          /* by id: its operands know of all the lanes that it has so far */
    ir_inst_array pending;     /* behind the sweep, and no longer current */
    IR_ARRAY(struct tracked *) grown;
    struct trail *trail; /* if not NULL, needs are recorded there instead of in `lanes` */
};

static void visit_again(struct solver *solver, struct ir_inst *inst)
{
    solver->is_current[inst->id] = false;
    IR_PUSH(solver->module->scratch, solver->pending, inst);
}

static inline void add_lanes(struct solver *solver, struct ir_inst *inst, ir_lanes lanes)
{
    ir_lanes before = solver->lanes[inst->id];
    solver->lanes[inst->id] = before | lanes;
    if (solver->is_current[inst->id] && (lanes & ~before))
        visit_again(solver, inst);
}

static inline void mark(struct solver *solver, struct ir_inst *inst, ir_lanes lanes)
{
    if (solver->trail)
        trail_need(solver->trail, inst, lanes);
    else
        add_lanes(solver, inst, lanes);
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

static struct summary *summary_of(const struct solver *solver, const struct ir_function *function)
{
    return &solver->summaries[function->index];
}

static void need_value(struct solver *solver, struct ir_inst *value, ir_lanes lanes)
{
    const struct ir_inst *type = value->type;
    if (!type)
        return;
    /* A pointer that escapes may be loaded from at any time. */
    if (type->op == SpvOpTypePointer && value->op != SpvOpFunction)
        need_contents(solver, value, IR_ALL_LANES);
    /* A dead operand is replaced by an undefined value. If its type has none, all of it is live. */
    lanes = (ir_can_invent(type) ? lanes : IR_ALL_LANES) & ir_lanes_of(type);
    mark(solver, value, lanes);
    if (value->op == SpvOpFunctionCall)
        mark(solver, value->args[0], lanes);
}

static ir_lanes lanes_so_far(const struct solver *solver, const struct ir_inst *inst)
{
    return solver->trail ? solver->trail->seen[inst->id] : solver->lanes[inst->id];
}

static void need_arguments(struct solver *solver, const struct ir_inst *call)
{
    const ir_inst_array *parameters = &ir_callee(call)->parameters;
    for (uint32_t i = 0; i < parameters->count; i++)
        need_value(solver, ir_arg(call, i + 1), lanes_so_far(solver, parameters->at[i]));
}

static void need_parameter(struct solver *solver, const struct ir_inst *parameter, ir_lanes lanes)
{
    const struct ir_function *function = parameter->block->function;
    const ir_inst_array *calls = &summary_of(solver, function)->calls;
    uint32_t index = 0;
    while (function->parameters.at[index] != parameter)
        index++;
    for (uint32_t i = 0; i < calls->count; i++)
        if (lanes_so_far(solver, calls->at[i]))
            need_value(solver, ir_arg(calls->at[i], index + 1), lanes);
}

static void need_result(struct solver *solver, const struct ir_function *function, ir_lanes lanes)
{
    const ir_inst_array *returns = &summary_of(solver, function)->returns;
    for (uint32_t i = 0; i < returns->count; i++)
        need_value(solver, ir_arg(returns->at[i], 0), lanes);
}

/* Returns false for an instruction that is no part of a call. */
static bool need_across_calls(struct solver *solver, const struct ir_inst *inst, ir_lanes lanes)
{
    switch (inst->op) {
    case SpvOpFunctionCall:
        need_arguments(solver, inst);
        return true;
    case SpvOpFunctionParameter:
        need_parameter(solver, inst, lanes);
        return true;
    case SpvOpFunction:
        need_result(solver, inst->block->function, lanes);
        return true;
    case SpvOpReturnValue:
        need_value(solver, ir_arg(inst, 0), 0);
        return true;
    default:
        return false;
    }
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
    if (reads_through_pointer(inst))
        need_contents(solver, ir_arg(inst, 0), lanes);
    else if (ir_is_chain(inst) || inst->op == SpvOpStore)
        mark_whole(solver, ir_arg(inst, 0));
    else if (need_across_calls(solver, inst, lanes))
        return;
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

/* need_value() for an operand that is known to have a type, without a trail. */
static inline void need_data(struct solver *solver, struct ir_inst *value, ir_lanes lanes)
{
    if (!ir_can_invent(value->type) || value->op == SpvOpFunctionCall)
        need_value(solver, value, lanes);
    else
        add_lanes(solver, value, lanes & ir_lanes_of(value->type));
}

static inline void visit_lanewise(struct solver *solver, const struct ir_inst *inst, ir_lanes lanes)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        struct ir_inst *operand = ir_arg(inst, i);
        need_data(solver, operand, lanes_of_lanewise_operand(inst, operand, lanes));
    }
}

/* need_operands() with short cuts for the most common instructions. */
static inline void visit(struct solver *solver, const struct ir_inst *inst, ir_lanes lanes)
{
    if (ir_has_trait(inst, OP_LANEWISE) || inst->op == SpvOpPhi) {
        visit_lanewise(solver, inst, lanes);
    } else if (inst->op == SpvOpLoad && inst->arg_count == 1) {
        need_contents(solver, ir_arg(inst, 0), lanes);
    } else if (ir_is_chain(inst)) {
        add_lanes(solver, ir_arg(inst, 0), 1);
        for (uint32_t i = 1; i < inst->arg_count; i++)
            need_data(solver, ir_arg(inst, i), 1);
    } else if (inst->op == SpvOpCompositeExtract) {
        need_data(solver, ir_arg(inst, 0), lanes << lane_of_part(solver->module, inst, 0));
    } else if (inst->op == SpvOpCompositeConstruct && ir_is_vector(inst->type)) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            struct ir_inst *part = ir_arg(inst, i);
            need_data(solver, part, lanes);
            lanes >>= ir_vector_size(part->type);
        }
    } else if (inst->op == SpvOpVectorShuffle) {
        ir_lanes of_both = lanes_of_shuffled(inst, lanes);
        need_data(solver, ir_arg(inst, 0), of_both);
        need_data(solver, ir_arg(inst, 1), of_both >> ir_arg(inst, 0)->type->lanes);
    } else if (inst->op != SpvOpBranch) {
        need_operands(solver, inst, lanes);
    }
}

static void visit_pending(struct solver *solver)
{
    while (solver->pending.count) {
        const struct ir_inst *inst = solver->pending.at[--solver->pending.count];
        solver->is_current[inst->id] = true;
        need_control(solver, inst);
        visit(solver, inst, solver->lanes[inst->id]);
    }
}

/* Code after a loop needs its phis. Passing that on first saves visiting the body twice. */
static void follow_back_edge(struct solver *solver, const struct ir_block *header)
{
    for (const struct ir_inst *phi = header->first; phi->op == SpvOpPhi; phi = phi->next)
        if (solver->lanes[phi->id])
            visit_lanewise(solver, phi, solver->lanes[phi->id]);
}

static void sweep_block(struct solver *solver, const struct ir_block *block)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        if (block->targets[i]->index <= block->index)
            follow_back_edge(solver, block->targets[i]);
    bool is_controlled = false;
    for (const struct ir_inst *inst = block->last; inst; inst = inst->prev) {
        ir_lanes lanes = solver->lanes[inst->id];
        solver->is_current[inst->id] = true;
        if (!lanes)
            continue;
        if (!is_controlled || inst->op == SpvOpPhi)
            need_control(solver, inst);
        is_controlled = true;
        visit(solver, inst, lanes);
    }
    visit_pending(solver);
}

/* For what is in no block's list, and so is never swept. */
static void sweep_alone(struct solver *solver, struct ir_inst *inst)
{
    solver->is_current[inst->id] = true;
    if (solver->lanes[inst->id])
        visit_again(solver, inst);
    visit_pending(solver);
}

static void sweep_function(struct solver *solver, const struct ir_function *function)
{
    sweep_alone(solver, function->definition);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        sweep_alone(solver, function->parameters.at[i]);
    for (uint32_t i = function->blocks.count; i-- > 0;)
        sweep_block(solver, function->blocks.at[i]);
    sweep_block(solver, function->locals);
}

static void follow_memory(struct solver *solver)
{
    while (solver->grown.count) {
        revisit_stores(solver, solver->grown.at[--solver->grown.count]);
        visit_pending(solver);
    }
}

/* Users come before their operands, and callers before callees, so most code is visited once. */
static void solve(struct solver *solver)
{
    follow_memory(solver);
    for (uint32_t i = solver->module->functions.count; i-- > 0;)
        sweep_function(solver, solver->module->functions.at[i]);
    follow_memory(solver);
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
    switch (inst->op) {
    case SpvOpLoad:
        return (inst->literal_count || solver->module->has_volatile) &&
               ir_memory_of(solver->module, inst) == IR_MEMORY_VOLATILE;
    case SpvOpFunctionCall:
        return summary_of(solver, ir_callee(inst))->has_effects;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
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

static bool polls(const struct solver *solver, const struct ir_inst *inst)
{
    if (inst->op == SpvOpFunctionCall)
        return summary_of(solver, ir_callee(inst))->polls;
    if (inst->op != SpvOpLoad)
        return solver->module->has_coherent && ir_has_trait(inst, OP_READS_MEMORY);
    return ir_storage_of(ir_arg(inst, 0)) == SpvStorageClassWorkgroup ||
           ir_memory_of(solver->module, inst) >= IR_MEMORY_COHERENT;
}

/* `poll` is the index of a block that polls. None does between the loop's header and that one. */
static bool may_wait(const struct solver *solver, const struct ir_block *loop, uint32_t *poll)
{
    for (*poll = *poll > loop->index ? *poll : loop->index; *poll < loop->merge->index; ++*poll)
        IR_EACH_INST (inst, loop->function->blocks.at[*poll])
            if (!ir_is_pure(inst) && polls(solver, inst))
                return true;
    return false;
}

/* A loop with no way out is an effect, and so is one that may wait for another invocation. */
static bool is_loop_an_effect(const struct solver *solver, const struct ir_block *loop,
                              uint32_t *poll)
{
    return (!loop->merge->reachable || may_wait(solver, loop, poll)) && !loop_is_finite(loop);
}

static void summarize(struct solver *solver, struct summary *summary, struct ir_inst *inst)
{
    struct ir_arena *scratch = solver->module->scratch;
    if (inst->op == SpvOpFunctionCall)
        IR_PUSH(scratch, summary_of(solver, ir_callee(inst))->calls, inst);
    if (inst->op == SpvOpReturnValue)
        IR_PUSH(scratch, summary->returns, inst);
    if (inst->block->function != solver->module->entry && !summary->polls)
        summary->polls = polls(solver, inst);
}

static void seed_function(struct solver *solver, const struct ir_function *function)
{
    struct summary *summary = summary_of(solver, function);
    bool has_calls = solver->module->functions.count > 1;
    uint32_t poll = 0;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INST (inst, block) {
            if (ir_is_pure(inst))
                continue;
            if (has_calls)
                summarize(solver, summary, inst);
            if (inst->op == SpvOpStore) {
                summary->has_effects |= seed_store(solver, inst);
            } else if (is_side_effect(solver, inst)) {
                mark_whole(solver, inst);
                summary->has_effects = true;
            }
        }
        bool is_effect = block->continue_target && is_loop_an_effect(solver, block, &poll);
        summary->has_effects |= is_effect;
        if (is_effect || is_terminator_always_live(block))
            mark_whole(solver, block->last);
    }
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
        .is_current = IR_TABLE(module, bool),
        .tracked = IR_TABLE(module, struct tracked *),
        .summaries = IR_NEW(module->scratch, struct summary, module->functions.count),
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
    for (uint32_t i = 0; i < shader->module->functions.count; i++)
        IR_EACH_BLOCK (block, shader->module->functions.at[i])
            IR_EACH_INST (inst, block)
                if (solver.lanes[inst->id])
                    trail_add_effect(trail, inst, solver.lanes[inst->id]);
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
