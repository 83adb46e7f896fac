#include "cli/batch/variants.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cli/batch/grouping.h"
#include "cli/batch/identity.h"
#include "cli/batch/job_sets.h"
#include "cli/batch/runner.h"
#include "support/digest_sort.h"

/* The users of one shader with one set of baked constants. */
struct family {
    struct user *users;
    size_t count;
    bool is_constrained;
};

struct membership {
    struct family *family;
    struct user *user;
};

struct planner {
    struct batch *batch;
    const struct options *options;
    struct storage storage;
    struct digest_entry *list; /* room for every stage */
    struct family *families;
    size_t family_count;
    struct membership *memberships; /* by stage */
    spvlto_stage_kind kind;         /* whose needs are being found */
    atomic_bool out_of_memory;
};

static struct membership *membership_of(const struct planner *planner,
                                        const struct job_stage *job_stage)
{
    return &planner->memberships[job_stage - planner->batch->job_stages];
}

static void receive_trial(void *context, struct job *job, const spvlto_pipeline *result)
{
    (void)context;
    if (result) {
        job_record(job, result);
        job_record_digests(job, result);
        job->has_warnings = spvlto_pipeline_warning(result, 0) != NULL;
    }
}

/* Skips duplicate and failed jobs, whose stages have no kind. */
static bool form_families(struct planner *planner)
{
    struct batch *batch = planner->batch;
    size_t count = 0;
    for (struct job_stage *job_stage = batch->job_stages;
         job_stage != batch->job_stages + batch->job_stage_count; job_stage++)
        if (job_stage->kind != SPVLTO_STAGE_ANY)
            planner->list[count++] = (struct digest_entry){
                identity_with_constants(job_stage->shader, job_stage->stage), job_stage};
    digest_sort(planner->list, count);

    struct user *users = storage_array(&batch->storage, count, sizeof *users);
    for (size_t first = 0, end = 0; users && first < count; first = end) {
        struct family *family = &planner->families[planner->family_count++];
        end = digest_group_end(planner->list, count, first);
        *family = (struct family){&users[first], end - first, false};
        for (size_t i = first; i < end; i++) {
            users[i].job_stage = planner->list[i].item;
            *membership_of(planner, users[i].job_stage) = (struct membership){family, &users[i]};
        }
    }
    return users != NULL;
}

static size_t count_versions(const struct planner *planner, const struct family *family)
{
    size_t versions = 0;
    for (size_t i = 0; i < family->count; i++)
        planner->list[i] = (struct digest_entry){family->users[i].job_stage->output, NULL};
    digest_sort(planner->list, family->count);
    for (size_t at = 0; at < family->count; at = digest_group_end(planner->list, family->count, at))
        versions++;
    return versions;
}

static void constrain_with_partners(const struct planner *planner, struct family *first)
{
    struct digest_entry *pending = planner->list;
    size_t pending_count = 0;
    first->is_constrained = true;
    pending[pending_count++].item = first;
    while (pending_count > 0) {
        const struct family *family = pending[--pending_count].item;
        for (size_t i = 0; i < family->count; i++) {
            const struct job *job = family->users[i].job_stage->job;
            for (size_t j = 0; j < job->pipeline->stage_count; j++) {
                struct family *partner = membership_of(planner, &job->job_stages[j])->family;
                if (!partner->is_constrained && partner->count > planner->options->max_variants) {
                    partner->is_constrained = true;
                    pending[pending_count++].item = partner;
                }
            }
        }
    }
}

static void receive_needs(void *context, struct job *job, const spvlto_pipeline *result)
{
    struct planner *planner = context;
    for (size_t i = 0; result && i < spvlto_pipeline_stage_count(result); i++) {
        const spvlto_result *stage = spvlto_pipeline_stage(result, i);
        if (stage->kind != planner->kind)
            continue;
        struct needs *needs = &membership_of(planner, &job->job_stages[stage->source])->user->needs;
        *needs = (struct needs){malloc(stage->need_count + 1), .count = stage->need_count};
        if (needs->bytes)
            memcpy(needs->bytes, stage->needs, needs->count);
        else
            planner->out_of_memory = true;
    }
}

static bool keep_needs(struct planner *planner, struct needs *needs)
{
    uint8_t *bytes = storage_array(&planner->batch->storage, needs->count, 1);
    if (bytes)
        memcpy(bytes, needs->bytes, needs->count);
    free(needs->bytes);
    needs->bytes = bytes;
    return bytes != NULL;
}

/* The needs of an alternative are not asked for. With none, it joins whichever group is nearest. */
static bool give_alternatives_no_needs(struct family *family)
{
    size_t count = 0;
    for (size_t i = 0; i < family->count; i++)
        count = family->users[i].needs.bytes ? family->users[i].needs.count : count;
    bool has_memory = true;
    for (struct user *user = family->users; user != family->users + family->count; user++) {
        if (user->job_stage->job->pipeline->has_alternatives) {
            user->needs = (struct needs){calloc(count + 1, 1), .count = count};
            has_memory &= user->needs.bytes != NULL;
        }
    }
    return has_memory;
}

/* A user whose needs are unknown is left out: its job will fail in the real run too. */
static bool share_within(struct planner *planner, struct family *family)
{
    size_t count = 0;
    bool has_memory = give_alternatives_no_needs(family);
    for (size_t i = 0; i < family->count; i++) {
        if (family->users[i].needs.bytes) {
            has_memory &= keep_needs(planner, &family->users[i].needs);
            family->users[count++] = family->users[i];
        }
    }
    if (!has_memory || !group_users(family->users, count, planner->options->max_variants))
        return false;
    for (struct user *user = family->users; user != family->users + count; user++) {
        struct user *leader = user->leader ? user->leader : user;
        if (leader->follower_count == 0)
            continue;
        size_t index = (size_t)(user->job_stage - user->job_stage->job->job_stages);
        for (struct job *job = user->job_stage->job; job; job = job->next_duplicate)
            job->job_stages[index].shared = &leader->needs;
    }
    return true;
}

static bool is_due(const struct planner *planner, const struct family *family)
{
    return family->is_constrained && family->users[0].job_stage->kind == planner->kind;
}

static bool share_stages(struct planner *planner, struct job **jobs)
{
    const struct family *end = planner->families + planner->family_count;
    size_t job_count = 0;
    for (const struct family *family = planner->families; family != end; family++)
        for (size_t i = 0; is_due(planner, family) && i < family->count; i++)
            if (!family->users[i].job_stage->job->pipeline->has_alternatives)
                jobs[job_count++] = family->users[i].job_stage->job;
    struct run run = {planner->options, .liveness_only = true, .receive = receive_needs, planner};
    bool has_memory = run_jobs(&run, jobs, job_count);
    for (struct family *family = planner->families; family != end; family++)
        if (is_due(planner, family))
            has_memory &= share_within(planner, family);
    return has_memory && !planner->out_of_memory;
}

static bool plan(struct planner *planner)
{
    struct batch *batch = planner->batch;
    struct storage *storage = &planner->storage;
    struct job **jobs = storage_array(storage, batch->job_count, sizeof *jobs);
    planner->list = storage_array(storage, batch->job_stage_count, sizeof *planner->list);
    planner->families = storage_array(storage, batch->job_stage_count, sizeof *planner->families);
    planner->memberships =
        storage_array(storage, batch->job_stage_count, sizeof *planner->memberships);
    struct run trial = {planner->options, .receive = receive_trial};
    if (storage->out_of_memory || !run_jobs(&trial, batch->distinct_jobs, batch->distinct_count) ||
        !form_families(planner))
        return false;

    for (size_t i = 0; i < planner->family_count; i++) {
        struct family *family = &planner->families[i];
        if (!family->is_constrained &&
            count_versions(planner, family) > planner->options->max_variants)
            constrain_with_partners(planner, family);
    }
    /* A compute shader has no partners, and so only one version. */
    for (planner->kind = SPVLTO_STAGE_FRAGMENT; planner->kind != SPVLTO_STAGE_ANY; planner->kind--)
        if (!share_stages(planner, jobs))
            return false;
    return job_sets_form(batch);
}

bool variants_limit(struct batch *batch, const struct options *options)
{
    struct planner planner = {.batch = batch, .options = options};
    bool has_memory = plan(&planner);
    storage_free(&planner.storage);
    return has_memory;
}
