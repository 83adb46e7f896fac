/*
 * Replace a switch that has only a default, which some mobile drivers crash on, with plain `if`s.
 * Inlining makes such a switch of a function with early returns.
 *
 *     switch (0) { default:                  done = false;
 *         if (a) { if (b) break; f(); }  =>  if (a) { if (b) done = true;  if (!done) f(); }
 *         g();                               if (!done) g();
 *     }
 *
 * The guards of one arm follow each other instead of nesting, so the code grows by a constant for
 * each `if` that is left.
 *
 * Must not touch a module whose input had such a switch already, a switch that is frozen, or one
 * whose arms branch into each other. Leaves the flag for promote_variables().
 */
#ifndef SPVLTO_PASSES_CASELESS_SWITCHES_H
#define SPVLTO_PASSES_CASELESS_SWITCHES_H

#include "ir/module.h"

static inline bool is_caseless_switch(const struct ir_block *block)
{
    return block->last->op == SpvOpSwitch && block->target_count == 1;
}

bool lower_caseless_switches(struct ir_module *module);

#endif
