/* Prints what the driver says of a compiled pipeline. */
#ifndef SPVLTO_BENCH_GPU_LISTING_LISTING_H
#define SPVLTO_BENCH_GPU_LISTING_LISTING_H

#include "verify/draw/device.h"

/* For each machine program: a line "== HOW NAME", its statistics, and its assembly. */
void print_programs(const struct device *device, const char *how, VkPipeline pipeline);

#endif
