/*
 * Usage: variants-bench MANIFEST
 *
 * For each pipeline of the manifest, prints the time to parse its modules with their constants
 * open, and then to bake its variant from them, as an engine would at load time.
 */
#include <stdio.h>
#include <stdlib.h>

#include "manifest/manifest.h"
#include "timing.h"

enum {
    PARSE_RUNS = 5,
    VARIANT_RUNS = 100,
    MAX_STAGES = SPVLTO_STAGE_FRAGMENT
};

struct variant {
    const char *name;
    spvlto_stage stages[MAX_STAGES];
    size_t stage_count;
    size_t output_bytes;
};

static spvlto_module *parse(spvlto_stage stage)
{
    spvlto_error error;
    stage.specialize_count = 0;
    spvlto_module *module = spvlto_parse(&stage, NULL, &error);
    if (!module)
        fail(stage.name, error.message);
    return module;
}

static void parse_and_free(void *subject)
{
    const struct variant *variant = subject;
    for (size_t i = 0; i < variant->stage_count; i++)
        spvlto_module_free(parse(variant->stages[i]));
}

static void bake(void *subject)
{
    struct variant *variant = subject;
    spvlto_error error;
    spvlto_options options = {.strip_debug = true, .drop_unused = true};
    spvlto_pipeline *pipeline =
        spvlto_optimize(variant->stages, variant->stage_count, &options, &error);
    if (!pipeline)
        fail(variant->name, error.message);
    variant->output_bytes = 0;
    for (size_t i = 0; i < variant->stage_count; i++)
        variant->output_bytes += spvlto_pipeline_stage(pipeline, i)->word_count * sizeof(uint32_t);
    spvlto_pipeline_free(pipeline);
}

static spvlto_stage load(const struct stage *stage)
{
    struct file_contents contents;
    if (file_read(stage->module, &contents))
        fail(stage->module, "cannot read it");
    return (spvlto_stage){.name = stage->module,
                          .words = contents.bytes,
                          .word_count = contents.size / sizeof(uint32_t),
                          .kind = stage->kind,
                          .entry = stage->entry,
                          .specialize = stage->specializations,
                          .specialize_count = stage->specialization_count};
}

static void measure(const struct pipeline *pipeline)
{
    if (pipeline->has_alternatives || pipeline->stage_count > MAX_STAGES)
        fail(pipeline->name, "a variant has one module for each stage");
    struct variant variant = {pipeline->name, .stage_count = pipeline->stage_count};
    size_t input_bytes = 0;
    for (size_t i = 0; i < variant.stage_count; i++) {
        variant.stages[i] = load(&pipeline->stages[i]);
        input_bytes += variant.stages[i].word_count * sizeof(uint32_t);
    }
    double parsing = fastest_run(parse_and_free, &variant, PARSE_RUNS);

    spvlto_module *parsed[MAX_STAGES] = {0};
    for (size_t i = 0; i < variant.stage_count; i++)
        variant.stages[i].parsed = parsed[i] = parse(variant.stages[i]);
    double baking = fastest_run(bake, &variant, VARIANT_RUNS);
    printf("| %-12s | %11zu | %8.2f ms | %8.3f ms | %12zu |\n", variant.name, input_bytes,
           parsing / 1e6, baking / 1e6, variant.output_bytes);
    for (size_t i = 0; i < variant.stage_count; i++) {
        spvlto_module_free(parsed[i]);
        free((void *)variant.stages[i].words);
    }
}

int main(int argc, char **argv)
{
    struct file_contents contents;
    if (argc != 2 || file_read(argv[1], &contents))
        fail(argv[0], "give a manifest that can be read");
    struct diagnostics diagnostics = {0};
    struct manifest manifest = manifest_parse(argv[1], &contents, &diagnostics);
    if (!manifest.pipeline_count || diagnostics.error_count)
        fail(argv[1], "it has mistakes, which spvlto will name");

    puts("\nVariants from parsed modules, with --strip-debug --drop-unused:\n\n"
         "| Variant      | Input bytes | Parse, once |     Variant | Output bytes |\n"
         "| ------------ | ----------: | ----------: | ----------: | -----------: |");
    for (size_t i = 0; i < manifest.pipeline_count; i++)
        measure(&manifest.pipelines[i]);
    manifest_free(&manifest);
    free(contents.bytes);
    return EXIT_SUCCESS;
}
