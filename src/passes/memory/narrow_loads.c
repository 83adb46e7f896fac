/*
 * Load only the parts of a struct or an array that are used.
 *
 *     m = block.material;  use(m.gloss);    =>    g = block.material.gloss;  use(g);
 *
 * The new loads stand where the old one stood, so they see the same memory under the same
 * conditions. Matrices and vectors are still loaded whole.
 *
 * Must not touch a load that is coherent, volatile or frozen, nor one whose value is also used
 * whole. Leaves the old load for remove_dead_code().
 */
#include "analysis/alias.h"
#include "ir/constants.h"
#include "passes/memory/part_loads.h"
#include "passes/passes.h"

struct wide_load {
    struct ir_inst *load;
    ir_inst_array extracts; /* from the load, or from a logical copy of it */
    bool is_used_whole;
};

struct narrower {
    struct ir_module *module;
    IR_ARRAY(struct wide_load *) loads;
    struct wide_load **by_id;          /* of the load and its logical copies. NULL until needed. */
    uint32_t most_scalars;             /* of any of the loads */
    const struct wide_load **taken_by; /* by scalar: the last load to have a part start there */
};

static bool is_narrowable(const struct ir_module *module, const struct ir_inst *inst)
{
    return inst->op == SpvOpLoad && ir_is_aggregate(inst->type) && ir_can_invent(inst->type) &&
           !ir_is_frozen(inst) && ir_arg(inst, 0)->type->op == SpvOpTypePointer &&
           ir_memory_of(module, inst) < IR_MEMORY_COHERENT;
}

static void add_load(struct narrower *narrower, struct ir_inst *load)
{
    struct ir_module *module = narrower->module;
    if (!narrower->by_id)
        narrower->by_id = IR_TABLE(module, struct wide_load *);
    if (load->type->scalars > narrower->most_scalars)
        narrower->most_scalars = load->type->scalars;
    struct wide_load *wide = narrower->by_id[load->id] =
        IR_NEW(module->scratch, struct wide_load, 1);
    wide->load = load;
    IR_PUSH(module->scratch, narrower->loads, wide);
}

static bool may_take_aggregate(const struct ir_inst *inst)
{
    if (ir_has_trait(inst, OP_LANEWISE))
        return ir_is_aggregate(inst->type);
    return inst->op != SpvOpVectorShuffle && inst->op != SpvOpLoad && !ir_is_chain(inst);
}

static void record_user(struct narrower *narrower, struct ir_inst *user)
{
    for (uint32_t i = 0; i < user->arg_count; i++) {
        struct wide_load *wide = narrower->by_id[ir_arg(user, i)->id];
        if (!wide || ir_is_debug(user))
            continue;
        if (user->op == SpvOpCopyLogical)
            narrower->by_id[user->id] = wide;
        else if (user->op == SpvOpCompositeExtract && user->literal_count)
            IR_PUSH(narrower->module->scratch, wide->extracts, user);
        else
            wide->is_used_whole = true;
    }
}

/* What to load for an extract: its first `depth` indices lead there. */
struct part {
    const struct ir_inst *type;
    uint32_t depth, first_scalar;
};

static struct part part_for(const struct ir_module *module, const struct wide_load *wide,
                            const struct ir_inst *extract)
{
    struct part part = {.type = wide->load->type};
    for (; part.depth < extract->literal_count && ir_is_aggregate(part.type); part.depth++) {
        if (wide->load->type->scalars)
            part.first_scalar += ir_first_scalar(part.type, extract->literals[part.depth]);
        part.type = ir_member_type(module, part.type, extract->literals[part.depth]);
    }
    return part;
}

/*
 * Each part takes an access chain and a load. Narrowing may add one instruction for each scalar
 * that it leaves out, since a translated shader copies all that is loaded. For size, it may add
 * none.
 */
static bool is_worthwhile(const struct narrower *narrower, const struct wide_load *wide,
                          bool optimizes_size)
{
    int64_t all = wide->load->type->scalars;
    int64_t unused = all;
    int64_t added = ir_is_chain(ir_arg(wide->load, 0)) ? -2 : -1;
    if (!all)
        return true; /* too large to count */
    for (uint32_t i = 0; i < wide->extracts.count; i++) {
        const struct ir_inst *extract = wide->extracts.at[i];
        struct part part = part_for(narrower->module, wide, extract);
        added -= part.depth == extract->literal_count;
        const struct wide_load **taker = &narrower->taken_by[part.first_scalar % all];
        if (*taker != wide) {
            added += 2;
            unused -= part.type->scalars;
        }
        *taker = wide;
    }
    return unused > 0 && added <= (optimizes_size ? 0 : unused);
}

static void narrow(struct ir_module *module, const struct wide_load *wide, struct ir_inst *extract)
{
    struct ir_path path;
    ir_trace(module, ir_arg(wide->load, 0), &path);
    uint32_t common = path.length;
    uint32_t depth = part_for(module, wide, extract).depth;
    for (uint32_t i = 0; i < depth; i++)
        path.indices[path.length++] = ir_uint(module, extract->literals[i]);

    struct ir_inst *part = build_part_load(ir_before(wide->load), wide->load, &path, common);
    part->flags |= (wide->load->flags | extract->flags) & IR_RELAXED;
    if (depth < extract->literal_count)
        ir_rewrite(module, extract, SpvOpCompositeExtract, &part, 1, extract->literals + depth,
                   extract->literal_count - depth);
    else if (part->type != extract->type)
        ir_rewrite(module, extract, SpvOpCopyLogical, &part, 1, NULL, 0);
    else
        ir_replace(extract, part);
}

/* A value is defined before its users in block order, except for the phis of loops. */
static void find_loads(struct narrower *narrower, const struct ir_function *function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INST (inst, block) {
            if (is_narrowable(narrower->module, inst))
                add_load(narrower, inst);
            else if (narrower->by_id && may_take_aggregate(inst))
                record_user(narrower, inst);
        }
    }
    for (uint32_t i = 0; narrower->by_id && i < function->blocks.count; i++)
        for (struct ir_inst *phi = function->blocks.at[i]->first; phi->op == SpvOpPhi;
             phi = phi->next)
            record_user(narrower, phi);
}

change_set narrow_loads(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    if (module->known_absent & AGGREGATE_LOADS)
        return CHANGED_NOTHING;
    struct narrower narrower = {.module = module};
    for (uint32_t i = 0; i < module->functions.count; i++)
        find_loads(&narrower, module->functions.at[i]);
    if (!narrower.loads.count)
        module->known_absent |= AGGREGATE_LOADS;

    narrower.taken_by = IR_NEW(module->scratch, const struct wide_load *, narrower.most_scalars);
    change_set changes = CHANGED_NOTHING;
    for (uint32_t i = 0; i < narrower.loads.count; i++) {
        const struct wide_load *wide = narrower.loads.at[i];
        if (wide->is_used_whole || !wide->extracts.count ||
            !is_worthwhile(&narrower, wide, optimizer->options->optimizes_size))
            continue;
        for (uint32_t j = 0; j < wide->extracts.count; j++)
            narrow(module, wide, wide->extracts.at[j]);
        changes = CHANGED_MEMORY | CHANGED_VALUES;
    }
    return changes;
}
