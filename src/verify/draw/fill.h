/* Gives memory random contents that suit the type through which a shader will read it. */
#ifndef SPVLTO_VERIFY_DRAW_FILL_H
#define SPVLTO_VERIFY_DRAW_FILL_H

#include "verify/draw/objects.h"
#include "verify/draw/random.h"

/* A buffer, and the type that is laid out in it `repeats` times. */
struct block {
    const struct module *module;
    const uint32_t *type;
    uint32_t repeats, stride;
    struct buffer buffer;
};

/* The memory that buffer references lead to: one block for each type of pointer. */
struct heap {
    struct device *device;
    LIST(struct block) blocks;
    LIST(const uint32_t *) pointer_types; /* of each block */
};

/* In bytes, with a fixed number of elements in a runtime array. */
size_t size_of_type(const struct module *module, const uint32_t *type);

/* Adds to the heap whatever the block points to. */
void fill_block(struct random *random, const struct survey *survey, struct heap *heap,
                struct block block);

void fill_texels(struct random *random, const struct format *format, const struct buffer *texels);

#endif
