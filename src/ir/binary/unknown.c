#include "ir/binary/unknown.h"

#include "ir/grammar.h"
#include "ir/opcodes.h"
#include "ir/pointers.h"

static inline bool is_known_decoration(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationRelaxedPrecision:
    case SpvDecorationSpecId:
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationGLSLShared:
    case SpvDecorationGLSLPacked:
    case SpvDecorationBuiltIn:
    case SpvDecorationNoPerspective:
    case SpvDecorationFlat:
    case SpvDecorationPatch:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
    case SpvDecorationInvariant:
    case SpvDecorationRestrict:
    case SpvDecorationAliased:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationStream:
    case SpvDecorationLocation:
    case SpvDecorationComponent:
    case SpvDecorationIndex:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
    case SpvDecorationOffset:
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride:
    case SpvDecorationFPRoundingMode:
    case SpvDecorationFPFastMathMode:
    case SpvDecorationNoContraction:
    case SpvDecorationInputAttachmentIndex:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationExplicitInterpAMD:
    case SpvDecorationPerPrimitiveEXT:
    case SpvDecorationPerVertexKHR:
    case SpvDecorationNonUniform:
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer:
    case SpvDecorationCounterBuffer:
    case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE:
    case IR_DECORATION_ARRAY_STRIDE_ID:
    case IR_DECORATION_OFFSET_ID:
        return true;
    default:
        return false;
    }
}

static bool is_known_mode(uint32_t mode)
{
    switch (mode) {
    case SpvExecutionModeInvocations:
    case SpvExecutionModeSpacingEqual:
    case SpvExecutionModeSpacingFractionalEven:
    case SpvExecutionModeSpacingFractionalOdd:
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw:
    case SpvExecutionModePixelCenterInteger:
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeOriginLowerLeft:
    case SpvExecutionModeEarlyFragmentTests:
    case SpvExecutionModePointMode:
    case SpvExecutionModeXfb:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
    case SpvExecutionModeInputPoints:
    case SpvExecutionModeInputLines:
    case SpvExecutionModeInputLinesAdjacency:
    case SpvExecutionModeTriangles:
    case SpvExecutionModeInputTrianglesAdjacency:
    case SpvExecutionModeQuads:
    case SpvExecutionModeIsolines:
    case SpvExecutionModeOutputVertices:
    case SpvExecutionModeOutputPoints:
    case SpvExecutionModeOutputLineStrip:
    case SpvExecutionModeOutputTriangleStrip:
    case SpvExecutionModeSubgroupUniformControlFlowKHR:
    case SpvExecutionModePostDepthCoverage:
    case SpvExecutionModeDenormPreserve:
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeSignedZeroInfNanPreserve:
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeEarlyAndLateFragmentTestsAMD:
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeStencilRefUnchangedFrontAMD:
    case SpvExecutionModeStencilRefGreaterFrontAMD:
    case SpvExecutionModeStencilRefLessFrontAMD:
    case SpvExecutionModeStencilRefUnchangedBackAMD:
    case SpvExecutionModeStencilRefGreaterBackAMD:
    case SpvExecutionModeStencilRefLessBackAMD:
    case SpvExecutionModeOutputLinesEXT:
    case SpvExecutionModeOutputPrimitivesEXT:
    case SpvExecutionModeOutputTrianglesEXT:
    case SpvExecutionModeDerivativeGroupQuadsNV:
    case SpvExecutionModeDerivativeGroupLinearNV:
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT:
    case IR_MODE_NON_COHERENT_COLOR_READ:
    case IR_MODE_NON_COHERENT_DEPTH_READ:
    case IR_MODE_NON_COHERENT_STENCIL_READ:
    case IR_MODE_QUAD_DERIVATIVES:
    case IR_MODE_REQUIRE_FULL_QUADS:
    case IR_MODE_MAXIMALLY_RECONVERGES:
    case IR_MODE_FP_FAST_MATH_DEFAULT:
        return true;
    default:
        return false;
    }
}

static bool is_known_storage(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassInput:
    case SpvStorageClassUniform:
    case SpvStorageClassOutput:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction:
    case SpvStorageClassPushConstant:
    case SpvStorageClassImage:
    case IR_STORAGE_TILE_IMAGE:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return true;
    default:
        return ir_is_ray_storage(storage);
    }
}

static bool is_known_capability(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityLinkage:
    case SpvCapabilityKernel:
    case SpvCapabilityMeshShadingNV:
    case SpvCapabilityGeometryShaderPassthroughNV:
    case SpvCapabilityPerViewAttributesNV:
    case SpvCapabilityBindlessTextureNV:
    case SpvCapabilityArbitraryPrecisionIntegersINTEL:
    case SpvCapabilityMemoryAccessAliasingINTEL:
    case IR_CAPABILITY_LONG_VECTOR: /* longer than IR_MAX_VECTOR */
        return false;
    default:
        return ir_capability_name(capability) != NULL;
    }
}

/* Each is the name of an extension too. */
static const char *const amd_sets[IR_AMD_SET_COUNT + 1] = {
    "SPV_AMD_shader_trinary_minmax",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_ballot",
    "SPV_AMD_shader_explicit_vertex_parameter",
};

static bool is_listed(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static bool is_known_extension(const char *name)
{
    /* These bring no opcode or enumerant, so the grammar need not mention them. */
    static const char *const unlisted[] = {
        "SPV_KHR_non_semantic_info",
        "SPV_AMD_gpu_shader_half_float",
        "SPV_AMD_gpu_shader_int16",
        NULL,
    };
    return is_listed(unlisted, name) || is_listed(amd_sets, name) ||
           is_listed(ir_grammar_extensions, name);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

enum ir_set ir_classify_set(const char *name)
{
    if (strcmp(name, "GLSL.std.450") == 0)
        return IR_SET_GLSL;
    for (int i = 0; i < IR_AMD_SET_COUNT; i++)
        if (strcmp(name, amd_sets[i]) == 0)
            return (enum ir_set)(IR_SET_AMD_MINMAX + i);
    /* Versions after 100 only add instructions and trailing operands. */
    if (starts_with(name, "NonSemantic.Shader.DebugInfo."))
        return IR_SET_DEBUG_INFO;
    if (strcmp(name, "NonSemantic.DebugPrintf") == 0 || strcmp(name, "NonSemantic.DebugBreak") == 0)
        return IR_SET_EFFECTS;
    return starts_with(name, "NonSemantic.") ? IR_SET_IGNORED : IR_SET_UNKNOWN;
}

/* Such as "decoration PerVertexKHR". Only a value outside the grammar is given as a number. */
static const char *describe(struct ir_arena *arena, const char *kind, const char *name_of(uint32_t),
                            uint32_t value)
{
    const char *name = name_of(value);
    return name ? ir_format(arena, "%s %s", kind, name) : ir_format(arena, "%s %u", kind, value);
}

static const char *describe_unknown_decoration(struct ir_arena *arena, uint32_t value)
{
    return is_known_decoration(value) ? NULL
                                      : describe(arena, "decoration", ir_decoration_name, value);
}

static const char *describe_unknown(struct ir_arena *arena, const uint32_t *inst)
{
    uint32_t value = ir_word_at(inst, 2);
    const char *name = NULL;
    if (!ir_operand_pattern(ir_opcode(inst)))
        return describe(arena, "opcode", ir_opcode_name, ir_opcode(inst));

    switch (ir_opcode(inst)) {
    case SpvOpCapability:
        value = ir_word_at(inst, 1);
        return ir_capability_name(value) && is_known_capability(value)
                   ? NULL
                   : describe(arena, "capability", ir_capability_name, value);
    case SpvOpExtension:
        name = ir_string_at(arena, inst, 1);
        return is_known_extension(name) ? NULL : ir_format(arena, "extension %s", name);
    case SpvOpExtInstImport:
        name = ir_string_at(arena, inst, 2);
        return ir_classify_set(name) == IR_SET_UNKNOWN
                   ? ir_format(arena, "instruction set %s", name)
                   : NULL;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return is_known_mode(value)
                   ? NULL
                   : describe(arena, "execution mode", ir_execution_mode_name, value);
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case IR_OP_MEMBER_DECORATE_ID:
        return describe_unknown_decoration(arena, ir_word_at(inst, 3));
    case SpvOpDecorate:
    case SpvOpDecorateString:
    case SpvOpDecorateId:
        return describe_unknown_decoration(arena, value);
    case SpvOpTypePointer:
    case IR_OP_TYPE_UNTYPED_POINTER:
        return is_known_storage(value)
                   ? NULL
                   : describe(arena, "storage class", ir_storage_class_name, value);
    default:
        return NULL;
    }
}

/* The grammar does not say which opcodes end a block, and an extension may add one. */
static bool is_unknown_terminator(uint32_t op, uint32_t next_op)
{
    return (next_op == SpvOpLabel || next_op == SpvOpFunctionEnd) && ir_is_extension_opcode(op) &&
           !ir_opcode_facts(op)->traits;
}

/* The other core opcodes that describe_unknown() has a case for. */
static const bool has_checked_operands[IR_SHAPE_COUNT] = {
    [SpvOpCapability] = true,    [SpvOpExtension] = true,       [SpvOpExtInstImport] = true,
    [SpvOpExecutionMode] = true, [SpvOpExecutionModeId] = true, [SpvOpDecorateId] = true,
    [SpvOpTypePointer] = true,
};

/* A quick answer for most instructions. */
static bool is_plainly_known(const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    if (op == SpvOpDecorate || op == SpvOpMemberDecorate)
        return is_known_decoration(ir_word_at(inst, op == SpvOpDecorate ? 2 : 3));
    return op < IR_SHAPE_COUNT && ir_shapes[op].min_words && !has_checked_operands[op];
}

static struct ir_unknown examine(struct ir_arena *arena, const struct ir_binary *binary,
                                 const uint32_t *inst)
{
    size_t at = (size_t)(inst - binary->words), next = at + ir_word_count(inst);
    const char *what = describe_unknown(arena, inst);
    if (what)
        return (struct ir_unknown){what, at};
    if (next < binary->word_count &&
        is_unknown_terminator(ir_opcode(inst), ir_opcode(binary->words + next)))
        return (struct ir_unknown){
            describe(arena, "a block that ends with", ir_opcode_name, ir_opcode(inst)), next};
    return (struct ir_unknown){NULL, 0};
}

struct ir_unknown ir_find_unknown(struct ir_arena *arena, const struct ir_binary *binary)
{
    struct ir_unknown unknown = {NULL, 0};
    uint32_t version = binary->words[1];
    if (version > IR_VERSION_1_6)
        unknown = (struct ir_unknown){
            ir_format(arena, "SPIR-V %u.%u", version >> 16, version >> 8 & 0xFF), 1};
    IR_EACH_ENCODED (inst, binary) {
        ir_check_length(arena->context, binary, inst);
        if (!is_plainly_known(inst) && !unknown.what)
            unknown = examine(arena, binary, inst);
    }
    return unknown;
}
