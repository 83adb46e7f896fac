#include "verify/instrument/force_position.h"

static uint32_t vec4_constant(const struct forcer *forcer, double x, double y, double z, double w)
{
    const double values[] = {x, y, z, w};
    uint32_t parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = float_constant(forcer->editor, values[i]);
    return emit_value(forcer->editor, &forcer->editor->globals, SpvOpConstantComposite,
                      forcer->vec4_type, parts, 4);
}

static void add_controls(struct forcer *forcer, uint32_t binding)
{
    struct editor *editor = forcer->editor;
    uint32_t flag_type = uint_type(editor);
    uint32_t block = type_id(editor, SpvOpTypeStruct, WORDS(flag_type, forcer->float_type));
    forcer->controls = add_variable(editor, SpvStorageClassUniform, block, 0);
    emit(editor, &editor->decorations, SpvOpDecorate, WORDS(block, SpvDecorationBlock));
    emit(editor, &editor->decorations, SpvOpMemberDecorate,
         WORDS(block, 0, SpvDecorationOffset, 0));
    emit(editor, &editor->decorations, SpvOpMemberDecorate,
         WORDS(block, 1, SpvDecorationOffset, 4));
    emit(editor, &editor->decorations, SpvOpDecorate,
         WORDS(forcer->controls, SpvDecorationDescriptorSet, 0));
    emit(editor, &editor->decorations, SpvOpDecorate,
         WORDS(forcer->controls, SpvDecorationBinding, binding));
}

bool start_forcing(struct forcer *forcer, struct editor *editor, uint32_t controls_binding)
{
    varying_list outputs = list_varyings(editor->module, SpvStorageClassOutput);
    const struct varying *position = find_builtin(&outputs, SpvBuiltInPosition);
    if (!position)
        return false;
    *forcer = (struct forcer){editor, *position,
                              .float_type = type_id(editor, SpvOpTypeFloat, WORDS(32))};
    forcer->vec4_type = type_id(editor, SpvOpTypeVector, WORDS(forcer->float_type, 4));
    add_controls(forcer, controls_binding);
    if (editor->module->kind == SPVLTO_STAGE_VERTEX) {
        forcer->counter = builtin_input(editor, SpvBuiltInVertexIndex, uint_type(editor));
    } else if (editor->module->kind == SPVLTO_STAGE_TESS_EVALUATION) {
        forcer->counter =
            builtin_input(editor, SpvBuiltInTessCoord,
                          type_id(editor, SpvOpTypeVector, WORDS(forcer->float_type, 3)));
    } else if (editor->module->kind == SPVLTO_STAGE_GEOMETRY) {
        forcer->counter.type = uint_type(editor);
        forcer->counter.id = add_variable(editor, SpvStorageClassPrivate, forcer->counter.type,
                                          uint_constant(editor, 0));
    }
    return true;
}

/* Any three corners in a row make a triangle. Each has another w, so that perspective shows. */
static uint32_t corner_for_index(const struct forcer *forcer, uint32_t index)
{
    struct editor *editor = forcer->editor;
    uint32_t three = uint_constant(editor, 3);
    uint32_t which = VALUE(BitwiseAnd, uint_type(editor), index, three);
    uint32_t parts[] = {vec4_constant(forcer, -0.83, 0.79, -0.71, 0.89),
                        vec4_constant(forcer, -0.77, -0.91, 0.87, 0.67),
                        vec4_constant(forcer, 0.5, 0.5, 0.5, 0.5),
                        vec4_constant(forcer, 1, 1.2, 1.1, 1.3)};
    for (int i = 0; i < 4; i++)
        parts[i] = VALUE(VectorExtractDynamic, forcer->float_type, parts[i], which);
    return emit_value(editor, &editor->code, SpvOpCompositeConstruct, forcer->vec4_type, parts, 4);
}

static uint32_t corner_for_domain(const struct forcer *forcer, uint32_t coordinate)
{
    struct editor *editor = forcer->editor;
    uint32_t scale = vec4_constant(forcer, 1.73, 1.67, 0, 0.3);
    uint32_t offset = vec4_constant(forcer, -0.83, -0.79, 0.5, 1);
    uint32_t spread = VALUE(VectorShuffle, forcer->vec4_type, coordinate, coordinate, 0, 1, 0, 0);
    uint32_t scaled = VALUE(FMul, forcer->vec4_type, spread, scale);
    return VALUE(FAdd, forcer->vec4_type, scaled, offset);
}

/* p / (1 + p * p), which lies within a half of zero; or zero for a NaN. */
static uint32_t squash(const struct forcer *forcer, uint32_t position, uint32_t bvec4)
{
    struct editor *editor = forcer->editor;
    uint32_t vec4 = forcer->vec4_type;
    uint32_t zeros = vec4_constant(forcer, 0, 0, 0, 0);
    uint32_t ones = vec4_constant(forcer, 1, 1, 1, 1);
    uint32_t square = VALUE(FMul, vec4, position, position);
    uint32_t divisor = VALUE(FAdd, vec4, square, ones);
    uint32_t squashed = VALUE(FDiv, vec4, position, divisor);
    uint32_t is_nan = VALUE(IsNan, bvec4, squashed);
    return VALUE(Select, vec4, is_nan, zeros, squashed);
}

static uint32_t forced(const struct forcer *forcer, uint32_t position, uint32_t corner)
{
    struct editor *editor = forcer->editor;
    uint32_t vec4 = forcer->vec4_type;
    uint32_t boolean = type_id(editor, SpvOpTypeBool, NULL, 0);
    uint32_t bvec4 = type_id(editor, SpvOpTypeVector, WORDS(boolean, 4));
    uint32_t weights = vec4_constant(forcer, 0.3, 0.3, 0.6, 0.2);
    uint32_t squashed = squash(forcer, position, bvec4);
    uint32_t offset = VALUE(FMul, vec4, squashed, weights);
    uint32_t in_view = VALUE(FAdd, vec4, corner, offset);

    uint32_t flag_at =
        member_pointer(editor, SpvStorageClassUniform, uint_type(editor), forcer->controls, 0);
    uint32_t flag = VALUE(Load, uint_type(editor), flag_at);
    uint32_t zero = uint_constant(editor, 0);
    uint32_t is_on = VALUE(INotEqual, boolean, flag, zero);
    uint32_t all_on = VALUE(CompositeConstruct, bvec4, is_on, is_on, is_on, is_on);
    uint32_t chosen = VALUE(Select, vec4, all_on, in_view, position);

    uint32_t scale_at =
        member_pointer(editor, SpvStorageClassUniform, forcer->float_type, forcer->controls, 1);
    uint32_t scale = VALUE(Load, forcer->float_type, scale_at);
    uint32_t one = float_constant(forcer->editor, 1);
    uint32_t scales = VALUE(CompositeConstruct, vec4, scale, scale, one, one);
    return VALUE(FMul, vec4, chosen, scales);
}

/* Around a return or an emit. */
static void force_output(const struct forcer *forcer, const uint32_t *inst)
{
    struct editor *editor = forcer->editor;
    spvlto_stage_kind kind = editor->module->kind;
    uint32_t pointer = member_pointer(editor, SpvStorageClassOutput, forcer->vec4_type,
                                      forcer->position.variable[2], forcer->position.member);
    uint32_t position = VALUE(Load, forcer->vec4_type, pointer);
    uint32_t count = VALUE(Load, forcer->counter.type, forcer->counter.id);
    uint32_t corner = kind == SPVLTO_STAGE_TESS_EVALUATION ? corner_for_domain(forcer, count)
                                                           : corner_for_index(forcer, count);
    uint32_t moved = forced(forcer, position, corner);
    emit(editor, &editor->code, SpvOpStore, WORDS(pointer, moved));
    copy_instruction(editor, &editor->code, inst);
    if (kind == SPVLTO_STAGE_GEOMETRY) {
        uint32_t one = uint_constant(editor, 1);
        uint32_t next = VALUE(IAdd, forcer->counter.type, count, one);
        emit(editor, &editor->code, SpvOpStore, WORDS(forcer->counter.id, next));
    }
}

/* A mesh stage cannot read its outputs, so each store of a whole position is changed instead. */
static bool force_mesh_store(struct forcer *forcer, const uint32_t *store)
{
    struct editor *editor = forcer->editor;
    const struct module *module = editor->module;
    const uint32_t *chain = operand_of(module, store, 1);
    const uint32_t *root = chain;
    while (is_access_chain(root) && operand_of(module, root, 3) < root)
        root = operand_of(module, root, 3);
    bool in_block = forcer->position.member != NONE;
    bool is_direct = is_access_chain(chain) && chain[3] == root[2];
    if (root != forcer->position.variable ||
        (in_block && is_direct && length_of(chain) > 5 &&
         word_of(operand_of(module, chain, 5), 3) != forcer->position.member))
        return false;
    if (!is_direct || length_of(chain) != 5U + in_block) {
        forcer->misses_a_store = true;
        return false;
    }
    uint32_t moved = forced(forcer, word_of(store, 2), corner_for_index(forcer, chain[4]));
    emit(editor, &editor->code, SpvOpStore, WORDS(store[1], moved));
    return true;
}

bool force_position_at(struct forcer *forcer, const uint32_t *inst, bool in_entry_point)
{
    spvlto_stage_kind kind = forcer->editor->module->kind;
    uint32_t op = opcode_of(inst);
    if (kind == SPVLTO_STAGE_MESH)
        return op == SpvOpStore && force_mesh_store(forcer, inst);
    bool hands_over = kind == SPVLTO_STAGE_GEOMETRY
                          ? op == SpvOpEmitVertex || op == SpvOpEmitStreamVertex
                          : op == SpvOpReturn && in_entry_point;
    if (hands_over)
        force_output(forcer, inst);
    return hands_over;
}
