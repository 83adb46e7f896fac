/* Parses a vertex and a fragment module once, and bakes two variants as an engine would. */
#include <stdio.h>

#include <spvlto.h>
#include <vulkan/vulkan_core.h>

enum {
    STAGE_COUNT = 2,
    MOST_WORDS = 1 << 18
};

struct material {
    VkBool32 is_foggy;
    float exposure;
};

static const VkSpecializationMapEntry entries[] = {
    {0, offsetof(struct material, is_foggy), sizeof(VkBool32)},
    {1, offsetof(struct material, exposure), sizeof(float)},
};

/* The module borrows `words`. */
static spvlto_module *parse(const char *path, uint32_t *words)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return NULL;
    }
    spvlto_stage stage = {path, words, .word_count = fread(words, sizeof *words, MOST_WORDS, file)};
    fclose(file);
    spvlto_error error;
    spvlto_module *module = spvlto_parse(&stage, NULL, &error);
    if (!module)
        fprintf(stderr, "%s: error: %s\n", path, error.message);
    return module;
}

static bool bake(const spvlto_module *vertex, const spvlto_module *fragment,
                 struct material material)
{
    spvlto_error error;
    VkSpecializationInfo info = {2, entries, sizeof material, &material};
    spvlto_stage stages[] = {{.parsed = vertex, .specialization_info = &info},
                             {.parsed = fragment, .specialization_info = &info}};
    spvlto_pipeline *pipeline = spvlto_optimize(stages, STAGE_COUNT, NULL, &error);
    if (!pipeline) {
        fprintf(stderr, "error: %s\n", error.message);
        return false;
    }
    /* Each stage's words are for vkCreateShaderModule. */
    printf("%s: %zu locations\n", material.is_foggy ? "foggy" : "clear",
           spvlto_pipeline_stage(pipeline, 0)->after.locations);
    spvlto_pipeline_free(pipeline);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 1 + STAGE_COUNT) {
        fputs("usage: specialize VERTEX.spv FRAGMENT.spv\n", stderr);
        return 2;
    }
    static uint32_t words[STAGE_COUNT][MOST_WORDS];
    spvlto_module *vertex = parse(argv[1], words[0]);
    spvlto_module *fragment = parse(argv[2], words[1]);
    bool succeeded = vertex && fragment &&
                     bake(vertex, fragment, (struct material){VK_TRUE, 2.0F}) &&
                     bake(vertex, fragment, (struct material){VK_FALSE, 1.0F});
    spvlto_module_free(vertex);
    spvlto_module_free(fragment);
    return succeeded ? 0 : 1;
}
