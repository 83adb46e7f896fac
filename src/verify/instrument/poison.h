/*
 * Gives what is undefined a known, odd value: outputs and variables before their first store, and
 * OpUndef. A driver's zeros would hide a lost store. Drawing again with other poison shows which
 * results were undefined all along.
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_POISON_H
#define SPVLTO_VERIFY_INSTRUMENT_POISON_H

#include "verify/instrument/editor.h"

struct poison {
    double real;
    uint32_t integer; /* its lowest bit is the boolean */
    bool mirrors;     /* see workgroup.h */
};

struct poisoner {
    struct editor *editor;
    const struct poison *poison;
    uint32_t *constants; /* by type id */
};

/* A constant of that type, or 0 where the type has none. */
uint32_t poison_of(const struct poisoner *poisoner, const uint32_t *type);

/* Emits a poisoned form of an OpUndef or a local variable. Returns false for anything else. */
bool poison_instruction(const struct poisoner *poisoner, const uint32_t *inst, bool in_function);

/*
 * These emit stores of poison. Call both at the start of the entry point, and poison_outputs()
 * again after each emitted vertex.
 */
void poison_privates(const struct poisoner *poisoner);
void poison_outputs(const struct poisoner *poisoner, bool at_start);

#endif
