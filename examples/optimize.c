/* Optimizes the pipeline whose modules are named on the command line, and says what went. */
#include <stdio.h>

#include <spvlto.h>

enum {
    MOST_STAGES = 5,
    MOST_WORDS = 1 << 18
};

int main(int argc, char **argv)
{
    static uint32_t words[MOST_STAGES][MOST_WORDS];
    spvlto_stage stages[MOST_STAGES];
    size_t count = 0;
    for (int i = 1; i < argc && count < MOST_STAGES; i++, count++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) {
            perror(argv[i]);
            return 1;
        }
        stages[count] = (spvlto_stage){.name = argv[i], .words = words[count]};
        stages[count].word_count = fread(words[count], sizeof(uint32_t), MOST_WORDS, file);
        fclose(file);
    }

    spvlto_error error;
    spvlto_pipeline *pipeline = spvlto_optimize(stages, count, NULL, &error);
    if (!pipeline) {
        fprintf(stderr, "%s: error: %s\n", error.stage ? error.stage : "pipeline", error.message);
        return 1;
    }
    for (size_t i = 0; i < spvlto_pipeline_stage_count(pipeline); i++) {
        /* result->words and result->word_count are for vkCreateShaderModule. */
        const spvlto_result *result = spvlto_pipeline_stage(pipeline, i);
        printf("%s: %zu -> %zu locations\n", spvlto_stage_name(result->kind),
               result->before.locations, result->after.locations);
    }
    spvlto_pipeline_free(pipeline);
    return 0;
}
