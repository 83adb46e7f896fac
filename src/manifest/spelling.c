/* schemas/manifest.schema.json has the same spellings, as patterns. */
#include "manifest/spelling.h"

#include <ctype.h>
#include <string.h>

#include "manifest/pipeline.h"
#include "support/nearest_word.h"

enum {
    MOST_SPELLINGS = 7,
    MOST_SUFFIXES = 3
};

/* Each list ends in NULL. The prefix and a suffix are optional. */
struct vocabulary {
    const char *const *words; /* as spvlto writes them */
    const char *prefix;
    const char *suffixes[MOST_SUFFIXES + 1];
    const char *spellings[STAGE_KIND_COUNT][MOST_SPELLINGS + 1]; /* for each of `words` */
};

const struct vocabulary stage_vocabulary = {
    .words = stage_words,
    .prefix = "vk_shader_stage_",
    .suffixes = {"_bit", "_bit_ext", "_shader"},
    .spellings =
        {
            {"vertex", "vert", "vs", "vsh"},
            {"tess_control", "tessellation_control", "tess_ctrl", "tesc", "tcs", "hull", "hs"},
            {"tess_evaluation", "tessellation_evaluation", "tess_eval", "tese", "tes", "domain",
             "ds"},
            {"geometry", "geom", "gs", "gsh"},
            {"task", "amplification", "as"},
            {"mesh", "ms"},
            {"fragment", "frag", "fs", "fsh", "pixel", "ps"},
            {"compute", "comp", "cs", "csh"},
        },
};

const struct vocabulary topology_vocabulary = {
    .words = topology_words,
    .prefix = "vk_primitive_topology_",
    .spellings =
        {
            {"points", "point", "point_list"},
            {"lines", "line", "line_list", "line_strip", "line_list_with_adjacency",
             "line_strip_with_adjacency"},
            {"triangles", "triangle", "triangle_list", "triangle_strip", "triangle_fan",
             "triangle_list_with_adjacency", "triangle_strip_with_adjacency"},
            {"patches", "patch", "patch_list"},
        },
};

const struct vocabulary polygon_mode_vocabulary = {
    .words = polygon_mode_words,
    .prefix = "vk_polygon_mode_",
    .spellings =
        {
            {"fill", "solid"},
            {"line", "lines", "wireframe"},
            {"point", "points"},
        },
};

/* Returns what follows `start` in the text, or NULL if the text starts otherwise. A '_' in `start`
 * matches '_', '-', a space or nothing, so "line_list" matches "line-list" and "LineList". */
static const char *skip(const char *at, const char *end, const char *start)
{
    for (; *start; start++) {
        if (*start == '_')
            at += at < end && strchr("_- ", *at);
        else if (at == end || tolower((unsigned char)*at++) != *start)
            return NULL;
    }
    return at;
}

static bool is_ending(const struct vocabulary *vocabulary, const char *at, const char *end)
{
    for (const char *const *suffix = vocabulary->suffixes; *suffix; suffix++)
        if (skip(at, end, *suffix) == end)
            return true;
    return at == end;
}

unsigned spelling_look_up(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    const char *end = text + length;
    const char *after_prefix = skip(text, end, vocabulary->prefix);
    for (unsigned i = 0; vocabulary->words[i]; i++) {
        for (const char *const *spelling = vocabulary->spellings[i]; *spelling; spelling++) {
            const char *rest = skip(after_prefix ? after_prefix : text, end, *spelling);
            if (rest && is_ending(vocabulary, rest, end))
                return i + 1;
        }
    }
    return 0;
}

/* The word that has a spelling like `text`, or NULL. */
static const char *suggest(const struct vocabulary *vocabulary, const char *text)
{
    const char *all[STAGE_KIND_COUNT * MOST_SPELLINGS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; vocabulary->words[i]; i++)
        for (const char *const *spelling = vocabulary->spellings[i]; *spelling; spelling++)
            all[count++] = *spelling;
    const char *nearest = nearest_word(text, all);
    unsigned value = nearest ? spelling_look_up(vocabulary, nearest, strlen(nearest)) : 0;
    return value ? vocabulary->words[value - 1] : NULL;
}

unsigned spelling_read(struct reader *reader, const struct node *node,
                       const struct vocabulary *vocabulary)
{
    if (!reader_expect(reader, node, json_is_string(node->value), "a string"))
        return 0;
    const char *text = json_string_value(node->value);
    unsigned value = spelling_look_up(vocabulary, text, strlen(text));
    if (!value)
        reader_refuse_word(reader, node->start.place, node->key, text, suggest(vocabulary, text),
                           vocabulary->words);
    return value;
}
