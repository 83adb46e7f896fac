#include "verify/read/copies.h"

enum {
    MAX_VARYING_LOCATIONS = 64
};

struct joiner {
    const struct copies *copies;
    const struct module *module;
};

uint32_t copy_class(const struct copies *copies, const struct module *module, const uint32_t *word)
{
    uint32_t *parents = copies->parents;
    uint32_t node =
        copies->first_nodes[module - copies->side->stages] + (uint32_t)(word - module->words);
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

static void unite(const struct joiner *one, const uint32_t *in_one, const struct joiner *other,
                  const uint32_t *in_other)
{
    uint32_t root = copy_class(other->copies, other->module, in_other);
    one->copies->parents[copy_class(one->copies, one->module, in_one)] = root;
}

static bool is_constant(const uint32_t *inst)
{
    return (opcode_of(inst) >= SpvOpConstantTrue && opcode_of(inst) <= SpvOpConstantNull) ||
           opcode_of(inst) == SpvOpUndef;
}

/* Unrelated values share constants, so a constant joins no class. */
static void join(const struct joiner *joiner, const uint32_t *word, const uint32_t *value)
{
    if (!is_constant(value))
        unite(joiner, word, joiner, value);
}

static void join_operands(const struct joiner *joiner, const uint32_t *inst, uint32_t end,
                          uint32_t first, uint32_t step)
{
    for (uint32_t i = first; i < end; i += step)
        join(joiner, inst, operand_of(joiner->module, inst, i));
}

/* An access chain or an extraction joins the innermost member that it names, or else its base. */
static void join_part(const struct joiner *joiner, const uint32_t *inst)
{
    const struct module *module = joiner->module;
    bool is_chain = opcode_of(inst) != SpvOpCompositeExtract;
    const uint32_t *base = operand_of(module, inst, 3);
    const uint32_t *type = is_chain ? pointee_of(module, base) : operand_of(module, base, 1);
    const uint32_t *member = NULL;
    for (uint32_t i = 4; i < length_of(inst); i++) {
        if (opcode_of(type) == SpvOpTypeStruct) {
            uint32_t index = is_chain ? word_of(operand_of(module, inst, i), 3) : inst[i];
            if (index >= member_count(module, type))
                module_reject(module, "an index is past the end of a struct");
            member = type + 2 + index;
            type = member_type(module, type, index);
        } else if (is_array(type)) {
            type = member_type(module, type, 0);
        }
    }
    if (member)
        join(joiner, member, inst);
    else
        join(joiner, inst, base);
}

static void join_arguments(const struct joiner *joiner, const uint32_t *call)
{
    const struct module *module = joiner->module;
    const uint32_t *inst = operand_of(module, call, 3);
    join(joiner, call, inst);
    for (uint32_t i = 4; i < length_of(call) && inst < module->words + module->word_count;
         inst += length_of(inst))
        if (opcode_of(inst) == SpvOpFunctionParameter)
            join(joiner, inst, operand_of(module, call, i++));
}

/* `function` is the OpFunction around `inst`, and stands for its result. */
static void join_copies(const struct joiner *joiner, const uint32_t *inst, const uint32_t *function)
{
    const struct module *module = joiner->module;
    switch (opcode_of(inst)) {
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpBitcast:
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpFConvert:
        join_operands(joiner, inst, 4, 3, 1);
        break;
    case SpvOpVectorShuffle:
    case SpvOpBitwiseAnd:
        join_operands(joiner, inst, 5, 3, 1);
        break;
    case SpvOpPhi:
        join_operands(joiner, inst, length_of(inst), 3, 2);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCompositeExtract:
        join_part(joiner, inst);
        break;
    case SpvOpCompositeConstruct: {
        const uint32_t *type = operand_of(module, inst, 1);
        for (uint32_t i = 3; i < length_of(inst); i++) {
            bool is_member = opcode_of(type) == SpvOpTypeStruct && i - 1 < length_of(type);
            join(joiner, is_member ? type + i - 1 : inst, operand_of(module, inst, i));
        }
        break;
    }
    case SpvOpStore:
        join(joiner, operand_of(module, inst, 1), operand_of(module, inst, 2));
        break;
    case SpvOpFunctionCall:
        join_arguments(joiner, inst);
        break;
    case SpvOpReturnValue:
        join(joiner, function, operand_of(module, inst, 1));
        break;
    default:
        break;
    }
}

static void join_varyings(const struct joiner *producer, const struct joiner *consumer)
{
    const uint32_t *outputs[MAX_VARYING_LOCATIONS] = {0};
    const struct joiner *ends[] = {producer, consumer};
    for (size_t end = 0; end < 2; end++) {
        const struct module *module = ends[end]->module;
        for (size_t i = 0; i < module->variables.count; i++) {
            const uint32_t *variable = module->variables.at[i];
            uint32_t location = decoration_of(module, variable[2], NONE, SpvDecorationLocation);
            if (location >= MAX_VARYING_LOCATIONS)
                continue;
            if (end == 0 && variable[3] == SpvStorageClassOutput)
                outputs[location] = variable;
            if (end == 1 && variable[3] == SpvStorageClassInput && outputs[location])
                unite(consumer, variable, producer, outputs[location]);
        }
    }
}

/* Two stages' views of one block. */
static void join_members(const struct joiner *one, const uint32_t *one_type,
                         const struct joiner *other, const uint32_t *other_type)
{
    one_type = strip_arrays(one->module, one_type);
    other_type = strip_arrays(other->module, other_type);
    if (opcode_of(one_type) != SpvOpTypeStruct || opcode_of(other_type) != SpvOpTypeStruct)
        return;
    for (uint32_t i = 0; i + 2 < length_of(one_type) && i + 2 < length_of(other_type); i++) {
        unite(one, one_type + 2 + i, other, other_type + 2 + i);
        join_members(one, member_type(one->module, one_type, i), other,
                     member_type(other->module, other_type, i));
    }
}

static bool have_same(uint32_t decoration, const struct module *one, const uint32_t *in_one,
                      const struct module *other, const uint32_t *in_other)
{
    return decoration_of(one, in_one[2], NONE, decoration) ==
           decoration_of(other, in_other[2], NONE, decoration);
}

/* Memory that two stages share is filled through the declaration in only one of them. */
static void join_blocks(const struct joiner *one, const struct joiner *other)
{
    const struct module *a = one->module;
    const struct module *b = other->module;
    for (size_t i = 0; i < a->variables.count; i++) {
        const uint32_t *in_a = a->variables.at[i];
        if (in_a[3] != SpvStorageClassPushConstant &&
            !has_decoration(a, in_a[2], SpvDecorationBinding))
            continue;
        for (size_t j = 0; j < b->variables.count; j++) {
            const uint32_t *in_b = b->variables.at[j];
            if (in_a[3] == in_b[3] && have_same(SpvDecorationBinding, a, in_a, b, in_b) &&
                have_same(SpvDecorationDescriptorSet, a, in_a, b, in_b))
                join_members(one, pointee_of(a, in_a), other, pointee_of(b, in_b));
        }
    }
}

static bool is_specializable(const struct module *module, const uint32_t *inst)
{
    return opcode_of(inst) == SpvOpSpecConstant &&
           has_decoration(module, inst[2], SpvDecorationSpecId);
}

/* Shaders are most often written for one value of an id in all their stages. */
static void join_specializations(const struct joiner *one, const struct joiner *other)
{
    EACH_INSTRUCTION (in_one, one->module) {
        if (!is_specializable(one->module, in_one))
            continue;
        EACH_INSTRUCTION (in_other, other->module)
            if (is_specializable(other->module, in_other) &&
                have_same(SpvDecorationSpecId, one->module, in_one, other->module, in_other))
                unite(one, in_one, other, in_other);
    }
}

static void join_module(const struct joiner *joiner)
{
    const uint32_t *function = NULL;
    EACH_INSTRUCTION (inst, joiner->module) {
        function = opcode_of(inst) == SpvOpFunction ? inst : function;
        if (function)
            join_copies(joiner, inst, function);
    }
}

struct copies find_copies(const struct side *side)
{
    struct copies copies = {.side = side};
    for (size_t i = 0; i < side->stage_count; i++) {
        copies.first_nodes[i] = copies.node_count;
        copies.node_count += (uint32_t)side->stages[i].word_count;
    }
    copies.parents = VERIFICATION_NEW(side->stages[0].verification, uint32_t, copies.node_count);
    for (uint32_t i = 0; i < copies.node_count; i++)
        copies.parents[i] = i;

    for (size_t i = 0; i < side->stage_count; i++) {
        struct joiner stage = {&copies, &side->stages[i]};
        join_module(&stage);
        for (size_t j = 0; j < i; j++) {
            struct joiner earlier = {&copies, &side->stages[j]};
            join_blocks(&earlier, &stage);
            join_specializations(&earlier, &stage);
            if (j + 1 == i)
                join_varyings(&earlier, &stage);
        }
    }
    return copies;
}
