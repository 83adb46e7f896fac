#include "liveness/trail.h"

#include <stdlib.h>

struct trail_contents {
    struct footprint needed;
    struct trail_step **steps; /* by scalar */
};

struct trail *trail_new(struct ir_module *module)
{
    struct trail *trail = IR_NEW(module->arena, struct trail, 1);
    trail->module = module;
    trail->seen = IR_NEW(module->arena, ir_lanes, module->id_count);
    trail->contents = IR_NEW(module->arena, struct trail_contents *, module->id_count);
    return trail;
}

void trail_add_output(struct trail *trail, const struct io_slot *output, uint32_t distance)
{
    struct trail_step root = {output->variable->inst,
                              .scalar = (uint32_t)(output - output->variable->slots),
                              .distance = distance, .output = output};
    IR_PUSH(trail->module->arena, trail->roots, root);
}

/* A loop that may not end, or a barrier, tells a reader less than what the result is used for. */
void trail_add_effect(struct trail *trail, struct ir_inst *inst, ir_lanes lanes)
{
    bool is_vague = (inst == inst->block->last && inst->block->target_count) ||
                    inst->op == SpvOpControlBarrier || inst->op == SpvOpMemoryBarrier;
    struct trail_step root = {inst, lanes, .distance = is_vague ? TRAIL_FAR : 0};
    IR_PUSH(trail->module->arena, trail->roots, root);
}

static struct trail_step *enqueue(struct trail *trail, struct trail_step step)
{
    struct trail_step *lasting = IR_NEW(trail->module->arena, struct trail_step, 1);
    *lasting = step;
    IR_PUSH(trail->module->arena, trail->queue, lasting);
    return lasting;
}

static struct trail_step caused(const struct trail *trail, struct ir_inst *inst, ir_lanes lanes,
                                uint32_t scalar)
{
    return (struct trail_step){inst, lanes, scalar, trail->current->distance + 1,
                               .cause = trail->current};
}

static struct trail_contents *contents_of_variable(struct trail *trail,
                                                   const struct ir_inst *variable,
                                                   const struct ir_inst *type, bool per_vertex)
{
    struct ir_arena *arena = trail->module->arena;
    if (!trail->contents[variable->id]) {
        struct trail_contents *contents = IR_NEW(arena, struct trail_contents, 1);
        contents->needed = footprint_new(trail->module, type, per_vertex);
        contents->steps = IR_NEW(arena, struct trail_step *, type->scalars + 1U);
        trail->contents[variable->id] = contents;
    }
    return trail->contents[variable->id];
}

/* Returns false if a shorter path has already reached the root. */
static bool claim_root(struct trail *trail, struct trail_step *root)
{
    if (!root->output) {
        bool is_new = root->lanes & ~trail->seen[root->inst->id];
        trail->seen[root->inst->id] |= root->lanes;
        return is_new;
    }
    const struct io_variable *variable = root->output->variable;
    struct trail_step **step =
        &contents_of_variable(trail, root->inst, variable->type, variable->per_vertex)
             ->steps[root->scalar];
    if (!*step)
        *step = root;
    return *step == root;
}

static int compare_roots(const void *a, const void *b)
{
    const struct trail_step *x = a;
    const struct trail_step *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    if (x->inst != y->inst)
        return x->inst->id < y->inst->id ? -1 : 1;
    return (x->scalar > y->scalar) - (x->scalar < y->scalar);
}

const struct trail_step *trail_next(struct trail *trail)
{
    if (!trail->current && trail->roots.count)
        qsort(trail->roots.at, trail->roots.count, sizeof *trail->roots.at, compare_roots);
    const struct trail_step *queued =
        trail->steps_taken < trail->queue.count ? trail->queue.at[trail->steps_taken] : NULL;
    while (trail->roots_taken < trail->roots.count &&
           (!queued || trail->roots.at[trail->roots_taken].distance <= queued->distance)) {
        struct trail_step *root = &trail->roots.at[trail->roots_taken++];
        if (claim_root(trail, root))
            return trail->current = root;
    }
    trail->steps_taken += queued != NULL;
    return trail->current = queued;
}

void trail_need(struct trail *trail, struct ir_inst *inst, ir_lanes lanes)
{
    ir_lanes fresh = inst->block ? lanes & ~trail->seen[inst->id] : 0;
    trail->seen[inst->id] |= fresh;
    for (; fresh; fresh &= fresh - 1)
        enqueue(trail, caused(trail, inst, fresh & ~(fresh - 1), 0));
}

void trail_need_contents(struct trail *trail, const struct footprint *shape,
                         const struct ir_path *path, ir_lanes lanes)
{
    struct trail_contents *contents =
        contents_of_variable(trail, path->root, shape->type, shape->per_vertex);
    if (!footprint_mark(&contents->needed, path, lanes))
        return;
    for (uint32_t i = 0; i <= shape->type->scalars; i++)
        if (contents->needed.marked[i] && !contents->steps[i])
            contents->steps[i] = enqueue(trail, caused(trail, path->root, 0, i));
}

const struct trail_step *trail_of_input(const struct trail *trail, const struct io_slot *input)
{
    const struct trail_contents *contents = trail->contents[input->variable->inst->id];
    return contents ? contents->steps[input - input->variable->slots] : NULL;
}
