/*
 * One sweep in block order that folds each instruction, merges it with an equal one that dominates
 * it, and resolves branches on constants.
 *
 *     t = a * 1.0;  if (false) f();  u = a + b;  v = t + b;    =>    u = a + b;  (v is u)
 *
 * Must not merge loads across a write that they could see, nor anything convergent across blocks or
 * side effects. Images and samplers are made again in each block that uses them.
 */
#ifndef SPVLTO_PASSES_SIMPLIFY_H
#define SPVLTO_PASSES_SIMPLIFY_H

#include "ir/module.h"
#include "passes/progress.h"

enum progress simplify(struct ir_module *module);

#endif
