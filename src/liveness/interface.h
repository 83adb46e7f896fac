/*
 * One side of an interface between two stages, laid out as slots: one for each scalar of each
 * variable, depth first, with its location and component or its builtin. The per-vertex array
 * around a variable is not part of the layout.
 */
#ifndef SPVLTO_LIVENESS_INTERFACE_H
#define SPVLTO_LIVENESS_INTERFACE_H

#include "ir/module.h"
#include "ir/notes.h"

/* The two questions that liveness answers. */
enum io_goal {
    IO_OBSERVED, /* does it reach a side effect or a needed output? */
    IO_EXACT,    /* does it reach a position or an Invariant output? */
    IO_GOAL_COUNT
};

enum io_qualifier {
    IO_PATCH = 1 << 0,
    IO_PER_PRIMITIVE = 1 << 1,
    IO_SAMPLE = 1 << 2,
    IO_INVARIANT = 1 << 3,
    IO_HAS_OFFSET = 1 << 4, /* transform feedback captures it */
    IO_FLAT = 1 << 5,
    IO_NO_PERSPECTIVE = 1 << 6,
    IO_CENTROID = 1 << 7,
    IO_RELAXED = 1 << 8,
    IO_VERTEX_OR_STREAM =
        1 << 9, /* read per vertex by the fragment stage, or in a later geometry stream */
    IO_SECOND_SOURCE = 1 << 10, /* a colour output with Index 1 */
};

/* Why a variable has to keep its declaration. facts/left_alone.c puts each into words. */
enum io_obstacle {
    IO_FREE,
    IO_KEPT,
    IO_CAPTURED,
    IO_OPEN_LENGTH,
    IO_64_BIT,
    IO_16_BIT,
    IO_PER_SAMPLE,
    IO_PER_VERTEX_OR_STREAM,
    IO_ESCAPES,
    IO_READ_BACK,
    IO_INDEXED,
    IO_INITIALIZED,
    IO_ROUNDED,
    IO_UNUSUAL
};

/* Where one scalar of an input or output lies. It never changes once it is laid out. */
struct io_slot {
    struct io_variable *variable;
    struct ir_inst *type; /* the scalar or vector that it is part of */
    uint32_t lane;        /* its index in that vector */
    uint32_t member;      /* of the variable's block or struct, or IR_NONE */
    uint32_t builtin;     /* or IR_NONE */
    uint32_t location;    /* for a builtin: the index among the builtin's scalars */
    uint32_t component;
    uint32_t qualifiers; /* enum io_qualifier */
    uint32_t index;      /* in the interface's `slots` */
};

struct io_variable {
    struct ir_inst *inst;
    struct ir_inst *type; /* without the per-vertex array */
    const struct io_slot *slots;
    uint32_t slot_count; /* 0 where an array's length is open */
    bool per_vertex;

    /* What the linker asks of an output, and what liveness finds. */
    bool *needed[IO_GOAL_COUNT]; /* by slot */
    bool fixed;                  /* its declaration and all its stores must stay as they are */
    bool used;                   /* live code refers to it */
};

struct io_interface {
    struct io_variable *variables;
    uint32_t variable_count;
    IR_ARRAY(const struct io_slot *) slots;
    bool open;          /* some variable has no known layout */
    uint32_t open_from; /* the lowest location that such a variable may take, or IR_NONE */
    bool is_unplaced;   /* such a variable may lie anywhere, or hold builtins */
};

/* The entry point's variables of one storage class: Input or Output. */
struct io_interface io_lay_out(struct ir_module *module, uint32_t storage);

/* The same for one variable, which is in no interface. */
const struct io_variable *io_lay_out_variable(struct ir_module *module, struct ir_inst *inst);

/* NULL if `inst` is not one of its variables. */
const struct io_variable *io_find_variable(const struct io_interface *interface,
                                           const struct ir_inst *inst);

/* Whether two variables with a Location start at the same component, in the same space. */
bool io_start_alike(const struct io_variable *a, const struct io_variable *b);

/* Gives a new variable the decorations for those qualifiers. */
void io_decorate(struct ir_module *module, struct ir_inst *variable, uint32_t qualifiers);

static inline bool io_is_needed(const struct io_slot *slot, enum io_goal goal)
{
    return slot->variable->needed[goal][slot - slot->variable->slots];
}

static inline void io_set_needed(const struct io_slot *slot, enum io_goal goal, bool is_needed)
{
    slot->variable->needed[goal][slot - slot->variable->slots] = is_needed;
}

/* Whether the variable will be in the module that is written. */
static inline bool io_is_declared(const struct io_variable *variable)
{
    return variable->used || (variable->inst->flags & IR_PINNED);
}

/* Whether transform feedback captures the output. */
static inline bool io_is_captured(const struct ir_module *module, const struct io_slot *output)
{
    return (output->qualifiers & IO_HAS_OFFSET) && ir_find_mode(module, SpvExecutionModeXfb);
}

/* How many of a location's four components the slot takes. */
uint32_t io_slot_width(const struct io_slot *slot);

/* The name in the source, such as "fog" or "surface.tint", or NULL. */
const char *io_slot_name(struct ir_arena *arena, const struct io_slot *slot);

/* Whether it is one of the outputs that the caller names, as in `keep`. */
bool io_slot_is_selected(struct ir_arena *scratch, const struct io_slot *slot,
                         const spvlto_output *selector);

#endif
