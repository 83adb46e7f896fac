/*
 * Keep one copy of each constant table: a variable that only ever holds one constant.
 *
 *     float a[9] = T, b[9] = T;  use(a[i], b[j], b[0]);    =>    float a[9] = T;  use(a[i], a[j],
 * T0);
 *
 * A table that several functions read becomes a Private variable. Must not touch a variable that
 * escapes or is frozen. Leaves the old copies for remove_dead_code().
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "passes/passes.h"

/* The variables that hold one constant. */
struct table {
    struct ir_inst *constant;
    ir_inst_array copies;
};

struct sharer {
    struct optimizer *optimizer;
    struct table **by_constant; /* NULL until needed */
    IR_ARRAY(struct table *) tables;
};

static void consider(struct sharer *sharer, struct ir_inst *variable)
{
    struct ir_module *module = sharer->optimizer->module;
    if (variable->op != SpvOpVariable || ir_is_frozen(variable) ||
        !ir_is_composite(ir_pointee(variable)))
        return;
    const struct ir_variable_uses *own = ir_uses_of(variable_uses(sharer->optimizer), variable);
    struct ir_inst *constant = own && own->load_count ? ir_only_constant(variable, own) : NULL;
    if (!constant)
        return;
    if (!sharer->by_constant)
        sharer->by_constant = IR_TABLE(module, struct table *);
    struct table **table = &sharer->by_constant[constant->id];
    if (!*table) {
        *table = IR_NEW(module->scratch, struct table, 1);
        (*table)->constant = constant;
        IR_PUSH(module->scratch, sharer->tables, *table);
    }
    IR_PUSH(module->scratch, (*table)->copies, variable);
}

/* A new variable that holds the constant, and that the users of every copy can see. */
static struct ir_inst *new_shared_copy(struct ir_module *module, const struct table *table)
{
    const struct ir_block *locals = table->copies.at[0]->block;
    uint32_t relaxed = IR_RELAXED;
    for (uint32_t i = 0; i < table->copies.count; i++) {
        locals = table->copies.at[i]->block == locals ? locals : NULL;
        relaxed &= table->copies.at[i]->flags;
    }
    struct ir_function *function = locals ? locals->function : module->entry;
    struct ir_inst *shared =
        locals ? ir_new_local(function, table->constant->type)
               : ir_new_global(module, SpvStorageClassPrivate, table->constant->type);
    shared->flags |= relaxed;
    shared->notes = table->copies.at[0]->flags & IR_DECORATED ? NULL : table->copies.at[0]->notes;
    ir_build_store(ir_before(function->entry->first), shared, table->constant);
    return shared;
}

/* The part of the constant that a path selects, or NULL if an index is computed or too large. */
static struct ir_inst *look_up(struct ir_module *module, struct ir_inst *constant,
                               const struct ir_path *path)
{
    for (uint32_t i = 0; i < path->length; i++) {
        uint32_t index = 0;
        if (!ir_constant_index(path->indices[i], &index) ||
            index >= ir_member_count(constant->type))
            return NULL;
        constant = ir_constant_part(module, constant, index);
    }
    return constant;
}

/* `shared` is NULL if the table has only this copy. */
static bool rewrite_load(struct ir_inst *load, const struct table *table, struct ir_inst *shared)
{
    struct ir_module *module = load->block->function->module;
    struct ir_path path;
    ir_trace(module, ir_arg(load, 0), &path);
    struct ir_inst *value = look_up(module, table->constant, &path);
    if (value)
        ir_replace(load, value);
    else if (shared)
        ir_redirect(load, &path, 0, shared);
    return value || shared;
}

static bool share(struct optimizer *optimizer, const struct table *table)
{
    struct ir_inst *shared =
        table->copies.count > 1 ? new_shared_copy(optimizer->module, table) : NULL;
    bool changed = false;
    for (uint32_t i = 0; i < table->copies.count; i++) {
        const ir_inst_array *accesses =
            &ir_uses_of(variable_uses(optimizer), table->copies.at[i])->accesses;
        for (uint32_t j = 0; j < accesses->count; j++)
            if (accesses->at[j]->op == SpvOpLoad)
                changed |= rewrite_load(accesses->at[j], table, shared);
    }
    return changed;
}

change_set share_tables(struct optimizer *optimizer)
{
    const struct ir_module *module = optimizer->module;
    struct sharer sharer = {.optimizer = optimizer};
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_INST (variable, module->functions.at[i]->locals)
            consider(&sharer, variable);
    /* With one function, every Private table that is in use has become a local. */
    for (uint32_t i = 0; module->functions.count > 1 && i < module->variables.count; i++)
        if (ir_storage_of(module->variables.at[i]) == SpvStorageClassPrivate)
            consider(&sharer, module->variables.at[i]);

    bool changed = false;
    for (uint32_t i = 0; i < sharer.tables.count; i++)
        changed |= share(optimizer, sharer.tables.at[i]);
    return changed ? CHANGED_MEMORY | CHANGED_VALUES : CHANGED_NOTHING;
}
