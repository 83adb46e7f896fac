/* Values for specialization constants: the manifest's, and others for those it leaves open. */
#ifndef SPVLTO_VERIFY_COMPARE_SPECIALIZE_H
#define SPVLTO_VERIFY_COMPARE_SPECIALIZE_H

#include "verify/compare/comparison.h"
#include "verify/read/landmarks.h"

enum {
    SPECIALIZATION_VARIANTS = 9 /* most pipelines need few of them, or none */
};

struct specialized {
    struct side original, optimized;
    size_t varied_count; /* of open constants that the variant has a new value for */
};

/*
 * Both sides with the values written in as defaults. Variant 0 leaves the open constants alone.
 * No variant changes one that sizes an array or a workgroup. `survey` is of the original.
 */
struct specialized specialize(const struct comparison *comparison, const struct survey *survey,
                              uint32_t variant);

#endif
