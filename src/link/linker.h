/* What every part of src/link works on: the stages, the options, and the result so far. */
#ifndef SPVLTO_LINK_LINKER_H
#define SPVLTO_LINK_LINKER_H

#include "ir/stages.h"
#include "link/boundary.h"
#include "link/original.h"
#include "liveness/shader.h"
#include "passes/options.h"

enum {
    MAX_STAGES = 5 /* vertex, both tessellation stages, geometry and fragment */
};

/* A stage's part in one pipeline of a set. */
struct use {
    const spvlto_stage *given;
    const spvlto_state *state;
    struct junction *before, *after; /* `before` is NULL for the first stage */
};

struct stage {
    spvlto_stage given;
    size_t source; /* its index among the stages that were passed in */
    spvlto_stage_kind kind;
    struct original original;
    struct shader shader; /* with no module where the stage is copied unchanged */
    struct side input_side, output_side;
    bool settled; /* it has been optimized since it last changed */
    /* Not NULL if the module is a copy of this one, which has had its first optimization. */
    const struct shader *preoptimized;
    uint8_t *needs; /* what it was last optimized for: see needs.h */
    uint32_t need_count;
    const bool *written_builtins; /* before the first optimization: see written_builtins.h */

    /* Only in a set: see shared/junction.h. */
    IR_ARRAY(struct use) uses;
    bool is_rasterized, feeds_earlier_stage; /* in some pipeline; earlier than a fragment stage */
    const struct sent_value *sent;           /* by output, or NULL: see shared/agree.h */
};

struct stage_result {
    spvlto_result result; /* first, so that a pointer to it leads back here */
    IR_ARRAY(spvlto_elimination) eliminations;
    IR_ARRAY(spvlto_placement) placements;
    IR_ARRAY(spvlto_live_output) live_outputs;
    IR_ARRAY(spvlto_fate) fates;
    IR_ARRAY(spvlto_left_alone) left_alone;
};

/* What the caller gets. It lives in its own arena, with everything that it points to. */
struct spvlto_pipeline {
    spvlto_allocator allocator;
    struct ir_arena arena;
    struct stage_result *stages;
    size_t stage_count;
    IR_ARRAY(spvlto_unused) unused;
    IR_ARRAY(spvlto_error) warnings;
    spvlto_explanation explanation;
};

struct linker {
    struct ir_context context;
    spvlto_options options;
    struct pass_options passes;
    struct stage *stages; /* in pipeline order */
    size_t stage_count;
    bool is_set;
    IR_ARRAY(struct junction *) junctions;
    /* Room for one pipeline. */
    struct stage own_stages[MAX_STAGES];
    struct boundary boundaries[MAX_STAGES + 1]; /* before, between and after the stages */
    struct spvlto_pipeline output;
};

/* Makes errors name this stage's module. */
static inline struct ir_context *blame(struct linker *linker, const struct stage *stage)
{
    linker->context.blamed = stage->given.name;
    return &linker->context;
}

static inline struct boundary *boundary_before(const struct stage *stage)
{
    return stage->input_side.boundary;
}

static inline struct boundary *boundary_after(const struct stage *stage)
{
    return stage->output_side.boundary;
}

/* The lead producer of the stage's inputs, or NULL. */
static inline struct stage *previous_stage(const struct stage *stage)
{
    const struct boundary *boundary = boundary_before(stage);
    return boundary->producer_count ? boundary->sides.at[0]->stage : NULL;
}

/* The first consumer of the stage's outputs, or NULL. */
static inline struct stage *next_stage(const struct stage *stage)
{
    const struct boundary *boundary = boundary_after(stage);
    bool has_consumer = boundary->sides.count > boundary->producer_count;
    return has_consumer ? boundary->sides.at[boundary->producer_count]->stage : NULL;
}

static inline bool has_matched_inputs(const struct stage *stage)
{
    return boundary_before(stage)->kind == BOUNDARY_MATCHED;
}

/* A producer's outputs, or a consumer's inputs. */
static inline struct io_interface *interface_of(const struct side *side)
{
    return is_producer(side) ? &side->stage->shader.outputs : &side->stage->shader.inputs;
}

/* The boundary must have a producer. */
static inline const struct io_interface *lead_outputs(const struct boundary *boundary)
{
    return &boundary->sides.at[0]->stage->shader.outputs;
}

static inline bool never_runs(const struct linker *linker, const struct stage *stage)
{
    bool discards = linker->is_set || linker->options.state.rasterizer_discard == SPVLTO_TOGGLE_ON;
    for (uint32_t i = 0; i < stage->uses.count; i++)
        discards &= stage->uses.at[i].state->rasterizer_discard == SPVLTO_TOGGLE_ON;
    return stage->kind == SPVLTO_STAGE_FRAGMENT && discards;
}

static inline bool feeds_rasterizer(const struct stage *stage)
{
    if (stage->uses.count)
        return ir_is_graphics_stage(stage->kind) && stage->is_rasterized;
    return ir_is_graphics_stage(stage->kind) &&
           (!next_stage(stage) || next_stage(stage)->kind == SPVLTO_STAGE_FRAGMENT);
}

/* Whether the linker has not optimized the stage yet. */
static inline bool is_unoptimized(const struct stage *stage)
{
    return !stage->written_builtins;
}

static inline struct stage_result *result_of(struct linker *linker, const struct stage *stage)
{
    return &linker->output.stages[stage - linker->stages];
}

void add_warning(struct linker *linker, const struct stage *stage, size_t word, const char *format,
                 ...) IR_PRINTF(4);

#endif
