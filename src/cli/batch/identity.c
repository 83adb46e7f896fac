#include "cli/batch/identity.h"

#include <string.h>

#include "cli/batch/sources.h"

struct digest identity_of_shader(struct digest module, spvlto_stage_kind kind, const char *entry)
{
    digest_add_number(&module, kind);
    digest_add_string(&module, entry);
    return module;
}

static uint64_t value_of(const spvlto_constant *constant)
{
    return constant->type == SPVLTO_CONSTANT_BOOLEAN ? constant->value.boolean
                                                     : (uint64_t)constant->value.integer;
}

bool is_same_constant(const spvlto_constant *a, const spvlto_constant *b)
{
    return a->id == b->id && a->type == b->type && value_of(a) == value_of(b) &&
           (a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name);
}

static struct digest identity_of_constant(const spvlto_constant *constant)
{
    struct digest digest = {0};
    digest_add_string(&digest, constant->name);
    digest_add_number(&digest, constant->id);
    digest_add_number(&digest, constant->type);
    digest_add_number(&digest, value_of(constant));
    return digest;
}

struct digest identity_with_constants(struct digest shader, const struct stage *stage)
{
    struct digest sum = {0};
    for (size_t i = 0; i < stage->specialization_count; i++) {
        struct digest one = identity_of_constant(&stage->specializations[i]);
        sum = (struct digest){sum.high + one.high, sum.low + one.low};
    }
    digest_add_digest(&shader, sum);
    return shader;
}

static void add_stage(struct digest *digest, const struct job_stage *job_stage)
{
    const struct stage *stage = job_stage->stage;
    struct digest shader = identity_of_shader(job_stage->source->digest, stage->kind, stage->entry);
    digest_add_digest(digest, identity_with_constants(shader, stage));
    digest_add_number(digest, stage->alternative);
    digest_add_number(digest, stage->keep_count);
    for (size_t i = 0; i < stage->keep_count; i++) {
        digest_add_string(digest, stage->keep[i].name);
        digest_add_number(digest, stage->keep[i].location);
    }
    digest_add_number(digest, stage->may_read_count);
    for (size_t i = 0; i < stage->may_read_count; i++) {
        digest_add_number(digest, stage->may_read[i].push_constants);
        digest_add_number(digest, stage->may_read[i].set);
        digest_add_number(digest, stage->may_read[i].binding);
    }
}

struct digest identity_of_job(const struct job *job)
{
    const spvlto_state *state = &job->pipeline->state;
    struct digest digest = {0};
    digest_add_number(&digest, state->topology);
    digest_add_number(&digest, state->polygon_mode);
    digest_add_number(&digest, state->color_write_masks != NULL);
    digest_add(&digest, state->color_write_masks, state->color_write_mask_count);
    digest_add(&digest, state->blend, state->blend_count * sizeof *state->blend);
    digest_add_number(&digest, state->alpha_to_coverage);
    digest_add_number(&digest, state->rasterizer_discard);
    for (size_t i = 0; i < job->pipeline->stage_count; i++)
        add_stage(&digest, &job->job_stages[i]);
    return digest;
}
