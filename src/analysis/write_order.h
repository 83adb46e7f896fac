/* For how long memory keeps the value that a load saw. One walk answers for every load. */
#ifndef SPVLTO_ANALYSIS_WRITE_ORDER_H
#define SPVLTO_ANALYSIS_WRITE_ORDER_H

#include "ir/module.h"

/* Positions count down in block order, so 0 is after everything. */
struct write_order {
    uint32_t *position;   /* by the id of an instruction, or of a block for its start */
    uint32_t *next_write; /* by the id of a load: the position of the next write that may alias */
    uint32_t id_count;
};

struct write_order find_write_order(struct ir_module *module);

/*
 * Whether nothing writes what `load` read before `later` runs. The load must dominate `later`. It
 * must read either shared memory, or a variable that does not escape and that one function uses.
 */
bool is_unwritten_until(const struct write_order *order, const struct ir_inst *load,
                        const struct ir_inst *later);

#endif
