/* Describes the outputs that take up room in an interface. Names are not escaped. */
#ifndef SPVLTO_CLI_REPORT_OCCUPANTS_H
#define SPVLTO_CLI_REPORT_OCCUPANTS_H

#include "spvlto.h"
#include "support/text.h"

/* `name` may be NULL. `location` is that of the original module. */
void occupants_add_name(struct text *text, const char *name, uint32_t location);

/*
 * Adds `lead` and a list such as "uv in 0.xy, fog in 0.z", or nothing if the list is empty. `stage`
 * must have its details.
 */
void occupants_add_all(struct text *text, const char *lead, const spvlto_result *stage);

#endif
