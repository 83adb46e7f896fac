#include "cli/output/c_header.h"

#include <ctype.h>
#include <inttypes.h>

#include "manifest/pipeline.h"
#include "manifest/pipeline_name.h"

enum {
    WORDS_PER_LINE = 8
};

/* Three octal digits cannot run into the next character, or form a trigraph. */
static void add_string_literal(struct text *text, const char *string)
{
    text_append_string(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        text_printf(text, isalnum(*at) || *at == '_' ? "%c" : "\\%03o", *at);
    text_append_string(text, "\"");
}

/* Such as `sky_vert`, or `sky_vert_0` for an alternative. */
static void add_identifier(struct text *text, const struct pipeline *pipeline,
                           const spvlto_result *stage)
{
    size_t alternative = pipeline->stages[stage->source].alternative;
    pipeline_name_add_identifier(text, pipeline->name);
    text_printf(text, "_%s", stage_abbreviation(stage->kind));
    if (alternative)
        text_printf(text, "_%zu", alternative - 1);
}

static void add_stage(struct text *text, const struct pipeline *pipeline,
                      const spvlto_result *stage)
{
    text_append_string(text, "\n#define ");
    add_identifier(text, pipeline, stage);
    text_append_string(text, "_entry ");
    add_string_literal(text, stage->entry);

    text_append_string(text, "\nstatic const uint32_t ");
    add_identifier(text, pipeline, stage);
    text_append_string(text, "[] = {");
    for (size_t i = 0; i < stage->word_count; i++)
        text_printf(text, "%s0x%08" PRIx32 ",", i % WORDS_PER_LINE ? " " : "\n    ",
                    stage->words[i]);
    text_append_string(text, "\n};\n");
}

void c_header_write(struct text *text, const struct pipeline *pipeline,
                    const spvlto_pipeline *optimized)
{
    text_append_string(text, C_HEADER_BANNER " These modules work only with each other. */\n");
    for (int line = 0; line < 2; line++) {
        text_append_string(text, line == 0 ? "#ifndef " : "#define ");
        pipeline_name_add_identifier(text, pipeline->name);
        text_append_string(text, "_included\n");
    }
    text_append_string(text, "\n#include <stdint.h>\n");
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++)
        add_stage(text, pipeline, spvlto_pipeline_stage(optimized, i));
    text_append_string(text, "\n#endif\n");
}
