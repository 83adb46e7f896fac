/* Makes the buffers, images and samplers behind each binding, and writes the descriptor set. */
#ifndef SPVLTO_VERIFY_DRAW_DESCRIPTORS_H
#define SPVLTO_VERIFY_DRAW_DESCRIPTORS_H

#include "verify/draw/resources.h"

void create_descriptors(struct resources *resources, struct observer *observer);

/*
 * With a `word` other than 0, each writable buffer becomes longer, and the added part repeats that
 * word. This changes the results that come of reading out of bounds.
 */
void set_past_the_end(struct resources *resources, uint32_t word);

#endif
