/*
 * The edge of what spvlto understands. Something unknown can hide ids and effects, so a module
 * that has any is never read into the IR. Opcodes, capabilities and extensions are known through
 * the grammar. Decorations, execution modes and storage classes change the rules for code that we
 * do transform, so they are known only once unknown.c lists them.
 */
#ifndef SPVLTO_IR_BINARY_UNKNOWN_H
#define SPVLTO_IR_BINARY_UNKNOWN_H

#include "ir/binary/binary.h"

enum ir_set {
    IR_SET_UNKNOWN,
    IR_SET_GLSL,
    IR_SET_DEBUG_INFO,
    IR_SET_EFFECTS, /* non-semantic, but the user wants it to run */
    IR_SET_IGNORED, /* non-semantic: its instructions are dropped */
    IR_SET_AMD_MINMAX,
    IR_SET_AMD_GCN,
    IR_SET_AMD_BALLOT,
    IR_SET_AMD_VERTEX_PARAMETER,
};

enum ir_set ir_classify_set(const char *name);

struct ir_unknown {
    const char *what; /* such as "opcode 9000"; NULL if everything is known */
    size_t word;
};

/* Checks the length of every instruction too, so the binary may come from ir_open_header(). */
struct ir_unknown ir_find_unknown(struct ir_arena *arena, const struct ir_binary *binary);

#endif
