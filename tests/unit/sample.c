#include "sample.h"

#include <string.h>

#include "ir/spirv.h"

/* An instruction, with its length worked out. */
#define OP(name, ...)                                                                              \
    (uint32_t)(sizeof((uint32_t[]){0, __VA_ARGS__}) / 4) << 16 | SpvOp##name, __VA_ARGS__
#define BARE(name) (1 << 16 | SpvOp##name)

/* clang-format off */
enum {
    MAIN = 1, A, FOG, POSITION, VOID, SIGNATURE, BOOL, FLOAT, VEC4, INPUT, OUTPUT,
    ENTRY, THEN, MERGE, VALUE, X, CONDITION, SQUARE, P, RED, GREEN, TINT, IS_FOGGY, GAIN, DOUBLE, UNUSED,
    BOUND, COLOR = A
};

const uint32_t sample_words[] = {
    SpvMagicNumber, 0x10000, 0, BOUND, 0,
    OP(Capability, SpvCapabilityShader),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelVertex, MAIN, 0x6E69616D /* main */, 0, A, FOG, POSITION),
    OP(Name, FOG, 0x676F66 /* fog */),
    OP(Decorate, A, SpvDecorationLocation, 0),
    OP(Decorate, FOG, SpvDecorationLocation, 3),
    OP(Decorate, POSITION, SpvDecorationBuiltIn, SpvBuiltInPosition),
    OP(TypeVoid, VOID),
    OP(TypeFunction, SIGNATURE, VOID),
    OP(TypeBool, BOOL),
    OP(TypeFloat, FLOAT, 32),
    OP(TypeVector, VEC4, FLOAT, 4),
    OP(TypePointer, INPUT, SpvStorageClassInput, VEC4),
    OP(TypePointer, OUTPUT, SpvStorageClassOutput, VEC4),
    OP(Variable, INPUT, A, SpvStorageClassInput),
    OP(Variable, OUTPUT, FOG, SpvStorageClassOutput),
    OP(Variable, OUTPUT, POSITION, SpvStorageClassOutput),
    OP(Function, VOID, MAIN, 0, SIGNATURE),
    OP(Label, ENTRY),
    OP(Load, VEC4, VALUE, A),
    OP(Store, FOG, VALUE),
    OP(CompositeExtract, FLOAT, X, VALUE, 0),
    OP(FOrdLessThan, BOOL, CONDITION, X, X),
    OP(SelectionMerge, MERGE, 0),
    OP(BranchConditional, CONDITION, THEN, MERGE),
    OP(Label, THEN),
    OP(FMul, VEC4, SQUARE, VALUE, VALUE),
    OP(Branch, MERGE),
    OP(Label, MERGE),
    OP(Phi, VEC4, P, VALUE, ENTRY, SQUARE, THEN),
    OP(Store, POSITION, P),
    BARE(Return),
    BARE(FunctionEnd),
};

const uint32_t sample_fragment_words[] = {
    SpvMagicNumber, 0x10000, 0, BOUND, 0,
    OP(Capability, SpvCapabilityShader),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelFragment, MAIN, 0x6E69616D /* main */, 0, FOG, COLOR),
    OP(ExecutionMode, MAIN, SpvExecutionModeOriginUpperLeft),
    OP(Decorate, FOG, SpvDecorationLocation, 3),
    OP(Decorate, COLOR, SpvDecorationLocation, 0),
    OP(TypeVoid, VOID),
    OP(TypeFunction, SIGNATURE, VOID),
    OP(TypeFloat, FLOAT, 32),
    OP(TypeVector, VEC4, FLOAT, 4),
    OP(TypePointer, INPUT, SpvStorageClassInput, VEC4),
    OP(TypePointer, OUTPUT, SpvStorageClassOutput, FLOAT),
    OP(Variable, INPUT, FOG, SpvStorageClassInput),
    OP(Variable, OUTPUT, COLOR, SpvStorageClassOutput),
    OP(Function, VOID, MAIN, 0, SIGNATURE),
    OP(Label, ENTRY),
    OP(Load, VEC4, VALUE, FOG),
    OP(CompositeExtract, FLOAT, X, VALUE, 1),
    OP(Store, COLOR, X),
    BARE(Return),
    BARE(FunctionEnd),
};

static const uint32_t tinted_words[] = {
    SpvMagicNumber, 0x10000, 0, BOUND, 0,
    OP(Capability, SpvCapabilityShader),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelFragment, MAIN, 0x6E69616D /* main */, 0, FOG, COLOR),
    OP(ExecutionMode, MAIN, SpvExecutionModeOriginUpperLeft),
    OP(Name, RED, 0x646572 /* red */),
    OP(Decorate, FOG, SpvDecorationLocation, 3),
    OP(Decorate, COLOR, SpvDecorationLocation, 0),
    OP(Decorate, RED, SpvDecorationSpecId, 0),
    OP(Decorate, GREEN, SpvDecorationSpecId, 1),
    OP(TypeVoid, VOID),
    OP(TypeFunction, SIGNATURE, VOID),
    OP(TypeFloat, FLOAT, 32),
    OP(TypeVector, VEC4, FLOAT, 4),
    OP(TypePointer, INPUT, SpvStorageClassInput, VEC4),
    OP(TypePointer, OUTPUT, SpvStorageClassOutput, VEC4),
    OP(SpecConstant, FLOAT, RED, 0),
    OP(SpecConstant, FLOAT, GREEN, 0),
    OP(Variable, INPUT, FOG, SpvStorageClassInput),
    OP(Variable, OUTPUT, COLOR, SpvStorageClassOutput),
    OP(Function, VOID, MAIN, 0, SIGNATURE),
    OP(Label, ENTRY),
    OP(Load, VEC4, VALUE, FOG),
    OP(CompositeExtract, FLOAT, X, VALUE, 3),
    OP(CompositeConstruct, VEC4, TINT, RED, GREEN, RED, X),
    OP(Store, COLOR, TINT),
    BARE(Return),
    BARE(FunctionEnd),
};

static const uint32_t switched_words[] = {
    SpvMagicNumber, 0x10000, 0, BOUND, 0,
    OP(Capability, SpvCapabilityShader),
    OP(Capability, SpvCapabilityFloat64),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelFragment, MAIN, 0x6E69616D /* main */, 0, FOG, COLOR),
    OP(ExecutionMode, MAIN, SpvExecutionModeOriginUpperLeft),
    OP(Decorate, FOG, SpvDecorationLocation, 3),
    OP(Decorate, COLOR, SpvDecorationLocation, 0),
    OP(Decorate, IS_FOGGY, SpvDecorationSpecId, 0),
    OP(Decorate, GAIN, SpvDecorationSpecId, 1),
    OP(Decorate, UNUSED, SpvDecorationSpecId, 2),
    OP(TypeVoid, VOID),
    OP(TypeFunction, SIGNATURE, VOID),
    OP(TypeBool, BOOL),
    OP(TypeFloat, FLOAT, 32),
    OP(TypeFloat, DOUBLE, 64),
    OP(TypeVector, VEC4, FLOAT, 4),
    OP(TypePointer, INPUT, SpvStorageClassInput, VEC4),
    OP(TypePointer, OUTPUT, SpvStorageClassOutput, FLOAT),
    OP(SpecConstantTrue, BOOL, IS_FOGGY),
    OP(SpecConstant, FLOAT, GAIN, 0),
    OP(SpecConstant, DOUBLE, UNUSED, 0, 0),
    OP(Variable, INPUT, FOG, SpvStorageClassInput),
    OP(Variable, OUTPUT, COLOR, SpvStorageClassOutput),
    OP(Function, VOID, MAIN, 0, SIGNATURE),
    OP(Label, ENTRY),
    OP(Store, COLOR, GAIN),
    OP(SelectionMerge, MERGE, 0),
    OP(BranchConditional, IS_FOGGY, THEN, MERGE),
    OP(Label, THEN),
    OP(Load, VEC4, VALUE, FOG),
    OP(CompositeExtract, FLOAT, X, VALUE, 3),
    OP(Store, COLOR, X),
    OP(Branch, MERGE),
    OP(Label, MERGE),
    BARE(Return),
    BARE(FunctionEnd),
};

static const uint32_t library_words[] = {
    SpvMagicNumber, 0x10000, 0, BOUND, 0,
    OP(Capability, SpvCapabilityShader),
    OP(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(EntryPoint, SpvExecutionModelVertex, MAIN, 'a', A, FOG),
    OP(EntryPoint, SpvExecutionModelVertex, P, 'b', FOG),
    OP(Decorate, A, SpvDecorationLocation, 0),
    OP(Decorate, FOG, SpvDecorationLocation, 0),
    OP(Decorate, RED, SpvDecorationSpecId, 0),
    OP(Decorate, GREEN, SpvDecorationSpecId, 1),
    OP(TypeVoid, VOID),
    OP(TypeFunction, SIGNATURE, VOID),
    OP(TypeFloat, FLOAT, 32),
    OP(TypePointer, INPUT, SpvStorageClassInput, FLOAT),
    OP(TypePointer, OUTPUT, SpvStorageClassOutput, FLOAT),
    OP(SpecConstant, FLOAT, RED, 0),
    OP(SpecConstant, FLOAT, GREEN, 0),
    OP(Variable, INPUT, A, SpvStorageClassInput),
    OP(Variable, OUTPUT, FOG, SpvStorageClassOutput),
    OP(Function, VOID, MAIN, 0, SIGNATURE),
    OP(Label, ENTRY),
    OP(Load, FLOAT, VALUE, A),
    OP(FMul, FLOAT, SQUARE, VALUE, VALUE),
    OP(Store, FOG, VALUE),
    BARE(Return),
    BARE(FunctionEnd),
    OP(Function, VOID, P, 0, SIGNATURE),
    OP(Label, THEN),
    OP(Store, FOG, RED),
    BARE(Return),
    BARE(FunctionEnd),
};
/* clang-format on */

const size_t sample_word_count = sizeof sample_words / sizeof *sample_words;
const size_t sample_fragment_word_count = sizeof sample_fragment_words / sizeof(uint32_t);

spvlto_stage sample_stage(void)
{
    return (spvlto_stage){.name = "sample", .words = sample_words, .word_count = sample_word_count};
}

spvlto_stage sample_fragment_stage(void)
{
    return (spvlto_stage){.name = "fragment",
                          .words = sample_fragment_words,
                          .word_count = sample_fragment_word_count};
}

spvlto_stage sample_tinted_stage(void)
{
    return (spvlto_stage){.name = "tinted",
                          .words = tinted_words,
                          .word_count = sizeof tinted_words / sizeof *tinted_words};
}

spvlto_stage sample_switched_stage(void)
{
    return (spvlto_stage){.name = "switched",
                          .words = switched_words,
                          .word_count = sizeof switched_words / sizeof *switched_words};
}

spvlto_stage sample_library(void)
{
    return (spvlto_stage){.name = "library",
                          .words = library_words,
                          .word_count = sizeof library_words / sizeof *library_words};
}

bool have_same_stage(const spvlto_pipeline *a, const spvlto_pipeline *b, size_t index)
{
    if (!a || !b)
        return false;
    const spvlto_result *x = spvlto_pipeline_stage(a, index), *y = spvlto_pipeline_stage(b, index);
    return x->word_count == y->word_count &&
           memcmp(x->words, y->words, sizeof *x->words * x->word_count) == 0;
}
