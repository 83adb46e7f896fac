/*
 * --max-variants: decides which stages must be shared, and with what needs.
 *
 * A trial run shows which shaders become too many versions. Sharing one changes its partners, so
 * any partner with more users than the limit is constrained as well. The users of each constrained
 * shader are then grouped by what they need of it, from the fragment stage backwards, since a
 * shared stage needs more of the one before it. Everything else is optimized freely.
 */
#ifndef SPVLTO_CLI_BATCH_VARIANTS_H
#define SPVLTO_CLI_BATCH_VARIANTS_H

#include "cli/batch/batch.h"

/* Sets `shared` in the batch's stages, and `set` in its jobs. Returns false if memory runs out. */
bool variants_limit(struct batch *batch, const struct options *options);

#endif
