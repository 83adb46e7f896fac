/*
 * A pipeline as the user describes it: plain data, whether it came from a manifest or from the
 * command line. Only types are taken from the library, so a program can use this without it.
 */
#ifndef SPVLTO_CLI_PIPELINE_H
#define SPVLTO_CLI_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/diagnostics.h"
#include "spvlto.h"

enum {
    STAGE_KIND_COUNT = SPVLTO_STAGE_FRAGMENT - SPVLTO_STAGE_VERTEX + 1
};

enum constant_type {
    CONSTANT_BOOLEAN,
    CONSTANT_INTEGER,
    CONSTANT_REAL
};

/* The value to bake into one specialization constant. */
struct specialization {
    struct place place;
    const char *name; /* NULL: selected by `id` */
    uint32_t id;
    enum constant_type type;
    union {
        bool boolean;
        int64_t integer;
        double real;
    } value;
};

struct stage {
    struct place place;     /* where the module is named */
    const char *module;     /* its path from the working directory */
    spvlto_stage_kind kind; /* SPVLTO_STAGE_ANY if not given */
    const char *entry;      /* NULL if not given */
    const spvlto_output *keep;
    size_t keep_count;
    const struct specialization *specializations;
    size_t specialization_count;
};

enum topology {
    TOPOLOGY_ANY,
    TOPOLOGY_POINTS,
    TOPOLOGY_LINES,
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_PATCHES
};

enum polygon_mode {
    POLYGON_MODE_ANY,
    POLYGON_MODE_FILL,
    POLYGON_MODE_LINE,
    POLYGON_MODE_POINT
};

enum toggle {
    TOGGLE_ANY,
    TOGGLE_OFF,
    TOGGLE_ON
};

/* The letters of a colour write mask. Bit N of a mask stands for letter N. */
#define COLOR_CHANNELS "rgba"

/* What fixed function will do. Zero means that nothing is known. */
struct pipeline_state {
    enum topology topology;
    enum polygon_mode polygon_mode;
    const uint8_t *color_write_masks; /* NULL if not given, which an empty list is not */
    size_t color_write_mask_count;
    const bool *blend; /* likewise */
    size_t blend_count;
    enum toggle alpha_to_coverage;
    enum toggle rasterizer_discard;
};

struct pipeline {
    struct place place; /* of its name, or else of its start */
    const char *name;
    bool from_manifest;
    const struct stage *stages;
    size_t stage_count;
    struct pipeline_state state;
};

/* The manifest's words for each enum, from the value after ..._ANY on. Each list ends in NULL. */
extern const char *const stage_words[];
extern const char *const topology_words[];
extern const char *const polygon_mode_words[];

/* Such as "tess_control". */
const char *stage_word(spvlto_stage_kind kind);

/* Such as "tesc". */
const char *stage_abbreviation(spvlto_stage_kind kind);

/* Whether the name is that of a single folder, on any system. If not, says why. */
bool pipeline_check_name(const struct pipeline *pipeline, struct diagnostics *diagnostics);

#endif
