/*
 * Looks through the instructions that build composites, to the parts that they were built from.
 *
 *     Light(dir, fog).fog    =>    fog
 */
#include "analysis/scalars.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "passes/fold/fold.h"

/* For a composite with more members, rebuilding it at each insert costs more than it saves. */
enum {
    MAX_REBUILT_MEMBERS = 32
};

static struct ir_inst *extract_from(struct ir_module *module, struct ir_inst *extract,
                                    struct ir_inst *composite, const uint32_t *indices,
                                    uint32_t count)
{
    if (!count)
        return composite;
    ir_rewrite(module, extract, SpvOpCompositeExtract, &composite, 1, indices, count);
    return extract;
}

static struct ir_inst *extract_from_construct(struct ir_module *module, struct ir_inst *extract,
                                              const struct ir_inst *construct)
{
    uint32_t index = extract->literals[0];
    return index < construct->arg_count
               ? extract_from(module, extract, ir_arg(construct, index), extract->literals + 1,
                              extract->literal_count - 1U)
               : NULL;
}

static struct ir_inst *extract_from_vector(struct ir_module *module, struct ir_inst *extract)
{
    struct scalar at = {ir_arg(extract, 0), extract->literals[0]};
    if (!step_to_operand(module, &at))
        return NULL;
    return extract_from(module, extract, at.value, &at.index, ir_is_vector(at.value->type));
}

static struct ir_inst *extract_from_insert(struct ir_module *module, struct ir_inst *extract,
                                           const struct ir_inst *insert)
{
    for (uint32_t i = 0; i < insert->literal_count; i++) {
        if (i == extract->literal_count)
            return NULL; /* the insert changed a piece of what is extracted */
        if (insert->literals[i] != extract->literals[i]) {
            extract->args[0] = ir_arg(insert, 1);
            return extract;
        }
    }
    return extract_from(module, extract, ir_arg(insert, 0),
                        extract->literals + insert->literal_count,
                        (uint32_t)(extract->literal_count - insert->literal_count));
}

static struct ir_inst *extract_from_extract(struct ir_module *module, struct ir_inst *extract,
                                            const struct ir_inst *outer)
{
    const uint32_t *indices = extract->literals;
    uint32_t count = extract->literal_count;
    ir_rewrite(module, extract, SpvOpCompositeExtract, outer->args, 1, NULL,
               outer->literal_count + count);
    memcpy(extract->literals, outer->literals, outer->literal_count * sizeof *indices);
    memcpy(extract->literals + outer->literal_count, indices, count * sizeof *indices);
    return extract;
}

static inline bool is_out_of_bounds(const struct ir_module *module, const struct ir_inst *inst,
                                    const struct ir_inst *type)
{
    for (uint32_t i = 0; i < inst->literal_count; i++) {
        uint32_t count = ir_member_count(type);
        if (count && inst->literals[i] >= count)
            return true;
        type = ir_member_type(module, type, inst->literals[i]);
    }
    return false;
}

struct ir_inst *fold_out_of_bounds(struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->op == SpvOpCompositeExtract && is_out_of_bounds(module, inst, ir_arg(inst, 0)->type))
        return ir_undef(module, inst->type);
    if (inst->op == SpvOpCompositeInsert && is_out_of_bounds(module, inst, inst->type))
        return ir_arg(inst, 1);
    return NULL;
}

struct ir_inst *fold_extract(struct ir_module *module, struct ir_inst *extract)
{
    struct ir_inst *composite = ir_arg(extract, 0);
    if (!extract->literal_count)
        return composite;
    if (is_out_of_bounds(module, extract, composite->type))
        return ir_undef(module, extract->type);
    if (ir_has_trait(composite, OP_LANEWISE | OP_READS_MEMORY))
        return NULL;
    if (ir_is_constant_or_undef(composite) && ir_can_invent(composite->type))
        return extract_from(module, extract,
                            ir_constant_part(module, composite, extract->literals[0]),
                            extract->literals + 1, extract->literal_count - 1U);
    if (ir_is_vector(composite->type) && composite->op != SpvOpCompositeExtract)
        return extract_from_vector(module, extract);
    switch (composite->op) {
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        return extract_from_construct(module, extract, composite);
    case SpvOpCompositeInsert:
        return extract_from_insert(module, extract, composite);
    case SpvOpCompositeExtract:
        return extract_from_extract(module, extract, composite);
    case SpvOpTranspose:
        if (extract->literal_count != 2)
            return NULL;
        return extract_from(module, extract, ir_arg(composite, 0),
                            (uint32_t[]){extract->literals[1], extract->literals[0]}, 2);
    case SpvOpCopyLogical:
        /* Only arrays and structs differ between the two sides of the copy. */
        if (extract->type->op == SpvOpTypeStruct || extract->type->op == SpvOpTypeArray)
            return NULL;
        extract->args[0] = ir_arg(composite, 0);
        return extract;
    default:
        return NULL;
    }
}

/* Whether `part` is member `index` of the composite that `first`, member 0, was taken from. */
static bool is_sibling(const struct ir_inst *part, const struct ir_inst *first, uint32_t index)
{
    if (part->op != SpvOpCompositeExtract || ir_arg(part, 0) != ir_arg(first, 0) ||
        part->literal_count != first->literal_count || !part->literal_count)
        return false;
    uint32_t prefix = part->literal_count - 1U;
    return part->literals[prefix] == index &&
           memcmp(part->literals, first->literals, prefix * sizeof *part->literals) == 0;
}

/* A composite built from all the members of another, in order, equals that other composite. */
static struct ir_inst *fold_reassembly(struct ir_module *module, struct ir_inst *construct)
{
    const struct ir_inst *first = ir_arg(construct, 0);
    if (first->op != SpvOpCompositeExtract)
        return NULL;
    for (uint32_t i = 0; i < construct->arg_count; i++)
        if (!is_sibling(ir_arg(construct, i), first, i))
            return NULL;
    struct ir_inst *source = ir_arg(first, 0);
    const struct ir_inst *type = source->type;
    for (uint32_t i = 0; i + 1 < first->literal_count; i++)
        type = ir_member_type(module, type, first->literals[i]);
    if (type != construct->type)
        return NULL;
    return extract_from(module, construct, source, first->literals, first->literal_count - 1U);
}

struct ir_inst *fold_construct(struct ir_module *module, struct ir_inst *construct)
{
    if (!construct->arg_count || !ir_is_composite(construct->type))
        return NULL;
    struct ir_inst *source = fold_reassembly(module, construct);
    source = source ? source : fold_change_of_layout(module, construct);
    if (source || !ir_can_invent(construct->type))
        return source;
    if (ir_is_vector(construct->type))
        return fold_vector(module, construct);
    for (uint32_t i = 0; i < construct->arg_count; i++) {
        const struct ir_inst *part = ir_arg(construct, i);
        if (ir_is_undef(part) ? !ir_has_zero(part->type) : !ir_is_constant(part))
            return NULL;
    }
    return ir_composite_constant(module, construct->type, construct->args, construct->arg_count);
}

struct ir_inst *fold_insert(struct ir_module *module, struct ir_inst *insert)
{
    struct ir_inst *part = ir_arg(insert, 0);
    struct ir_inst *base = ir_arg(insert, 1);
    uint32_t count = ir_member_count(insert->type);
    if (ir_is_undef(part) || is_out_of_bounds(module, insert, insert->type))
        return base;
    if (insert->literal_count != 1 || !count || !ir_can_invent(insert->type))
        return NULL;
    if (ir_is_vector(insert->type))
        return fold_vector(module, insert);

    bool is_built = base->op == SpvOpCompositeConstruct && base->arg_count == count;
    if (count > MAX_REBUILT_MEMBERS || (!is_built && !ir_is_constant_or_undef(base)))
        return NULL;
    struct ir_inst *parts[MAX_REBUILT_MEMBERS];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = is_built ? ir_arg(base, i) : ir_constant_part(module, base, i);
    parts[insert->literals[0]] = part;
    ir_rewrite(module, insert, SpvOpCompositeConstruct, parts, count, NULL, 0);
    return insert;
}

struct ir_inst *fold_dynamic_index(struct ir_module *module, struct ir_inst *inst)
{
    struct ir_inst *vector = ir_arg(inst, 0);
    uint32_t lane = 0;
    if (!ir_constant_index(ir_arg(inst, inst->arg_count - 1U), &lane) ||
        lane >= ir_vector_size(vector->type))
        return NULL;
    if (inst->op == SpvOpVectorExtractDynamic)
        return extract_from(module, inst, vector, &lane, 1);
    ir_rewrite(module, inst, SpvOpCompositeInsert, (struct ir_inst *[]){ir_arg(inst, 1), vector}, 2,
               &lane, 1);
    return inst;
}

struct ir_inst *fold_logical_copy(struct ir_inst *copy)
{
    struct ir_inst *source = ir_arg(copy, 0);
    if (source->op != SpvOpCopyLogical)
        return NULL;
    copy->args[0] = source = ir_arg(source, 0);
    return source->type == copy->type ? source : copy;
}

struct ir_inst *fold_shuffle(struct ir_module *module, struct ir_inst *shuffle)
{
    return ir_is_vector(shuffle->type) && ir_can_invent(shuffle->type)
               ? fold_vector(module, shuffle)
               : NULL;
}
