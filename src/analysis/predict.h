/*
 * What a value inside a loop will be, if the loop's phis hold assumed values.
 *
 * This sees what folding one instruction at a time cannot: that a phi keeps its first value because
 * the branch that would change it is never taken, or how many trips a loop makes.
 */
#ifndef SPVLTO_ANALYSIS_PREDICT_H
#define SPVLTO_ANALYSIS_PREDICT_H

#include "ir/module.h"

enum {
    MAX_ASSUMPTIONS = 8
};

struct assumption {
    const struct ir_inst *phi;
    struct ir_inst *value;
};

struct predictor {
    const struct ir_block *loop;
    struct assumption assumptions[MAX_ASSUMPTIONS];
    uint32_t count;
    uint32_t steps_left;
};

/*
 * Returns the constant, or the value from before the loop, that `value` will equal. Returns NULL if
 * a short search finds neither.
 */
struct ir_inst *predict(struct predictor *predictor, struct ir_inst *value);

#endif
