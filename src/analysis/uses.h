/* How the code uses each variable, found in one walk. Valid until the code changes. */
#ifndef SPVLTO_ANALYSIS_USES_H
#define SPVLTO_ANALYSIS_USES_H

#include "ir/module.h"

struct ir_variable_uses {
    ir_inst_array accesses; /* loads and stores, direct or through chains, in block order */
    ir_inst_array declares; /* DebugDeclare */
    uint32_t load_count;
    struct ir_function *function; /* the last one that uses it */
    bool in_several_functions;
    bool is_copied; /* a value that is loaded from it is stored as it is */
    bool escapes;   /* used in any other way, volatile accesses included */
};

struct ir_uses {
    struct ir_variable_uses **by_id;
    uint32_t id_count;
};

/* Covers Function, Private, Input and Output variables. */
struct ir_uses ir_find_uses(struct ir_module *module);

/* NULL for a variable that is unused, or newer than the walk. */
static inline struct ir_variable_uses *ir_uses_of(const struct ir_uses *uses,
                                                  const struct ir_inst *variable)
{
    return variable->id < uses->id_count ? uses->by_id[variable->id] : NULL;
}

/* For a pass that makes a variable and knows its uses. */
void ir_set_uses(struct ir_module *module, struct ir_uses *uses, const struct ir_inst *variable,
                 struct ir_variable_uses *own);

/* Adds a load or store that such a pass has made. */
void ir_record_access(struct ir_module *module, struct ir_variable_uses *uses,
                      struct ir_inst *access);

#endif
