#include "liveness/interface.h"

#include "ir/grammar.h"
#include "ir/pointers.h"

/* What the decorations around a part of a variable have said so far. */
struct placement {
    struct io_slot *slots;
    uint32_t location;    /* the next free one */
    uint32_t first_index; /* in the interface */
    uint32_t placed;      /* slots so far */
};

static const struct {
    uint32_t decoration, qualifier;
} spellings[] = {
    {SpvDecorationPatch, IO_PATCH},
    {SpvDecorationPerPrimitiveEXT, IO_PER_PRIMITIVE},
    {SpvDecorationSample, IO_SAMPLE},
    {SpvDecorationInvariant, IO_INVARIANT},
    {SpvDecorationOffset, IO_HAS_OFFSET},
    {SpvDecorationFlat, IO_FLAT},
    {SpvDecorationNoPerspective, IO_NO_PERSPECTIVE},
    {SpvDecorationCentroid, IO_CENTROID},
    {SpvDecorationRelaxedPrecision, IO_RELAXED},
    {SpvDecorationPerVertexKHR, IO_VERTEX_OR_STREAM},
};

/* `words` are a decoration and its operands. */
static uint32_t qualifier_of_decoration(const uint32_t *words, uint32_t count)
{
    uint32_t operand = count > 1 ? words[1] : 0;
    if (words[0] == SpvDecorationStream)
        return operand != 0 ? IO_VERTEX_OR_STREAM : 0;
    if (words[0] == SpvDecorationExplicitInterpAMD)
        return IO_VERTEX_OR_STREAM;
    if (words[0] == SpvDecorationIndex)
        return operand == 1 ? IO_SECOND_SOURCE : 0;
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (words[0] == spellings[i].decoration)
            return spellings[i].qualifier;
    return 0;
}

static uint32_t qualifiers_of(const struct ir_inst *target, uint32_t member)
{
    uint32_t qualifiers = target->flags & IR_RELAXED ? IO_RELAXED : 0;
    for (const struct ir_note *note = target->notes; note; note = note->next) {
        if (note->op == SpvOpDecorate && member == IR_NONE)
            qualifiers |= qualifier_of_decoration(note->words, note->word_count);
        else if (note->op == SpvOpMemberDecorate && member != IR_NONE && note->words[0] == member)
            qualifiers |= qualifier_of_decoration(note->words + 1, note->word_count - 1U);
    }
    return qualifiers;
}

void io_decorate(struct ir_module *module, struct ir_inst *variable, uint32_t qualifiers)
{
    variable->flags |= qualifiers & IO_RELAXED ? IR_RELAXED : 0;
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (qualifiers & ~(uint32_t)IO_RELAXED & spellings[i].qualifier)
            ir_decorate(module, variable, spellings[i].decoration, IR_NONE);
}

static void apply_decorations(struct placement *at, struct io_slot *pattern,
                              const struct ir_inst *target, uint32_t member)
{
    uint32_t location = ir_decoration(target, member, SpvDecorationLocation);
    uint32_t component = ir_decoration(target, member, SpvDecorationComponent);
    uint32_t builtin = ir_decoration(target, member, SpvDecorationBuiltIn);
    pattern->qualifiers |= qualifiers_of(target, member);
    if (location != IR_NONE)
        at->location = location;
    if (component != IR_NONE)
        pattern->component = component % 4;
    if (builtin != IR_NONE) {
        pattern->builtin = builtin;
        at->location = 0;
    }
}

static void place_vector(struct placement *at, struct io_slot slot, struct ir_inst *type)
{
    slot.type = type;
    for (slot.lane = 0; slot.lane < ir_vector_size(type); slot.lane++) {
        if (slot.component >= 4) {
            slot.component = 0;
            at->location++;
        }
        slot.location = slot.builtin == IR_NONE ? at->location : at->location++;
        slot.index = at->first_index + at->placed;
        at->slots[at->placed++] = slot;
        slot.component += slot.builtin == IR_NONE ? io_slot_width(&slot) : 0;
    }
    at->location += slot.builtin == IR_NONE;
}

static void place(struct placement *at, struct io_slot pattern, struct ir_inst *type)
{
    if (ir_is_vector(type) || !ir_is_composite(type)) {
        place_vector(at, pattern, type);
        return;
    }
    for (uint32_t i = 0; i < ir_member_count(type); i++) {
        struct io_slot part = pattern;
        if (type->op == SpvOpTypeStruct) {
            part.member = pattern.member == IR_NONE ? i : pattern.member;
            apply_decorations(at, &part, type, i);
        }
        place(at, part, type->args[type->op == SpvOpTypeStruct ? i : 0]);
    }
}

static bool is_per_vertex_builtin(uint32_t builtin)
{
    return builtin == SpvBuiltInPosition || builtin == SpvBuiltInPointSize ||
           builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance;
}

static bool is_patch(const struct ir_inst *variable)
{
    return ir_has_decoration(variable, SpvDecorationPatch) ||
           ir_any_member_has(ir_strip_arrays(ir_pointee(variable)), SpvDecorationPatch);
}

static bool is_per_vertex(const struct ir_module *module, const struct ir_inst *variable)
{
    struct ir_inst *type = ir_pointee(variable);
    bool is_input = ir_storage_of(variable) == SpvStorageClassInput;
    uint32_t builtin = ir_builtin_of(variable);
    if (type->op != SpvOpTypeArray)
        return false;
    if (module->stage == SPVLTO_STAGE_FRAGMENT)
        return ir_has_decoration(variable, SpvDecorationPerVertexKHR);
    if (module->stage == SPVLTO_STAGE_MESH)
        return !is_input;
    if (is_patch(variable) || (builtin != IR_NONE && !is_per_vertex_builtin(builtin)))
        return false;
    return module->stage == SPVLTO_STAGE_TESS_CONTROL ||
           (is_input && (module->stage == SPVLTO_STAGE_TESS_EVALUATION ||
                         module->stage == SPVLTO_STAGE_GEOMETRY));
}

static void lay_out_variable(struct ir_module *module, struct io_variable *variable,
                             struct ir_inst *inst, uint32_t first_index)
{
    variable->inst = inst;
    variable->per_vertex = is_per_vertex(module, variable->inst);
    variable->type = ir_pointee(variable->inst);
    if (variable->per_vertex)
        variable->type = variable->type->args[0];
    variable->slot_count = variable->type->scalars;
    struct io_slot *slots = IR_NEW(module->arena, struct io_slot, variable->slot_count);
    variable->slots = slots;
    for (int goal = 0; goal < IO_GOAL_COUNT; goal++)
        variable->needed[goal] = IR_NEW(module->arena, bool, variable->slot_count);

    struct placement at = {slots, .first_index = first_index};
    struct io_slot pattern = {.variable = variable, .member = IR_NONE, .builtin = IR_NONE};
    apply_decorations(&at, &pattern, variable->inst, IR_NONE);
    if (variable->slot_count)
        place(&at, pattern, variable->type);
}

const struct io_variable *io_lay_out_variable(struct ir_module *module, struct ir_inst *inst)
{
    struct io_variable *variable = IR_NEW(module->arena, struct io_variable, 1);
    lay_out_variable(module, variable, inst, 0);
    return variable;
}

static bool belongs(const struct ir_inst *variable, uint32_t storage)
{
    return variable->op == SpvOpVariable && ir_storage_of(variable) == storage &&
           (variable->flags & IR_LISTED);
}

/* An array of open length may reach any location from its variable's on. */
static void note_open_variable(struct io_interface *interface, const struct io_variable *variable)
{
    uint32_t location = ir_decoration(variable->inst, IR_NONE, SpvDecorationLocation);
    interface->open = true;
    interface->is_unplaced |=
        location == IR_NONE ||
        ir_any_member_has(ir_strip_arrays(variable->type), SpvDecorationLocation);
    if (location < interface->open_from)
        interface->open_from = location;
}

struct io_interface io_lay_out(struct ir_module *module, uint32_t storage)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->variables.count; i++)
        count += belongs(module->variables.at[i], storage);

    struct io_interface interface = {.variables = IR_NEW(module->arena, struct io_variable, count),
                                     .open_from = IR_NONE};
    for (uint32_t i = 0; i < module->variables.count; i++) {
        if (!belongs(module->variables.at[i], storage))
            continue;
        struct io_variable *variable = &interface.variables[interface.variable_count++];
        lay_out_variable(module, variable, module->variables.at[i], interface.slots.count);
        if (!variable->slot_count)
            note_open_variable(&interface, variable);
        for (uint32_t j = 0; j < variable->slot_count; j++)
            IR_PUSH(module->arena, interface.slots, &variable->slots[j]);
    }
    return interface;
}

const struct io_variable *io_find_variable(const struct io_interface *interface,
                                           const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < interface->variable_count; i++)
        if (interface->variables[i].inst == inst)
            return &interface->variables[i];
    return NULL;
}

bool io_start_alike(const struct io_variable *a, const struct io_variable *b)
{
    static const uint32_t places[] = {SpvDecorationLocation, SpvDecorationComponent};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (ir_decoration(a->inst, IR_NONE, places[i]) !=
            ir_decoration(b->inst, IR_NONE, places[i]))
            return false;
    return is_patch(a->inst) == is_patch(b->inst);
}

uint32_t io_slot_width(const struct io_slot *slot)
{
    const struct ir_inst *scalar = ir_scalar_type(slot->type);
    return ir_bit_width(scalar) == 64 || scalar->op == SpvOpTypePointer ? 2 : 1;
}

const char *io_slot_name(struct ir_arena *arena, const struct io_slot *slot)
{
    const char *variable = ir_name(arena, slot->variable->inst, IR_NONE);
    const char *member = slot->member == IR_NONE
                             ? NULL
                             : ir_name(arena, ir_strip_arrays(slot->variable->type), slot->member);
    if (variable && member)
        return ir_format(arena, "%s.%s", variable, member);
    return variable ? variable : member;
}

static bool is_named(const char *name, const char *wanted)
{
    return name && strcmp(name, wanted) == 0;
}

bool io_slot_is_selected(struct ir_arena *scratch, const struct io_slot *slot,
                         const spvlto_output *selector)
{
    const struct io_variable *variable = slot->variable;
    if (!selector->name)
        return slot->builtin == IR_NONE && slot->location == selector->location;
    return is_named(ir_builtin_name(slot->builtin), selector->name) ||
           is_named(io_slot_name(scratch, slot), selector->name) ||
           is_named(ir_name(scratch, variable->inst, IR_NONE), selector->name) ||
           (slot->member != IR_NONE &&
            is_named(ir_name(scratch, ir_strip_arrays(variable->type), slot->member),
                     selector->name));
}
