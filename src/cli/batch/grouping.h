/* Sorts the users of one shader into a few groups, each of which gets one version of it. */
#ifndef SPVLTO_CLI_BATCH_GROUPING_H
#define SPVLTO_CLI_BATCH_GROUPING_H

#include "cli/batch/job.h"

/* Zero, apart from `needs`, is a user on its own. */
struct user {
    struct slot *slot;
    struct needs needs; /* of a group's leader: those of the whole group */
    struct user *leader;
    size_t follower_count;
};

/*
 * Leaves at most `limit` leaders, merging each time the two groups whose users gain the fewest
 * needs that are not their own. Every other user then points straight at its leader. Returns false
 * if memory runs out.
 */
bool group_users(struct user *users, size_t count, size_t limit);

#endif
