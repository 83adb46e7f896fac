/*
 * A front end lays a buffer out for each array's default length. A longer, baked length can then
 * run into the next member, which would make the module invalid.
 */
#ifndef SPVLTO_IR_BINARY_BAKED_OFFSETS_H
#define SPVLTO_IR_BINARY_BAKED_OFFSETS_H

#include "ir/module.h"

/* Refuses the module if members of a struct with offsets, or elements of an array, overlap. */
void ir_check_baked_offsets(struct ir_module *module);

#endif
