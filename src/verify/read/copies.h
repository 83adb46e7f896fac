/*
 * Ids and struct members between which a value may be copied form one class, across all the stages
 * of a side. Control flow and components are ignored, so a class may be too large.
 */
#ifndef SPVLTO_VERIFY_READ_COPIES_H
#define SPVLTO_VERIFY_READ_COPIES_H

#include "verify/read/module.h"

/* A union-find structure with a node for each word of each module. */
struct copies {
    const struct side *side;
    uint32_t first_nodes[MAX_STAGES];
    uint32_t *parents;
    uint32_t node_count;
};

struct copies find_copies(const struct side *side);

/*
 * A number below `node_count`. `word` is the first word of an id's instruction, or a member's word
 * in its OpTypeStruct.
 */
uint32_t copy_class(const struct copies *copies, const struct module *module, const uint32_t *word);

#endif
