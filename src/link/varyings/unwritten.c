#include "link/varyings/unwritten.h"

#include "ir/constants.h"
#include "link/match.h"
#include "link/written_builtins.h"
#include "liveness/access.h"
#include "liveness/output_values.h"

void mark_unstored_varyings(struct linker *linker)
{
    for (struct stage *producer = linker->stages; producer < linker->stages + linker->stage_count;
         producer++) {
        if (boundary_after(producer)->kind != BOUNDARY_MATCHED)
            continue;
        blame(linker, producer);
        const struct io_interface *outputs = &producer->shader.outputs;
        const bool *written = find_written_varyings(&producer->shader);
        for (uint32_t i = 0; i < outputs->slots.count; i++)
            boundary_after(producer)->outcomes[i].is_unwritten =
                outputs->slots.at[i]->builtin == IR_NONE && !written[i];
        ir_arena_reset(&linker->context.scratch);
    }
}

static bool is_undefined(const struct output_value *value)
{
    for (const struct written_scalar *scalar = value->last; scalar; scalar = scalar->earlier)
        if (!ir_is_undef(scalar->value))
            return false;
    return value->is_known;
}

/* HLSL stores a whole struct, even members that were never assigned. */
static void mark_undefined(const struct stage *producer)
{
    const struct io_interface *outputs = &producer->shader.outputs;
    const struct output_value *values = find_output_values(&producer->shader);
    bool emits = false; /* a stage that turned out to emit nothing has lost all its stores */
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        emits |= !is_undefined(&values[i]);
    for (uint32_t i = 0; i < outputs->slots.count && emits; i++)
        boundary_after(producer)->outcomes[i].is_unwritten |=
            outputs->slots.at[i]->builtin == IR_NONE && is_undefined(&values[i]);
}

/* The input's source, if both are needed. Or else NULL. */
static const struct io_slot *needed_source(const struct side *consumer, const struct io_slot *input)
{
    const struct io_slot *source = source_of(consumer, input);
    return source && io_is_needed(input, IO_OBSERVED) && io_is_needed(source, IO_OBSERVED) ? source
                                                                                           : NULL;
}

/* False if an index is not a constant, which makes liveness assume that every slot is read. */
static bool is_read_at_known_places(struct ir_module *module, const struct io_variable *input)
{
    struct ir_uses uses = ir_find_uses(module);
    const struct ir_variable_uses *own = ir_uses_of(&uses, input->inst);
    for (uint32_t i = 0; own && i < own->accesses.count; i++) {
        struct io_access access;
        if (!io_locate(module, input, own->accesses.at[i], &access) || access.dynamic_lane)
            return false;
    }
    return own && !own->escapes;
}

/* Sets `is_read` for the outputs that feed the input, if it certainly reads an unwritten one. */
static void find_bad_reads(const struct side *consumer, const struct io_variable *input,
                           bool *is_read)
{
    bool reads_written = false;
    bool reads_unwritten = false;
    for (uint32_t i = 0; i < input->slot_count; i++) {
        const struct io_slot *source = needed_source(consumer, &input->slots[i]);
        if (source) {
            reads_written |= !outcome_of(consumer->boundary, source)->is_unwritten;
            reads_unwritten |= outcome_of(consumer->boundary, source)->is_unwritten;
        }
    }
    if (!reads_unwritten ||
        (reads_written && !is_read_at_known_places(consumer->stage->shader.module, input)))
        return;
    for (uint32_t i = 0; i < input->slot_count; i++) {
        const struct io_slot *source = needed_source(consumer, &input->slots[i]);
        if (source)
            is_read[source->index] = true;
    }
}

static bool find_in_interface(const struct stage *producer, const struct stage *consumer)
{
    const struct io_interface *outputs = &producer->shader.outputs;
    const struct io_interface *inputs = &consumer->shader.inputs;
    bool *is_read = IR_NEW(producer->shader.module->scratch, bool, outputs->slots.count);
    /* A shared stage with outputs of its own may read an input only for another pipeline. */
    bool may_read_for_others = consumer->given.shared && consumer->kind != SPVLTO_STAGE_FRAGMENT;
    mark_undefined(producer);
    for (uint32_t i = 0; i < inputs->variable_count && !may_read_for_others; i++)
        find_bad_reads(&consumer->input_side, &inputs->variables[i], is_read);
    bool found = false;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        boundary_after(producer)->outcomes[i].is_unwritten &= is_read[i];
        found |= boundary_after(producer)->outcomes[i].is_unwritten;
    }
    return found;
}

bool find_unwritten_reads(struct linker *linker)
{
    bool found = false;
    for (struct stage *producer = linker->stages; producer < linker->stages + linker->stage_count;
         producer++) {
        blame(linker, producer);
        if (boundary_after(producer)->kind == BOUNDARY_MATCHED &&
            producer->shader.outputs.variable_count)
            found |= find_in_interface(producer, next_stage(producer));
        ir_arena_reset(&linker->context.scratch);
    }
    return found;
}

/* Warns once for the vector or scalar that starts at `first`. */
static void warn_of_vector(struct linker *linker, const struct stage *producer,
                           const struct io_slot *first)
{
    struct ir_arena *scratch = &linker->context.scratch;
    uint32_t size = ir_vector_size(first->type);
    char letters[IR_MAX_VECTOR + 1] = "";
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < size && lane < 4; lane++)
        if (outcome_of(boundary_after(producer), &first[lane])->is_unwritten)
            letters[count++] = "xyzw"[lane];
    if (count)
        add_warning(linker, producer, word_of_slot(producer, first),
                    "%s%s is never written, but %s reads it. That is a bug in the shader: the "
                    "value is undefined; write it, or stop reading it",
                    count < size ? ir_format(scratch, "%s of ", letters) : "",
                    describe_slot(scratch, first), next_stage(producer)->given.name);
}

void warn_of_unwritten_reads(struct linker *linker)
{
    for (struct stage *producer = linker->stages; producer < linker->stages + linker->stage_count;
         producer++)
        for (uint32_t i = 0; next_stage(producer) && i < producer->shader.outputs.slots.count; i++)
            if (producer->shader.outputs.slots.at[i]->lane == 0)
                warn_of_vector(linker, producer, producer->shader.outputs.slots.at[i]);
}
