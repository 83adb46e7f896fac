/*
 * Rules that replace one instruction with something simpler, looking only at its operands.
 * simplify() applies them. fold() picks among the other fold functions.
 *
 * Each fold function returns NULL if no rule applies, the instruction itself if it was changed in
 * place or removed, or else the value that replaces it.
 *
 * Must not change the bits of anything that may be exact code, nor the form of what is frozen: see
 * optimize.h. Must not reassociate floats.
 */
#ifndef SPVLTO_PASSES_FOLD_FOLD_H
#define SPVLTO_PASSES_FOLD_FOLD_H

#include "ir/types.h"

struct ir_inst *fold(struct ir_module *module, struct ir_inst *inst);

struct ir_inst *fold_phi(struct ir_module *module, struct ir_inst *phi);
struct ir_inst *fold_constants(struct ir_module *module, struct ir_inst *inst);
struct ir_inst *fold_packing(struct ir_module *module, struct ir_inst *inst);
struct ir_inst *fold_integer_chain(struct ir_module *module, struct ir_inst *inst);
struct ir_inst *fold_identities(struct ir_module *module, struct ir_inst *inst);
struct ir_inst *fold_vector(struct ir_module *module, struct ir_inst *inst);

/* A constant scalar, vector or matrix, from the bits of its scalars, column by column. */
struct ir_inst *make_constant(struct ir_module *module, struct ir_inst *type, const uint64_t *bits);

/* Whether the instruction rounds in the default way, and has no floating-point decoration. */
bool has_default_rounding(const struct ir_module *module, const struct ir_inst *inst);

/* Whether its result may differ in rounding, or for a signed zero, an infinity or a NaN. */
bool may_approximate(const struct ir_module *module, const struct ir_inst *inst);

/* Returns true if the block's terminator changed. */
bool resolve_branch(struct ir_block *block);

/*
 * Baking can make an array too short for a literal index, which is invalid. This removes such an
 * extract or insert, and runs even if folding is skipped.
 */
struct ir_inst *fold_out_of_bounds(struct ir_module *module, const struct ir_inst *inst);

/* fold_composites.c */
struct ir_inst *fold_extract(struct ir_module *module, struct ir_inst *extract);
struct ir_inst *fold_construct(struct ir_module *module, struct ir_inst *construct);
struct ir_inst *fold_insert(struct ir_module *module, struct ir_inst *insert);
struct ir_inst *fold_shuffle(struct ir_module *module, struct ir_inst *shuffle);
struct ir_inst *fold_dynamic_index(struct ir_module *module, struct ir_inst *inst);
struct ir_inst *fold_logical_copy(struct ir_inst *copy);

/* fold_memory.c */
struct ir_inst *fold_chain(struct ir_module *module, struct ir_inst *chain);
struct ir_inst *fold_load(struct ir_module *module, struct ir_inst *load);
struct ir_inst *fold_copy_memory(struct ir_inst *copy);
struct ir_inst *fold_store(const struct ir_module *module, struct ir_inst *store);
struct ir_inst *fold_change_of_layout(struct ir_module *module, struct ir_inst *construct);

#endif
