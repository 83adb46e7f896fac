/*
 * Divides the pipelines that use one shader into a few groups. Each group gets one version of the
 * shader.
 */
#ifndef SPVLTO_CLI_BATCH_GROUPING_H
#define SPVLTO_CLI_BATCH_GROUPING_H

#include "cli/batch/job.h"

/*
 * One pipeline's use of the shader. It starts as a group of its own, with no leader or followers.
 */
struct user {
    struct job_stage *job_stage;
    struct needs needs; /* of a group's leader: those of the whole group */
    struct user *leader;
    size_t follower_count;
};

/*
 * Merges groups until at most `limit` are left. Each step picks the two groups whose users gain the
 * fewest outputs that they do not read. Afterwards, every follower points straight at its group's
 * leader. Returns false if memory runs out.
 */
bool group_users(struct user *users, size_t count, size_t limit);

#endif
