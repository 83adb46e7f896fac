/*
 * Says in a few words what became of one location of one output.
 *
 *     trimmed to xy, packed into 2.zw; z constant 1; w unread
 */
#ifndef SPVLTO_CLI_REPORT_SUMMARY_FATES_H
#define SPVLTO_CLI_REPORT_SUMMARY_FATES_H

#include "cli/report/facts.h"
#include "support/colour.h"

/* The fates of up to a location's worth of scalars that were declared together. */
struct vector {
    const spvlto_fate *scalars[COMPONENTS_PER_LOCATION];
    size_t count;
};

/* The scalars that belong with fate `first` of the stage. */
struct vector vector_at(const spvlto_result *stage, size_t first);

void summary_add_fates(struct pen pen, const struct vector *vector);

enum colour colour_of_reason(spvlto_reason reason);

/* Such as "2.zw". Each scalar of `part` has a place. */
void vector_add_new_places(struct text *text, const struct vector *part);

#endif
