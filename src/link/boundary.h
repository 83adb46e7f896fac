/*
 * A boundary is where the outputs of some stages, its producers, meet the inputs of others, its
 * consumers. Each of those stages is one side of it.
 *
 * The first producer is the lead. The slots of every side are matched to the lead's outputs, and
 * all that the boundary knows is indexed by those. So work on a boundary grows with the number of
 * its sides, and not with the number of their pairs. In one pipeline, a boundary has at most one
 * producer and one consumer. Producers that differ meet in junctions: see shared/junction.h.
 */
#ifndef SPVLTO_LINK_BOUNDARY_H
#define SPVLTO_LINK_BOUNDARY_H

#include "liveness/interface.h"

enum boundary_kind {
    BOUNDARY_FIXED_FUNCTION, /* before a pipeline's first stage, or after its last */
    BOUNDARY_UNLINKED,       /* of a stage that is optimized alone, for any partner that fits it */
    BOUNDARY_OPEN,   /* a partner or its layout is unknown, so no side's interface may change */
    BOUNDARY_SHARED, /* one side alone, whose partners are in junctions: see shared/junction.h */
    BOUNDARY_MATCHED /* every side has its `sources` */
};

struct side {
    struct stage *stage;
    struct boundary *boundary;
    uint32_t index;                 /* in the boundary's `sides` */
    uint32_t network_index;         /* see shared/network.h */
    const struct io_slot **sources; /* by slot: the lead's output at the same place, or NULL */
};

/* What became of one of the lead's original outputs. src/facts puts it into the report. */
struct outcome {
    spvlto_reason reason;       /* why it is not needed */
    enum io_obstacle obstacle;  /* to packing its variable, on any side */
    uint64_t bits;              /* of a constant */
    const struct io_slot *twin; /* of a duplicate */
    uint32_t new_location, new_component;
    bool has_new_place;
    bool is_replaced;       /* packing replaced its variable */
    bool is_recomputed;     /* it carries the result of code that was moved */
    bool is_exact_constant; /* it is a constant, but is still sent because exact code reads it */
    bool is_unwritten;      /* see varyings/unwritten.h */
};

struct boundary {
    enum boundary_kind kind;
    IR_ARRAY(struct side *) sides; /* the producers, and then the consumers */
    uint32_t producer_count;
    uint32_t open_from; /* the lowest location that any side's array of open length may take */
    uint8_t *needs;     /* by the lead's output: what any consumer needs of it. See needs.h. */
    struct outcome *outcomes;            /* by the lead's original output */
    IR_ARRAY(const char *) lost_members; /* of the task payload, by name; a name may be NULL */
    bool is_tangled; /* it is shared, and no packed layout fits all of its partners */
    bool is_packed;  /* its variables have been replaced, so its sides must be laid out again */
};

/* All producers must be added before the first consumer. */
void add_producer(struct ir_arena *arena, struct boundary *boundary, struct stage *stage);
void add_consumer(struct ir_arena *arena, struct boundary *boundary, struct stage *stage);

/* Whether it is matched, and no other pipeline depends on the layout of any of its sides. */
bool can_change_layout(const struct boundary *boundary);

static inline bool is_producer(const struct side *side)
{
    return side->index < side->boundary->producer_count;
}

static inline uint32_t storage_of_side(const struct side *side)
{
    return is_producer(side) ? SpvStorageClassOutput : SpvStorageClassInput;
}

/* NULL if there is none, or if the boundary is not matched. */
static inline const struct io_slot *source_of(const struct side *side, const struct io_slot *slot)
{
    return side->sources ? side->sources[slot->index] : NULL;
}

/* Whether an array of open length, on any side of a matched boundary, could overlap the slot. */
static inline bool may_overlap_open_array(const struct boundary *boundary,
                                          const struct io_slot *slot)
{
    return slot->builtin == IR_NONE && slot->location >= boundary->open_from;
}

static inline struct outcome *outcome_of(const struct boundary *boundary,
                                         const struct io_slot *output)
{
    return &boundary->outcomes[output->index];
}

#endif
