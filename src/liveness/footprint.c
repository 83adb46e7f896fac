#include "liveness/footprint.h"

#include "ir/constants.h"

struct walk {
    bool *marked;
    ir_lanes to_mark, found;
    bool grew;
};

/* Where the scalars cannot be counted, one mark stands for them all. */
static void visit_uncounted(struct walk *walk)
{
    walk->grew = walk->to_mark && !walk->marked[0];
    walk->marked[0] |= walk->grew;
    walk->found = walk->marked[0] ? IR_ALL_LANES : 0;
}

static void visit_value(struct walk *walk, const struct ir_inst *type, uint32_t scalar,
                        uint32_t lane)
{
    if (type->scalars == type->lanes) {
        bool *marked = walk->marked + scalar;
        ir_lanes before = 0;
        for (uint32_t i = 0; i < type->scalars; i++)
            before |= (ir_lanes)marked[i] << i;
        ir_lanes added = walk->to_mark >> lane & ir_lanes_of(type) & ~before;
        walk->grew |= added != 0;
        walk->found |= (before | added) << lane;
        for (; added; added >>= 1)
            *marked++ |= added & 1;
        return;
    }
    for (uint32_t i = 0; i < ir_member_count(type); i++) {
        const struct ir_inst *member = type->args[type->op == SpvOpTypeStruct ? i : 0];
        visit_value(walk, member, scalar, lane);
        scalar += member->scalars;
        lane += type->flags & IR_SHARED_LANES ? 0 : member->lanes;
    }
}

static void follow(struct walk *walk, const struct ir_inst *type, uint32_t scalar,
                   const struct ir_path *path, uint32_t step)
{
    uint32_t count = step == path->length ? 0 : ir_member_count(type);
    if (count == 0) {
        visit_value(walk, type, scalar, 0);
        return;
    }
    uint32_t first = 0;
    uint32_t end = count;
    uint32_t index = 0;
    if (ir_constant_index(path->indices[step], &index) && index < count) {
        first = index;
        end = index + 1;
    }
    for (uint32_t i = first; i < end; i++)
        follow(walk, type->args[type->op == SpvOpTypeStruct ? i : 0],
               scalar + ir_first_scalar(type, i), path, step + 1);
}

static struct walk run(const struct footprint *footprint, const struct ir_path *path,
                       ir_lanes to_mark)
{
    struct walk walk = {.marked = footprint->marked, .to_mark = to_mark};
    if (!footprint->type->scalars) {
        visit_uncounted(&walk);
    } else if (footprint->per_vertex && path->length == 0) {
        uint32_t lanes = ir_pointee(path->root)->lanes;
        for (uint32_t lane = 0; lane < lanes; lane += footprint->type->lanes)
            visit_value(&walk, footprint->type, 0, lane);
    } else {
        follow(&walk, footprint->type, 0, path, footprint->per_vertex);
    }
    return walk;
}

struct footprint footprint_new(struct ir_module *module, const struct ir_inst *type,
                               bool per_vertex)
{
    return (struct footprint){type, per_vertex, IR_NEW(module->scratch, bool, type->scalars + 1U)};
}

bool footprint_mark(const struct footprint *footprint, const struct ir_path *path, ir_lanes lanes)
{
    return run(footprint, path, lanes).grew;
}

ir_lanes footprint_lanes(const struct footprint *footprint, const struct ir_path *path)
{
    return run(footprint, path, 0).found;
}
