/* What the names of the shaders of one pipeline have in common. */
#ifndef SPVLTO_MANIFEST_DRAFT_STEM_H
#define SPVLTO_MANIFEST_DRAFT_STEM_H

#include "spvlto.h"
#include "support/storage.h"

/*
 * A file's or an entry point's name, less its extensions and one mark of its stage. "sky.vert.spv",
 * "sky_vs.spv" and "skyVS.spv" give "sky", and "vert.spv" gives "". Only a mark of `kind` can stand
 * inside a name, so "mesh.frag.spv" keeps its "mesh". NULL if memory runs out.
 */
const char *draft_stem(struct storage *storage, const char *name, spvlto_stage_kind kind);

/* The same for a module whose stage is not known, in which any graphics mark counts. */
const char *draft_stem_of_unknown(struct storage *storage, const char *name);

#endif
