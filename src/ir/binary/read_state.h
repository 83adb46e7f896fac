/* What the reader's parts share: read.c, read_notes.c, read_operands.c and read_function.c. */
#ifndef SPVLTO_IR_BINARY_READ_STATE_H
#define SPVLTO_IR_BINARY_READ_STATE_H

#include "ir/binary/bake.h"
#include "ir/binary/binary.h"
#include "ir/notes.h"

/* What is known of one id of the file. It may be named before it is defined. */
struct ir_file_id {
    uint32_t number;
    uint32_t flags; /* from its decorations, until there is an instruction to hold them */
    uint8_t set;    /* enum ir_set, of an import */
    bool defined;
    struct ir_inst *inst;
    struct ir_block *block;
    struct ir_note *notes, *last_note;
    const uint32_t *body; /* of a function that has not been read yet */
};

struct ir_reader {
    struct ir_module *module;
    const struct ir_binary *binary;
    struct ir_baker baker;
    const uint32_t *inst; /* the one being read */
    struct ir_file_id *ids;
    uint32_t id_mask, id_room;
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
uint32_t ir_read_word(const struct ir_reader *reader, uint32_t index);

struct ir_file_id *ir_probe_file_id(struct ir_reader *reader, uint32_t number);

static inline struct ir_file_id *ir_file_id(struct ir_reader *reader, uint32_t number)
{
    struct ir_file_id *id = &reader->ids[number & reader->id_mask];
    return number && id->number == number ? id : ir_probe_file_id(reader, number);
}

/* The value of an id. Where `may_follow` is set, its definition may still be to come. */
struct ir_inst *ir_read_value(struct ir_reader *reader, uint32_t number, bool may_follow);

struct ir_inst *ir_read_type(struct ir_reader *reader, uint32_t number);

/* The instruction that a result id stands for, with its notes and no operands yet. */
struct ir_inst *ir_define(struct ir_reader *reader, uint32_t number);

/* Decodes the current instruction by the grammar. NULL for one that is dropped. */
struct ir_inst *ir_read_inst(struct ir_reader *reader);

/* Reads a name or decoration. `kind_at` is the word that holds the decoration, or 0 in a name. */
void ir_read_note(struct ir_reader *reader, uint32_t kind_at);

/* Gives each target in `group_uses` the decorations of its group. */
void ir_apply_groups(struct ir_reader *reader);

/* Reads the function at the current instruction. */
void ir_read_function(struct ir_reader *reader);

/* The function with that id, which is queued for reading if this is its first use. */
struct ir_function *ir_reach_function(struct ir_reader *reader, uint32_t number);

#endif
