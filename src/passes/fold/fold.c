/* Picks the folding rules for an instruction, and holds those for phis and pointers. */
#include "passes/fold/fold.h"

#include "analysis/alias.h"
#include "analysis/predict.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/structure.h"

bool has_default_rounding(const struct ir_module *module, const struct ir_inst *inst)
{
    return !module->has_rounding_modes && !(inst->flags & IR_DECORATED);
}

bool may_approximate(const struct ir_module *module, const struct ir_inst *inst)
{
    return !ir_may_be_exact(inst) && has_default_rounding(module, inst) &&
           !module->keeps_special_floats && !(inst->flags & IR_NO_CONTRACTION);
}

static struct ir_inst *fold_phi(struct ir_module *module, struct ir_inst *phi)
{
    struct ir_inst *only = NULL;
    bool has_undefined = false;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        struct ir_inst *value = ir_arg(phi, i);
        if (ir_is_undef(value))
            has_undefined = true;
        else if (only && value != only && value != phi)
            return phi->block->continue_target
                       ? predict(&(struct predictor){.loop = phi->block}, phi)
                       : NULL;
        else if (value != phi)
            only = value;
    }
    if (!only)
        return ir_undef(module, phi->type);
    return !has_undefined || ir_available_before(only, phi->block) ? only : NULL;
}

static struct ir_inst *fold_chain(struct ir_module *module, struct ir_inst *chain)
{
    struct ir_inst *base = ir_arg(chain, 0);
    if (chain->arg_count == 1)
        return base->type == chain->type ? base : NULL;
    if (!ir_is_chain(base))
        return NULL;
    struct ir_inst **indices = chain->args + 1;
    uint32_t count = chain->arg_count - 1U;
    ir_reshape(module, chain, chain->op == base->op ? chain->op : SpvOpAccessChain,
               base->arg_count + count, 0);
    memcpy(chain->args, base->args, base->arg_count * sizeof *chain->args);
    memcpy(chain->args + base->arg_count, indices, count * sizeof *chain->args);
    chain->flags |= base->flags & IR_NON_UNIFORM;
    return chain;
}

/*
 * Turns a load of one component of an input into an extract, so that all components can share one
 * load.
 */
static struct ir_inst *fold_load(struct ir_module *module, struct ir_inst *load)
{
    struct ir_inst *chain = ir_arg(load, 0);
    uint32_t lane = 0;
    if (!ir_is_chain(chain) || chain->arg_count != 2 || load->literal_count)
        return NULL;
    struct ir_inst *input = ir_arg(chain, 0);
    if (input->op != SpvOpVariable || ir_storage_of(input) != SpvStorageClassInput ||
        !ir_is_vector(ir_pointee(input)) || !ir_can_invent(load->type) ||
        !ir_constant_index(ir_arg(chain, 1), &lane) || lane >= ir_vector_size(ir_pointee(input)) ||
        ir_memory_of(module, load) != IR_MEMORY_CONSTANT)
        return NULL;
    struct ir_inst *vector = ir_build_load(ir_before(load), input);
    ir_rewrite(module, load, SpvOpCompositeExtract, &vector, 1, &lane, 1);
    return load;
}

static struct ir_inst *fold_copy_memory(struct ir_inst *copy)
{
    struct ir_inst *target = ir_arg(copy, 0);
    struct ir_inst *source = ir_arg(copy, 1);
    if (copy->literal_count || target->type->op != SpvOpTypePointer ||
        source->type->op != SpvOpTypePointer || !ir_can_invent(ir_pointee(source)))
        return NULL;
    ir_build_store(ir_before(copy), target, ir_build_load(ir_before(copy), source));
    ir_remove(copy);
    return copy;
}

struct ir_inst *fold(struct ir_module *module, struct ir_inst *inst)
{
    switch (inst->op) {
    case SpvOpPhi:
        return fold_phi(module, inst);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return fold_chain(module, inst);
    case SpvOpLoad:
        return fold_load(module, inst);
    case SpvOpStore:
        return fold_store(module, inst);
    case SpvOpCopyMemory:
        return fold_copy_memory(inst);
    case SpvOpCopyObject:
        /* ir_replace() would lose every decoration but NonUniform. */
        return inst->flags & IR_DECORATED ? NULL : ir_arg(inst, 0);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpVectorShuffle:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpCopyLogical:
        return fold_composites(module, inst);
    default:
        break;
    }
    if (!ir_is_pure(inst) || !inst->arg_count || !ir_can_invent(inst->type))
        return NULL;
    struct ir_inst *constant =
        ir_is_constant(ir_arg(inst, 0)) ? fold_constants(module, inst) : NULL;
    return constant ? constant : fold_identities(module, inst);
}
