/* The inputs or outputs of a stage, flattened to scalars, vectors and builtins. */
#ifndef SPVLTO_VERIFY_READ_INTERFACE_H
#define SPVLTO_VERIFY_READ_INTERFACE_H

#include "verify/read/module.h"

enum number_kind {
    NUMBER_FLOAT,
    NUMBER_SIGNED,
    NUMBER_UNSIGNED
};

struct varying {
    const uint32_t *variable;
    uint32_t member;  /* of the variable's block or struct, or NONE */
    uint32_t builtin; /* or NONE. A builtin is one entry, and has none of the fields below. */
    uint32_t location, component, index;
    enum number_kind kind;
    uint32_t width; /* in bits */
    uint32_t count; /* of scalars */
    bool patch, per_primitive, flat, no_perspective, centroid, sample;
};

typedef LIST(struct varying) varying_list;

/* `storage` is Input or Output. The per-vertex array around a variable is left out. */
varying_list list_varyings(const struct module *module, uint32_t storage);

/* NULL if the list has no such builtin. */
const struct varying *find_builtin(const varying_list *varyings, uint32_t builtin);

enum number_kind number_kind_of(const uint32_t *scalar_type);

#endif
