/*
 * Array copy propagation: index the memory that a local was copied from, instead of the local.
 *
 *     vec4 t[64] = palette.entries;  use(t[i]);    =>    use(palette.entries[min(i, 63)]);
 *
 * An index past the end of a local does no harm if the result goes unused, so an index into a
 * buffer or shared memory is clamped. With its computed indices gone, other passes remove the
 * local.
 *
 * Must not touch a local that escapes, is frozen, or may be read before the copy is made, nor one
 * whose source is coherent or may be written in between. may_index() has what cannot be indexed.
 */
#include "analysis/alias.h"
#include "analysis/indices.h"
#include "analysis/write_order.h"
#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/stages.h"
#include "ir/structure.h"
#include "passes/memory/copy_source.h"
#include "passes/memory/part_loads.h"
#include "passes/passes.h"

enum {
    MAX_REBUILT_SCALARS = 256, /* of one load whose layout differs from the source's */
    STEPS_PER_ID = 16          /* bounds the search for sources */
};

struct propagator {
    struct optimizer *optimizer;
    struct ir_module *module;
    struct write_order writes; /* found on demand */
    uint64_t steps_left;

    /* Of the current local. */
    ir_inst_array indexed; /* its loads that have a computed index */
    bool is_stored_again;  /* after a load, or in a second block */
    struct copy_source source;
};

static bool has_computed_index(const struct ir_inst *pointer)
{
    for (; ir_is_chain(pointer); pointer = ir_arg(pointer, 0))
        for (uint32_t i = 1; i < pointer->arg_count; i++)
            if (!ir_is_constant(ir_arg(pointer, i)))
                return true;
    return false;
}

/* Returns false if there are none, or if one may run without the first store. */
static bool find_indexed_loads(struct propagator *propagator, const ir_inst_array *accesses)
{
    const struct ir_inst *first = accesses->at[0];
    propagator->indexed.count = 0;
    propagator->is_stored_again = false;
    for (uint32_t i = 1; first->op == SpvOpStore && i < accesses->count; i++) {
        struct ir_inst *access = accesses->at[i];
        if (access->op == SpvOpStore) {
            propagator->is_stored_again |=
                access->block != first->block || propagator->indexed.count;
        } else if (has_computed_index(ir_arg(access, 0))) {
            if (!ir_dominates(first->block, access->block))
                return false;
            IR_PUSH(propagator->module->scratch, propagator->indexed, access);
        }
    }
    return propagator->indexed.count;
}

static bool is_unchanged(struct propagator *propagator, const struct ir_inst *load)
{
    const struct ir_inst *root = propagator->source.path.root;
    enum ir_memory memory = ir_memory_of(propagator->module, load);
    if (memory == IR_MEMORY_CONSTANT)
        return true;
    if (memory >= IR_MEMORY_COHERENT || propagator->is_stored_again ||
        ir_storage_of(root) == SpvStorageClassOutput)
        return false;
    if (memory == IR_MEMORY_PRIVATE) {
        const struct ir_variable_uses *own = ir_uses_of(variable_uses(propagator->optimizer), root);
        if (!own || own->escapes || own->in_several_functions)
            return false;
    }
    if (!propagator->writes.position)
        propagator->writes = find_write_order(propagator->module);
    /* The last load in block order has the others between itself and the copy. */
    const ir_inst_array *indexed = &propagator->indexed;
    return is_unwritten_until(&propagator->writes, load, indexed->at[indexed->count - 1]);
}

/* Whether the source still holds what was copied, wherever the local is indexed. */
static bool is_source_current(struct propagator *propagator)
{
    const struct copy_source *source = &propagator->source;
    /* A computed address may be another one by the time of a second store. */
    if (propagator->is_stored_again && source->path.root->block)
        return false;
    for (uint32_t i = 0; propagator->is_stored_again && i < source->path.length; i++)
        if (source->path.indices[i]->block)
            return false;
    for (uint32_t i = 0; i < source->loads.count; i++)
        if (!is_unchanged(propagator, source->loads.at[i]))
            return false;
    return true;
}

/*
 * SPIRV-Cross cannot translate a computed index into a tessellation input, other than the vertex,
 * nor into a fragment input that is read per vertex or interpolated by hand.
 */
static bool may_index_input(const struct propagator *propagator, uint32_t level)
{
    const struct ir_inst *root = propagator->source.path.root;
    const struct io_variable *input =
        io_find_variable(&propagator->optimizer->shader->inputs, root);
    if (!input || ir_uses_of(variable_uses(propagator->optimizer), root)->escapes)
        return false;
    if (ir_stage_traits(propagator->module->stage)->reads_vertices)
        return input->per_vertex && level == 0;
    return !input->per_vertex && ir_builtin_of(root) == IR_NONE;
}

/* Whether the source's `type` may take a computed index, as number `level` of its path. */
static bool may_index(const struct propagator *propagator, const struct ir_inst *type,
                      uint32_t level, const struct ir_inst *index)
{
    const struct ir_inst *root = propagator->source.path.root;
    switch (ir_storage_of(root)) {
    case SpvStorageClassInput:
        return may_index_input(propagator, level);
    case SpvStorageClassPushConstant:
        return type->op != SpvOpTypeArray || is_dynamically_uniform(propagator->module, index);
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return level != 0; /* indexing descriptors takes a device feature */
    default:
        return ir_storage_of(root) != SpvStorageClassUniformConstant;
    }
}

static bool differs_only_in_layout(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a == b)
        return true;
    if (a->op != b->op || !ir_is_aggregate(a) || ir_member_count(a) != ir_member_count(b) ||
        !a->scalars || a->scalars > MAX_REBUILT_SCALARS || a->fields > MAX_REBUILT_SCALARS)
        return false;
    for (uint32_t i = 0; i < (a->op == SpvOpTypeStruct ? a->arg_count : 1U); i++)
        if (!differs_only_in_layout(ir_arg(a, i), ir_arg(b, i)))
            return false;
    return true;
}

/* A part of the source, on the way down a path. */
struct position {
    const struct ir_inst *type;
    bool is_row_major;
};

static void descend(const struct ir_module *module, struct position *at,
                    const struct ir_inst *index)
{
    uint32_t member = 0;
    if (at->type->op == SpvOpTypeStruct && ir_constant_index(index, &member))
        at->is_row_major = ir_decoration(at->type, member, SpvDecorationRowMajor) != IR_NONE;
    at->type = indexed_type(module, at->type, index);
}

static bool can_redirect(const struct propagator *propagator, const struct ir_inst *load)
{
    const struct ir_module *module = propagator->module;
    const struct ir_path *source = &propagator->source.path;
    struct position at = {.type = ir_pointee(source->root)};
    for (uint32_t i = 0; i < source->length; i++)
        descend(module, &at, source->indices[i]);

    struct ir_path path;
    ir_trace(module, ir_arg(load, 0), &path);
    const struct ir_inst *own = ir_pointee(path.root);
    for (uint32_t i = 0; i < path.length; i++) {
        const struct ir_inst *index = path.indices[i];
        if (own->op != at.type->op || !ir_member_count(own) ||
            ir_member_count(own) > ir_member_count(at.type))
            return false;
        /* Translators transpose such a matrix, and are safest with all of it in hand. */
        bool splits_rows = at.is_row_major && !ir_is_aggregate(own);
        if (!ir_is_constant(index) && (splits_rows || ir_bit_width(index->type) != 32 ||
                                       !may_index(propagator, at.type, source->length + i, index)))
            return false;
        descend(module, &at, index);
        own = indexed_type(module, own, index);
    }
    return differs_only_in_layout(own, at.type);
}

static struct ir_inst *clamp(struct ir_cursor at, struct ir_inst *index, uint32_t count)
{
    if (is_index_below(index, count))
        return index;
    struct ir_inst *type = index->type;
    struct ir_inst *operands[] = {index, ir_scalar_constant(at.module, type, count - 1)};
    if (at.module->glsl_import)
        return ir_build(at, IR_GLSL(UMin), type, operands, 2);
    struct ir_inst *fits = ir_build(at, SpvOpULessThan, ir_bool_type(at.module), operands, 2);
    return ir_build(at, SpvOpSelect, type, (struct ir_inst *[]){fits, index, operands[1]}, 3);
}

static struct ir_inst *change_layout(struct ir_cursor at, struct ir_inst *value,
                                     struct ir_inst *type)
{
    if (value->type == type)
        return value;
    uint32_t count = ir_member_count(type);
    struct ir_inst **parts = IR_NEW(at.module->scratch, struct ir_inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = change_layout(at, ir_build_extract(at, value, &i, 1),
                                 ir_member_type(at.module, type, i));
    return ir_build(at, SpvOpCompositeConstruct, type, parts, count);
}

static void redirect(const struct copy_source *source, struct ir_inst *load)
{
    struct ir_cursor at = ir_before(load);
    const struct ir_inst *model = source->loads.at[0];
    bool clamps = ir_memory_of(at.module, model) != IR_MEMORY_PRIVATE &&
                  ir_storage_of(source->path.root) != SpvStorageClassInput;
    struct ir_path own;
    ir_trace(at.module, ir_arg(load, 0), &own);
    struct ir_path path = source->path;
    const struct ir_inst *type = ir_pointee(own.root);
    for (uint32_t i = 0; i < own.length; i++) {
        struct ir_inst *index = own.indices[i];
        path.indices[path.length++] = clamps ? clamp(at, index, ir_member_count(type)) : index;
        type = indexed_type(at.module, type, index);
    }

    struct ir_path known;
    ir_trace(at.module, ir_arg(model, 0), &known);
    uint32_t common = known.length < source->path.length ? known.length : source->path.length;
    struct ir_inst *value = build_part_load(at, model, &path, common);
    value->flags |= load->flags & IR_RELAXED;
    ir_replace(load, change_layout(at, value, load->type));
}

static bool propagate(struct propagator *propagator, const struct ir_inst *local)
{
    if (local->op != SpvOpVariable || !ir_is_composite(ir_pointee(local)) ||
        ir_is_vector(ir_pointee(local)) || !ir_can_invent(ir_pointee(local)) || ir_is_frozen(local))
        return false;
    const struct ir_variable_uses *own = ir_uses_of(variable_uses(propagator->optimizer), local);
    if (!own || own->escapes || !own->load_count ||
        !find_indexed_loads(propagator, &own->accesses) ||
        !find_copy_source(propagator->module, own, &propagator->source, &propagator->steps_left) ||
        propagator->source.path.root == local)
        return false;
    const ir_inst_array *indexed = &propagator->indexed;
    for (uint32_t i = 0; i < indexed->count; i++)
        if (!can_redirect(propagator, indexed->at[i]))
            return false;
    if (!is_source_current(propagator))
        return false;
    for (uint32_t i = 0; i < indexed->count; i++)
        redirect(&propagator->source, indexed->at[i]);
    return true;
}

change_set propagate_copies(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct propagator propagator = {optimizer, module,
                                    .steps_left = (uint64_t)STEPS_PER_ID * module->id_count};
    bool changed = false;
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_INST (local, module->functions.at[i]->locals)
            changed |= propagate(&propagator, local);
    return changed ? CHANGED_MEMORY | CHANGED_VALUES : CHANGED_NOTHING;
}
