#include "cli/batch/grouping.h"

#include <stdlib.h>

#include "support/digest_sort.h"

static size_t count_extra_needs(const struct needs *own, const struct needs *other)
{
    size_t extra = 0;
    for (size_t i = 0; i < own->count; i++)
        extra += (other->bytes[i] & ~own->bytes[i]) != 0;
    return extra;
}

static size_t loss_of_merging(const struct user *a, const struct user *b)
{
    return (a->follower_count + 1) * count_extra_needs(&a->needs, &b->needs) +
           (b->follower_count + 1) * count_extra_needs(&b->needs, &a->needs);
}

static void merge(struct user *leader, struct user *other)
{
    for (size_t i = 0; i < leader->needs.count; i++)
        leader->needs.bytes[i] |= other->needs.bytes[i];
    leader->follower_count += other->follower_count + 1;
    other->leader = leader;
}

/* Merges the two groups that lose least by it, and removes the second one from the list. */
static void merge_closest(struct digest_entry *leaders, size_t count)
{
    size_t least = SIZE_MAX;
    size_t kept = 0;
    size_t gone = 1;
    for (size_t j = 1; j < count; j++) {
        for (size_t i = 0; i < j; i++) {
            size_t loss = loss_of_merging(leaders[i].item, leaders[j].item);
            if (loss < least) {
                least = loss;
                kept = i;
                gone = j;
            }
        }
    }
    merge(leaders[kept].item, leaders[gone].item);
    leaders[gone] = leaders[count - 1];
}

/*
 * Merges users with equal needs. Moves the groups' leaders to the front, and returns their number.
 */
static size_t merge_equals(struct digest_entry *list, size_t count)
{
    size_t leader_count = 0;
    digest_sort(list, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = digest_group_end(list, count, first);
        for (size_t i = first + 1; i < end; i++)
            merge(list[first].item, list[i].item);
        list[leader_count++] = list[first];
    }
    return leader_count;
}

/*
 * Comparing all pairs of thousands of users would take too long. So users are added one by one, and
 * at most this many groups beyond the limit are compared.
 */
enum {
    LOOKAHEAD = 16
};

bool group_users(struct user *users, size_t count, size_t limit)
{
    struct digest_entry *leaders = calloc(count + 1, sizeof *leaders);
    if (!leaders)
        return false;
    for (size_t i = 0; i < count; i++)
        leaders[i] =
            (struct digest_entry){digest_of(users[i].needs.bytes, users[i].needs.count), &users[i]};
    size_t waiting_end = merge_equals(leaders, count);
    size_t open_count = 0;
    for (size_t next = 0; next < waiting_end; next++) {
        leaders[open_count++] = leaders[next];
        if (open_count > limit + LOOKAHEAD)
            merge_closest(leaders, open_count--);
    }
    while (open_count > limit)
        merge_closest(leaders, open_count--);
    free(leaders);

    for (size_t i = 0; i < count; i++)
        while (users[i].leader && users[i].leader->leader)
            users[i].leader = users[i].leader->leader;
    return true;
}
