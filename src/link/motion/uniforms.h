/*
 * Let one stage repeat another's load from a uniform buffer or the push constants.
 *
 *     vertex:    tint = material.tint;
 *     fragment:  use(tint);                =>    use(material.tint);
 *
 * The stage reads through its own declaration of the block, or else gets a copy of the other's.
 * Must not touch a resource that the stage's `may_read` does not list, an array of descriptors, or
 * a buffer load that does not always run, since its descriptor may then be invalid.
 */
#ifndef SPVLTO_LINK_MOTION_UNIFORMS_H
#define SPVLTO_LINK_MOTION_UNIFORMS_H

#include "ir/build.h"
#include "link/linker.h"

/* What a stage can read of another's uniforms. Lives until scratch memory is reset. */
struct uniforms {
    const struct stage *reader;
    const struct ir_block *always_runs; /* the other stage's last block that every run reaches */
    ir_inst_array declared;             /* the reader's resources */
};

struct uniforms survey_uniforms(const struct stage *reader, const struct stage *other);

/* Whether the reader can repeat `value`, an instruction of the other stage. */
bool can_repeat(struct uniforms *uniforms, struct ir_inst *value);

/* These need can_repeat(). The first is for a load of a scalar, vector or matrix. */
struct ir_inst *repeat_load(struct uniforms *uniforms, struct ir_cursor at, struct ir_inst *load);
struct ir_inst *repeat_scalar(struct uniforms *uniforms, struct ir_cursor at, struct ir_inst *load,
                              uint32_t scalar);

#endif
