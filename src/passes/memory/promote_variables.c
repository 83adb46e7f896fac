/*
 * SSA construction: replace a local's loads and stores with the values themselves.
 *
 *     x = a;  if (c) x.y = b;  use(x);    =>    if (c) t = insert(b, a, 1);  use(phi(a, t));
 *
 * Phis go on the iterated dominance frontier of the stores, and one walk over the dominator tree
 * renames. A DebugDeclare becomes a DebugValue at each new value.
 *
 * Must not touch a variable that is volatile or escapes, one whose arrays or matrices are indexed
 * by anything but constants, or one that would need a phi of images or of pointers which SPIR-V
 * cannot select between, or phis out of all proportion to its accesses. Leaves the emptied
 * variables and access chains for remove_dead_code().
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/passes.h"

enum {
    SPARE_PHI_OPERANDS = 1024
};

/* A value that a variable holds from some point in `block` on. */
struct definition {
    struct ir_inst *value;
    const struct ir_block *block;
    struct definition *outer;
};

struct local {
    struct ir_inst *variable;
    const struct ir_variable_uses *uses;
    struct definition *current;
};

struct placed_phi {
    struct ir_inst *phi;
    struct local *local;
};

struct block_state {
    ir_block_array frontier;
    IR_ARRAY(struct placed_phi) phis;
    const struct local *has_phi_for, *queued_for;
};

struct promoter {
    struct ir_module *module;
    struct ir_function *function;
    struct local **locals;      /* by variable id */
    struct block_state *blocks; /* by block index */
    ir_block_array queue, joins;
    bool has_frontiers;
};

/* The constant part of a path. Only a vector can take an index that is not constant. */
struct selection {
    uint32_t indices[IR_MAX_TYPE_DEPTH];
    uint32_t count;
    struct ir_inst *dynamic;
    bool out_of_bounds;
};

static bool select_part(const struct ir_module *module, const struct ir_inst *access,
                        struct selection *selection)
{
    struct ir_path path;
    ir_trace(module, ir_arg(access, 0), &path);
    const struct ir_inst *type = ir_pointee(path.root);
    selection->count = 0;
    selection->dynamic = NULL;
    selection->out_of_bounds = false;
    for (uint32_t i = 0; i < path.length; i++) {
        uint32_t index = 0;
        if (!ir_member_count(type))
            return false;
        if (!ir_constant_index(path.indices[i], &index)) {
            selection->dynamic = path.indices[i];
            return ir_is_vector(type);
        }
        selection->out_of_bounds |= index >= ir_member_count(type);
        selection->indices[selection->count++] = index;
        type = ir_member_type(module, type, index);
    }
    return true;
}

static bool is_promotable(const struct ir_module *module, const struct ir_inst *variable,
                          const struct ir_variable_uses *uses)
{
    if (!uses || uses->escapes || !uses->accesses.count || ir_is_frozen(variable) ||
        (ir_pointee(variable)->flags & IR_STORAGE_ONLY))
        return false;
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        struct selection selection;
        if (!select_part(module, uses->accesses.at[i], &selection))
            return false;
    }
    return true;
}

static bool overwrites(const struct ir_inst *access, const struct ir_inst *variable)
{
    return access->op == SpvOpStore && ir_arg(access, 0) == variable;
}

/*
 * No phi is needed if each block stores before it loads, or if the only store dominates every load.
 */
static bool may_need_phis(const struct local *local)
{
    const ir_inst_array *accesses = &local->uses->accesses;
    const struct ir_inst *first = accesses->at[0];
    bool one_store = accesses->count == local->uses->load_count + 1;
    if (!overwrites(first, local->variable))
        return accesses->count != local->uses->load_count;
    for (uint32_t i = 1; i < accesses->count; i++) {
        const struct ir_inst *access = accesses->at[i];
        if (access->block != accesses->at[i - 1]->block && !overwrites(access, local->variable) &&
            !(one_store && ir_dominates(first->block, access->block)))
            return true;
    }
    return false;
}

static void find_frontiers(struct promoter *promoter)
{
    IR_EACH_BLOCK (join, promoter->function) {
        for (uint32_t i = 0; join->preds.count > 1 && i < join->preds.count; i++) {
            const struct ir_block *block = join->preds.at[i];
            for (; block->reachable && block != join->dominator; block = block->dominator) {
                ir_block_array *frontier = &promoter->blocks[block->index].frontier;
                if (frontier->count && frontier->at[frontier->count - 1] == join)
                    break;
                IR_PUSH(promoter->module->scratch, *frontier, join);
            }
        }
    }
    promoter->has_frontiers = true;
}

static void enqueue(struct promoter *promoter, const struct local *local, struct ir_block *block)
{
    if (promoter->blocks[block->index].queued_for != local)
        IR_PUSH(promoter->module->scratch, promoter->queue, block);
    promoter->blocks[block->index].queued_for = local;
}

static void place_phi(struct promoter *promoter, struct local *local, struct ir_block *block)
{
    struct ir_inst *phi = ir_build_phi(block, ir_pointee(local->variable));
    struct ir_inst *undefined = ir_undef(promoter->module, phi->type);
    phi->flags |= local->variable->flags & IR_RELAXED;
    for (uint32_t i = 0; i < phi->arg_count; i++)
        phi->args[i] = undefined;
    struct block_state *state = &promoter->blocks[block->index];
    IR_PUSH(promoter->module->scratch, state->phis, ((struct placed_phi){phi, local}));
}

/*
 * The block that bounds where the variable is live: only blocks that it strictly dominates can need
 * a phi.
 */
static const struct ir_block *scope_of(const struct promoter *promoter, const struct local *local)
{
    const ir_inst_array *accesses = &local->uses->accesses;
    const struct ir_inst *first = accesses->at[0];
    bool is_scoped = overwrites(first, local->variable);
    for (uint32_t i = 1; is_scoped && i < accesses->count; i++)
        is_scoped = ir_dominates(first->block, accesses->at[i]->block);
    return is_scoped ? first->block : promoter->function->entry;
}

/*
 * Lists the blocks where the variable needs a phi, and returns how many operands those have. Gives
 * up once that is above `limit`.
 */
static uint64_t find_joins(struct promoter *promoter, const struct local *local, uint64_t limit)
{
    if (!promoter->has_frontiers)
        find_frontiers(promoter);
    const struct ir_block *scope = scope_of(promoter, local);
    uint64_t operands = 0;
    promoter->queue.count = promoter->joins.count = 0;
    for (uint32_t i = 0; i < local->uses->accesses.count; i++)
        if (local->uses->accesses.at[i]->op == SpvOpStore)
            enqueue(promoter, local, local->uses->accesses.at[i]->block);
    for (uint32_t i = 0; i < promoter->queue.count && operands <= limit; i++) {
        const ir_block_array *frontier = &promoter->blocks[promoter->queue.at[i]->index].frontier;
        for (uint32_t j = 0; j < frontier->count; j++) {
            struct ir_block *join = frontier->at[j];
            if (join == scope || !ir_dominates(scope, join) ||
                promoter->blocks[join->index].has_phi_for == local)
                continue;
            promoter->blocks[join->index].has_phi_for = local;
            operands += join->preds.count;
            IR_PUSH(promoter->module->scratch, promoter->joins, join);
            enqueue(promoter, local, join);
        }
    }
    return operands;
}

/*
 * Many variables and many breaks would need their product in phi operands. So each access pays for
 * one plain phi, and any more comes from a budget in proportion to the stage's code.
 * Returns false, having placed none, if the variable cannot have its phis.
 */
static bool place_phis(struct promoter *promoter, struct local *local)
{
    struct ir_module *module = promoter->module;
    uint64_t paid = 2 * (uint64_t)local->uses->accesses.count;
    uint64_t budget = SPARE_PHI_OPERANDS + (uint64_t)module->original_size + module->growth -
                      module->unpaid_phi_operands;
    uint64_t operands = find_joins(promoter, local, paid + budget);
    if (operands > paid + budget || (operands && !ir_can_be_phi(ir_pointee(local->variable))))
        return false;
    module->unpaid_phi_operands += operands > paid ? (uint32_t)(operands - paid) : 0;
    for (uint32_t i = 0; i < promoter->joins.count; i++)
        place_phi(promoter, local, promoter->joins.at[i]);
    return true;
}

static struct ir_inst *current_value(const struct promoter *promoter, struct local *local,
                                     const struct ir_block *block)
{
    while (local->current && !ir_dominates(local->current->block, block))
        local->current = local->current->outer;
    return local->current ? ir_resolve(local->current->value)
                          : ir_undef(promoter->module, ir_pointee(local->variable));
}

static void define(const struct promoter *promoter, struct local *local, struct ir_inst *value,
                   struct ir_inst *before)
{
    if (!local->current || local->current->block != before->block) {
        struct definition *definition = ir_reserve(promoter->module->scratch, sizeof *definition);
        *definition = (struct definition){.block = before->block, .outer = local->current};
        local->current = definition;
    }
    local->current->value = value;

    for (uint32_t i = 0; i < local->uses->declares.count && ir_can_invent(value->type); i++) {
        struct ir_inst *record = ir_clone_inst(promoter->module, local->uses->declares.at[i]);
        record->op = IR_DEBUG(Value);
        record->args[IR_DESCRIBED_OPERAND] = value;
        ir_insert(before->block, before, record);
    }
}

static void rename_load(const struct promoter *promoter, struct local *local, struct ir_inst *load)
{
    struct ir_cursor at = ir_before(load);
    struct selection part;
    select_part(promoter->module, load, &part);
    if (part.out_of_bounds) {
        ir_replace(load, ir_undef(promoter->module, load->type));
        return;
    }
    struct ir_inst *value =
        ir_build_extract(at, current_value(promoter, local, load->block), part.indices, part.count);
    if (part.dynamic)
        value = ir_build(at, SpvOpVectorExtractDynamic, load->type,
                         (struct ir_inst *[]){value, part.dynamic}, 2);
    if (part.count || part.dynamic)
        value->flags |= load->flags & IR_RELAXED;
    ir_replace(load, value);
}

static void rename_store(const struct promoter *promoter, struct local *local,
                         struct ir_inst *store)
{
    struct ir_cursor at = ir_before(store);
    struct ir_inst *value = ir_arg(store, 1);
    struct selection part;
    select_part(promoter->module, store, &part);
    if (!part.out_of_bounds && (part.count || part.dynamic)) {
        struct ir_inst *old = current_value(promoter, local, store->block);
        if (part.dynamic) {
            struct ir_inst *vector = ir_build_extract(at, old, part.indices, part.count);
            value = ir_build(at, SpvOpVectorInsertDynamic, vector->type,
                             (struct ir_inst *[]){vector, value, part.dynamic}, 3);
        }
        value = ir_build_insert(at, value, old, part.indices, part.count);
        value->flags |= local->variable->flags & IR_RELAXED;
    }
    if (!part.out_of_bounds)
        define(promoter, local, value, store);
    ir_remove(store);
}

static void rename_block(const struct promoter *promoter, struct ir_block *block, uint32_t id_count)
{
    const struct block_state *state = &promoter->blocks[block->index];
    struct ir_inst *first = ir_first_after_phis(block);
    for (uint32_t i = 0; i < state->phis.count; i++)
        define(promoter, state->phis.at[i].local, state->phis.at[i].phi, first);

    for (struct ir_inst *inst = first; inst; inst = inst->next) {
        if (inst->op != SpvOpLoad && inst->op != SpvOpStore)
            continue;
        const struct ir_inst *root = ir_pointer_root(ir_arg(inst, 0));
        struct local *local = root->id < id_count ? promoter->locals[root->id] : NULL;
        if (local && inst->op == SpvOpLoad)
            rename_load(promoter, local, inst);
        else if (local)
            rename_store(promoter, local, inst);
    }
    for (uint32_t i = 0; i < block->target_count; i++) {
        const struct block_state *next = &promoter->blocks[block->targets[i]->index];
        uint32_t edge = next->phis.count ? ir_pred_index(block->targets[i], block) : 0;
        for (uint32_t j = 0; j < next->phis.count; j++)
            next->phis.at[j].phi->args[edge] =
                current_value(promoter, next->phis.at[j].local, block);
    }
}

static bool promote_function(struct promoter *promoter, const struct ir_uses *uses,
                             uint32_t id_count)
{
    struct ir_module *module = promoter->module;
    struct ir_function *function = promoter->function;
    bool changed = false;
    promoter->blocks = IR_NEW(module->scratch, struct block_state, function->blocks.count);
    IR_EACH_INST (variable, function->locals) {
        if (!is_promotable(module, variable, ir_uses_of(uses, variable)))
            continue;
        struct local *local = IR_NEW(module->scratch, struct local, 1);
        *local = (struct local){variable, ir_uses_of(uses, variable), NULL};
        if (may_need_phis(local) && !place_phis(promoter, local))
            continue;
        for (uint32_t i = 0; i < local->uses->declares.count; i++)
            ir_remove(local->uses->declares.at[i]);
        promoter->locals[variable->id] = local;
        changed = true;
    }
    struct ir_block **order = changed ? ir_dominator_order(function) : NULL;
    for (uint32_t i = 0; order && i < function->blocks.count; i++)
        if (order[i]->reachable)
            rename_block(promoter, order[i], id_count);
    return changed;
}

change_set promote_variables(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    if (module->functions.count == 1 && !module->entry->locals->first)
        return CHANGED_NOTHING;
    const struct ir_uses *uses = variable_uses(optimizer);
    struct local **locals = IR_TABLE(module, struct local *);
    uint32_t id_count = module->id_count;
    bool changed = false;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct promoter promoter = {module, module->functions.at[i], .locals = locals};
        changed |= promote_function(&promoter, uses, id_count);
    }
    return changed ? CHANGED_MEMORY | CHANGED_VALUES : CHANGED_NOTHING;
}
