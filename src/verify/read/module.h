/*
 * A SPIR-V module as words, indexed by id. The verifier shares no code with the optimizer, so that
 * a fault in the optimizer's reader cannot hide itself.
 */
#ifndef SPVLTO_VERIFY_READ_MODULE_H
#define SPVLTO_VERIFY_READ_MODULE_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

#include "verify/read/stages.h"
#include "verify/verification.h"

#define NONE UINT32_MAX

enum {
    HEADER_WORDS = 5,
    MAX_STAGES = 5,
    MAX_TYPE_DEPTH = 64,
    VERSION_1_4 = 0x10400
};

/* The words of an OpTypeImage. */
enum {
    IMAGE_SAMPLED_TYPE = 2,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT
};

typedef LIST(const uint32_t *) instruction_list;

struct module {
    struct verification *verification;
    const char *path;
    enum verdict_kind if_malformed;
    const uint32_t *words; /* in this machine's byte order */
    size_t word_count;
    uint32_t bound;
    const uint32_t **definitions; /* by id */
    instruction_list *notes;      /* by id: its names and decorations */

    uint32_t model;
    spvlto_stage_kind kind;      /* SPVLTO_STAGE_ANY for ray tracing */
    const uint32_t *entry_point; /* the OpEntryPoint */
    const char *entry_name;
    instruction_list variables; /* the global ones that the entry point may use */
    instruction_list modes;     /* the entry point's */

    /* What the manifest lets this stage read. Only the original's list is trusted. */
    const spvlto_resource *may_read;
    size_t may_read_count;
};

/* The stages of one version of a pipeline, in the order in which they run. */
struct side {
    struct module stages[MAX_STAGES];
    size_t stage_count;
};

/*
 * `model` may be NONE and `entry` NULL where the module leaves no doubt. A module that
 * cannot be read, now or by a later question, concludes the verification with `if_malformed`.
 */
struct module module_open(struct verification *verification, const char *path,
                          const uint32_t *words, size_t word_count, uint32_t model,
                          const char *entry, enum verdict_kind if_malformed);

/* The same, without choosing an entry point. */
struct module module_index(struct verification *verification, const char *path,
                           const uint32_t *words, size_t word_count,
                           enum verdict_kind if_malformed);

_Noreturn void module_reject(const struct module *module, const char *what);

static inline uint32_t length_of(const uint32_t *inst)
{
    return *inst >> SpvWordCountShift;
}

static inline uint32_t opcode_of(const uint32_t *inst)
{
    return *inst & SpvOpCodeMask;
}

/* Word `index` of an instruction, or 0 past its end. */
static inline uint32_t word_of(const uint32_t *inst, uint32_t index)
{
    return index < length_of(inst) ? inst[index] : 0;
}

static inline bool has_initializer(const uint32_t *variable)
{
    return length_of(variable) > 4;
}

static inline bool is_access_chain(const uint32_t *inst)
{
    return opcode_of(inst) == SpvOpAccessChain || opcode_of(inst) == SpvOpInBoundsAccessChain;
}

static inline bool is_graphics(const struct module *module)
{
    return module->kind >= SPVLTO_STAGE_VERTEX && module->kind <= SPVLTO_STAGE_FRAGMENT;
}

static inline bool traces_rays(const struct module *module)
{
    return module->model >= SpvExecutionModelRayGenerationKHR &&
           module->model <= SpvExecutionModelCallableKHR;
}

static inline void add_stage(struct side *side, struct module module)
{
    side->stages[side->stage_count++] = module;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define EACH_INSTRUCTION(inst, module)                                                             \
    for (const uint32_t *inst = (module)->words + HEADER_WORDS;                                    \
         inst < (module)->words + (module)->word_count; inst += length_of(inst))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The instruction that defines an id. Never NULL. */
const uint32_t *definition_of(const struct module *module, uint32_t id);

/* The definition of the id in word `index` of `inst`. */
const uint32_t *operand_of(const struct module *module, const uint32_t *inst, uint32_t index);

/* The type that a variable or other pointer points to. */
const uint32_t *pointee_of(const struct module *module, const uint32_t *pointer);

bool is_array(const uint32_t *type);
const uint32_t *strip_arrays(const struct module *module, const uint32_t *type);

/* The value of a 32-bit integer constant, with specialization constants at their defaults. */
uint32_t default_value(const struct module *module, const uint32_t *constant);

/* The members of a vector, matrix, struct or array, with specialization constants at their
 * defaults. 0 for any other type, and for a runtime array. */
uint32_t member_count(const struct module *module, const uint32_t *type);
const uint32_t *member_type(const struct module *module, const uint32_t *type, uint32_t index);

/* The decoration's literal, 0 if it has none, or NONE. `member` is NONE for the id itself. */
uint32_t decoration_of(const struct module *module, uint32_t id, uint32_t member,
                       uint32_t decoration);

static inline bool has_decoration(const struct module *module, uint32_t id, uint32_t decoration)
{
    return decoration_of(module, id, NONE, decoration) != NONE;
}

/* The string that starts at word `index`. */
const char *string_of(const struct module *module, const uint32_t *inst, uint32_t index);

/* "" if the id has no name. */
const char *name_of(const struct module *module, uint32_t id);

/* The entry point's OpExecutionMode of that kind, or NULL. */
const uint32_t *mode_of(const struct module *module, uint32_t mode);

bool has_capability(const struct module *module, uint32_t capability);

/*
 * The type of what a stage shares with others through that storage class, such as a payload, or
 * NULL. Several types are VERDICT_UNSUPPORTED, since one partner cannot match them all.
 */
const uint32_t *find_shared_type(const struct module *module, uint32_t storage);

/* Whether the manifest promises that the stage can read the resource. */
bool may_read(const struct module *module, spvlto_resource resource);

/* NULL if the side has no such stage. */
const struct module *stage_of(const struct side *side, spvlto_stage_kind kind);

/* The stage that feeds the rasterizer. */
const struct module *last_geometry_stage(const struct side *side);

#endif
