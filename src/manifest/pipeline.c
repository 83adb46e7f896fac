/* The words that describe a pipeline. */
#include "manifest/pipeline.h"

const char *const stage_words[] = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "task",
    "mesh",   "fragment",     "compute",         NULL,
};
const char *const topology_words[] = {"points", "lines", "triangles", "patches", NULL};
const char *const polygon_mode_words[] = {"fill", "line", "point", NULL};

const char *stage_word(spvlto_stage_kind kind)
{
    return stage_words[kind - SPVLTO_STAGE_VERTEX];
}

spvlto_stage_kind stage_of_module(unsigned kinds)
{
    spvlto_stage_kind found = SPVLTO_STAGE_ANY;
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= LAST_STAGE_KIND; kind++) {
        if (!(kinds >> kind & 1U))
            continue;
        if (found == SPVLTO_STAGE_ANY)
            found = kind;
        else if (stage_is_graphics(kind))
            return SPVLTO_STAGE_ANY;
    }
    return found;
}

const char *stage_abbreviation(spvlto_stage_kind kind)
{
    static const char *const abbreviations[STAGE_KIND_COUNT] = {
        "vert", "tesc", "tese", "geom", "task", "mesh", "frag", "comp",
    };
    return abbreviations[kind - SPVLTO_STAGE_VERTEX];
}
