/* Makes the buffers, images and samplers behind each binding, and writes the descriptor set. */
#ifndef SPVLTO_VERIFY_DESCRIPTORS_H
#define SPVLTO_VERIFY_DESCRIPTORS_H

#include "verify/resources.h"

void create_descriptors(struct resources *resources, struct observer *observer);

#endif
