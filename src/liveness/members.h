/*
 * Which members of a variable's struct the code needs, at any depth. An array is looked through:
 * all of its elements share one set of members.
 *
 * A member is followed through access chains, loads and extracts. Storing to it needs nothing, and
 * nor does copying it onto itself. Any other use needs the whole of it, with its type as it is.
 */
#ifndef SPVLTO_LIVENESS_MEMBERS_H
#define SPVLTO_LIVENESS_MEMBERS_H

#include "ir/module.h"

/* The variable itself, or a member of a struct in it. */
struct member {
    struct member *members;
    uint32_t count;
    bool needed;             /* some part of it is */
    bool indivisible;        /* if some part of it is needed, all of it is */
    uint32_t new_index;      /* among the needed members of its struct */
    struct ir_inst *trimmed; /* for passes/interface/trim_members.h: its new struct type, or NULL */
};

/* In scratch memory, with nothing needed yet. */
struct member *members_of(struct ir_module *module, struct ir_inst *type);

/* By id, the member that a pointer into the variable, or a value loaded from it, stands for. */
struct member **follow_members(struct ir_module *module, const struct ir_inst *variable,
                               struct member *root);

/* Adds what this module needs. Several modules may add to one tree. */
void need_members(struct ir_module *module, const struct ir_inst *variable, struct member *root);

/* Completes `needed` and `new_index` once all is added. Returns whether any part is not needed. */
bool finish_members(struct member *root);

/* Of a chain or an extract: how many indices it has, and one of them, or IR_NONE if it varies. */
uint32_t selection_length(const struct ir_inst *inst);
uint32_t selection_index(const struct ir_inst *inst, uint32_t step);

/* The type of a value, or what a pointer of the variable points to. */
struct ir_inst *contents_of(const struct ir_inst *inst);

#endif
