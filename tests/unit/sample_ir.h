/* The sample's vertex shader as IR, for tests that build on it. */
#ifndef SPVLTO_TESTS_SAMPLE_IR_H
#define SPVLTO_TESTS_SAMPLE_IR_H

#include "ir/module.h"

extern struct ir_module *module;
extern struct ir_block *entry, *then, *merge; /* the blocks of its `if` */

/* A fixture for check. */
void read_sample(void);
void free_sample(void);

/* Reads another module, which free_sample() also frees. */
struct ir_module *read_words(const uint32_t *words, size_t count);

#endif
