#include "ir/binary/features.h"

#include "ir/grammar.h"

/* What the specifications' prose makes a capability depend on, beside its uses in the grammar. */
enum sign {
    GRAMMAR_ALONE = 0,
    INT_8 = 1 << 0,
    INT_16 = 1 << 1,
    INT_64 = 1 << 2,
    FLOAT_8 = 1 << 3,
    FLOAT_16 = 1 << 4,
    FLOAT_64 = 1 << 5,
    STORAGE_1D = 1 << 6,
    STORAGE_TEXELS = 1 << 7,
    STORAGE_MULTISAMPLED = 1 << 8,
    STORAGE_WITHOUT_FORMAT = 1 << 9,
    CUBE_ARRAY = 1 << 10,
    MULTISAMPLED_ARRAY = 1 << 11,
    GATHER = 1 << 12,
    INTERPOLATION = 1 << 13,
    DESCRIPTOR_ARRAY = 1 << 14,
    GROUP_OPERATION = 1 << 15, /* Reduce or a scan, without GroupNonUniformArithmetic's opcodes */
};

static const struct removable {
    uint32_t capability;
    uint32_t signs; /* any of these is a use */
} removable_capabilities[] = {
    {SpvCapabilityInt8, INT_8},
    {SpvCapabilityInt16, INT_16},
    {SpvCapabilityInt64, INT_64},
    {SpvCapabilityInt64Atomics, INT_64},
    {SpvCapabilityInt64ImageEXT, INT_64},
    {SpvCapabilityFloat16, FLOAT_16},
    {SpvCapabilityFloat64, FLOAT_64},
    {SpvCapabilityStorageBuffer8BitAccess, INT_8 | FLOAT_8},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess, INT_8 | FLOAT_8},
    {SpvCapabilityStoragePushConstant8, INT_8 | FLOAT_8},
    {SpvCapabilityStorageBuffer16BitAccess, INT_16 | FLOAT_16},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess, INT_16 | FLOAT_16},
    {SpvCapabilityStoragePushConstant16, INT_16 | FLOAT_16},
    {SpvCapabilityStorageInputOutput16, INT_16 | FLOAT_16},

    {SpvCapabilitySampled1D, GRAMMAR_ALONE},
    {SpvCapabilityImage1D, STORAGE_1D},
    {SpvCapabilitySampledBuffer, GRAMMAR_ALONE},
    {SpvCapabilityImageBuffer, STORAGE_TEXELS},
    {SpvCapabilitySampledCubeArray, CUBE_ARRAY},
    {SpvCapabilityImageCubeArray, CUBE_ARRAY},
    {SpvCapabilityStorageImageMultisample, STORAGE_MULTISAMPLED},
    {SpvCapabilityImageMSArray, MULTISAMPLED_ARRAY},
    {SpvCapabilityInputAttachment, GRAMMAR_ALONE},
    {SpvCapabilityStorageImageExtendedFormats, GRAMMAR_ALONE},
    {SpvCapabilityStorageImageReadWithoutFormat, STORAGE_WITHOUT_FORMAT},
    {SpvCapabilityStorageImageWriteWithoutFormat, STORAGE_WITHOUT_FORMAT},
    {SpvCapabilityImageGatherExtended, GATHER},
    {SpvCapabilityImageQuery, GRAMMAR_ALONE},
    {SpvCapabilitySparseResidency, GRAMMAR_ALONE},
    {SpvCapabilityMinLod, GRAMMAR_ALONE},

    /* An index may differ between subgroups without a NonUniform to show it. */
    {SpvCapabilityUniformBufferArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilitySampledImageArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityStorageBufferArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityStorageImageArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityInputAttachmentArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityUniformTexelBufferArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityStorageTexelBufferArrayDynamicIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityUniformBufferArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilitySampledImageArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityStorageImageArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityInputAttachmentArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityUniformTexelBufferArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityStorageTexelBufferArrayNonUniformIndexing, DESCRIPTOR_ARRAY},
    {SpvCapabilityRuntimeDescriptorArray, DESCRIPTOR_ARRAY},
    {SpvCapabilityShaderNonUniform, GRAMMAR_ALONE},

    /* GroupNonUniform itself stays: a Subgroup scope needs it, and a scope is just a constant. */
    {SpvCapabilityGroupNonUniformVote, GRAMMAR_ALONE},
    {SpvCapabilityGroupNonUniformArithmetic, GROUP_OPERATION},
    {SpvCapabilityGroupNonUniformBallot, GROUP_OPERATION},
    {SpvCapabilityGroupNonUniformShuffle, GRAMMAR_ALONE},
    {SpvCapabilityGroupNonUniformShuffleRelative, GRAMMAR_ALONE},
    {SpvCapabilityGroupNonUniformClustered, GROUP_OPERATION},
    {SpvCapabilityGroupNonUniformQuad, GRAMMAR_ALONE},

    {SpvCapabilityInterpolationFunction, INTERPOLATION},
    {SpvCapabilityDerivativeControl, GRAMMAR_ALONE},
    {SpvCapabilityGeometry, GRAMMAR_ALONE},
    {SpvCapabilityTessellation, GRAMMAR_ALONE},
    {SpvCapabilityClipDistance, GRAMMAR_ALONE},
    {SpvCapabilityCullDistance, GRAMMAR_ALONE},
    {SpvCapabilityDrawParameters, GRAMMAR_ALONE},
    {SpvCapabilityMultiViewport, GRAMMAR_ALONE},
    {SpvCapabilityShaderLayer, GRAMMAR_ALONE},
    {SpvCapabilityShaderViewportIndex, GRAMMAR_ALONE},
    {SpvCapabilityShaderViewportIndexLayerEXT, GRAMMAR_ALONE},
    {SpvCapabilityFragmentBarycentricKHR, GRAMMAR_ALONE},
    {SpvCapabilityShaderClockKHR, GRAMMAR_ALONE},
    {SpvCapabilityRayQueryKHR, GRAMMAR_ALONE},
};

static const char *const removable_extensions[] = {
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_trinary_minmax",
    "SPV_EXT_descriptor_indexing",
    "SPV_EXT_shader_image_int64",
    "SPV_EXT_shader_viewport_index_layer",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_16bit_storage",
    "SPV_KHR_8bit_storage",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_ray_query",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_shader_clock",
    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_terminate_invocation",
};

enum {
    EXTENSION_COUNT = sizeof removable_extensions / sizeof *removable_extensions,
    SET_SIZE = 8192, /* above every removable capability, and nearly every opcode */
    IMAGE_IS_SAMPLED = 1,
};

/* A number that is too large is never in it. */
struct number_set {
    uint64_t bits[SET_SIZE / 64];
};

struct survey {
    struct ir_arena *scratch;
    struct number_set declared, used;       /* capabilities */
    struct number_set opcodes, decorations; /* those that have been looked up */
    bool is_exhausted[IR_SHAPE_COUNT];      /* by opcode: another instruction would add nothing */
    uint32_t signs;
    uint32_t idle_extensions; /* bit N: removable extension N is declared, and has no use so far */
    bool *is_array;           /* by id: an array type, or a pointer to one */
};

static bool contains(const struct number_set *set, uint32_t number)
{
    return number < SET_SIZE && (set->bits[number / 64] >> number % 64 & 1);
}

/* Returns whether the number was missing. */
static inline bool add(struct number_set *set, uint32_t number)
{
    if (contains(set, number))
        return false;
    if (number < SET_SIZE)
        set->bits[number / 64] |= (uint64_t)1 << number % 64;
    return true;
}

static const struct removable *find_removable(uint32_t capability)
{
    for (size_t i = 0; i < sizeof removable_capabilities / sizeof *removable_capabilities; i++)
        if (removable_capabilities[i].capability == capability)
            return &removable_capabilities[i];
    return NULL;
}

/* The bit of an OpExtension in `idle_extensions`, or 0. */
static uint32_t extension_bit(struct ir_arena *scratch, const uint32_t *inst)
{
    const char *name = ir_string_at(scratch, inst, 1);
    for (uint32_t i = 0; i < EXTENSION_COUNT; i++)
        if (strcmp(removable_extensions[i], name) == 0)
            return 1U << i;
    return 0;
}

static void use_extensions(struct survey *survey, const char *names)
{
    for (uint32_t i = 0; *names && survey->idle_extensions >> i; i++)
        if ((survey->idle_extensions >> i & 1) && strstr(names, removable_extensions[i]))
            survey->idle_extensions &= ~(1U << i);
}

static void use(struct survey *survey, const struct ir_enablers *enablers)
{
    if (!enablers)
        return;
    for (const uint32_t *capability = enablers->capabilities; *capability != IR_NONE; capability++)
        add(&survey->used, *capability);
    use_extensions(survey, enablers->extensions);
}

static void survey_image_type(struct survey *survey, const uint32_t *inst)
{
    uint32_t dimension = ir_word_at(inst, 3), format = ir_word_at(inst, 8);
    bool is_arrayed = ir_word_at(inst, 5), is_multisampled = ir_word_at(inst, 6);
    use(survey, ir_dimension_enablers(dimension));
    use(survey, ir_image_format_enablers(format));
    survey->signs |= (is_arrayed && dimension == SpvDimCube ? CUBE_ARRAY : 0) |
                     (is_arrayed && is_multisampled ? MULTISAMPLED_ARRAY : 0);
    if (ir_word_at(inst, 7) != IMAGE_IS_SAMPLED)
        survey->signs |= (dimension == SpvDim1D ? STORAGE_1D : 0) |
                         (dimension == SpvDimBuffer ? STORAGE_TEXELS : 0) |
                         (is_multisampled ? STORAGE_MULTISAMPLED : 0) |
                         (format == SpvImageFormatUnknown ? STORAGE_WITHOUT_FORMAT : 0);
}

/* Returns whether the opcode takes any. Each operand before the mask is one word. */
static bool survey_image_operands(struct survey *survey, const uint32_t *inst)
{
    const char *letter = ir_operand_pattern(ir_opcode(inst));
    uint32_t at = 1;
    for (; letter && *letter && *letter != ir_image_operands_letter; letter++)
        at += *letter != '?';
    uint32_t mask = letter && *letter ? ir_word_at(inst, at) : 0;
    survey->signs |= mask & SpvImageOperandsOffsetsMask ? GATHER : 0;
    for (; mask; mask &= mask - 1)
        use(survey, ir_image_operand_enablers(mask & -mask));
    return letter && *letter;
}

static void survey_decoration(struct survey *survey, const uint32_t *inst, uint32_t at)
{
    uint32_t decoration = ir_word_at(inst, at);
    if (add(&survey->decorations, decoration))
        use(survey, ir_decoration_enablers(decoration));
    if (decoration == SpvDecorationBuiltIn)
        use(survey, ir_builtin_enablers(ir_word_at(inst, at + 1)));
}

/* The extension of an AMD set has the set's name. */
static void survey_import(struct survey *survey, const char *name)
{
    use_extensions(survey, strstr(name, "NonSemantic.") ? "SPV_KHR_non_semantic_info" : name);
    if (strcmp(name, "SPV_AMD_shader_explicit_vertex_parameter") == 0)
        survey->signs |= INTERPOLATION;
}

static uint32_t sign_of_width(uint32_t width, enum sign of_8, enum sign of_16, enum sign of_64)
{
    return width == 8 ? of_8 : width == 16 ? of_16 : width == 64 ? of_64 : 0;
}

static bool holds_descriptors(uint32_t storage)
{
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer;
}

/* Returns false for an opcode whose operands do not matter. */
static bool survey_operands(struct survey *survey, const uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpExtInstImport:
        survey_import(survey, ir_string_at(survey->scratch, inst, 2));
        break;
    case SpvOpEntryPoint:
        use(survey, ir_execution_model_enablers(inst[1]));
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        use(survey, ir_execution_mode_enablers(ir_word_at(inst, 2)));
        break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        survey_decoration(survey, inst, 2);
        break;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case IR_OP_MEMBER_DECORATE_ID:
        survey_decoration(survey, inst, 3);
        break;
    case SpvOpTypeInt:
        survey->signs |= sign_of_width(ir_word_at(inst, 2), INT_8, INT_16, INT_64);
        break;
    case SpvOpTypeFloat:
        survey->signs |= sign_of_width(ir_word_at(inst, 2), FLOAT_8, FLOAT_16, FLOAT_64);
        break;
    case SpvOpTypeImage:
        survey_image_type(survey, inst);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        survey->is_array[inst[1]] = true;
        break;
    case SpvOpTypePointer:
        use(survey, ir_storage_class_enablers(inst[2]));
        survey->is_array[inst[1]] = holds_descriptors(inst[2]) && survey->is_array[inst[3]];
        break;
    case IR_OP_TYPE_UNTYPED_POINTER:
        use(survey, ir_storage_class_enablers(ir_word_at(inst, 2)));
        survey->signs |= DESCRIPTOR_ARRAY;
        break;
    case SpvOpVariable:
        survey->signs |= survey->is_array[inst[1]] ? DESCRIPTOR_ARRAY : 0;
        break;
    case SpvOpExtInst:
        if (inst[4] >= GLSLstd450InterpolateAtCentroid && inst[4] <= GLSLstd450InterpolateAtOffset)
            survey->signs |= INTERPOLATION;
        break;
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
        survey->signs |= GATHER;
        break;
    default:
        return false;
    }
    return true;
}

static void survey_inst(struct survey *survey, const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    if (add(&survey->opcodes, op))
        use(survey, ir_opcode_enablers(op));
    bool operands_matter = survey_operands(survey, inst);
    if (contains(&survey->declared, SpvCapabilityMinLod) ||
        contains(&survey->declared, SpvCapabilityImageGatherExtended))
        operands_matter |= survey_image_operands(survey, inst);
    if (op < IR_SHAPE_COUNT)
        survey->is_exhausted[op] = !operands_matter;
}

/* Most instructions are like an earlier one. */
static bool adds_nothing(const struct survey *survey, const uint32_t *inst)
{
    uint32_t op = ir_opcode(inst);
    if (op < IR_SHAPE_COUNT && survey->is_exhausted[op])
        return true;
    if (op != SpvOpDecorate && op != SpvOpMemberDecorate)
        return false;
    uint32_t decoration = inst[op == SpvOpDecorate ? 2 : 3];
    return decoration != SpvDecorationBuiltIn && contains(&survey->decorations, decoration);
}

static void survey_uses(struct survey *survey, const struct ir_binary *binary)
{
    IR_EACH_ENCODED (inst, binary)
        if (!adds_nothing(survey, inst))
            survey_inst(survey, inst);
    if (contains(&survey->used, SpvCapabilityGroups) ||
        (contains(&survey->used, SpvCapabilityGroupNonUniformArithmetic) &&
         !contains(&survey->declared, SpvCapabilityGroupNonUniformArithmetic)))
        survey->signs |= GROUP_OPERATION;
}

static const uint32_t *implied_by(uint32_t capability)
{
    static const uint32_t nothing = IR_NONE;
    const struct ir_enablers *enablers = ir_capability_enablers(capability);
    return enablers ? enablers->capabilities : &nothing;
}

/* A capability may be all that declares another, by implying it. */
static bool is_needed(const struct survey *survey, uint32_t capability)
{
    const struct removable *removable = find_removable(capability);
    if (!removable || contains(&survey->used, capability) || (survey->signs & removable->signs))
        return true;
    for (const uint32_t *implied = implied_by(capability); *implied != IR_NONE; implied++)
        if (!contains(&survey->declared, *implied) && is_needed(survey, *implied))
            return true;
    return false;
}

static void use_extensions_of(struct survey *survey, uint32_t capability)
{
    const struct ir_enablers *enablers = ir_capability_enablers(capability);
    use_extensions(survey, enablers ? enablers->extensions : "");
    for (const uint32_t *implied = implied_by(capability); *implied != IR_NONE; implied++)
        use_extensions_of(survey, *implied);
}

static bool stays(const struct survey *survey, const uint32_t *feature)
{
    if (ir_opcode(feature) == SpvOpCapability)
        return is_needed(survey, ir_word_at(feature, 1));
    return !(survey->idle_extensions & extension_bit(survey->scratch, feature));
}

/* The start of a module, up to the end of its capabilities and extensions. */
static struct ir_binary find_features(struct ir_binary binary)
{
    IR_EACH_ENCODED (inst, &binary)
        if (ir_opcode(inst) != SpvOpCapability && ir_opcode(inst) != SpvOpExtension)
            return (struct ir_binary){binary.words, (size_t)(inst - binary.words)};
    return binary;
}

/* Returns whether any is removable. */
static bool survey_features(struct survey *survey, const struct ir_binary *features)
{
    bool has_removable = false;
    IR_EACH_ENCODED (inst, features) {
        if (ir_opcode(inst) == SpvOpExtension) {
            survey->idle_extensions |= extension_bit(survey->scratch, inst);
        } else {
            add(&survey->declared, ir_word_at(inst, 1));
            has_removable |= find_removable(ir_word_at(inst, 1)) != NULL;
        }
    }
    return has_removable || survey->idle_extensions;
}

struct ir_binary ir_trim_features(struct ir_arena *scratch, struct ir_binary binary)
{
    struct ir_binary features = find_features(binary);
    struct survey survey = {.scratch = scratch};
    if (!survey_features(&survey, &features))
        return binary;
    survey.is_array = IR_NEW(scratch, bool, binary.words[3]);
    survey_uses(&survey, &binary);
    IR_EACH_ENCODED (inst, &features)
        if (ir_opcode(inst) == SpvOpCapability && stays(&survey, inst))
            use_extensions_of(&survey, ir_word_at(inst, 1));

    uint32_t *kept = ir_reserve(scratch, features.word_count * sizeof *kept);
    size_t count = IR_HEADER_WORDS;
    memcpy(kept, binary.words, count * sizeof *kept);
    IR_EACH_ENCODED (inst, &features) {
        if (stays(&survey, inst)) {
            memcpy(kept + count, inst, ir_word_count(inst) * sizeof *kept);
            count += ir_word_count(inst);
        }
    }
    size_t dropped = features.word_count - count;
    uint32_t *words = memcpy((uint32_t *)binary.words + dropped, kept, count * sizeof *kept);
    return (struct ir_binary){words, binary.word_count - dropped};
}
