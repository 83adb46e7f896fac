/*
 * Debug info for inlined code: each scope of the callee records the call that it was inlined at, so
 * that a debugger can still show the call stack.
 */
#ifndef SPVLTO_PASSES_INLINE_DEBUG_H
#define SPVLTO_PASSES_INLINE_DEBUG_H

#include "ir/module.h"

/* One call. Set the first two fields; the rest remember the last answer. */
struct inline_site {
    struct ir_module *module;
    uint32_t call_origin;
    struct ir_inst *inlined_at;
    uint32_t last_origin, last_result;
    struct ir_inst *last_chain, *last_extended;
};

/* The origin for the copy of an instruction that had `origin` in the callee. */
uint32_t inlined_origin(struct inline_site *site, uint32_t origin);

/* Fits a copied debug instruction to its new operands. Returns false if it has to go. */
bool adapt_debug_record(struct ir_inst *record);

#endif
