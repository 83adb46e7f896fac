/* What every part of src/link works on: the stages, the options, and the result so far. */
#ifndef SPVLTO_LINK_LINKER_H
#define SPVLTO_LINK_LINKER_H

#include "link/original.h"
#include "liveness/shader.h"
#include "passes/options.h"

enum {
    MAX_STAGES = 5 /* vertex, both tessellation stages, geometry and fragment */
};

struct stage {
    spvlto_stage given;
    size_t source; /* its index among the stages that were passed in */
    spvlto_stage_kind kind;
    struct original original;
    const struct original *parsed; /* what `given.parsed` holds, or NULL */
    struct shader shader;          /* with no module where the stage is copied unchanged */
    bool matched;                  /* its inputs know their sources */
    bool is_packed;                /* its inputs have been replaced */
    bool settled;                  /* it has been optimized since it last changed */
    /* Not NULL if the module is a copy of this one, which has had its first optimization. */
    const struct shader *preoptimized;
    uint8_t *needs; /* that it was last optimized for: see needs.h */
    uint32_t need_count;
    const bool *written_builtins; /* before the first optimization: see written_builtins.h */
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
    struct stage_result stages[MAX_STAGES];
    size_t stage_count;
    IR_ARRAY(spvlto_unused) unused;
    IR_ARRAY(spvlto_error) warnings;
    spvlto_explanation explanation;
};

struct linker {
    struct ir_context context;
    spvlto_options options;
    struct pass_options passes;
    struct stage stages[MAX_STAGES]; /* in pipeline order */
    size_t stage_count;
    struct spvlto_pipeline output;
};

/* Makes errors name this stage's module. */
static inline struct ir_context *blame(struct linker *linker, const struct stage *stage)
{
    linker->context.blamed = stage->given.name;
    return &linker->context;
}

static inline bool is_last_stage(const struct linker *linker, const struct stage *stage)
{
    return stage + 1 == linker->stages + linker->stage_count;
}

static inline bool never_runs(const struct linker *linker, const struct stage *stage)
{
    return stage->kind == SPVLTO_STAGE_FRAGMENT &&
           linker->options.state.rasterizer_discard == SPVLTO_TOGGLE_ON;
}

static inline bool feeds_rasterizer(const struct linker *linker, const struct stage *stage)
{
    return is_last_stage(linker, stage) || stage[1].kind == SPVLTO_STAGE_FRAGMENT;
}

/* Whether the walk backwards has yet to reach the stage for the first time. */
static inline bool is_unvisited(const struct stage *stage)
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
