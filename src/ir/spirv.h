/* SPIR-V's numbers, and the ones that the IR adds to them. */
#ifndef SPVLTO_IR_SPIRV_H
#define SPVLTO_IR_SPIRV_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>

/* The extended sets that passes look into get opcodes of their own, above SPIR-V's. */
enum {
    IR_FIRST_GLSL = 0xF000,
    IR_FIRST_AMD = 0xF100, /* four sets, in the order of enum ir_set */
    IR_FIRST_DEBUG = 0xF500,
    IR_SET_SIZE = 0x100,
    IR_AMD_SET_COUNT = (IR_FIRST_DEBUG - IR_FIRST_AMD) / IR_SET_SIZE,
};
#define IR_GLSL(name) (IR_FIRST_GLSL + GLSLstd450##name)
#define IR_DEBUG(name) (IR_FIRST_DEBUG + NonSemanticShaderDebugInfo100Debug##name)

enum {
    IR_OP_F_MIN3 = IR_FIRST_AMD + 1,
    IR_OP_U_MIN3,
    IR_OP_S_MIN3,
    IR_OP_F_MAX3,
    IR_OP_U_MAX3,
    IR_OP_S_MAX3,
    IR_OP_F_MID3,
    IR_OP_U_MID3,
    IR_OP_S_MID3,

    IR_OP_CUBE_FACE_INDEX = IR_FIRST_AMD + IR_SET_SIZE + 1,
    IR_OP_CUBE_FACE_COORD,
    IR_OP_TIME,

    IR_OP_SWIZZLE_INVOCATIONS = IR_FIRST_AMD + 2 * IR_SET_SIZE + 1,
    IR_OP_SWIZZLE_INVOCATIONS_MASKED,
    IR_OP_WRITE_INVOCATION,
    IR_OP_MBCNT,

    IR_OP_INTERPOLATE_AT_VERTEX = IR_FIRST_AMD + 3 * IR_SET_SIZE + 1,
};

/* No pass looks into these. */
enum {
    IR_OP_OPAQUE_COMPOSITE = IR_FIRST_GLSL - 1, /* a constant with a part from an extension */
    IR_OP_SEALED = IR_FIRST_GLSL - 2,           /* see ir/binary/cooperative.h */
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
    IR_OP_COLOR_ATTACHMENT_READ = 4160,
    IR_OP_DEPTH_ATTACHMENT_READ = 4161,
    IR_OP_STENCIL_ATTACHMENT_READ = 4162,
    IR_OP_TYPE_UNTYPED_POINTER = 4417,
    IR_OP_UNTYPED_VARIABLE = 4418,
    IR_OP_UNTYPED_ACCESS_CHAIN = 4419,
    IR_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN = 4420,
    IR_OP_FMA = 4427,
    IR_OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    IR_OP_TYPE_COOPERATIVE_MATRIX = 4456,
    IR_OP_COOPERATIVE_MUL_ADD = 4459,
    IR_OP_COOPERATIVE_LENGTH = 4460,
    IR_OP_SPEC_CONSTANT_REPLICATE = 4462,
    IR_OP_CONSTRUCT_REPLICATE = 4463,
    IR_OP_BUFFER_POINTER = 5119,
    IR_OP_ABORT = 5121,
    IR_OP_MEMBER_DECORATE_ID = 5127,
    IR_OP_TYPE_COOPERATIVE_VECTOR = 5288,
    IR_OP_COOPERATIVE_REDUCE = 5366,
    IR_OP_COOPERATIVE_LOAD_TENSOR = 5367,
    IR_OP_COOPERATIVE_PER_ELEMENT = 5369,
    IR_OP_TYPE_TENSOR_LAYOUT = 5370,
    IR_OP_TYPE_TENSOR_VIEW = 5371,

    IR_CAPABILITY_LONG_VECTOR = 5425,

    IR_STORAGE_TILE_IMAGE = 4172,

    IR_STORAGE_HIT_OBJECT_ATTRIBUTE_NV = 5385,
    IR_STORAGE_HIT_OBJECT_ATTRIBUTE = 5411,

    IR_DECORATION_ARRAY_STRIDE_ID = 5124,
    IR_DECORATION_OFFSET_ID = 5125,

    IR_MODE_NON_COHERENT_COLOR_READ = 4169,
    IR_MODE_NON_COHERENT_DEPTH_READ = 4170,
    IR_MODE_NON_COHERENT_STENCIL_READ = 4171,
    IR_MODE_QUAD_DERIVATIVES = 5088,
    IR_MODE_REQUIRE_FULL_QUADS = 5089,
    IR_MODE_MAXIMALLY_RECONVERGES = 6023,
    IR_MODE_FP_FAST_MATH_DEFAULT = 6028,
};

#endif
