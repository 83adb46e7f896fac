#include "link/varyings/unwritten.h"

#include "ir/constants.h"
#include "link/match.h"
#include "link/written_builtins.h"
#include "liveness/access.h"
#include "liveness/output_values.h"

void mark_unstored_varyings(struct linker *linker)
{
    for (struct stage *producer = linker->stages; !is_last_stage(linker, producer); producer++) {
        if (!producer[1].matched)
            continue;
        blame(linker, producer);
        const struct io_interface *outputs = &producer->shader.outputs;
        const bool *written = find_written_varyings(&producer->shader);
        for (uint32_t i = 0; i < outputs->slots.count; i++)
            outputs->slots.at[i]->outcome.is_unwritten =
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
static void mark_undefined(const struct shader *producer)
{
    const struct io_interface *outputs = &producer->outputs;
    const struct output_value *values = find_output_values(producer);
    bool emits = false; /* a stage that turned out to emit nothing has lost all its stores */
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        emits |= !is_undefined(&values[i]);
    for (uint32_t i = 0; i < outputs->slots.count && emits; i++)
        outputs->slots.at[i]->outcome.is_unwritten |=
            outputs->slots.at[i]->builtin == IR_NONE && is_undefined(&values[i]);
}

static bool is_fed_and_needed(const struct io_slot *input)
{
    return input->source && input->needed[IO_OBSERVED] && input->source->needed[IO_OBSERVED];
}

/* If not, liveness has had to assume that every component is read. */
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
static void find_bad_reads(struct ir_module *consumer, const struct io_variable *input,
                           bool *is_read)
{
    bool reads_written = false;
    bool reads_unwritten = false;
    for (uint32_t i = 0; i < input->slot_count; i++) {
        if (is_fed_and_needed(&input->slots[i])) {
            reads_written |= !input->slots[i].source->outcome.is_unwritten;
            reads_unwritten |= input->slots[i].source->outcome.is_unwritten;
        }
    }
    if (!reads_unwritten || (reads_written && !is_read_at_known_places(consumer, input)))
        return;
    for (uint32_t i = 0; i < input->slot_count; i++)
        if (is_fed_and_needed(&input->slots[i]))
            is_read[input->slots[i].source->index] = true;
}

static bool find_in_interface(const struct stage *producer, const struct stage *consumer)
{
    const struct io_interface *outputs = &producer->shader.outputs;
    const struct io_interface *inputs = &consumer->shader.inputs;
    bool *is_read = IR_NEW(producer->shader.module->scratch, bool, outputs->slots.count);
    /* A shared stage with outputs of its own may read an input only for another pipeline. */
    bool may_read_for_others = consumer->given.shared && consumer->kind != SPVLTO_STAGE_FRAGMENT;
    mark_undefined(&producer->shader);
    for (uint32_t i = 0; i < inputs->variable_count && !may_read_for_others; i++)
        find_bad_reads(consumer->shader.module, &inputs->variables[i], is_read);
    bool found = false;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        outputs->slots.at[i]->outcome.is_unwritten &= is_read[i];
        found |= outputs->slots.at[i]->outcome.is_unwritten;
    }
    return found;
}

bool find_unwritten_reads(struct linker *linker)
{
    bool found = false;
    for (struct stage *producer = linker->stages; !is_last_stage(linker, producer); producer++) {
        blame(linker, producer);
        if (producer[1].matched && producer->shader.outputs.variable_count)
            found |= find_in_interface(producer, producer + 1);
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
        if (first[lane].outcome.is_unwritten)
            letters[count++] = "xyzw"[lane];
    if (count)
        add_warning(linker, producer, word_of_slot(producer, first),
                    "%s%s is never written, but %s reads it. That is a bug in the shader: the "
                    "value is undefined; write it, or stop reading it",
                    count < size ? ir_format(scratch, "%s of ", letters) : "",
                    describe_slot(scratch, first), producer[1].given.name);
}

void warn_of_unwritten_reads(struct linker *linker)
{
    for (struct stage *producer = linker->stages; !is_last_stage(linker, producer); producer++)
        for (uint32_t i = 0; i < producer->shader.outputs.slots.count; i++)
            if (producer->shader.outputs.slots.at[i]->lane == 0)
                warn_of_vector(linker, producer, producer->shader.outputs.slots.at[i]);
}
