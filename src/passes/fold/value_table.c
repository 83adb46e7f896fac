#include "passes/fold/value_table.h"

#include "ir/intern.h"
#include "ir/notes.h"
#include "ir/structure.h"

struct value_entry {
    struct ir_inst *inst;
    uint32_t hash, scope;
};

struct value_table value_table_new(struct ir_module *module)
{
    uint32_t size = 64;
    while (size < module->id_count + module->id_count / 2)
        size *= 2;
    return (struct value_table){
        .module = module,
        .slots = IR_NEW(module->scratch, uint32_t, size),
        .mask = size - 1,
        .entries = ir_reserve(module->scratch, module->id_count * sizeof(struct value_entry)),
        .capacity = module->id_count,
    };
}

static uint32_t hash_value(const struct ir_inst *inst, uint32_t scope)
{
    uint32_t hash = ir_has_trait(inst, OP_COMMUTATIVE)
                        ? ir_hash_step((uint32_t)inst->op << 16, ir_arg(inst, 0)->id) +
                              ir_hash_step((uint32_t)inst->op << 16, ir_arg(inst, 1)->id)
                        : ir_hash_inst(inst);
    return ir_hash_step(hash, scope);
}

static const struct ir_note *next_decoration(const struct ir_note *note)
{
    while (note && ir_note_is_name(note))
        note = note->next;
    return note;
}

static bool same_decorations(const struct ir_inst *a, const struct ir_inst *b)
{
    if ((a->flags ^ b->flags) & (IR_INLINE_DECORATIONS | IR_DECORATED))
        return false;
    const struct ir_note *x = next_decoration(a->notes);
    const struct ir_note *y = next_decoration(b->notes);
    for (; x && y; x = next_decoration(x->next), y = next_decoration(y->next))
        if (x->word_count != y->word_count || x->value != y->value ||
            memcmp(x->words, y->words, x->word_count * sizeof *x->words) != 0)
            return false;
    return x == y;
}

static bool same_value(const struct ir_inst *a, const struct ir_inst *b)
{
    bool swapped = a->op == b->op && a->type == b->type && ir_has_trait(a, OP_COMMUTATIVE) &&
                   ir_arg(a, 0) == ir_arg(b, 1) && ir_arg(a, 1) == ir_arg(b, 0);
    return (swapped || ir_same_inst(a, b)) && a->block->function == b->block->function &&
           same_decorations(a, b);
}

struct ir_inst *value_table_find_or_add(struct value_table *table, struct ir_inst *inst,
                                        uint32_t scope)
{
    uint32_t hash = hash_value(inst, scope);
    uint32_t at = hash & table->mask;
    for (; table->slots[at]; at = (at + 1) & table->mask) {
        struct value_entry *entry = &table->entries[table->slots[at] - 1];
        if (entry->hash != hash || entry->scope != scope || !same_value(entry->inst, inst))
            continue;
        if (ir_dominates(entry->inst->block, inst->block))
            return entry->inst;
        /*
         * The earlier instruction does not dominate this one, which takes its place in the table.
         */
        entry->inst = inst;
        return NULL;
    }
    if (table->count < table->capacity) {
        table->entries[table->count++] = (struct value_entry){inst, hash, scope};
        table->slots[at] = table->count;
    }
    return NULL;
}
