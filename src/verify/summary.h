/*
 * Prints a line for each pipeline, in the worklist's order and as early as that allows, and totals:
 *
 *     same sky
 *     blank water: ...
 *     2 pipelines on llvmpipe: 1 same, 0 differs, 0 invalid, 1 blank, 0 unsupported
 */
#ifndef SPVLTO_VERIFY_SUMMARY_H
#define SPVLTO_VERIFY_SUMMARY_H

#include "verify/check_pipeline.h"
#include "verify/worklist.h"

struct summary {
    const struct worklist *worklist;
    const struct options *options;
    struct diagnostics *diagnostics;
    struct summary_entry *entries; /* by pipeline */
    size_t added, printed;
    size_t counts[VERDICT_KIND_COUNT];
    struct text device_name;
};

/* Returns false, with an error, if memory runs out. It must be freed either way. */
bool summary_begin(struct summary *summary, const struct worklist *worklist,
                   const struct options *options, struct diagnostics *diagnostics);

/* Takes the outcomes in any order. Bad input becomes an error, and gets no line. */
void summary_add(struct summary *summary, size_t pipeline, const struct outcome *outcome,
                 const char *device_name);

void summary_print_totals(struct summary *summary);
bool summary_passes(const struct summary *summary);
void summary_free(struct summary *summary);

#endif
