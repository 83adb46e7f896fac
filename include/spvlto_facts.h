/*
 * What spvlto did to a pipeline, and why. Nothing here is needed to optimize one.
 *
 * This is a part of spvlto.h: include that header.
 */
#ifndef SPVLTO_FACTS_H
#define SPVLTO_FACTS_H

#ifndef SPVLTO_H
#error "include spvlto.h, which includes this header"
#endif

typedef enum spvlto_reason {
    SPVLTO_REASON_UNREAD,
    SPVLTO_REASON_CONSTANT,
    SPVLTO_REASON_DUPLICATE,
    SPVLTO_REASON_MOVED
} spvlto_reason;

/* What a stage no longer writes: a builtin, components of one location, or part of the payload. */
typedef struct spvlto_elimination {
    const char *builtin; /* such as "PointSize"; NULL for a user output */
    const char *name;    /* a user output's name in the source, as arbitrary bytes, or NULL */
    uint32_t location;
    uint32_t components; /* bit N is component N of the location */
    spvlto_reason reason;
    bool payload; /* `name` is the task payload or a member of it, and there is no location */
    bool patch;
} spvlto_elimination;

/* Where one component of a user output is now, if its variable was replaced. */
typedef struct spvlto_placement {
    const char *name; /* as in spvlto_elimination */
    uint32_t location, component;
    uint32_t new_location, new_component;
} spvlto_placement;

/* A builtin, or the components of one location, that something after the stage needs. */
typedef struct spvlto_live_output {
    const char *builtin; /* the first four are as in spvlto_elimination */
    const char *name;
    uint32_t location; /* in the original module */
    uint32_t components;
    bool patch;
} spvlto_live_output;

/* What became of one scalar of a user output. */
typedef struct spvlto_fate {
    const char *name; /* as in spvlto_elimination */
    uint32_t location, component;
    uint32_t width; /* in components: 2 for 64 bits */
    bool patch;
    bool continues_vector; /* it has the output and location of the scalar before it */
    bool is_live;
    bool is_recomputed; /* if live: it carries the result of code that was moved */
    bool has_place;     /* it is still declared, as even a dead one may be */
    uint32_t new_location, new_component;
    spvlto_reason reason;           /* if not live */
    spvlto_constant value;          /* of a constant; has no name or id */
    const struct spvlto_fate *twin; /* of a duplicate */
    /* The next stage reads it, but this one never writes it: a bug in the shader. If it is not
     * live, the next stage was given the constant 0. */
    bool is_unwritten;
    bool is_left_alone;  /* a spvlto_left_alone is about its variable */
    uint32_t lane;       /* its index in its vector */
    uint32_t lane_count; /* the size of that vector, or 1 for a scalar */
} spvlto_fate;

/* A builtin, a user output or, with neither, a whole interface that was not optimized in full. */
typedef struct spvlto_left_alone {
    const char *builtin;
    const char *name;
    bool has_location;
    uint32_t location;
    const char *reason; /* a word for scripts, such as "dynamic_index" */
    const char *explanation;
} spvlto_left_alone;

/* A vertex attribute, a descriptor binding or the push constants, which no optimized code uses. */
typedef struct spvlto_unused {
    const char *name;
    bool is_binding;
    uint32_t set;
    uint32_t index;         /* the binding, or the attribute's location */
    bool is_push_constants; /* then `set` and `index` are UINT32_MAX */
    bool is_kept; /* a module still declares it, so the application must still provide it */
} spvlto_unused;

/*
 * Each returns NULL for an index past the end. Live outputs, fates, and what was left alone or is
 * unused are listed only under `spvlto_options.details`; spvlto_find_liveness() lists live outputs.
 */
const spvlto_elimination *spvlto_result_elimination(const spvlto_result *result, size_t index);
const spvlto_placement *spvlto_result_placement(const spvlto_result *result, size_t index);
const spvlto_live_output *spvlto_result_live_output(const spvlto_result *result, size_t index);
const spvlto_fate *spvlto_result_fate(const spvlto_result *result, size_t index);
const spvlto_left_alone *spvlto_result_left_alone(const spvlto_result *result, size_t index);
const spvlto_unused *spvlto_pipeline_unused(const spvlto_pipeline *pipeline, size_t index);

typedef enum spvlto_step_kind {
    SPVLTO_STEP_OUTPUT, /* the one that was asked about */

    /* On the way through a later stage. */
    SPVLTO_STEP_READ,
    SPVLTO_STEP_COMPUTE,
    SPVLTO_STEP_BRANCH, /* the branch decides whether the next step happens, or with what */
    SPVLTO_STEP_INDEX,
    SPVLTO_STEP_SAMPLE,
    SPVLTO_STEP_WRITE,

    /* What needs the output that was last named. */
    SPVLTO_STEP_ATTACHMENT,
    SPVLTO_STEP_DEPTH,
    SPVLTO_STEP_FRAGMENT_TESTS,
    SPVLTO_STEP_RASTERIZER,
    SPVLTO_STEP_TESSELLATOR,
    SPVLTO_STEP_TRANSFORM_FEEDBACK,
    SPVLTO_STEP_KEEP,
    SPVLTO_STEP_SHARED,
    SPVLTO_STEP_LEFT_ALONE,

    /* A side effect of the stage. */
    SPVLTO_STEP_DISCARD,
    SPVLTO_STEP_BUFFER_WRITE,
    SPVLTO_STEP_IMAGE_WRITE,
    SPVLTO_STEP_EMIT,
    SPVLTO_STEP_RAY_QUERY,
    SPVLTO_STEP_LOOP, /* one that may not end */
    SPVLTO_STEP_CALL, /* one that was not inlined */
    SPVLTO_STEP_SIDE_EFFECT,

    /* How the next stage ignores a dead output. */
    SPVLTO_STEP_NO_INPUT,
    SPVLTO_STEP_UNUSED,
    SPVLTO_STEP_FOLDED,

    /* Why else the output that was last named is dead. */
    SPVLTO_STEP_LAST_STAGE,
    SPVLTO_STEP_UNWRITTEN,
    SPVLTO_STEP_MASKED,
    SPVLTO_STEP_NOT_RASTERIZED,
    SPVLTO_STEP_NO_POINTS,
    SPVLTO_STEP_CONSTANT,
    SPVLTO_STEP_DUPLICATE, /* the step is about the twin */
    SPVLTO_STEP_MOVED,

    /* The last output named is read, but never written. If it is live, the chain goes on. */
    SPVLTO_STEP_READ_UNWRITTEN
} spvlto_step_kind;

/* One step of a chain, and the input, output or resource that it is about, if any. */
typedef struct spvlto_step {
    spvlto_step_kind kind;
    spvlto_stage_kind stage;
    const char *builtin, *name; /* as in spvlto_elimination */
    bool has_index, is_binding;
    uint32_t set;
    uint32_t index; /* a binding, a location, or an element of a builtin array */
    /* Of the vector, or of the location if there is no name; 0 is x. Entry N of each step goes with
     * entry N of the first. */
    uint8_t components[4];
    size_t component_count;
    spvlto_constant values[4]; /* instead of `components`, for a constant */
    const char *file;          /* or NULL */
    uint32_t line;             /* or 0 */
} spvlto_step;

/* A specialization constant that removes an output if it alone is baked, with this value. */
typedef struct spvlto_cure {
    spvlto_stage_kind stage;
    spvlto_constant constant; /* has its id, and its name if there is one */
} spvlto_cure;

/* A shortest way from components of an output to what observes them, or to where they end. */
typedef struct spvlto_chain {
    bool is_live;
    const spvlto_step *steps;
    size_t step_count;
    const spvlto_cure *cures; /* those of one constant are adjacent */
    size_t cure_count;
} spvlto_chain;

typedef struct spvlto_explanation {
    const spvlto_chain *chains; /* none if there is no such stage or output */
    size_t chain_count;
    const spvlto_step *outputs; /* all that the stage has */
    size_t output_count;
} spvlto_explanation;

/* Call spvlto_explain() instead. */
spvlto_pipeline *spvlto_explain_sized(const spvlto_stage *stages, size_t stage_count,
                                      size_t stage_size, const spvlto_options *options,
                                      size_t options_size, spvlto_stage_kind stage,
                                      const spvlto_output *output, spvlto_error *error);

/*
 * Finds why one stage's output is live or dead when the pipeline is optimized. The result has only
 * an explanation and warnings.
 */
static inline spvlto_pipeline *spvlto_explain(const spvlto_stage *stages, size_t stage_count,
                                              const spvlto_options *options,
                                              spvlto_stage_kind stage, const spvlto_output *output,
                                              spvlto_error *error)
{
    return spvlto_explain_sized(stages, stage_count, sizeof *stages, options, sizeof *options,
                                stage, output, error);
}

const spvlto_explanation *spvlto_pipeline_explanation(const spvlto_pipeline *pipeline);

#endif
