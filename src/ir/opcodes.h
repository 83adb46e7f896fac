/* What is known of each opcode, and the questions that passes ask about an instruction. */
#ifndef SPVLTO_IR_OPCODES_H
#define SPVLTO_IR_OPCODES_H

#include "ir/module.h"

enum ir_trait {
    /* What the result depends on, and what else the instruction does. */
    OP_REMOVABLE = 1 << 0,    /* it has no side effect, so it goes if its result is unused */
    OP_PURE = 1 << 1,         /* the result depends on the operands alone */
    OP_SPECULATABLE = 1 << 2, /* it may run where it did not: but ask ir_is_speculatable() */
    OP_LANEWISE = 1 << 3,     /* component N of the result needs component N of each vector */
    OP_READS_MEMORY = 1 << 4,
    OP_CONVERGENT = 1 << 5, /* the result depends on which other invocations run it */
    OP_PLACED = 1 << 6,     /* a phi, a variable or debug info: it means something only in place */
    OP_ENDS_BLOCK = 1 << 7,

    /* Kinds of operation. */
    OP_COMMUTATIVE = 1 << 8,
    OP_ASSOCIATIVE = 1 << 9,
    OP_COMPARES = 1 << 10,       /* two numbers */
    OP_MOVES_DATA = 1 << 11,     /* it only rearranges the scalars of its operands */
    OP_LOOKS_UP_TEXEL = 1 << 12, /* its first literal, if any, is the mask of image operands */
    OP_DERIVATIVE = 1 << 13,
    OP_INTERPOLATES = 1 << 14,    /* an input, which it reads through a pointer */
    OP_NEEDS_FEATURE = 1 << 15,   /* arithmetic that takes a capability or a later version */
    OP_TAKES_NO_HANDLE = 1 << 24, /* no operand is an image or sampler that must be made nearby */

    /* Operations that are undefined for some operands. */
    OP_MAY_OVERFLOW = 1 << 16,
    OP_SHIFTS = 1 << 17,
    OP_BIT_FIELD = 1 << 18,
    OP_DIVIDES_INTEGERS = 1 << 19,

    /* Kinds of declaration. */
    OP_CONSTANT = 1 << 20,
    OP_SPEC_CONSTANT = 1 << 21,
    OP_TAKES_SPEC_ID = 1 << 22,
    OP_UNIQUE_TYPE = 1 << 23, /* a module may declare it only once */
};

struct ir_opcode_facts {
    uint32_t traits;
    char
        signature[7]; /* the types of result and operands: see ir/binary/signatures.c. May be "". */
    uint8_t cost;     /* of a speculatable operation on one lane, in simple GPU instructions */
};

enum {
    IR_CORE_OPCODE_COUNT = 512
};

/* The two halves of ir_opcode_facts(). */
extern const struct ir_opcode_facts ir_core_opcodes[IR_CORE_OPCODE_COUNT];
const struct ir_opcode_facts *ir_extended_opcode_facts(uint32_t op);

static inline const struct ir_opcode_facts *ir_opcode_facts(uint32_t op)
{
    return op < IR_CORE_OPCODE_COUNT ? &ir_core_opcodes[op] : ir_extended_opcode_facts(op);
}

/* Whether an extension defines it. Such an instruction may take types as operands. */
static inline bool ir_is_extension_opcode(uint32_t op)
{
    return op >= IR_CORE_OPCODE_COUNT && op < IR_FIRST_GLSL;
}

/* Whether it may name a function, which it then calls any number of times. */
static inline bool ir_takes_callback(uint32_t op)
{
    return op == IR_OP_COOPERATIVE_REDUCE || op == IR_OP_COOPERATIVE_LOAD_TENSOR ||
           op == IR_OP_COOPERATIVE_PER_ELEMENT;
}

/* Changes the opcode, and not the operands. */
static inline void ir_set_opcode(struct ir_inst *inst, uint32_t op)
{
    inst->op = (uint16_t)op;
    inst->traits = ir_opcode_facts(op)->traits;
}

/* Whether the instruction has any of the traits. */
static inline bool ir_has_trait(const struct ir_inst *inst, uint32_t traits)
{
    return inst->traits & traits;
}

static inline bool ir_is_pure(const struct ir_inst *inst)
{
    return ir_has_trait(inst, OP_PURE);
}

static inline bool ir_only_moves_data(const struct ir_inst *inst)
{
    return ir_has_trait(inst, OP_MOVES_DATA);
}

static inline bool ir_ends_block(const struct ir_inst *inst)
{
    return ir_has_trait(inst, OP_ENDS_BLOCK);
}

/* Ending a block counts as one. */
static inline bool ir_has_side_effect(const struct ir_inst *inst)
{
    return !ir_has_trait(inst, OP_REMOVABLE);
}

/* A store, a call, an atomic, a barrier, or anything unknown. */
static inline bool ir_may_write(const struct ir_inst *inst)
{
    return !ir_has_trait(inst, OP_REMOVABLE | OP_ENDS_BLOCK);
}

/* An instruction of GLSL.std.450. */
static inline bool ir_is_glsl_function(const struct ir_inst *inst)
{
    return inst->op - (uint32_t)IR_FIRST_GLSL < IR_SET_SIZE;
}

/*
 * Whether some operand values give undefined behaviour or poison, as a shift by 32 does. Such an
 * instruction may see only the values that it saw before: it stays under its guard, and its unused
 * lanes keep their operands.
 */
bool ir_has_undefined_cases(const struct ir_inst *inst);

/* Whether the instruction may run where it did not run before, on any operand values. */
static inline bool ir_is_speculatable(const struct ir_inst *inst)
{
    return ir_has_trait(inst, OP_SPECULATABLE) && !ir_has_undefined_cases(inst);
}

/* Whether it stores a conversion with a rounding mode, which nothing but such a store may use. */
bool ir_stores_rounded_value(const struct ir_inst *access);

/* An image, a sampler or both: such a value must be made in the block that uses it. */
static inline bool ir_is_handle(const struct ir_inst *inst)
{
    uint32_t type = inst->type ? inst->type->op : SpvOpNop;
    return type == SpvOpTypeImage || type == SpvOpTypeSampler || type == SpvOpTypeSampledImage;
}

#endif
