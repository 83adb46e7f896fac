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

/* A manifest can name the kinds from SPVLTO_STAGE_VERTEX up to this one. */
#define LAST_STAGE_KIND SPVLTO_STAGE_COMPUTE

enum {
    STAGE_KIND_COUNT = LAST_STAGE_KIND - SPVLTO_STAGE_VERTEX + 1
};

/* Whether it is a graphics stage before the fragment stage. A pipeline that ends in one is
 * depth-only. */
static inline bool stage_sends_varyings(spvlto_stage_kind kind)
{
    return kind >= SPVLTO_STAGE_VERTEX && kind < SPVLTO_STAGE_FRAGMENT;
}

static inline bool stage_is_graphics(spvlto_stage_kind kind)
{
    return stage_sends_varyings(kind) || kind == SPVLTO_STAGE_FRAGMENT;
}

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
    size_t alternative; /* its position in a list of alternatives, from 1; 0 if it is in none */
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
    bool has_alternatives;
    spvlto_state state;
};

/* The manifest's words for each enum, from the value after ..._ANY on. Each list ends in NULL. */
extern const char *const stage_words[];
extern const char *const topology_words[];
extern const char *const polygon_mode_words[];

/* Such as "tess_control". */
const char *stage_word(spvlto_stage_kind kind);

/*
 * The stage that a module is taken for, where bit K of `kinds` says that it has an entry point of
 * kind K. Graphics comes before compute. SPVLTO_STAGE_ANY if that leaves several, or none.
 */
spvlto_stage_kind stage_of_module(unsigned kinds);

/* Such as "tesc". */
const char *stage_abbreviation(spvlto_stage_kind kind);

#endif
