/* Values for specialization constants: the manifest's, and others for those it leaves open. */
#ifndef SPVLTO_VERIFY_COMPARE_SPECIALIZE_H
#define SPVLTO_VERIFY_COMPARE_SPECIALIZE_H

#include "verify/compare/comparison.h"

enum {
    SPECIALIZATION_VARIANTS = 3
};

struct specialized {
    struct side original, optimized;
    size_t varied_count; /* of constants that are neither at their default nor at the manifest's
                            value */
};

/*
 * Both sides with the values written in as defaults. Variant 0 leaves the open constants alone.
 * No variant changes one that sizes an array or a workgroup.
 */
struct specialized specialize(const struct comparison *comparison, uint32_t variant);

#endif
