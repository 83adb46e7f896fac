/* A stage's user outputs in a few bytes each, so that those of two runs can be compared. */
#ifndef SPVLTO_CLI_GATES_VARYINGS_H
#define SPVLTO_CLI_GATES_VARYINGS_H

#include "spvlto.h"
#include "support/storage.h"

/* The part of an output that is in one location of the original module. */
struct varying {
    const char *name; /* as a report has it, or NULL */
    uint32_t location;
    bool patch;
    uint8_t sent, eliminated; /* bit N is component N */
};

struct varyings {
    struct varying *at;
    size_t count;
};

/*
 * Merges `part` into the last varying if they belong together. Otherwise appends a copy of `part`
 * and its name; the list must have room.
 */
void varyings_add(struct varyings *varyings, struct varying part, struct storage *storage);

/* `stage` must have its details. Do not use the result if `storage` has run out of memory. */
struct varyings varyings_of_stage(const spvlto_result *stage, struct storage *storage);

/* The bits of one scalar. */
uint8_t varying_mask(uint32_t component, uint32_t width);

bool varying_shares_name(const struct varying *a, const struct varying *b);
bool varying_shares_location(const struct varying *a, const struct varying *b);

#endif
