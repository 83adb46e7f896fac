/*
 * Read a vertex from the inputs, instead of from a local copy of all the vertices. HLSL compilers
 * make such a copy of a patch.
 *
 *     V patch[3] = {{p[0], n[0]}, {p[1], n[1]}, {p[2], n[2]}};  use(patch[i].n);   =>   use(n[i]);
 *
 * A driver sees through the copy only until the inputs are packed. It would then load every vertex,
 * and select one or keep them all in scratch memory.
 *
 * Must not touch an array that escapes or is stored to twice, nor one whose elements differ in more
 * than the vertex that they come from.
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "ir/stages.h"
#include "passes/passes.h"

/* The most instructions that may build one element. Each load gets a copy of them. */
enum {
    MAX_ELEMENT_SIZE = 256
};

/* Compares the first element of an array with the one for `vertex`. */
struct comparison {
    const struct shader *shader;
    const struct ir_uses *uses;
    uint32_t vertex;
    uint32_t steps_left;
};

static bool is_per_vertex_input(const struct comparison *comparison, const struct ir_inst *pointer)
{
    const struct io_variable *input = io_find_variable(&comparison->shader->inputs, pointer);
    return input && input->per_vertex && !ir_uses_of(comparison->uses, pointer)->escapes;
}

static bool is_index(const struct ir_inst *value, uint32_t expected)
{
    uint32_t index = 0;
    return ir_constant_index(value, &index) && index == expected;
}

static bool loads_correspond(const struct comparison *comparison, const struct ir_inst *first,
                             const struct ir_inst *other)
{
    struct ir_path a;
    struct ir_path b;
    ir_trace(comparison->shader->module, ir_arg(first, 0), &a);
    ir_trace(comparison->shader->module, ir_arg(other, 0), &b);
    if (a.root != b.root || !is_per_vertex_input(comparison, a.root) || !a.length ||
        a.length != b.length)
        return false;
    for (uint32_t i = 1; i < a.length; i++)
        if (a.indices[i] != b.indices[i] || !ir_is_constant(a.indices[i]))
            return false;
    return is_index(a.indices[0], 0) && is_index(b.indices[0], comparison->vertex);
}

/* Whether the value is a part of a variable that was loaded whole. */
static bool extracts_from_variable(const struct ir_inst *value)
{
    return value->op == SpvOpCompositeExtract && ir_arg(value, 0)->op == SpvOpLoad &&
           ir_arg(ir_arg(value, 0), 0)->op == SpvOpVariable;
}

static bool same_literals(const struct ir_inst *a, const struct ir_inst *b, uint32_t from)
{
    for (uint32_t i = from; i < a->literal_count; i++)
        if (a->literals[i] != b->literals[i])
            return false;
    return true;
}

/* Whether `other` is built from its vertex in the same way as `first` is built from vertex 0. */
static bool corresponds(struct comparison *comparison, const struct ir_inst *first,
                        const struct ir_inst *other)
{
    if (!comparison->steps_left || first->op != other->op || first->type != other->type ||
        first->arg_count != other->arg_count || first->literal_count != other->literal_count)
        return false;
    comparison->steps_left--;
    if (!first->block)
        return first == other;
    if (first->op == SpvOpLoad)
        return loads_correspond(comparison, first, other);
    if (extracts_from_variable(first))
        return ir_arg(first, 0) == ir_arg(other, 0) &&
               is_per_vertex_input(comparison, ir_arg(ir_arg(first, 0), 0)) &&
               first->literals[0] == 0 && other->literals[0] == comparison->vertex &&
               same_literals(first, other, 1);
    if (!ir_only_moves_data(first) || !same_literals(first, other, 0))
        return false;
    for (uint32_t i = 0; i < first->arg_count; i++)
        if (!corresponds(comparison, ir_arg(first, i), ir_arg(other, i)))
            return false;
    return true;
}

/* Copies the code that builds `first`, with `vertex` in place of vertex 0. */
static struct ir_inst *rebuild(struct ir_cursor at, struct ir_inst *first, struct ir_inst *vertex)
{
    if (!first->block)
        return first;
    if (first->op == SpvOpLoad) {
        struct ir_path path;
        ir_trace(at.module, ir_arg(first, 0), &path);
        path.indices[0] = vertex;
        return ir_build_load(at, ir_build_chain(at, path.root, path.indices, path.length));
    }
    if (extracts_from_variable(first)) {
        struct ir_inst *pointer = ir_build_chain(at, ir_arg(ir_arg(first, 0), 0), &vertex, 1);
        return ir_build_extract(at, ir_build_load(at, pointer), first->literals + 1,
                                first->literal_count - 1U);
    }
    struct ir_inst *copy = ir_clone_inst(at.module, first);
    for (uint32_t i = 0; i < first->arg_count; i++)
        copy->args[i] = rebuild(at, ir_arg(first, i), vertex);
    copy->origin = at.before->origin;
    ir_insert(at.before->block, at.before, copy);
    return copy;
}

/*
 * The value that is stored to the array, if there is one store, of the whole array, and some load
 * has a computed index. Otherwise NULL.
 */
static struct ir_inst *only_value(const struct ir_module *module, const struct ir_inst *array,
                                  const struct ir_variable_uses *own)
{
    if (!own || own->escapes || ir_is_frozen(array) || own->accesses.count != own->load_count + 1)
        return NULL;
    struct ir_inst *value = NULL;
    bool is_indexed = false;
    for (uint32_t i = 0; i < own->accesses.count; i++) {
        const struct ir_inst *access = own->accesses.at[i];
        struct ir_path path;
        uint32_t element = 0;
        ir_trace(module, ir_arg(access, 0), &path);
        if ((access->op == SpvOpStore) != (path.length == 0))
            return NULL;
        if (access->op == SpvOpStore)
            value = ir_arg(access, 1);
        else if (!ir_constant_index(path.indices[0], &element))
            is_indexed = true;
        else if (element >= ir_member_count(ir_pointee(array)))
            return NULL;
    }
    return is_indexed ? value : NULL;
}

static bool copies_vertices(const struct shader *shader, const struct ir_uses *uses,
                            const struct ir_inst *value)
{
    if (value->op != SpvOpCompositeConstruct || value->type->op != SpvOpTypeArray)
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!corresponds(&(struct comparison){shader, uses, i, MAX_ELEMENT_SIZE}, ir_arg(value, 0),
                         ir_arg(value, i)))
            return false;
    return true;
}

/* The element gets a new local, which scalar replacement and SSA construction then remove. */
static void load_from_inputs(struct ir_inst *load, struct ir_inst *first)
{
    struct ir_cursor at = ir_before(load);
    struct ir_path path;
    ir_trace(at.module, ir_arg(load, 0), &path);
    struct ir_inst *element = ir_new_local(load->block->function, first->type);
    ir_build_store(at, element, rebuild(at, first, path.indices[0]));
    ir_redirect(load, &path, 1, element);
}

static bool bypass_copy(const struct shader *shader, const struct ir_uses *uses,
                        const struct ir_inst *array)
{
    const struct ir_variable_uses *own = ir_uses_of(uses, array);
    const struct ir_inst *value = only_value(shader->module, array, own);
    if (!value || !copies_vertices(shader, uses, value))
        return false;
    for (uint32_t i = 0; i < own->accesses.count; i++)
        if (own->accesses.at[i]->op == SpvOpLoad)
            load_from_inputs(own->accesses.at[i], ir_arg(value, 0));
    return true;
}

change_set index_inputs(struct optimizer *optimizer)
{
    const struct shader *shader = optimizer->shader;
    if (!ir_stage_traits(shader->module->stage)->reads_vertices)
        return CHANGED_NOTHING;
    bool changed = false;
    IR_EACH_INST (variable, shader->module->entry->locals)
        changed |= bypass_copy(shader, variable_uses(optimizer), variable);
    return changed ? CHANGED_MEMORY | CHANGED_VALUES : CHANGED_NOTHING;
}
