/* SPIR-V's numbers, and the ones that the IR adds to them. */
#ifndef SPVLTO_IR_SPIRV_H
#define SPVLTO_IR_SPIRV_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>

/* The two extended sets that passes look into get opcodes of their own, above SPIR-V's. */
enum {
    IR_FIRST_GLSL = 0xF000,
    IR_FIRST_DEBUG = 0xF100,
    IR_SET_SIZE = 0x100,
};
#define IR_GLSL(name) (IR_FIRST_GLSL + GLSLstd450##name)
#define IR_DEBUG(name) (IR_FIRST_DEBUG + NonSemanticShaderDebugInfo100Debug##name)

/* An OpConstantComposite with a part that an extension defines. No pass looks into it. */
enum {
    IR_OP_OPAQUE_COMPOSITE = IR_FIRST_GLSL - 1
};

enum {
    IR_HEADER_WORDS = 5,
    IR_VERSION_1_4 = 0x10400,
    IR_VERSION_1_6 = 0x10600,
};

/* Indices into an instruction's `args`. */
enum {
    IR_DESCRIBED_OPERAND = 1, /* the variable of a DebugDeclare, or the value of a DebugValue */
    IR_PAYLOAD_OPERAND = 3,   /* of OpEmitMeshTasksEXT, which hands it on without reading it */
};

/* Newer than the oldest SPIRV-Headers that spvlto builds with. */
enum {
    IR_OP_TYPE_UNTYPED_POINTER = 4417,
    IR_OP_UNTYPED_VARIABLE = 4418,
    IR_OP_UNTYPED_ACCESS_CHAIN = 4419,
    IR_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN = 4420,
    IR_OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    IR_OP_SPEC_CONSTANT_REPLICATE = 4462,
    IR_OP_BUFFER_POINTER = 5119,
    IR_OP_ABORT = 5121,
    IR_OP_MEMBER_DECORATE_ID = 5127,

    IR_CAPABILITY_COOPERATIVE_VECTOR = 5394,
    IR_CAPABILITY_LONG_VECTOR = 5425,
    IR_CAPABILITY_COOPERATIVE_MATRIX = 6022,

    IR_STORAGE_HIT_OBJECT_ATTRIBUTE_NV = 5385,
    IR_STORAGE_HIT_OBJECT_ATTRIBUTE = 5411,

    IR_DECORATION_ARRAY_STRIDE_ID = 5124,
    IR_DECORATION_OFFSET_ID = 5125,

    IR_MODE_QUAD_DERIVATIVES = 5088,
    IR_MODE_REQUIRE_FULL_QUADS = 5089,
    IR_MODE_MAXIMALLY_RECONVERGES = 6023,
    IR_MODE_FP_FAST_MATH_DEFAULT = 6028,
};

#endif
