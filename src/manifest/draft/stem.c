/*
 * A mark is a word in a name that tells the stage, such as "vert" or "VS". Words are separated by
 * punctuation or a capital letter.
 */
#include "manifest/draft/stem.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define PUNCTUATION "._- "

static const char *const extensions[] = {
    "spv", "spirv", "sprv", "spvasm", "bin", "cso", "glsl", "hlsl", "slang", "wgsl", NULL,
};

enum {
    MOST_MARKS = 8
};

/* Each list ends in NULL. If one mark is a prefix of another, the longer one comes first. */
static const char *const marks[][MOST_MARKS + 1] = {
    [SPVLTO_STAGE_VERTEX] = {"vertex", "vert", "vsh", "vs", "vp"},
    [SPVLTO_STAGE_TESS_CONTROL] = {"tess_control", "tesscontrol", "tesc", "tcs", "tc", "hull",
                                   "hs"},
    [SPVLTO_STAGE_TESS_EVALUATION] = {"tess_evaluation", "tess_eval", "tesseval", "tese", "tes",
                                      "te", "domain", "ds"},
    [SPVLTO_STAGE_GEOMETRY] = {"geometry", "geom", "gsh", "gs"},
    [SPVLTO_STAGE_TASK] = {"task", "ts", "amplification", "as"},
    [SPVLTO_STAGE_MESH] = {"mesh", "ms"},
    [SPVLTO_STAGE_FRAGMENT] = {"fragment", "frag", "fsh", "fs", "fp", "pixel", "psh", "ps"},
    [SPVLTO_STAGE_COMPUTE] = {"compute", "comp", "csh", "cs"},
};

static bool is_punctuation(char character)
{
    return character && strchr(PUNCTUATION, character);
}

static bool cut_extension(char *name, const char *const *words)
{
    char *dot = strrchr(name, '.');
    for (; dot && *words; words++) {
        if (strcasecmp(dot + 1, *words) == 0) {
            *dot = '\0';
            return true;
        }
    }
    return false;
}

static char *cut_extensions(char *name)
{
    while (name && cut_extension(name, extensions))
        continue;
    return name;
}

/* Whether `mark` is the word at `start`. In "GPSTrack" and "VSync" there is none. */
static bool is_word_at(const char *name, size_t start, const char *mark)
{
    size_t length = strlen(mark);
    if (strncasecmp(name + start, mark, length) != 0)
        return false;
    const unsigned char *word = (const unsigned char *)name + start;
    bool starts = start == 0 || is_punctuation(name[start - 1]) ||
                  (isupper(word[0]) && !(isupper(word[-1]) && isupper(word[length])));
    return starts && !islower(word[length]);
}

/* Cuts the last of `words` in the name, with the punctuation that set it off. */
static bool cut_mark(char *name, const char *const *words)
{
    for (size_t start = strlen(name); start-- > 0;) {
        for (const char *const *mark = words; *mark; mark++) {
            if (!is_word_at(name, start, *mark))
                continue;
            const char *rest = name + start + strlen(*mark);
            if (start == 0)
                rest += is_punctuation(*rest);
            else
                start -= is_punctuation(name[start - 1]);
            memmove(name + start, rest, strlen(rest) + 1);
            return true;
        }
    }
    return false;
}

/* A compute mark stays, so that a damaged "sky.comp.spv" is not taken for a stage of "sky". */
static bool cut_for_graphics(char *name, bool cut(char *, const char *const *))
{
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= SPVLTO_STAGE_FRAGMENT; kind++)
        if (cut(name, marks[kind]))
            return true;
    return false;
}

const char *draft_stem(struct storage *storage, const char *name, spvlto_stage_kind kind)
{
    char *stem = cut_extensions(storage_printf(storage, "%s", name));
    if (stem && !cut_mark(stem, marks[kind]))
        cut_for_graphics(stem, cut_extension);
    return cut_extensions(stem);
}

const char *draft_stem_of_unknown(struct storage *storage, const char *name)
{
    char *stem = cut_extensions(storage_printf(storage, "%s", name));
    if (stem && !cut_for_graphics(stem, cut_extension))
        cut_for_graphics(stem, cut_mark);
    return cut_extensions(stem);
}
