#include "facts/left_alone.h"

#include "ir/grammar.h"
#include "link/fixed_function.h"
#include "link/varyings/payload.h"

struct cause {
    const char *word, *explanation;
};

static const struct cause causes[] = {
    [IO_KEPT] = {"keep", "the manifest keeps it"},
    [IO_CAPTURED] = {"transform_feedback", "transform feedback captures it"},
    [IO_OPEN_LENGTH] = {"open_length", "it has, or could overlap, an array whose length is an open "
                                       "specialization constant; bake that"},
    [IO_64_BIT] = {"64_bit", "64-bit varyings are not packed"},
    [IO_16_BIT] = {"16_bit", "it cannot be taken apart without 16-bit arithmetic"},
    [IO_PER_SAMPLE] = {"sample", "it is interpolated per sample, which sets the shading rate"},
    [IO_PER_VERTEX_OR_STREAM] = {"per_vertex_or_stream",
                                 "it is read per vertex, or is in a later geometry stream"},
    [IO_ESCAPES] = {"pointer", "its address is passed on, as to interpolateAtOffset"},
    [IO_READ_BACK] = {"read_back", "the stage reads it back"},
    [IO_INDEXED] = {"dynamic_index", "it is indexed by something other than a constant"},
    [IO_INITIALIZED] = {"initializer", "it has an initializer"},
    [IO_ROUNDED] = {"rounding_mode", "it is stored from a conversion with a rounding mode"},
    [IO_UNUSUAL] = {"declaration", "its declarations cannot be changed alike in both stages"},
};

static const struct cause unknown = {
    "unknown", "the module has something unknown to spvlto, and is copied unchanged"};
static const struct cause unknown_partner = {"unknown_partner",
                                             "the next stage is copied unchanged"};
static const struct cause open_length = {
    "open_length", "an array's length is an open specialization constant; bake it"};
static const struct cause shared = {"shared", "other pipelines share a module of this interface"};
static const struct cause open_partner = {
    "shared",
    "a module that shares this interface is copied unchanged, or has an open array length"};
static const struct cause tangled = {
    "shared", "no packed layout fits all the pipelines that share a module of this interface"};
static const struct cause exact = {
    "position", "it is constant, but feeds a position, which must not change by a bit"};
static const struct cause points = {
    "points", "the state does not rule out points; give topology and polygon_mode"};
static const struct cause payload = {"payload",
                                     "the payload's type cannot be changed alike in both stages"};

static void add(struct linker *linker, const struct stage *stage, const struct io_slot *slot,
                struct cause cause)
{
    struct ir_arena *arena = &linker->output.arena;
    spvlto_left_alone entry = {.reason = cause.word, .explanation = cause.explanation};
    if (slot && slot->builtin != IR_NONE) {
        entry.builtin = ir_builtin_name(slot->builtin);
    } else if (slot) {
        entry.name = io_slot_name(arena, slot);
        entry.has_location = true;
        entry.location = slot->location;
    }
    IR_PUSH(arena, result_of(linker, stage)->left_alone, entry);
}

/* It has no slots. */
static void add_open_array(struct linker *linker, const struct stage *stage,
                           const struct io_variable *variable)
{
    struct cause cause = causes[IO_OPEN_LENGTH];
    struct ir_arena *arena = &linker->output.arena;
    spvlto_left_alone entry = {.name = ir_name(arena, variable->inst, IR_NONE),
                               .has_location = true,
                               .location =
                                   ir_decoration(variable->inst, IR_NONE, SpvDecorationLocation),
                               .reason = cause.word,
                               .explanation = cause.explanation};
    IR_PUSH(arena, result_of(linker, stage)->left_alone, entry);
}

static const struct cause *cause_for_interface(const struct stage *stage,
                                               const struct stage *consumer)
{
    if (!stage->shader.module)
        return &unknown;
    if (!consumer && boundary_after(stage)->kind == BOUNDARY_OPEN)
        return &open_partner;
    if (!consumer)
        return boundary_after(stage)->is_tangled ? &tangled
               : keeps_whole_payload(stage)      ? &shared
                                                 : NULL;
    if (!consumer->shader.module)
        return &unknown_partner;
    if (!has_matched_inputs(consumer))
        return &open_length;
    if (stage->given.shared || consumer->given.shared)
        return &shared;
    return keeps_whole_payload(stage) ? &payload : NULL;
}

static void list_variable(struct linker *linker, const struct stage *stage,
                          const struct io_variable *variable, const bool *written)
{
    bool has_exact_constant = false;
    for (const struct io_slot *slot = variable->slots;
         slot != variable->slots + variable->slot_count; slot++) {
        has_exact_constant |= outcome_of(boundary_after(stage), slot)->is_exact_constant;
        if (slot->builtin == SpvBuiltInPointSize && written[slot->index] &&
            point_size_is_in_doubt(linker, stage))
            add(linker, stage, slot, points);
    }
    if (!variable->slot_count && boundary_after(stage)->kind == BOUNDARY_MATCHED)
        add_open_array(linker, stage, variable);
    if (!variable->slot_count || variable->slots->builtin != IR_NONE)
        return;
    enum io_obstacle obstacle = outcome_of(boundary_after(stage), variable->slots)->obstacle;
    if (obstacle && io_is_declared(variable))
        add(linker, stage, variable->slots, causes[obstacle]);
    if (has_exact_constant)
        add(linker, stage, variable->slots, exact);
}

void list_left_alone(struct linker *linker, const struct stage *stage, const bool *written)
{
    const struct cause *whole = cause_for_interface(stage, next_stage(stage));
    if (whole)
        add(linker, stage, NULL, *whole);
    for (uint32_t i = 0; i < stage->shader.outputs.variable_count; i++)
        list_variable(linker, stage, &stage->shader.outputs.variables[i], written);
}
