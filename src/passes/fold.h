/*
 * Rules that replace one instruction with something simpler, looking only at its operands.
 * simplify() applies them. fold() picks among the other fold functions, which have a file each.
 *
 * Each fold function returns NULL if no rule applies, the instruction itself if it was changed in
 * place or removed, or else the value that replaces it.
 *
 * Must not change the bits of anything that feeds a position or an Invariant output, since a depth
 * prepass relies on another binary of the same source computing the same. Must not reassociate.
 */
#ifndef SPVLTO_PASSES_FOLD_H
#define SPVLTO_PASSES_FOLD_H

#include "liveness/liveness.h"

struct folder {
    struct ir_module *module;
    /* The code that must stay exact. With no `lanes`, all of it does, unless `nothing_is_exact`. */
    struct liveness exact;
    bool nothing_is_exact;
    bool held_back; /* a rule did not apply because of that */
};

struct ir_inst *fold(struct folder *folder, struct ir_inst *inst);

struct ir_inst *fold_constants(struct folder *folder, struct ir_inst *inst);
struct ir_inst *fold_identities(struct folder *folder, struct ir_inst *inst);
struct ir_inst *fold_composites(struct ir_module *module, struct ir_inst *inst);
struct ir_inst *fold_vector(struct ir_module *module, struct ir_inst *inst);

/* Whether the instruction rounds in the default way, and has no floating-point decoration. */
bool has_default_rounding(const struct folder *folder, const struct ir_inst *inst);

/* Whether its result may differ in rounding, or for a signed zero, an infinity or a NaN. */
bool may_approximate(struct folder *folder, const struct ir_inst *inst);

#endif
