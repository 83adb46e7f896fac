/*
 * spvlto: link-time optimization of a whole Vulkan graphics pipeline.
 *
 * Words go in; words and facts come out. The library opens no file, prints nothing and keeps no
 * global state, so any number of threads may call it at once.
 *
 * Start at spvlto_optimize(). It takes an spvlto_stage for each module, and gives a pipeline with
 * an spvlto_result for each. spvlto_facts.h, which this header includes, describes what changed
 * and why.
 */
#ifndef SPVLTO_H
#define SPVLTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library is built with hidden visibility, and exports what this header declares. */
#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

#define SPVLTO_VERSION "0.1.0"

/* The SPIR-V grammar that the library was built with, such as "1.6 revision 4". */
const char *spvlto_grammar_version(void);

/* The graphics stages come first, in the order in which a pipeline runs them. */
typedef enum spvlto_stage_kind {
    SPVLTO_STAGE_ANY, /* as input: read the stage from the module */
    SPVLTO_STAGE_VERTEX,
    SPVLTO_STAGE_TESS_CONTROL,
    SPVLTO_STAGE_TESS_EVALUATION,
    SPVLTO_STAGE_GEOMETRY,
    SPVLTO_STAGE_TASK,
    SPVLTO_STAGE_MESH,
    SPVLTO_STAGE_FRAGMENT,
    SPVLTO_STAGE_COMPUTE,
    /* These are for spvlto_optimize_module() alone. */
    SPVLTO_STAGE_RAY_GENERATION,
    SPVLTO_STAGE_INTERSECTION,
    SPVLTO_STAGE_ANY_HIT,
    SPVLTO_STAGE_CLOSEST_HIT,
    SPVLTO_STAGE_MISS,
    SPVLTO_STAGE_CALLABLE
} spvlto_stage_kind;

/* The manifest's spelling, such as "tess_control". NULL for what is no stage. */
const char *spvlto_stage_name(spvlto_stage_kind kind);

/* Selects outputs of a stage: by `name` (a variable, a block member or a builtin such as
 * "PointSize"), or by `location` where `name` is NULL. */
typedef struct spvlto_output {
    const char *name;
    uint32_t location;
} spvlto_output;

typedef enum spvlto_constant_type {
    SPVLTO_CONSTANT_BOOLEAN,
    SPVLTO_CONSTANT_INTEGER,
    SPVLTO_CONSTANT_REAL
} spvlto_constant_type;

/* A value for the specialization constant of that `name`, or of that `id` where `name` is NULL. */
typedef struct spvlto_constant {
    const char *name;
    uint32_t id;
    spvlto_constant_type type;
    union {
        bool boolean;
        int64_t integer;
        double real;
    } value;
} spvlto_constant;

/* The push constants, or the uniform buffer at a set and binding. */
typedef struct spvlto_resource {
    bool push_constants;
    uint32_t set, binding;
} spvlto_resource;

/* A module that has been read once for many pipelines: see spvlto_parse(). */
typedef struct spvlto_module spvlto_module;

/* Vulkan's own. Only a caller that passes one needs Vulkan's headers. */
struct VkSpecializationInfo;

/* One stage of the pipeline. Zero is the default of every field after `word_count`. */
typedef struct spvlto_stage {
    const char *name; /* what messages call this module, usually its path */
    const uint32_t *words;
    size_t word_count;
    spvlto_stage_kind kind;
    const char *entry;         /* NULL: the module's only entry point of that kind */
    const spvlto_output *keep; /* outputs that stay as they are; each must exist */
    size_t keep_count;
    const spvlto_constant *specialize; /* constants to bake; each must exist */
    size_t specialize_count;
    /* For move_code: what the pipeline layout shows to this stage, and no draw writes. */
    const spvlto_resource *may_read;
    size_t may_read_count;
    /* Stands for `words`, `kind` and `entry`. The stage's constants add to those that
     * spvlto_parse() baked, and may repeat one of them, but not change it. */
    const spvlto_module *parsed;
    /*
     * A shared stage comes out the same in every pipeline that gives it the same `shared_needs`:
     * the bytewise OR of its `needs` in each of them. Both its interfaces keep their layout.
     */
    bool shared;
    const uint8_t *shared_needs;
    size_t shared_need_count;
    /*
     * More constants to bake, as in VkPipelineShaderStageCreateInfo. An id that the stage lacks is
     * skipped, and a constant without an entry stays open.
     */
    const struct VkSpecializationInfo *specialization_info;
} spvlto_stage;

/*
 * `allocate` returns memory aligned as by malloc, or NULL. `release` gets the same size back, and
 * may be NULL if the caller frees all memory at once. With neither, malloc and free are used.
 */
typedef struct spvlto_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} spvlto_allocator;

typedef enum spvlto_topology {
    SPVLTO_TOPOLOGY_ANY,
    SPVLTO_TOPOLOGY_POINTS,
    SPVLTO_TOPOLOGY_LINES,
    SPVLTO_TOPOLOGY_TRIANGLES,
    SPVLTO_TOPOLOGY_PATCHES
} spvlto_topology;

typedef enum spvlto_polygon_mode {
    SPVLTO_POLYGON_MODE_ANY,
    SPVLTO_POLYGON_MODE_FILL,
    SPVLTO_POLYGON_MODE_LINE,
    SPVLTO_POLYGON_MODE_POINT
} spvlto_polygon_mode;

/* `true` and VK_TRUE mean on. `false` and VK_FALSE promise nothing, which is always safe. */
typedef enum spvlto_toggle {
    SPVLTO_TOGGLE_ANY,
    SPVLTO_TOGGLE_ON,
    SPVLTO_TOGGLE_OFF
} spvlto_toggle;

/* What fixed function will do. Zero means that nothing is known. */
typedef struct spvlto_state {
    spvlto_topology topology;
    spvlto_polygon_mode polygon_mode;
    /* Bit 0 is red. Attachments past the end are absent. NULL is unknown, which an empty list is
     * not. */
    const uint8_t *color_write_masks;
    size_t color_write_mask_count;
    const bool *blend; /* an attachment past the end may blend */
    size_t blend_count;
    spvlto_toggle alpha_to_coverage;
    spvlto_toggle rasterizer_discard;
    uint64_t reserved[16]; /* zero; later releases put further state here */
} spvlto_state;

/* A step of the optimizer that `skip` and `print_after` can name: see docs/command-line.md. */
typedef struct spvlto_transformation {
    const char *name;
    bool can_skip;
} spvlto_transformation;

/* In the order in which they first run. NULL past the last. */
const spvlto_transformation *spvlto_transformation_at(size_t index);

/* Receives a stage's IR. The text is for people, may change, and lasts until this returns. */
typedef void spvlto_ir_printer(void *user, spvlto_stage_kind stage, const char *transformation,
                               const char *text);

/* Zero is the default of every field. */
typedef struct spvlto_options {
    const spvlto_allocator *allocator; /* NULL: malloc and free. Copied by the call. */
    bool no_pack;                      /* surviving varyings keep their Location and Component */
    bool strip_debug;                  /* drop names, source text, lines and debug info */
    bool preserve_bindings;            /* drop_unused spares descriptors and push constants */
    bool preserve_spec_constants;      /* drop_unused spares specialization constants */
    bool move_code;                    /* move arithmetic between stages; changes rounding */
    bool details; /* also list fates, live outputs, and what was left alone or is unused */
    /* A local with more members is not split. 0 means 100, and UINT32_MAX no limit. */
    uint32_t scalar_replacement_limit;
    spvlto_state state;
    /* Remove the descriptors, push constants, vertex attributes, colour outputs and specialization
     * constants that no code uses. Otherwise they stay declared, for reflection. */
    bool drop_unused;
    /* Add no Invariant decorations. A depth prepass may then differ from its colour pass. */
    bool no_invariant_position;
    /* In spvlto_optimize_module(), drop_unused spares the inputs and resources in OpEntryPoint. */
    bool preserve_interface;
    bool fast_math;     /* reorder arithmetic that is not `precise`; changes how positions round */
    uint8_t padding[5]; /* never read; keeps the struct free of tail padding on 32-bit targets */
    /* Transformations to leave out, as in "inline,unroll": see spvlto_transformation_at(). */
    const char *skip;
    /* A list like `skip`. After each of these, `print` is given the stage's IR and `print_user`. */
    const char *print_after;
    spvlto_ir_printer *print;
    void *print_user;

    /* For shipping to Vulkan. Implies drop_unused, and trims uniform and push-constant blocks. */
    bool optimize_size;
    bool canonicalize_ids; /* number the ids so that similar modules compress together */

    /* The rest is for spvlto_optimize_module() alone. */
    bool no_optimize; /* only strip, and make the edits below; the result has nothing but words */
    /* The module is HLSL before legalization. Fail unless the optimizer makes it legal. */
    bool may_be_illegal;
    bool remove_dont_inline;    /* functions lose that hint before the optimizer runs */
    bool freeze_spec_constants; /* each becomes a plain constant, after `spec_defaults` */
    bool strip_nonsemantic;     /* drop HLSL reflection and NonSemantic sets, even DebugPrintf */
    bool compact_ids;           /* number the ids from 1, in the order of first mention */
    /* New defaults, by `id`. The last for an id counts, and the module need not have the id. */
    const spvlto_constant *spec_defaults;
    size_t spec_default_count;
} spvlto_options;

#define SPVLTO_NO_WORD SIZE_MAX

/* Later releases may add codes. */
typedef enum spvlto_error_code {
    SPVLTO_ERROR_NONE, /* a warning */
    SPVLTO_ERROR_OUT_OF_MEMORY,
    SPVLTO_ERROR_INVALID_ARGUMENT, /* the call breaks a rule of this header */
    SPVLTO_ERROR_INVALID_MODULE,
    SPVLTO_ERROR_NOT_FOUND,      /* no entry point or output, or several, fit what was asked for */
    SPVLTO_ERROR_SPECIALIZATION, /* a constant cannot be baked with that value */
    SPVLTO_ERROR_MISMATCH,       /* the stages do not make a pipeline */
    SPVLTO_ERROR_LIMIT,          /* see docs/command-line.md */
    SPVLTO_ERROR_INTERNAL        /* a fault in spvlto */
} spvlto_error_code;

/* An error or a warning. The message may quote names from the module, which are arbitrary bytes. */
typedef struct spvlto_error {
    const char *stage; /* the `name` pointer of the stage at fault, or NULL for the pipeline */
    size_t word;       /* offset into that module, or SPVLTO_NO_WORD */
    char message[1024];
    spvlto_error_code code;
} spvlto_error;

/* The size of one module. docs/reports.md defines each count. */
typedef struct spvlto_figures {
    size_t locations;
    size_t components;
    size_t instructions;
    size_t bytes;
} spvlto_figures;

/* One optimized stage. Later releases may add fields at the end. */
typedef struct spvlto_result {
    spvlto_stage_kind kind;
    size_t source; /* index into the stages that were passed in */
    const char *entry;
    const uint32_t *words;
    size_t word_count;
    spvlto_figures before, after;
    size_t elimination_count; /* this and the other counts: see spvlto_facts.h */
    size_t placement_count;
    bool position_may_vary; /* it hands the rasterizer a Position that is not Invariant */
    size_t live_output_count;
    const uint8_t *needs; /* from spvlto_find_liveness() alone: see spvlto_stage.shared */
    size_t need_count;
    size_t fate_count;
    size_t left_alone_count;
    /* The `keep` to pass if `words` is optimized again. It selects the same outputs as the stage's
     * own, but by location where strip_debug has removed their names. */
    const spvlto_output *keep;
    size_t keep_count;
} spvlto_result;

/* An optimized pipeline. It owns everything that the functions below return. */
typedef struct spvlto_pipeline spvlto_pipeline;

/* Call the functions without _sized instead. The sizes let the structs grow between releases. */
spvlto_pipeline *spvlto_optimize_sized(const spvlto_stage *stages, size_t stage_count,
                                       size_t stage_size, const spvlto_options *options,
                                       size_t options_size, spvlto_error *error);
spvlto_pipeline *spvlto_find_liveness_sized(const spvlto_stage *stages, size_t stage_count,
                                            size_t stage_size, const spvlto_options *options,
                                            size_t options_size, spvlto_error *error);
spvlto_pipeline *spvlto_optimize_module_sized(const spvlto_stage *module, size_t stage_size,
                                              const spvlto_options *options, size_t options_size,
                                              spvlto_error *error);
spvlto_module *spvlto_parse_sized(const spvlto_stage *stage, size_t stage_size,
                                  const spvlto_allocator *allocator, spvlto_error *error);

/*
 * Optimizes the stages of one pipeline, given in any order. Borrows them for this call.
 * `options` may be NULL. On bad input or a failed allocation, fills `error` and returns NULL, and
 * there is nothing to free. The modules should pass spirv-val: their structure is checked, but not
 * every rule of SPIR-V.
 */
static inline spvlto_pipeline *spvlto_optimize(const spvlto_stage *stages, size_t stage_count,
                                               const spvlto_options *options, spvlto_error *error)
{
    return spvlto_optimize_sized(stages, stage_count, sizeof *stages, options, sizeof *options,
                                 error);
}

/*
 * The same, but only finds each stage's live outputs and needs, before constants and duplicates are
 * taken out. The results have no words, eliminations or `after`.
 */
static inline spvlto_pipeline *spvlto_find_liveness(const spvlto_stage *stages, size_t stage_count,
                                                    const spvlto_options *options,
                                                    spvlto_error *error)
{
    return spvlto_find_liveness_sized(stages, stage_count, sizeof *stages, options, sizeof *options,
                                      error);
}

/*
 * Optimizes one module of any stage without knowing its partners, as spvlto-opt does. Every output
 * stays. The pipeline has one result. Fails as spvlto_optimize() does.
 *
 * Unless `kind`, `entry` or `parsed` selects one of several entry points, the result has them all.
 * Its `kind` is then SPVLTO_STAGE_ANY, its `entry` is empty, and its figures are the whole
 * module's.
 */
static inline spvlto_pipeline *spvlto_optimize_module(const spvlto_stage *module,
                                                      const spvlto_options *options,
                                                      spvlto_error *error)
{
    return spvlto_optimize_module_sized(module, sizeof *module, options, sizeof *options, error);
}

/* The stages in pipeline order. Each accessor returns NULL for an index past the end. */
size_t spvlto_pipeline_stage_count(const spvlto_pipeline *pipeline);
const spvlto_result *spvlto_pipeline_stage(const spvlto_pipeline *pipeline, size_t index);
const spvlto_error *spvlto_pipeline_warning(const spvlto_pipeline *pipeline, size_t index);

/* Accepts NULL. */
void spvlto_pipeline_free(spvlto_pipeline *pipeline);

/* One pipeline of a set. Several stages of one kind are alternatives: every combination must work.
 */
typedef struct spvlto_member {
    const spvlto_stage *stages; /* `shared` and `shared_needs` are ignored */
    size_t stage_count;
    /* Any number for each stage. The stages of the set that have one number come out as one
     * module. Only the first of them is read, but each may have its own `keep`. */
    const size_t *shaders;
    const spvlto_state *state; /* in place of that of the options; NULL: nothing is known */
} spvlto_member;

/* An optimized set. It owns its pipelines. */
typedef struct spvlto_set spvlto_set;

/* Call spvlto_optimize_set() instead. */
spvlto_set *spvlto_optimize_set_sized(const spvlto_member *members, size_t member_count,
                                      size_t member_size, size_t stage_size,
                                      const spvlto_options *options, size_t options_size,
                                      spvlto_error *error);

/*
 * Optimizes pipelines that share shaders, and gives each shader one module. The modules depend on
 * the order of the shaders' numbers, and not on that of the members. Fails, for all members, as
 * spvlto_optimize() does.
 */
static inline spvlto_set *spvlto_optimize_set(const spvlto_member *members, size_t member_count,
                                              const spvlto_options *options, spvlto_error *error)
{
    return spvlto_optimize_set_sized(members, member_count, sizeof *members, sizeof(spvlto_stage),
                                     options, sizeof *options, error);
}

/* By member; alternatives keep their order. The warnings are the set's, and a pipeline has none. */
const spvlto_pipeline *spvlto_set_pipeline(const spvlto_set *set, size_t index);
const spvlto_error *spvlto_set_warning(const spvlto_set *set, size_t index);

/* Accepts NULL. */
void spvlto_set_free(spvlto_set *set);

/*
 * Reads a stage's module for `spvlto_stage.parsed`, which saves time and changes no result. It does
 * the work that does not depend on the constants, so that each variant costs only as much as the
 * code that is left of it. Give it the constants that are lengths of arrays, if they are known.
 *
 * Any number of threads may use the module at once. It borrows `stage->words` until it is freed.
 * `allocator` may be NULL. Fails as spvlto_optimize() does.
 */
static inline spvlto_module *spvlto_parse(const spvlto_stage *stage,
                                          const spvlto_allocator *allocator, spvlto_error *error)
{
    return spvlto_parse_sized(stage, sizeof *stage, allocator, error);
}

/* Accepts NULL. */
void spvlto_module_free(spvlto_module *module);

/* `kind` is SPVLTO_STAGE_ANY for what is no Vulkan stage. `name` lasts until it returns. */
typedef void spvlto_entry_point_visitor(void *user, spvlto_stage_kind kind, const char *name);

/* Calls `visit` for each entry point of a module. On failure, fills `error` and returns false. */
bool spvlto_visit_entry_points(const uint32_t *words, size_t word_count,
                               spvlto_entry_point_visitor *visit, void *user,
                               const spvlto_allocator *allocator, spvlto_error *error);

#include "spvlto_facts.h"

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
