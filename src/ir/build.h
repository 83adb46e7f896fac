/* Adds instructions at a cursor. They take their source position from what the cursor is on. */
#ifndef SPVLTO_IR_BUILD_H
#define SPVLTO_IR_BUILD_H

#include "ir/module.h"
#include "ir/pointers.h"

struct ir_cursor {
    struct ir_module *module;
    struct ir_inst *before;
};

static inline struct ir_cursor ir_before(struct ir_inst *inst)
{
    return (struct ir_cursor){inst->block->function->module, inst};
}

struct ir_inst *ir_build(struct ir_cursor at, uint32_t op, struct ir_inst *type,
                         struct ir_inst *const *args, uint32_t arg_count);

struct ir_inst *ir_build_load(struct ir_cursor at, struct ir_inst *pointer);
struct ir_inst *ir_build_store(struct ir_cursor at, struct ir_inst *pointer, struct ir_inst *value);

/* An OpCopyObject, which SPIRV-Cross turns into a variable that is assigned at just this point. */
struct ir_inst *ir_build_copy(struct ir_cursor at, struct ir_inst *value);

/* With no indices, these return `base`, `composite` and `part` themselves. */
struct ir_inst *ir_build_chain(struct ir_cursor at, struct ir_inst *base,
                               struct ir_inst *const *indices, uint32_t count);
struct ir_inst *ir_build_extract(struct ir_cursor at, struct ir_inst *composite,
                                 const uint32_t *indices, uint32_t count);
struct ir_inst *ir_build_insert(struct ir_cursor at, struct ir_inst *part,
                                struct ir_inst *composite, const uint32_t *indices, uint32_t count);

/* The same for one scalar, counted depth first. */
struct ir_inst *ir_build_extract_scalar(struct ir_cursor at, struct ir_inst *value,
                                        uint32_t scalar);
struct ir_inst *ir_build_insert_scalar(struct ir_cursor at, struct ir_inst *part,
                                       struct ir_inst *value, uint32_t scalar);

/* Points a load or store that follows `path` at `root`, less the first `skip` indices. */
void ir_redirect(struct ir_inst *access, const struct ir_path *path, uint32_t skip,
                 struct ir_inst *root);

/*
 * Turns a load or store of a whole composite into one for each of `parts`, which point to its
 * members. A NULL part is not stored, and loads as undefined. `accesses` receives the new ones.
 */
void ir_split_access(struct ir_inst *access, struct ir_inst *const *parts, uint32_t count,
                     struct ir_inst **accesses);

/* At the top of `block`, with an argument for the caller to fill for each predecessor. */
struct ir_inst *ir_build_phi(struct ir_block *block, struct ir_inst *type);

struct ir_inst *ir_new_local(struct ir_function *function, struct ir_inst *type);
struct ir_inst *ir_new_global(struct ir_module *module, uint32_t storage, struct ir_inst *type);

/* Gives an instruction a new opcode and operands, in place. `args` may point into the old ones. */
void ir_rewrite(struct ir_module *module, struct ir_inst *inst, uint32_t op,
                struct ir_inst *const *args, uint32_t arg_count, const uint32_t *literals,
                uint32_t literal_count);

#endif
