/*
 * Share out vectors among as few bundles as will hold them.
 *
 *     flat vec3 a;  flat int b;    =>    flat ivec4(floatBitsToInt(a), b)
 *
 * Each class is packed alone first. Then a bundle is dissolved if all of it fits into the spare
 * room of others, whatever their class, so classes mix only where that saves a location.
 *
 * Must not put an integer in a float, nor change the type, precision or invariance of a varying
 * that belongs to exact code.
 */
#ifndef SPVLTO_LINK_VARYINGS_BUNDLES_H
#define SPVLTO_LINK_VARYINGS_BUNDLES_H

#include "link/varyings/varying_class.h"

/* One new vector, which each side declares, and the varyings that it carries. */
struct bundle {
    const struct varying
        *varyings[IR_MAX_VECTOR]; /* NULL for an unused component, never the last */
    uint32_t size;
    uint32_t location, component;
    const char *name;
};

typedef IR_ARRAY(struct bundle) bundle_array;

/* How a vector must be declared to hold some varyings. */
struct format {
    const struct ir_inst *scalar; /* in the lead's module */
    uint32_t of_output, of_input; /* of IO_OWN_TO_EACH_SIDE */
};

struct format format_of_bundle(const struct bundle *bundle);

/* `vectors` have no unused components. The result has no locations yet. */
bundle_array fill_bundles(struct ir_arena *scratch, const bundle_array *vectors);

#endif
