/* The words that describe a pipeline, and the rule for its name. */
#include "cli/pipeline.h"

#include <ctype.h>
#include <string.h>

const char *const stage_words[] = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "task", "mesh", "fragment", NULL,
};
const char *const topology_words[] = {"points", "lines", "triangles", "patches", NULL};
const char *const polygon_mode_words[] = {"fill", "line", "point", NULL};

const char *stage_word(spvlto_stage_kind kind)
{
    return stage_words[kind - SPVLTO_STAGE_VERTEX];
}

const char *stage_abbreviation(spvlto_stage_kind kind)
{
    static const char *const abbreviations[STAGE_KIND_COUNT] = {
        "vert", "tesc", "tese", "geom", "task", "mesh", "frag",
    };
    return abbreviations[kind - SPVLTO_STAGE_VERTEX];
}

/* NULL if nothing is wrong with the name. */
static const char *fault_of_name(const char *name)
{
    if (name[0] == '\0')
        return "it is empty";
    if (name[strspn(name, ". ")] == '\0')
        return "it has only dots and spaces";
    if (strpbrk(name, "/\\:"))
        return "it contains /, \\ or :";
    for (; *name; name++)
        if (iscntrl((unsigned char)*name))
            return "it contains a control character";
    return NULL;
}

bool pipeline_check_name(const struct pipeline *pipeline, struct diagnostics *diagnostics)
{
    const char *fault = fault_of_name(pipeline->name);
    if (fault)
        diagnose_error(diagnostics, pipeline->place,
                       "\"%s\" cannot name a folder of the output: %s; "
                       "give the pipeline another \"name\"",
                       pipeline->name, fault);
    return !fault;
}
