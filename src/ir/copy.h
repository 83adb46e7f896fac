/* A module of one's own to change, made in much less time than reading it again. */
#ifndef SPVLTO_IR_COPY_H
#define SPVLTO_IR_COPY_H

#include "ir/module.h"

/* Keeps every id. Only reads `original`, which must outlive the copy: they share their notes. */
struct ir_module *ir_copy_module(struct ir_context *context, const struct ir_module *original);

#endif
