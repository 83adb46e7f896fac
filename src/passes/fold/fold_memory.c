/*
 * Rules for pointers, loads, and values on their way into memory.
 *
 *     colour = undefined;                        =>    nothing
 *     Record(block.r.corners, block.r.kind)      =>    copy_logical(block.r)
 */
#include "analysis/alias.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/pointers.h"
#include "passes/fold/fold.h"

enum {
    FIRST_VERSION_WITH_LOGICAL_COPIES = 0x10400
};

struct ir_inst *fold_chain(struct ir_module *module, struct ir_inst *chain)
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
struct ir_inst *fold_load(struct ir_module *module, struct ir_inst *load)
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

struct ir_inst *fold_copy_memory(struct ir_inst *copy)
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

static bool has_anywhere(const struct ir_inst *variable, uint32_t decoration)
{
    return ir_has_decoration(variable, decoration) ||
           ir_any_member_has(ir_strip_arrays(ir_pointee(variable)), decoration);
}

/* For some builtins, being written at all has a meaning. Transform feedback keeps its stores. */
static bool must_be_written(const struct ir_inst *root)
{
    return ir_storage_of(root) == SpvStorageClassOutput &&
           (root->op != SpvOpVariable || has_anywhere(root, SpvDecorationBuiltIn) ||
            has_anywhere(root, SpvDecorationOffset));
}

struct ir_inst *fold_store(const struct ir_module *module, struct ir_inst *store)
{
    /* A third operand is the scope to which the store makes earlier writes available. */
    if (!ir_is_undef(ir_arg(store, 1)) || store->arg_count > 2 ||
        ir_memory_of(module, store) == IR_MEMORY_VOLATILE ||
        must_be_written(ir_pointer_root(ir_arg(store, 0))))
        return NULL;
    ir_remove(store);
    return store;
}

static struct ir_inst *without_logical_copy(struct ir_inst *value)
{
    return value->op == SpvOpCopyLogical ? ir_arg(value, 0) : value;
}

/* Whether both extract from one composite, in any layout, and `part` is its member `index`. */
static bool is_member(const struct ir_inst *part, const struct ir_inst *first, uint32_t index)
{
    uint32_t last = first->literal_count - 1U;
    return part->op == SpvOpCompositeExtract && part->literal_count == first->literal_count &&
           without_logical_copy(ir_arg(part, 0)) == without_logical_copy(ir_arg(first, 0)) &&
           part->literals[last] == index &&
           memcmp(part->literals, first->literals, last * sizeof *part->literals) == 0;
}

struct ir_inst *fold_change_of_layout(struct ir_module *module, struct ir_inst *construct)
{
    const struct ir_inst *first = without_logical_copy(ir_arg(construct, 0));
    if (module->version < FIRST_VERSION_WITH_LOGICAL_COPIES || !ir_is_aggregate(construct->type) ||
        first->op != SpvOpCompositeExtract || !first->literal_count)
        return NULL;
    /* Any other value may yet fall into its members, which a logical copy would hide. */
    struct ir_inst *load = without_logical_copy(ir_arg(first, 0));
    if (load->op != SpvOpLoad || ir_memory_of(module, load) == IR_MEMORY_PRIVATE ||
        ir_storage_of(ir_arg(load, 0)) == SpvStorageClassInput)
        return NULL;
    for (uint32_t i = 0; i < construct->arg_count; i++)
        if (!is_member(without_logical_copy(ir_arg(construct, i)), first, i))
            return NULL;

    uint32_t depth = first->literal_count - 1U;
    const struct ir_inst *type = load->type;
    for (uint32_t i = 0; i < depth; i++)
        type = ir_member_type(module, type, first->literals[i]);
    if (type->op != construct->type->op || ir_member_count(type) != construct->arg_count ||
        (type->op == SpvOpTypeArray && ir_arg(type, 1) != ir_arg(construct->type, 1)))
        return NULL;
    /* Mesa 22 crashes on a logical copy between structs whose names or members' names differ. */
    if (!ir_same_names(type, construct->type))
        return NULL;
    struct ir_inst *source = ir_build_extract(ir_before(construct), load, first->literals, depth);
    if (type == construct->type)
        return source;
    ir_rewrite(module, construct, SpvOpCopyLogical, &source, 1, NULL, 0);
    return construct;
}
