/* How the code uses each variable, found in one walk. Valid until the code changes. */
#ifndef SPVLTO_ANALYSIS_USES_H
#define SPVLTO_ANALYSIS_USES_H

#include "ir/module.h"

struct ir_variable_uses {
    ir_inst_array accesses; /* loads and stores, direct or through chains, in block order */
    ir_inst_array declares; /* DebugDeclare */
    uint32_t load_count;
    struct ir_function *function; /* the last function that uses it */
    bool in_several_functions;
    bool is_copied; /* a value loaded from it is stored somewhere unchanged */
    bool escapes;   /* it has a volatile access, or a use that is not a load or store */
};

struct ir_uses {
    struct ir_variable_uses **by_id;
    uint32_t id_count;
};

/* Covers Function, Private, Workgroup, Input and Output variables. */
struct ir_uses ir_find_uses(struct ir_module *module);

/* NULL for a variable that is unused, or newer than the walk. */
static inline struct ir_variable_uses *ir_uses_of(const struct ir_uses *uses,
                                                  const struct ir_inst *variable)
{
    return variable->id < uses->id_count ? uses->by_id[variable->id] : NULL;
}

/* Sets the uses of a variable that a pass has made or replaced. `own` may be NULL. */
void ir_set_uses(struct ir_module *module, struct ir_uses *uses, const struct ir_inst *variable,
                 struct ir_variable_uses *own);

/* Records a load or store that a pass has made. */
void ir_record_access(struct ir_module *module, struct ir_variable_uses *uses,
                      struct ir_inst *access);

/* The constant that every write to the variable stores to all of it, or NULL. */
struct ir_inst *ir_only_constant(const struct ir_inst *variable,
                                 const struct ir_variable_uses *uses);

#endif
