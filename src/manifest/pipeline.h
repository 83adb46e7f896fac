/*
 * A pipeline as the user describes it: plain data, whether it came from a manifest or from the
 * command line. Only types are taken from the library, so a program can use this without it.
 */
#ifndef SPVLTO_MANIFEST_PIPELINE_H
#define SPVLTO_MANIFEST_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "spvlto.h"
#include "support/diagnostics.h"

enum {
    STAGE_KIND_COUNT = SPVLTO_STAGE_COMPUTE - SPVLTO_STAGE_VERTEX + 1
};

struct stage {
    struct place place;     /* where the module is named */
    const char *module;     /* its path from the working directory */
    spvlto_stage_kind kind; /* SPVLTO_STAGE_ANY if not given */
    const char *entry;      /* NULL if not given */
    const spvlto_output *keep;
    size_t keep_count;
    const spvlto_constant *specializations;
    size_t specialization_count;
    const spvlto_resource *may_read;
    size_t may_read_count;
};

/* How "may_read" names the push constants. */
#define PUSH_CONSTANTS_WORD "push_constants"

/* The letters of a colour write mask. Bit N of a mask stands for letter N. */
#define COLOR_CHANNELS "rgba"

struct pipeline {
    struct place place; /* of its name, or else of its start */
    const char *name;
    bool from_manifest;
    const struct stage *stages;
    size_t stage_count;
    spvlto_state state;
};

/* The manifest's words for each enum, from the value after ..._ANY on. Each list ends in NULL. */
extern const char *const stage_words[];
extern const char *const topology_words[];
extern const char *const polygon_mode_words[];

/* Such as "tess_control". */
const char *stage_word(spvlto_stage_kind kind);

/* Such as "tesc". */
const char *stage_abbreviation(spvlto_stage_kind kind);

#endif
