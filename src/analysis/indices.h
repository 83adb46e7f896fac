/* What can be proved about a computed index. */
#ifndef SPVLTO_ANALYSIS_INDICES_H
#define SPVLTO_ANALYSIS_INDICES_H

#include "ir/module.h"

/* Whether the index is at least 0 and less than `count`. */
bool is_index_below(const struct ir_inst *index, uint32_t count);

/* Whether all invocations of a draw or dispatch compute the same value. */
bool is_dynamically_uniform(const struct ir_module *module, const struct ir_inst *value);

#endif
