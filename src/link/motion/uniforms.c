#include "link/motion/uniforms.h"

#include "analysis/alias.h"
#include "ir/constants.h"
#include "ir/import.h"
#include "ir/structure.h"
#include "link/reflected.h"

static bool is_push_constants(const struct ir_inst *variable)
{
    return ir_storage_of(variable) == SpvStorageClassPushConstant;
}

static spvlto_resource resource_of(const struct ir_inst *variable)
{
    return (spvlto_resource){is_push_constants(variable),
                             ir_decoration(variable, IR_NONE, SpvDecorationDescriptorSet),
                             ir_decoration(variable, IR_NONE, SpvDecorationBinding)};
}

static bool same_resource(spvlto_resource a, spvlto_resource b)
{
    return a.push_constants == b.push_constants &&
           (a.push_constants || (a.set == b.set && a.binding == b.binding));
}

/*
 * The resources that will be written. Those that the entry point uses or lists come first: it may
 * have only one push-constant block, and the module may declare more.
 */
static ir_inst_array find_declared(struct ir_module *module)
{
    bool *is_used = IR_TABLE(module, bool);
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_BLOCK (block, module->functions.at[i])
            IR_EACH_INST (inst, block)
                for (uint32_t j = 0; j < inst->arg_count && !ir_is_debug(inst); j++)
                    is_used[ir_arg(inst, j)->id] = true;

    ir_inst_array declared = {0};
    for (int wants_own = 1; wants_own >= 0; wants_own--) {
        for (uint32_t i = 0; i < module->variables.count; i++) {
            struct ir_inst *variable = module->variables.at[i];
            bool is_own = is_used[variable->id] || (variable->flags & IR_LISTED);
            if (is_own == wants_own && (is_used[variable->id] || (variable->flags & IR_PINNED)) &&
                is_resource(variable))
                IR_PUSH(module->scratch, declared, variable);
        }
    }
    return declared;
}

static const struct ir_block *dominator_of_exits(const struct ir_function *function)
{
    const struct ir_block *common = NULL;
    IR_EACH_BLOCK (block, function) {
        if (block->target_count || !block->reachable)
            continue;
        common = common ? common : block;
        while (!ir_dominates(common, block))
            common = common->dominator;
    }
    return common ? common : function->entry;
}

struct uniforms survey_uniforms(const struct stage *reader, const struct stage *other)
{
    if (!reader->given.may_read_count)
        return (struct uniforms){.reader = reader};
    return (struct uniforms){reader, dominator_of_exits(other->shader.module->entry),
                             find_declared(reader->shader.module)};
}

static bool is_promised(const struct stage *reader, const struct ir_inst *variable)
{
    for (size_t i = 0; i < reader->given.may_read_count; i++)
        if (same_resource(reader->given.may_read[i], resource_of(variable)))
            return true;
    return false;
}

static bool is_uniform_block(const struct ir_inst *variable)
{
    return variable->op == SpvOpVariable &&
           (is_push_constants(variable) || ir_storage_of(variable) == SpvStorageClassUniform) &&
           ir_has_decoration(ir_pointee(variable), SpvDecorationBlock);
}

static bool same_member(const struct ir_inst *a, uint32_t i, const struct ir_inst *b, uint32_t j);

/* `a` and `b` are types of different modules, and `b` is a scalar, vector or matrix. */
static bool same_layout(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->op != b->op || ir_member_count(a) != ir_member_count(b) ||
        ir_decoration(a, IR_NONE, SpvDecorationArrayStride) !=
            ir_decoration(b, IR_NONE, SpvDecorationArrayStride))
        return false;
    if (!ir_is_composite(a))
        return a->literal_count == b->literal_count &&
               memcmp(a->literals, b->literals, a->literal_count * sizeof *a->literals) == 0;
    if (a->op != SpvOpTypeStruct)
        return same_layout(a->args[0], b->args[0]);
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (!same_member(a, i, b, i))
            return false;
    return true;
}

static bool is_relaxed(const struct ir_inst *type, uint32_t member)
{
    return ir_decoration(type, member, SpvDecorationRelaxedPrecision) != IR_NONE;
}

/* The member of `a` may have a higher precision than that of `b`. */
static bool same_member(const struct ir_inst *a, uint32_t i, const struct ir_inst *b, uint32_t j)
{
    static const uint32_t placing[] = {SpvDecorationOffset, SpvDecorationMatrixStride,
                                       SpvDecorationRowMajor};
    for (size_t k = 0; k < sizeof placing / sizeof *placing; k++)
        if (ir_decoration(a, i, placing[k]) != ir_decoration(b, j, placing[k]))
            return false;
    return (!is_relaxed(a, i) || is_relaxed(b, j)) && same_layout(a->args[i], b->args[j]);
}

/* A copy that no code ends up using is not written. */
static struct ir_inst *own_declaration(struct uniforms *uniforms, const struct ir_inst *foreign)
{
    struct ir_module *module = uniforms->reader->shader.module;
    for (uint32_t i = 0; i < uniforms->declared.count; i++)
        if (same_resource(resource_of(uniforms->declared.at[i]), resource_of(foreign)))
            return uniforms->declared.at[i];
    struct ir_inst *copy = ir_import_variable(module, foreign);
    IR_PUSH(module->scratch, uniforms->declared, copy);
    return copy;
}

/* A place in the reader's declaration of a block. */
struct place {
    struct ir_inst *variable;
    uint32_t indices[2 * IR_MAX_TYPE_DEPTH];
    uint32_t length;
};

static bool find_own_member(struct uniforms *uniforms, const struct ir_inst *foreign,
                            struct place *place)
{
    place->variable = own_declaration(uniforms, foreign);
    if (!is_uniform_block(place->variable))
        return false;
    const struct ir_inst *block = ir_pointee(place->variable);
    for (uint32_t member = 0; member < block->arg_count; member++) {
        if (same_member(block, member, ir_pointee(foreign), place->indices[0])) {
            place->indices[0] = member;
            return true;
        }
    }
    return false;
}

/* A call that was not inlined may discard, and so end the run before the load. */
static bool always_runs(const struct uniforms *uniforms, const struct ir_inst *load)
{
    return load->block->function->module->functions.count == 1 &&
           ir_dominates(load->block, uniforms->always_runs);
}

static bool locate(struct uniforms *uniforms, struct ir_inst *load, struct place *place)
{
    if (load->op != SpvOpLoad || !uniforms->always_runs)
        return false;
    const struct ir_module *other = uniforms->always_runs->function->module;
    struct ir_path path;
    ir_trace(other, ir_arg(load, 0), &path);
    if (!path.length || !is_uniform_block(path.root) || !is_promised(uniforms->reader, path.root) ||
        !ir_is_plain_type(ir_pointee(path.root)) || ir_memory_of(other, load) != IR_MEMORY_CONSTANT)
        return false;
    if (!is_push_constants(path.root) && !always_runs(uniforms, load))
        return false;

    const struct ir_inst *type = ir_pointee(path.root);
    for (place->length = 0; place->length < path.length; place->length++) {
        uint32_t *index = &place->indices[place->length];
        if (!ir_constant_index(path.indices[place->length], index) ||
            *index >= ir_member_count(type))
            return false;
        type = ir_member_type(other, type, *index);
    }
    return find_own_member(uniforms, path.root, place);
}

bool can_repeat(struct uniforms *uniforms, struct ir_inst *value)
{
    struct place place;
    return locate(uniforms, value, &place);
}

static struct ir_inst *load_place(struct ir_cursor at, const struct place *place)
{
    struct ir_inst **indices = IR_NEW(at.module->scratch, struct ir_inst *, place->length);
    for (uint32_t i = 0; i < place->length; i++)
        indices[i] = ir_uint(at.module, place->indices[i]);
    return ir_build_load(at, ir_build_chain(at, place->variable, indices, place->length));
}

struct ir_inst *repeat_load(struct uniforms *uniforms, struct ir_cursor at, struct ir_inst *load)
{
    struct place place = {0};
    locate(uniforms, load, &place);
    return load_place(at, &place);
}

/* Loads the whole vector, so that the loads for its other components merge with this one. */
struct ir_inst *repeat_scalar(struct uniforms *uniforms, struct ir_cursor at, struct ir_inst *load,
                              uint32_t scalar)
{
    struct place place = {0};
    locate(uniforms, load, &place);
    const struct ir_inst *type = load->type;
    while (ir_is_composite(type) && !ir_is_vector(type)) {
        uint32_t member = ir_member_holding(type, &scalar);
        place.indices[place.length++] = member;
        type = ir_member_type(at.module, type, member);
    }
    return ir_build_extract_scalar(at, load_place(at, &place), scalar);
}
