#include "ir/effects.h"

#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/pointers.h"

enum ir_effect ir_effect_of(uint32_t op)
{
    switch (op) {
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpFConvert:
    case SpvOpQuantizeToF16:
    case SpvOpSNegate:
    case SpvOpFNegate:
    case SpvOpIAdd:
    case SpvOpFAdd:
    case SpvOpISub:
    case SpvOpFSub:
    case SpvOpIMul:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpVectorTimesScalar:
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpLogicalOr:
    case SpvOpLogicalAnd:
    case SpvOpLogicalNot:
    case SpvOpSelect:
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpUGreaterThan:
    case SpvOpSGreaterThan:
    case SpvOpUGreaterThanEqual:
    case SpvOpSGreaterThanEqual:
    case SpvOpULessThan:
    case SpvOpSLessThan:
    case SpvOpULessThanEqual:
    case SpvOpSLessThanEqual:
    case SpvOpFOrdEqual:
    case SpvOpFUnordEqual:
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordNotEqual:
    case SpvOpFOrdLessThan:
    case SpvOpFUnordLessThan:
    case SpvOpFOrdGreaterThan:
    case SpvOpFUnordGreaterThan:
    case SpvOpFOrdLessThanEqual:
    case SpvOpFUnordLessThanEqual:
    case SpvOpFOrdGreaterThanEqual:
    case SpvOpFUnordGreaterThanEqual:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpBitwiseAnd:
    case SpvOpNot:
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
    case SpvOpBitReverse:
    case SpvOpBitCount:
    case IR_GLSL(Round):
    case IR_GLSL(RoundEven):
    case IR_GLSL(Trunc):
    case IR_GLSL(FAbs):
    case IR_GLSL(SAbs):
    case IR_GLSL(FSign):
    case IR_GLSL(SSign):
    case IR_GLSL(Floor):
    case IR_GLSL(Ceil):
    case IR_GLSL(Fract):
    case IR_GLSL(Radians):
    case IR_GLSL(Degrees):
    case IR_GLSL(Sin):
    case IR_GLSL(Cos):
    case IR_GLSL(Tan):
    case IR_GLSL(Asin):
    case IR_GLSL(Acos):
    case IR_GLSL(Atan):
    case IR_GLSL(Sinh):
    case IR_GLSL(Cosh):
    case IR_GLSL(Tanh):
    case IR_GLSL(Asinh):
    case IR_GLSL(Acosh):
    case IR_GLSL(Atanh):
    case IR_GLSL(Atan2):
    case IR_GLSL(Pow):
    case IR_GLSL(Exp):
    case IR_GLSL(Log):
    case IR_GLSL(Exp2):
    case IR_GLSL(Log2):
    case IR_GLSL(Sqrt):
    case IR_GLSL(InverseSqrt):
    case IR_GLSL(FMin):
    case IR_GLSL(UMin):
    case IR_GLSL(SMin):
    case IR_GLSL(FMax):
    case IR_GLSL(UMax):
    case IR_GLSL(SMax):
    case IR_GLSL(FClamp):
    case IR_GLSL(UClamp):
    case IR_GLSL(SClamp):
    case IR_GLSL(FMix):
    case IR_GLSL(Step):
    case IR_GLSL(SmoothStep):
    case IR_GLSL(Fma):
    case IR_GLSL(Ldexp):
    case IR_GLSL(FindILsb):
    case IR_GLSL(FindSMsb):
    case IR_GLSL(FindUMsb):
    case IR_GLSL(NMin):
    case IR_GLSL(NMax):
    case IR_GLSL(NClamp):
        return IR_LANEWISE;
    case SpvOpUndef:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpTranspose:
    case SpvOpBitcast:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpDot:
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
    case SpvOpAny:
    case SpvOpAll:
    case SpvOpSDot:
    case SpvOpUDot:
    case SpvOpSUDot:
    case SpvOpSDotAccSat:
    case SpvOpUDotAccSat:
    case SpvOpSUDotAccSat:
    case SpvOpImageSparseTexelsResident:
    case IR_GLSL(Determinant):
    case IR_GLSL(MatrixInverse):
    case IR_GLSL(ModfStruct):
    case IR_GLSL(FrexpStruct):
    case IR_GLSL(PackSnorm4x8):
    case IR_GLSL(PackUnorm4x8):
    case IR_GLSL(PackSnorm2x16):
    case IR_GLSL(PackUnorm2x16):
    case IR_GLSL(PackHalf2x16):
    case IR_GLSL(PackDouble2x32):
    case IR_GLSL(UnpackSnorm2x16):
    case IR_GLSL(UnpackUnorm2x16):
    case IR_GLSL(UnpackHalf2x16):
    case IR_GLSL(UnpackSnorm4x8):
    case IR_GLSL(UnpackUnorm4x8):
    case IR_GLSL(UnpackDouble2x32):
    case IR_GLSL(Length):
    case IR_GLSL(Distance):
    case IR_GLSL(Cross):
    case IR_GLSL(Normalize):
    case IR_GLSL(FaceForward):
    case IR_GLSL(Reflect):
    case IR_GLSL(Refract):
        return IR_PURE;
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case IR_OP_UNTYPED_ACCESS_CHAIN:
    case IR_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN:
    case IR_OP_BUFFER_POINTER:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
    case SpvOpArrayLength:
    case SpvOpImageTexelPointer:
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQuerySize:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
    case SpvOpConvertUToAccelerationStructureKHR:
        return IR_GUARDED;
    case SpvOpLoad:
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return IR_READS;
    case SpvOpDPdx:
    case SpvOpDPdy:
    case SpvOpFwidth:
    case SpvOpDPdxFine:
    case SpvOpDPdyFine:
    case SpvOpFwidthFine:
    case SpvOpDPdxCoarse:
    case SpvOpDPdyCoarse:
    case SpvOpFwidthCoarse:
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
    case SpvOpImageQueryLod:
    case SpvOpIsHelperInvocationEXT:
    case IR_GLSL(InterpolateAtCentroid):
    case IR_GLSL(InterpolateAtSample):
    case IR_GLSL(InterpolateAtOffset):
        return IR_CONVERGENT;
    case SpvOpPhi:
    case SpvOpVariable:
    case SpvOpFunctionParameter:
        return IR_PLACED;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpUnreachable:
    case SpvOpEmitMeshTasksEXT:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case IR_OP_ABORT:
        return IR_ENDS_BLOCK;
    default:
        if (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap)
            return IR_CONVERGENT;
        return op >= IR_FIRST_DEBUG ? IR_PLACED : IR_WRITES;
    }
}

/* The largest component of a constant, or UINT32_MAX if the value is not a small constant. */
static uint64_t upper_bound(const struct ir_inst *value)
{
    uint64_t largest = 0;
    for (uint32_t i = 0; i < ir_vector_size(value->type); i++) {
        uint64_t bits = 0;
        if (!ir_constant_bits(value, i, &bits) || bits > UINT32_MAX)
            return UINT32_MAX;
        largest = bits > largest ? bits : largest;
    }
    return largest;
}

bool ir_has_undefined_cases(const struct ir_inst *inst)
{
    if (ir_has_decoration(inst, SpvDecorationNoSignedWrap) ||
        ir_has_decoration(inst, SpvDecorationNoUnsignedWrap))
        return true;
    switch (inst->op) {
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
    case SpvOpSDotAccSat:
    case SpvOpUDotAccSat:
    case SpvOpSUDotAccSat:
        return true;
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical:
        return upper_bound(ir_arg(inst, 1)) >= ir_bit_width(ir_scalar_type(inst->type));
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        /* The offset and the count are the last two operands. */
        return upper_bound(ir_arg(inst, inst->arg_count - 2U)) +
                   upper_bound(ir_arg(inst, inst->arg_count - 1U)) >
               ir_bit_width(ir_scalar_type(inst->type));
    default:
        return false;
    }
}

bool ir_stores_rounded_value(const struct ir_inst *access)
{
    return access->op == SpvOpStore &&
           ir_has_decoration(ir_arg(access, 1), SpvDecorationFPRoundingMode);
}

static enum ir_memory shared_memory(const struct ir_module *module)
{
    /* Any buffer may alias the one that carries the decoration. */
    if (module->has_volatile)
        return IR_MEMORY_VOLATILE;
    return module->has_coherent ? IR_MEMORY_COHERENT : IR_MEMORY_SHARED;
}

enum ir_memory ir_memory_of(const struct ir_module *module, const struct ir_inst *access)
{
    const uint32_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    uint32_t operands = access->literal_count ? access->literals[0] : 0;
    if (operands & ~harmless)
        return operands & SpvMemoryAccessVolatileMask ? IR_MEMORY_VOLATILE : IR_MEMORY_COHERENT;

    const struct ir_inst *root = ir_pointer_root(ir_arg(access, 0));
    if (root->type && root->type->op == IR_OP_TYPE_UNTYPED_POINTER &&
        ir_storage_of(root) == SpvStorageClassUniformConstant)
        return IR_MEMORY_CONSTANT; /* a descriptor heap */
    if (!root->type || root->type->op != SpvOpTypePointer)
        return shared_memory(module);
    const struct ir_inst *contents = ir_pointee(root);
    if (module->has_volatile &&
        ((contents->flags & IR_HAS_VOLATILE) || ir_has_decoration(root, SpvDecorationVolatile)))
        return IR_MEMORY_VOLATILE;

    switch (ir_storage_of(root)) {
    case SpvStorageClassInput:
        return module->stage == SPVLTO_STAGE_FRAGMENT &&
                       (root->op != SpvOpVariable ||
                        ir_builtin_of(root) == SpvBuiltInHelperInvocation)
                   ? IR_MEMORY_COHERENT
                   : IR_MEMORY_CONSTANT;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return IR_MEMORY_CONSTANT;
    case SpvStorageClassUniform:
        return root->op == SpvOpVariable && !(contents->flags & IR_BUFFER_BLOCK)
                   ? IR_MEMORY_CONSTANT
                   : shared_memory(module);
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return IR_MEMORY_PRIVATE;
    case SpvStorageClassOutput:
        return ir_shares_outputs(module) ? IR_MEMORY_SHARED : IR_MEMORY_PRIVATE;
    default:
        return shared_memory(module);
    }
}

bool ir_is_handle(const struct ir_inst *inst)
{
    uint32_t type = inst->type ? inst->type->op : SpvOpNop;
    return type == SpvOpTypeImage || type == SpvOpTypeSampler || type == SpvOpTypeSampledImage;
}
