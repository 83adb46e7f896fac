/*
 * Drafts the pipeline of modules that were given on the command line, in place of a manifest.
 *
 * Its name is made of the modules' distinct stems, in pipeline order. A module without a stem
 * takes the name of its folder.
 *
 *     sky.vert.spv sky.frag.spv       sky
 *     quad.vert.spv blur.frag.spv     quad+blur
 *     rain/vert.spv rain/frag.spv     rain
 */
#ifndef SPVLTO_CLI_INIT_INIT_MODULES_H
#define SPVLTO_CLI_INIT_INIT_MODULES_H

#include "cli/batch/inputs.h"

/* Does nothing unless every input is a module. Returns false on bad usage. */
bool init_join_modules(struct inputs *inputs, const struct options *options,
                       struct diagnostics *diagnostics);

#endif
