#include "passes/fold/value_table.h"

#include "ir/intern.h"
#include "ir/notes.h"
#include "ir/structure.h"

enum {
    CROWDED = 4
};

struct value_table value_table_new(struct ir_module *module)
{
    uint32_t size = 64;
    while (size < module->id_count)
        size *= 2;
    return (struct value_table){
        .buckets = IR_NEW(module->scratch, uint32_t, size),
        .mask = size - 1,
        .entries = ir_reserve(module->scratch, (module->id_count + 1) * sizeof(struct value_entry)),
        .capacity = module->id_count,
    };
}

static uint32_t thorough_hash(const struct ir_inst *inst, uint32_t scope)
{
    uint32_t hash = ir_has_trait(inst, OP_COMMUTATIVE)
                        ? ir_hash_step((uint32_t)inst->op << 16, ir_arg(inst, 0)->id) +
                              ir_hash_step((uint32_t)inst->op << 16, ir_arg(inst, 1)->id)
                        : ir_hash_inst(inst);
    return ir_hash_step(hash, scope);
}

static bool same_value(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->op != b->op || a->type != b->type)
        return false;
    bool swapped = ir_has_trait(a, OP_COMMUTATIVE) && ir_arg(a, 0) == ir_arg(b, 1) &&
                   ir_arg(a, 1) == ir_arg(b, 0);
    return (swapped || ir_same_inst(a, b)) && a->block->function == b->block->function &&
           ir_same_decorations(a, b);
}

/* A bucket that already has `room` entries takes no more. */
static struct ir_inst *search(struct value_table *table, uint32_t *bucket, struct ir_inst *inst,
                              uint32_t scope, uint32_t room)
{
    uint32_t length = 0;
    for (uint32_t at = *bucket; at; at = table->entries[at].next, length++) {
        struct value_entry *entry = &table->entries[at];
        if (entry->scope != scope || !same_value(entry->inst, inst))
            continue;
        if (ir_dominates(entry->inst->block, inst->block))
            return entry->inst;
        /* An earlier instruction that does not dominate this one gives up its place. */
        entry->inst = inst;
        return NULL;
    }
    if (length >= room)
        return search(table, &table->buckets[thorough_hash(inst, scope) & table->mask], inst, scope,
                      UINT32_MAX);
    value_table_add(table, bucket, inst, scope);
    return NULL;
}

struct ir_inst *value_table_search(struct value_table *table, uint32_t *bucket,
                                   struct ir_inst *inst, uint32_t scope)
{
    return search(table, bucket, inst, scope, CROWDED);
}
