/* What the reader's parts share: read.c, read_notes.c, read_operands.c and read_function.c. */
#ifndef SPVLTO_IR_BINARY_READ_STATE_H
#define SPVLTO_IR_BINARY_READ_STATE_H

#include "ir/binary/bake.h"
#include "ir/binary/binary.h"
#include "ir/binary/id_map.h"
#include "ir/notes.h"

/*
 * The reader's scope counts up: the declarations are the first, and then each function is one. An
 * id is a valid operand up to its `last_scope`, so that one comparison settles the usual case.
 */
enum {
    IR_DECLARATION_SCOPE = 1,
    IR_EVERY_SCOPE = INT32_MAX,
};

/* What is known of one id of the file. It may be named before it is defined. */
struct ir_file_id {
    uint32_t last_scope;
    uint8_t flags; /* from its decorations, until there is an instruction to hold them */
    uint8_t set;   /* enum ir_set, of an import */
    bool defined, is_function;
    struct ir_inst *inst;
    union {
        struct ir_block *block; /* of a label */
        const uint32_t *body;   /* of a function */
    };
    struct ir_note *notes, *last_note;
};

struct ir_reader {
    struct ir_module *module;
    const struct ir_binary *binary;
    const struct ir_spec_value *spec_values; /* those still to be baked, or NULL */
    const uint32_t *inst;                    /* the one being read */
    uint32_t scope;

    /* A bound may be far above the ids in use, so the table ends at the module's size. */
    struct ir_file_id *ids; /* from id 1 */
    uint32_t id_count;
    IR_ARRAY(struct ir_file_id *) far_ids;
    struct ir_id_map far_places; /* in `far_ids`, from 1 */

    uint32_t undefined_count; /* values that were used and still wait for a definition */
    bool has_cooperative_types;
    struct ir_function *function; /* the one being read */
    IR_ARRAY(const uint32_t *) unread_functions;
    IR_ARRAY(const uint32_t *) group_uses; /* that have not been applied yet */
    uint32_t group_steps;
    struct ir_inst **args; /* the operands being decoded */
    uint32_t *literals;
};

_Noreturn void ir_reject(const struct ir_reader *reader, const char *what);

/* Word `index` of the current instruction, which must have one. */
static inline uint32_t ir_read_word(const struct ir_reader *reader, uint32_t index)
{
    if (index >= ir_word_count(reader->inst))
        ir_reject(reader, "an instruction has too few operands");
    return reader->inst[index];
}

/* The slow half of ir_file_id(). */
struct ir_file_id *ir_far_file_id(struct ir_reader *reader, uint32_t number);

static inline struct ir_file_id *ir_file_id(struct ir_reader *reader, uint32_t number)
{
    return number - 1 < reader->id_count ? &reader->ids[number - 1]
                                         : ir_far_file_id(reader, number);
}

/* The value of an id. Where `may_follow` is set, its definition may still be to come. */
struct ir_inst *ir_read_value(struct ir_reader *reader, uint32_t number, bool may_follow);

struct ir_inst *ir_read_type(struct ir_reader *reader, uint32_t number);

/* The instruction that a result id stands for, with its type and notes and no operands yet. */
struct ir_inst *ir_define(struct ir_reader *reader, uint32_t number, struct ir_inst *type);

/* Decodes the current instruction by the grammar. NULL for one that is dropped. */
struct ir_inst *ir_read_inst(struct ir_reader *reader);

/* Reads any names and decorations from the current instruction on. Returns what follows them. */
const uint32_t *ir_read_notes(struct ir_reader *reader);

/* Gives each target in `group_uses` the decorations of its group. */
void ir_apply_groups(struct ir_reader *reader);

/* Reads the function at the current instruction. */
void ir_read_function(struct ir_reader *reader);

/* The function with that id, which is queued for reading if this is its first use. */
struct ir_function *ir_reach_function(struct ir_reader *reader, uint32_t number);

#endif
