#include "link/varyings/pack.h"

#include "ir/build.h"
#include "link/varyings/layout.h"
#include "link/varyings/varying_class.h"
#include "passes/interface/rewire.h"

/* The slot on one side of the boundary. */
static struct io_slot *on_side(struct io_slot *input, uint32_t storage)
{
    return storage == SpvStorageClassInput ? input : input->source;
}

/* The last component of a bundle is never a dead one. */
static struct io_slot *example_of(const struct bundle *bundle)
{
    return bundle->inputs[bundle->size - 1];
}

static struct ir_inst *type_for(struct ir_module *module, const struct bundle *bundle,
                                uint32_t storage)
{
    const struct io_slot *example = on_side(example_of(bundle), storage);
    struct ir_inst *vector = ir_vector_type(module, ir_scalar_type(example->type), bundle->size);
    if (!example->variable->per_vertex)
        return vector;
    const struct ir_inst *longest = ir_pointee(example->variable->inst);
    for (uint32_t i = 0; i < bundle->size; i++) {
        const struct ir_inst *array =
            bundle->inputs[i] ? ir_pointee(on_side(bundle->inputs[i], storage)->variable->inst)
                              : longest;
        if (ir_member_count(array) > ir_member_count(longest))
            longest = array;
    }
    return ir_array_type(module, vector, ir_arg(longest, 1));
}

/* A lone varying that both stages call by one name keeps it. */
static const char *name_for(const struct boundary *boundary, const struct bundle *bundle)
{
    struct ir_arena *scratch = boundary->producer->module->scratch;
    const struct io_variable *input = example_of(bundle)->variable;
    const char *name = ir_name(scratch, input->inst, IR_NONE);
    const char *other = ir_name(scratch, example_of(bundle)->source->variable->inst, IR_NONE);
    uint32_t carried = 0;
    uint32_t needed = 0;
    bool is_alone = input->type == example_of(bundle)->type;
    for (uint32_t i = 0; i < bundle->size; i++) {
        is_alone &= !bundle->inputs[i] || bundle->inputs[i]->variable == input;
        carried += bundle->inputs[i] != NULL;
    }
    for (uint32_t i = 0; i < input->slot_count; i++)
        needed += input->slots[i].needed[IO_OBSERVED];
    if (is_alone && carried == needed && name && other && strcmp(name, other) == 0)
        return name;
    return ir_format(scratch, "%s_%s%u%s", spvlto_stage_name(boundary->producer->module->stage),
                     example_of(bundle)->qualifiers & IO_PATCH ? "patch_" : "", bundle->location,
                     bundle->component ? ir_format(scratch, "_%u", bundle->component) : "");
}

static void declare(const struct boundary *boundary, const struct bundle *bundle, uint32_t storage)
{
    bool is_input = storage == SpvStorageClassInput;
    struct ir_module *module = (is_input ? boundary->consumer : boundary->producer)->module;
    struct ir_inst *inst = ir_new_global(module, storage, type_for(module, bundle, storage));
    uint32_t qualifiers = class_qualifiers(boundary->consumer, example_of(bundle));
    qualifiers &= ~(uint32_t)IO_OWN_TO_EACH_SIDE;
    qualifiers |= on_side(example_of(bundle), storage)->qualifiers & IO_OWN_TO_EACH_SIDE;

    inst->flags |= IR_LISTED;
    ir_set_name(module, inst, name_for(boundary, bundle));
    io_decorate(module, inst, qualifiers);
    if (bundle->component)
        ir_decorate(module, inst, SpvDecorationComponent, bundle->component);
    ir_decorate(module, inst, SpvDecorationLocation, bundle->location);

    struct io_variable *variable = IR_NEW(module->arena, struct io_variable, 1);
    io_lay_out_variable(module, variable, inst);
    for (uint32_t i = 0; i < bundle->size; i++)
        if (bundle->inputs[i])
            on_side(bundle->inputs[i], storage)->stand_in = &variable->slots[i];
}

static void forget_stand_ins(const struct io_interface *interface)
{
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        interface->slots.at[i]->stand_in = NULL;
        interface->slots.at[i]->constant = NULL;
    }
}

/* Two inputs may read one output, and a bundle names only one of them. */
static void share_stand_ins(struct ir_module *module, const struct boundary *boundary)
{
    const struct io_interface *inputs = &boundary->consumer->inputs;
    struct io_slot **by_source =
        IR_NEW(module->scratch, struct io_slot *, boundary->producer->outputs.slots.count);
    for (uint32_t i = 0; i < inputs->slots.count; i++)
        if (inputs->slots.at[i]->stand_in)
            by_source[inputs->slots.at[i]->source->index] = inputs->slots.at[i]->stand_in;
    for (uint32_t i = 0; i < inputs->slots.count; i++)
        if (inputs->slots.at[i]->source)
            inputs->slots.at[i]->stand_in = by_source[inputs->slots.at[i]->source->index];
}

static bool retire_moved(struct ir_module *module, const struct io_interface *interface,
                         const struct ir_uses *uses)
{
    bool changed = false;
    for (uint32_t i = 0; i < interface->variable_count; i++) {
        const struct io_variable *variable = &interface->variables[i];
        if (variable->moves)
            rewire(module, variable, ir_uses_of(uses, variable->inst));
        if (variable->moves || !io_is_declared(variable))
            variable->inst->flags &= (uint32_t) ~(IR_LISTED | IR_PINNED);
        changed |= variable->moves;
    }
    return changed;
}

bool pack_varyings(struct stage *producer, struct stage *consumer, bool no_pack)
{
    struct shader *from = &producer->shader;
    struct shader *to = &consumer->shader;
    struct boundary boundary = {from, to, ir_find_uses(from->module), ir_find_uses(to->module)};
    bundle_array bundles = plan_layout(&boundary, no_pack);
    forget_stand_ins(&from->outputs);
    forget_stand_ins(&to->inputs);
    for (uint32_t i = 0; i < bundles.count; i++) {
        declare(&boundary, &bundles.at[i], SpvStorageClassOutput);
        declare(&boundary, &bundles.at[i], SpvStorageClassInput);
    }
    share_stand_ins(to->module, &boundary);
    bool changed = retire_moved(from->module, &from->outputs, &boundary.producer_uses);
    changed |= retire_moved(to->module, &to->inputs, &boundary.consumer_uses);
    ir_arena_reset(from->module->scratch);
    return changed;
}
