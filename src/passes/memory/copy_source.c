#include "passes/memory/copy_source.h"

#include "ir/constants.h"

struct search {
    struct ir_module *module;
    struct copy_source *source;
    uint64_t steps_left;
    uint32_t place[IR_MAX_TYPE_DEPTH]; /* the indices of the part of the local that is looked at */
};

static bool take_step(struct search *search)
{
    return search->steps_left && search->steps_left--;
}

static bool is_same_index(const struct ir_inst *a, const struct ir_inst *b)
{
    uint32_t left = 0;
    uint32_t right = 0;
    return a == b || (ir_constant_index(a, &left) && ir_constant_index(b, &right) && left == right);
}

static bool is_copy(const struct ir_inst *value)
{
    return value->op == SpvOpCopyLogical || value->op == SpvOpCopyObject;
}

/* The load that the value is a part of, or NULL. `path` receives the address of that part. */
static struct ir_inst *trace_value(struct search *search, struct ir_inst *value,
                                   struct ir_path *path)
{
    uint32_t reversed[IR_MAX_TYPE_DEPTH];
    uint32_t count = 0;
    for (; is_copy(value) || value->op == SpvOpCompositeExtract; value = ir_arg(value, 0)) {
        if (!take_step(search) || count + value->literal_count > IR_MAX_TYPE_DEPTH)
            return NULL;
        for (uint32_t i = value->literal_count; i > 0; i--)
            reversed[count++] = value->literals[i - 1];
    }
    if (value->op != SpvOpLoad || ir_arg(value, 0)->type->op != SpvOpTypePointer)
        return NULL;
    ir_trace(search->module, ir_arg(value, 0), path);
    while (count)
        path->indices[path->length++] = ir_uint(search->module, reversed[--count]);
    return value;
}

/* Whether the value was loaded from its place in the source. The first one defines the source. */
static bool is_loaded_from_place(struct search *search, struct ir_inst *value, uint32_t depth)
{
    struct copy_source *source = search->source;
    struct ir_path path;
    struct ir_inst *load = trace_value(search, value, &path);
    if (!load || path.length < depth)
        return false;
    path.length -= depth;
    for (uint32_t i = 0, index = 0; i < depth; i++)
        if (!ir_constant_index(path.indices[path.length + i], &index) || index != search->place[i])
            return false;

    if (!source->loads.count)
        source->path = path;
    if (path.root != source->path.root || path.length != source->path.length)
        return false;
    for (uint32_t i = 0; i < path.length; i++)
        if (!is_same_index(path.indices[i], source->path.indices[i]))
            return false;
    IR_PUSH(search->module->scratch, source->loads, load);
    return true;
}

/* Whether the value, which goes to the first `depth` indices of `place`, is a copy throughout. */
static bool mirrors_source(struct search *search, struct ir_inst *value, uint32_t depth)
{
    while (take_step(search) && (is_copy(value) || value->op == SpvOpCompositeInsert)) {
        if (is_copy(value)) {
            value = ir_arg(value, 0);
            continue;
        }
        memcpy(search->place + depth, value->literals, value->literal_count * sizeof(uint32_t));
        if (!value->literal_count ||
            !mirrors_source(search, ir_arg(value, 0), depth + value->literal_count))
            return false;
        value = ir_arg(value, 1);
    }
    if (!search->steps_left)
        return false;
    if (value->op != SpvOpCompositeConstruct || value->arg_count != ir_member_count(value->type))
        return ir_is_undef(value) || is_loaded_from_place(search, value, depth);
    for (uint32_t i = 0; i < value->arg_count; i++) {
        search->place[depth] = i;
        if (!mirrors_source(search, ir_arg(value, i), depth + 1))
            return false;
    }
    return true;
}

static bool stores_copy(struct search *search, const struct ir_inst *store)
{
    struct ir_path path;
    ir_trace(search->module, ir_arg(store, 0), &path);
    for (uint32_t i = 0; i < path.length; i++)
        if (!ir_constant_index(path.indices[i], &search->place[i]))
            return false;
    return mirrors_source(search, ir_arg(store, 1), path.length);
}

bool find_copy_source(struct ir_module *module, const struct ir_variable_uses *local,
                      struct copy_source *source, uint64_t *steps_left)
{
    struct search search = {module, source, .steps_left = *steps_left};
    bool is_found = true;
    source->loads = (ir_inst_array){0};
    for (uint32_t i = 0; is_found && i < local->accesses.count; i++)
        if (local->accesses.at[i]->op == SpvOpStore)
            is_found = stores_copy(&search, local->accesses.at[i]);
    *steps_left = search.steps_left;
    return is_found && source->loads.count;
}
