#include "sample_ir.h"

#include "heap.h"
#include "ir/binary/read.h"
#include "sample.h"

static spvlto_error error;
static struct ir_context context;
struct ir_module *module;
struct ir_block *entry, *then, *merge;

struct ir_module *read_words(const uint32_t *words, size_t count)
{
    struct ir_binary binary = ir_open_binary(&context, words, count);
    return ir_read(&context, &binary, ir_list_entry_points(&context, &binary).at, NULL);
}

void read_sample(void)
{
    context = (struct ir_context){
        {allocate, release, NULL}, {.context = &context}, {.context = &context}, .error = &error};
    module = read_words(sample_words, sample_word_count);
    entry = module->entry->blocks.at[0];
    then = module->entry->blocks.at[1];
    merge = module->entry->blocks.at[2];
}

void free_sample(void)
{
    ir_arena_release(&context.lasting, &context.allocator);
    ir_arena_release(&context.scratch, &context.allocator);
}
