/* The module reader. Whatever it accepts must be sound IR, which can be copied and written. */
#include "ir/binary/write.h"
#include "ir/check.h"
#include "ir/copy.h"
#include "link/original.h"
#include "target.h"

enum {
    MAX_ENTRY_POINTS = 4
};

struct input {
    const uint32_t *words;
    size_t word_count;
    int entry_points;
};

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static void read_and_write(struct ir_context *context, const spvlto_stage *stage)
{
    if (setjmp(context->on_failure))
        return;
    struct ir_module *module = read_original(context, stage, NULL).module;
    if (!module)
        return;
    const char *fault = ir_check(module);
    if (fault)
        report_finding(fault);
    ir_write(ir_copy_module(context, module), false, &context->lasting);
}

static void read_entry_point(void *user, spvlto_stage_kind kind, const char *name)
{
    struct input *input = user;
    if (++input->entry_points > MAX_ENTRY_POINTS)
        return;
    spvlto_error error;
    struct ir_context context = {{allocate, release, NULL}, .error = &error};
    context.lasting.context = context.scratch.context = &context;
    read_and_write(&context,
                   &(spvlto_stage){"module", input->words, input->word_count, kind, .entry = name});
    ir_arena_release(&context.lasting, &context.allocator);
    ir_arena_release(&context.scratch, &context.allocator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t *words = copy_of(data, size - size % sizeof *words, 0);
    struct input input = {words, size / sizeof *words, 0};
    spvlto_visit_entry_points(words, input.word_count, read_entry_point, &input, NULL, NULL);
    if (!input.entry_points)
        read_entry_point(&input, SPVLTO_STAGE_ANY, NULL);
    free(words);
    return 0;
}
