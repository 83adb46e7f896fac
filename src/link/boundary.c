#include "link/boundary.h"

#include "link/linker.h"

static void add_side(struct ir_arena *arena, struct boundary *boundary, struct stage *stage,
                     struct side *side)
{
    *side = (struct side){stage, boundary, .index = boundary->sides.count};
    IR_PUSH(arena, boundary->sides, side);
}

void add_producer(struct ir_arena *arena, struct boundary *boundary, struct stage *stage)
{
    assert(boundary->producer_count == boundary->sides.count);
    add_side(arena, boundary, stage, &stage->output_side);
    boundary->producer_count++;
}

void add_consumer(struct ir_arena *arena, struct boundary *boundary, struct stage *stage)
{
    add_side(arena, boundary, stage, &stage->input_side);
    if (boundary->producer_count)
        boundary->kind = BOUNDARY_OPEN;
}

bool can_change_layout(const struct boundary *boundary)
{
    for (uint32_t i = 0; i < boundary->sides.count; i++)
        if (boundary->sides.at[i]->stage->given.shared)
            return false;
    return boundary->kind == BOUNDARY_MATCHED;
}
