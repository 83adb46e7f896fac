/*
 * Usage: library-bench FOLDER...
 *
 * Each folder holds one pipeline's modules. Prints their instructions, the nanoseconds that it
 * takes only to read and write them, and those that spvlto_optimize() takes.
 */
#include <stdio.h>
#include <stdlib.h>

#include "cli/batch/block_cache.h"
#include "ir/binary/read.h"
#include "ir/binary/unknown.h"
#include "ir/binary/write.h"
#include "manifest/pipeline.h"
#include "support/file.h"
#include "support/storage.h"
#include "timing.h"

enum {
    RUNS = 5
};

struct subject {
    spvlto_stage stages[SPVLTO_STAGE_FRAGMENT];
    size_t stage_count;
    spvlto_allocator allocator;
};

static void load(struct subject *subject, const char *folder, struct storage *names)
{
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= SPVLTO_STAGE_FRAGMENT; kind++) {
        const char *path = storage_printf(names, "%s/%s.spv", folder, stage_abbreviation(kind));
        struct file_contents contents;
        if (path && !file_read(path, &contents))
            subject->stages[subject->stage_count++] =
                (spvlto_stage){.name = path,
                               .words = contents.bytes,
                               .word_count = contents.size / 4,
                               .kind = kind};
    }
}

static void optimize(void *argument)
{
    const struct subject *subject = argument;
    spvlto_error error;
    spvlto_options options = {.allocator = &subject->allocator};
    spvlto_pipeline *result =
        spvlto_optimize(subject->stages, subject->stage_count, &options, &error);
    if (!result)
        fail(error.stage ? error.stage : "a folder", error.message);
    spvlto_pipeline_free(result);
}

static void copy_stage(struct ir_context *context, const spvlto_stage *stage)
{
    if (setjmp(context->on_failure))
        fail(stage->name, context->error->message);
    struct ir_binary binary = ir_open_binary(context, stage->words, stage->word_count);
    struct ir_entry_point *entry = ir_list_entry_points(context, &binary).at;
    while (entry->stage != stage->kind) /* optimize() has found it */
        entry++;
    if (!ir_find_unknown(&context->lasting, &binary).what)
        ir_write(ir_read(context, &binary, entry, NULL), false, &context->lasting);
}

static void read_and_write(void *argument)
{
    const struct subject *subject = argument;
    spvlto_error error;
    struct ir_context context = {.allocator = subject->allocator, .error = &error};
    context.lasting.context = context.scratch.context = &context;
    for (size_t i = 0; i < subject->stage_count; i++)
        copy_stage(&context, &subject->stages[i]);
    ir_arena_release(&context.lasting, &context.allocator);
    ir_arena_release(&context.scratch, &context.allocator);
}

int main(int argc, char **argv)
{
    struct block_cache blocks = {0};
    struct storage names = {0};
    size_t instructions = 0;
    double copying = 0;
    double optimizing = 0;
    for (int i = 1; i < argc; i++) {
        struct subject subject = {.allocator = block_cache_allocator(&blocks)};
        load(&subject, argv[i], &names);
        optimizing += fastest_run(optimize, &subject, RUNS);
        copying += fastest_run(read_and_write, &subject, RUNS);
        for (size_t j = 0; j < subject.stage_count; j++) {
            const spvlto_stage *stage = &subject.stages[j];
            const struct ir_binary *binary = &(struct ir_binary){stage->words, stage->word_count};
            IR_EACH_ENCODED (inst, binary)
                instructions++;
            free((void *)stage->words);
        }
    }
    printf("%zu %.0f %.0f\n", instructions, copying, optimizing);
    block_cache_free(&blocks);
    storage_free(&names);
    return EXIT_SUCCESS;
}
