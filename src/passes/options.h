/* The transformations that users can name, and what they ask of the passes. */
#ifndef SPVLTO_PASSES_OPTIONS_H
#define SPVLTO_PASSES_OPTIONS_H

#include "ir/module.h"

/* options.c has their names, which docs/command-line.md promises to keep. */
enum transformation {
    T_READ,
    T_INLINE,
    T_PARAMETERS,
    T_INDEX_INPUTS,
    T_SHADOW_OUTPUTS,
    T_LOCALIZE,
    T_UNREAD_STORES,
    T_COPY_PROPAGATION,
    T_SCALAR_REPLACEMENT,
    T_SSA,
    T_NARROW_LOADS,
    T_SIMPLIFY,
    T_FOLD,
    T_VALUE_NUMBERING,
    T_BRANCH_FOLDING,
    T_DEAD_CODE,
    T_TIDY_BLOCKS,
    T_IF_CONVERSION,
    T_GUARD_CLAUSES,
    T_UNROLL,
    T_LOWER_SWITCHES,
    T_SHARE_TABLES,
    T_PROPAGATE,
    T_PACK,
    T_TRIM_PAYLOAD,
    T_PORTABLE,
    TRANSFORMATION_COUNT
};

typedef uint32_t transformation_set;

static inline transformation_set transformation_bit(enum transformation transformation)
{
    return (transformation_set)1 << transformation;
}

enum {
    DEFAULT_SPLIT_LIMIT = 100
};

struct pass_options {
    uint32_t split_limit; /* the most members that a local may have and still be split */
    bool optimizes_size;
    bool legalizes; /* resources must be traced through every call, at any cost */
    bool removes_dont_inline;
    bool fast_math;
    transformation_set skipped, print_after;
    spvlto_ir_printer *print;
    void *print_user;
};

/* Refuses a name that is unknown, or that cannot be skipped. */
struct pass_options read_pass_options(struct ir_context *context, const spvlto_options *given);

/* Whether they ask for anything but the default. */
bool has_special_requests(const struct pass_options *options);

static inline bool is_skipped(const struct pass_options *options,
                              enum transformation transformation)
{
    return options->skipped & transformation_bit(transformation);
}

/* Hands the module's IR to the caller, if that was asked for after this transformation. */
void print_after(const struct pass_options *options, enum transformation transformation,
                 struct ir_module *module);

/* NULL past the last. */
const spvlto_transformation *describe_transformation(size_t index);

#endif
