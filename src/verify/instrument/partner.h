/*
 * Builds a stage from nothing, to stand next to a lone module. A partner takes its values from a
 * uniform block of random numbers, and folds the values that it receives into a few vectors.
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_PARTNER_H
#define SPVLTO_VERIFY_INSTRUMENT_PARTNER_H

#include "verify/instrument/editor.h"
#include "verify/read/interface.h"

enum {
    SUMS = 8, /* as many as there are colour attachments */
    INTEGER_SUM = SUMS - 1
};

struct partner {
    struct editor editor; /* its module is the lone one */
    uint32_t model, function;
    word_list modes;
    uint32_t numbers; /* the uniform block, or 0 until it is needed */
    uint32_t taken;   /* how many values have come from it */
    uint32_t sums[SUMS];
    uint32_t floats_folded;
    uint32_t *copies; /* of the lone module's types, by id */
};

/* A scalar or a vector. */
struct shape {
    enum number_kind kind;
    uint32_t width, count;
};

/* Code goes into the entry point from here on. */
struct partner *begin_partner(const struct module *lone, uint32_t model);
struct module finish_partner(struct partner *partner);

void add_mode(struct partner *partner, const uint32_t *operands, size_t count);

/* Adds a descriptor, in a set that no application uses. */
uint32_t add_descriptor(struct partner *partner, uint32_t storage, uint32_t type, uint32_t binding);

uint32_t load_builtin(struct partner *partner, uint32_t builtin, uint32_t type);
uint32_t type_of_shape(struct partner *partner, struct shape shape);

/* A random value. It differs from call to call, and with the integer whose id is `index`. */
uint32_t take_value(struct partner *partner, struct shape shape, uint32_t index);

/* Makes the value count towards one of the sums. */
void fold_value(struct partner *partner, struct shape shape, uint32_t value);
struct shape shape_of_sum(uint32_t sum);

/* Adds the sums to a storage buffer of the stage's own. `index` is an id, of an integer below 15.
 */
void store_sums(struct partner *partner, uint32_t index);

/* The partner's own copy of one of the lone module's types, without its layout. */
uint32_t copy_type(struct partner *partner, const uint32_t *type);

/* These take a type of the lone module, and give or take a value of its copy. */
uint32_t take_composite(struct partner *partner, const uint32_t *type, uint32_t index);
void fold_composite(struct partner *partner, const uint32_t *type, uint32_t value);

#endif
