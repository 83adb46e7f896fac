/* Makes the buffers, images and samplers behind each binding, and writes the descriptor set. */
#ifndef SPVLTO_VERIFY_DRAW_DESCRIPTORS_H
#define SPVLTO_VERIFY_DRAW_DESCRIPTORS_H

#include "verify/draw/resources.h"

void create_descriptors(struct resources *resources, struct observer *observer);

#endif
