/*
 * Puts a chain into words.
 *
 *     vertex output uv.y (location 0) is live
 *       fragment reads uv.y (location 0) at leaf.frag:7
 *       fragment branches on it at leaf.frag:7
 *       fragment discards at leaf.frag:8
 */
#ifndef SPVLTO_CLI_REPORT_WHY_WORDS_H
#define SPVLTO_CLI_REPORT_WHY_WORDS_H

#include "spvlto.h"
#include "support/colour.h"

void why_add_chain(struct pen pen, const spvlto_chain *chain);

/* Adds the step's subject, such as "uv.xy (location 0)", if it has one. */
void why_add_subject(struct text *text, const spvlto_step *step);

#endif
