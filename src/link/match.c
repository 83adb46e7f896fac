#include "link/match.h"

#include "ir/grammar.h"
#include "ir/type_name.h"

#include <stdlib.h>

uint64_t place_key(const struct io_slot *slot)
{
    if (slot->builtin != IR_NONE)
        return UINT64_C(1) << 63 | (uint64_t)slot->builtin << 16 | slot->location;
    uint64_t space = slot->qualifiers & (IO_PATCH | IO_SECOND_SOURCE);
    return space << 40 | (uint64_t)slot->location << 2 | slot->component;
}

static int compare_slots(const void *a, const void *b)
{
    uint64_t x = place_key(*(const struct io_slot *const *)a);
    uint64_t y = place_key(*(const struct io_slot *const *)b);
    return (x > y) - (x < y);
}

const char *describe_slot(struct ir_arena *arena, const struct io_slot *slot)
{
    const char *name = io_slot_name(arena, slot);
    uint32_t component = (slot->component - slot->lane * io_slot_width(slot)) % 4;
    return ir_format(arena, "%slocation %u%s%s", slot->qualifiers & IO_PATCH ? "patch " : "",
                     slot->location, component ? ir_format(arena, " component %u", component) : "",
                     name ? ir_format(arena, " (\"%s\")", name) : "");
}

size_t word_of_slot(const struct stage *stage, const struct io_slot *slot)
{
    const struct ir_note *note = ir_next_decoration(slot->variable->inst->notes);
    return note ? (size_t)(note->words - 2 - stage->original.binary.words) : SPVLTO_NO_WORD;
}

/* Refuses slots that overlap. */
static const struct io_slot **sort_slots(struct ir_context *context,
                                         const struct io_interface *interface, const char *what,
                                         bool is_baked)
{
    spvlto_error_code code = is_baked ? SPVLTO_ERROR_SPECIALIZATION : SPVLTO_ERROR_INVALID_MODULE;
    const char *advice = is_baked
                             ? " with these baked constants; leave more locations after the array"
                             : "; move one of them";
    const struct io_slot **sorted =
        IR_NEW(&context->scratch, const struct io_slot *, interface->slots.count);
    for (uint32_t i = 0; i < interface->slots.count; i++)
        sorted[i] = interface->slots.at[i];
    qsort(sorted, interface->slots.count, sizeof *sorted, compare_slots);
    for (uint32_t i = 1; i < interface->slots.count; i++) {
        const struct io_slot *slot = sorted[i];
        if (place_key(sorted[i - 1]) != place_key(slot))
            continue;
        bool is_builtin = slot->builtin != IR_NONE;
        if (is_builtin && ir_builtin_name(slot->builtin))
            ir_fail(context, code, SPVLTO_NO_WORD, "two %s overlap at builtin %s%s", what,
                    ir_builtin_name(slot->builtin), advice);
        ir_fail(context, code, SPVLTO_NO_WORD, "two %s overlap at %s %u%s", what,
                is_builtin ? "builtin" : "location", is_builtin ? slot->builtin : slot->location,
                advice);
    }
    return sorted;
}

void check_baked_locations(struct ir_module *module)
{
    struct io_interface inputs = io_lay_out(module, SpvStorageClassInput);
    struct io_interface outputs = io_lay_out(module, SpvStorageClassOutput);
    sort_slots(module->context, &inputs, "inputs", true);
    sort_slots(module->context, &outputs, "outputs", true);
    ir_arena_reset(module->scratch);
}

void check_output_overlaps(struct linker *linker, const struct stage *producer)
{
    sort_slots(blame(linker, producer), &producer->shader.outputs, "outputs", false);
    ir_arena_reset(&linker->context.scratch);
}

/* The output may be the longer vector. */
static bool fits(const struct io_slot *input, const struct io_slot *output)
{
    const struct ir_inst *wanted = ir_scalar_type(input->type);
    const struct ir_inst *given = ir_scalar_type(output->type);
    return input->lane == output->lane &&
           ir_vector_size(input->type) <= ir_vector_size(output->type) && wanted->op == given->op &&
           wanted->literal_count == given->literal_count &&
           memcmp(wanted->literals, given->literals, given->literal_count * sizeof(uint32_t)) == 0;
}

void check_source(struct linker *linker, const struct stage *producer, const struct stage *consumer,
                  const struct io_slot *input, const struct io_slot *source)
{
    struct ir_context *context = blame(linker, consumer);
    struct ir_arena *scratch = &context->scratch;
    if (!fits(input, source))
        ir_fail(context, SPVLTO_ERROR_MISMATCH, word_of_slot(consumer, input),
                "%s is %s, but %s writes %s there; declare the same type in both stages",
                describe_slot(scratch, input), ir_type_name(scratch, input->type),
                producer->given.name, ir_type_name(scratch, source->type));
    if (input == input->variable->slots &&
        ((input->qualifiers ^ source->qualifiers) & IO_PER_PRIMITIVE))
        add_warning(
            linker, consumer, word_of_slot(consumer, input),
            "%s is per-primitive in only one of this stage and %s; Vulkan requires it in both",
            describe_slot(scratch, input), producer->given.name);
}

/* `sorted` has the lead's outputs. NULL if none of them is at the slot's place. */
static const struct io_slot *find_source(const struct boundary *boundary,
                                         const struct io_slot *const *sorted,
                                         const struct io_slot *slot)
{
    const struct io_slot *const *found =
        bsearch(&slot, sorted, lead_outputs(boundary)->slots.count, sizeof *sorted, compare_slots);
    return found ? *found : NULL;
}

/* Whether the side has a slot that only an array of open length could match. */
static bool may_match_open_array(const struct side *side, const struct io_slot *const *sorted)
{
    const struct io_interface *interface = interface_of(side);
    for (uint32_t i = 0; i < interface->slots.count; i++)
        if (may_overlap_open_array(side->boundary, interface->slots.at[i]) &&
            !find_source(side->boundary, sorted, interface->slots.at[i]))
            return true;
    return false;
}

static void match_side(struct linker *linker, struct side *side,
                       const struct io_slot *const *sorted)
{
    const struct boundary *boundary = side->boundary;
    const struct io_interface *interface = interface_of(side);
    bool checks_types = boundary->kind != BOUNDARY_MATCHED && !is_producer(side);
    side->sources =
        IR_NEW(&linker->context.lasting, const struct io_slot *, interface->slots.count);
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const struct io_slot *slot = interface->slots.at[i];
        side->sources[i] = find_source(boundary, sorted, slot);
        if (side->sources[i] && checks_types && slot->builtin == IR_NONE)
            check_source(linker, previous_stage(side->stage), side->stage, slot, side->sources[i]);
    }
}

void match_boundary(struct linker *linker, struct boundary *boundary)
{
    if (!boundary->producer_count || boundary->producer_count == boundary->sides.count)
        return;
    boundary->open_from = IR_NONE;
    for (uint32_t i = 0; i < boundary->sides.count; i++) {
        const struct side *side = boundary->sides.at[i];
        if (!side->stage->shader.module || interface_of(side)->is_unplaced)
            return;
        if (interface_of(side)->open_from < boundary->open_from)
            boundary->open_from = interface_of(side)->open_from;
    }
    struct side *lead = boundary->sides.at[0];
    const struct io_interface *outputs = interface_of(lead);
    const struct io_slot **sorted =
        sort_slots(blame(linker, lead->stage), outputs, "outputs", false);
    for (uint32_t i = 1; i < boundary->sides.count && boundary->kind != BOUNDARY_MATCHED; i++)
        if (may_match_open_array(boundary->sides.at[i], sorted))
            return;
    lead->sources = outputs->slots.at;
    for (uint32_t i = 1; i < boundary->sides.count; i++)
        match_side(linker, boundary->sides.at[i], sorted);
    boundary->needs = IR_NEW(&linker->context.lasting, uint8_t, outputs->slots.count);
    boundary->kind = BOUNDARY_MATCHED;
}

_Noreturn void refuse_unmatched_input(struct linker *linker, const struct stage *producer,
                                      const struct stage *consumer, const struct io_slot *input)
{
    struct ir_context *context = blame(linker, consumer);
    ir_fail(context, SPVLTO_ERROR_MISMATCH, word_of_slot(consumer, input),
            "%s is read as %s, but %s has no output there; add one, or remove the input",
            describe_slot(&context->scratch, input), ir_type_name(&context->scratch, input->type),
            producer->given.name);
}

void check_unmatched_inputs(struct linker *linker, const struct stage *consumer)
{
    const struct stage *producer = previous_stage(consumer);
    struct ir_context *context = blame(linker, consumer);
    const struct io_interface *inputs = &consumer->shader.inputs;
    const struct io_variable *warned = NULL;
    for (uint32_t i = 0; i < inputs->slots.count; i++) {
        const struct io_slot *input = inputs->slots.at[i];
        if (source_of(&consumer->input_side, input) || input->builtin != IR_NONE)
            continue;
        if (io_is_needed(input, IO_OBSERVED))
            refuse_unmatched_input(linker, producer, consumer, input);
        const char *place = describe_slot(&context->scratch, input);
        if (input->variable != warned)
            add_warning(linker, consumer, word_of_slot(consumer, input),
                        "%s has no matching output in %s; it is never read%s", place,
                        producer->given.name,
                        io_is_declared(input->variable) ? "" : ", so it was dropped");
        warned = input->variable;
    }
}
