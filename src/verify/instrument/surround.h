/*
 * Makes a whole pipeline of a lone stage. In graphics, the partners before it feed each input, and
 * those after it turn each output into colour:
 *
 *     tess_control    =>    vertex, tess_control, tess_evaluation, fragment
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_SURROUND_H
#define SPVLTO_VERIFY_INSTRUMENT_SURROUND_H

#include "verify/read/module.h"

/* Each side has one stage. Both get the same partners, made from the original's declarations. */
void surround(struct side *original, struct side *optimized);

#endif
