/* The whole optimizer, through spvlto.h. Any error will do, except one that blames the IR. */
#include <vulkan/vulkan_core.h>

#include "modules.h"
#include "spvlto.h"
#include "target.h"

enum {
    MAPPED_COUNT = 16
};

/* The low half of the first module's settings chooses these. Zero is the defaults. */
struct choices {
    spvlto_options options;
    uint8_t masks[2];
    bool blend[1];
};

/* The high half of each module's settings chooses these. */
struct stage_choices {
    spvlto_output keep;
    spvlto_constant constant;
    uint32_t mapped_values[MAPPED_COUNT];
    VkSpecializationMapEntry map[MAPPED_COUNT];
    VkSpecializationInfo info;
    spvlto_module *parsed;
};

static const spvlto_resource readable[] = {
    {.push_constants = true},
    {.binding = 0},
    {.binding = 1},
    {.set = 1},
};

static uint32_t take(uint32_t *settings, uint32_t bit_count)
{
    uint32_t bits = *settings & ((1U << bit_count) - 1);
    *settings >>= bit_count;
    return bits;
}

static void choose_options(struct choices *choices, uint32_t settings)
{
    static const uint32_t limits[] = {0, 1, 4, UINT32_MAX};
    spvlto_options *options = &choices->options;
    options->move_code = take(&settings, 1);
    options->details = take(&settings, 1);
    options->no_pack = take(&settings, 2) == 3;
    options->strip_debug = take(&settings, 1);
    options->drop_unused = take(&settings, 1);
    options->scalar_replacement_limit = limits[take(&settings, 2)];
    if (!take(&settings, 1))
        return;
    uint32_t state = take(&settings, 7);
    choices->masks[0] = state % 16;
    choices->masks[1] = state / 8 % 16;
    choices->blend[0] = state % 2;
    options->state = (spvlto_state){
        .topology = (spvlto_topology)(state % 5),
        .polygon_mode = (spvlto_polygon_mode)(state / 5 % 4),
        .color_write_masks = choices->masks,
        .color_write_mask_count = state % 3,
        .blend = choices->blend,
        .blend_count = 1,
        .alpha_to_coverage = (spvlto_toggle)(state / 3 % 3),
        .rasterizer_discard = (spvlto_toggle)(state % 7 % 3),
    };
}

/* Gives small values to the first SpecIds. */
static const VkSpecializationInfo *choose_mapped_values(struct stage_choices *choices,
                                                        uint32_t settings)
{
    for (uint32_t id = 0; id < MAPPED_COUNT; id++) {
        choices->mapped_values[id] = settings >> id & 3;
        choices->map[id] = (VkSpecializationMapEntry){id, id * 4, 4};
    }
    choices->info = (VkSpecializationInfo){MAPPED_COUNT, choices->map,
                                           sizeof choices->mapped_values, choices->mapped_values};
    return &choices->info;
}

static void choose_stage(spvlto_stage *stage, struct stage_choices *choices, uint32_t settings)
{
    const VkSpecializationInfo *info = choose_mapped_values(choices, settings);
    settings >>= 16;
    stage->shared = take(&settings, 2) == 3;
    stage->may_read = readable;
    stage->may_read_count = take(&settings, 1) ? sizeof readable / sizeof *readable : 0;
    stage->keep = &choices->keep;
    stage->keep_count = take(&settings, 3) == 7;
    choices->keep.name = take(&settings, 1) ? "PointSize" : NULL;
    stage->specialize = &choices->constant;
    uint32_t way_to_bake = take(&settings, 3);
    stage->specialize_count = way_to_bake == 7;
    choices->constant.id = choices->keep.location = take(&settings, 1);
    choices->constant.type = SPVLTO_CONSTANT_INTEGER;
    choices->constant.value.integer = take(&settings, 2);
    if (take(&settings, 1))
        stage->parsed = choices->parsed = spvlto_parse(stage, NULL, NULL);
    stage->specialization_info = way_to_bake % 2 && way_to_bake != 7 ? info : NULL;
}

/* Only the start of a message counts: the rest may quote the input. */
static void check_outcome(const spvlto_pipeline *pipeline, const spvlto_error *error)
{
    static const char own_fault[] = "broken IR";
    if (!pipeline &&
        (!error->message[0] || strncmp(error->message, own_fault, strlen(own_fault)) == 0))
        report_finding(error->message);
}

/* A shared stage is given the needs that its own pipeline has of it. */
static spvlto_pipeline *find_needs(spvlto_stage *stages, size_t count,
                                   const spvlto_options *options)
{
    bool any_shared = false;
    for (size_t i = 0; i < count; i++)
        any_shared |= stages[i].shared;
    if (!any_shared)
        return NULL;
    spvlto_error error = {0};
    spvlto_pipeline *liveness = spvlto_find_liveness(stages, count, options, &error);
    check_outcome(liveness, &error);
    for (size_t i = 0; liveness && i < spvlto_pipeline_stage_count(liveness); i++) {
        const spvlto_result *result = spvlto_pipeline_stage(liveness, i);
        stages[result->source].shared_needs = result->needs;
        stages[result->source].shared_need_count = result->need_count;
    }
    return liveness;
}

/* The top bits of the first module's settings ask why an output of some stage is live or dead. */
static void explain(const spvlto_stage *stages, size_t count, const spvlto_options *options)
{
    uint32_t choice = count ? stages[0].words[SETTINGS_WORD] : 0;
    if (choice >> 30 != 3)
        return;
    static const spvlto_output outputs[] = {{.location = 0}, {.location = 1}, {.name = "Position"}};
    spvlto_stage_kind kind = choice % 2 ? SPVLTO_STAGE_VERTEX : (spvlto_stage_kind)(choice % 7 + 1);
    spvlto_error error = {0};
    spvlto_pipeline *explained =
        spvlto_explain(stages, count, options, kind, &outputs[choice % 3], &error);
    check_outcome(explained, &error);
    spvlto_pipeline_free(explained);
}

/* A module by itself, with edits that its settings choose. */
static void transform_alone(spvlto_stage module, spvlto_options options)
{
    uint32_t settings = module.words[SETTINGS_WORD] >> 4;
    spvlto_constant value = {.id = take(&settings, 1)};
    value.value.integer = take(&settings, 1);
    value.type = (spvlto_constant_type)(take(&settings, 2) % 3);
    options.spec_defaults = &value;
    options.spec_default_count = take(&settings, 1);
    options.no_optimize = take(&settings, 1);
    options.may_be_illegal = take(&settings, 1);
    options.freeze_spec_constants = take(&settings, 1);
    options.strip_nonsemantic = take(&settings, 1);
    options.compact_ids = take(&settings, 1);
    spvlto_error error = {0};
    spvlto_pipeline *pipeline = spvlto_optimize_module(&module, &options, &error);
    check_outcome(pipeline, &error);
    spvlto_pipeline_free(pipeline);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t *words = copy_of(data, size, 0);
    struct modules modules = find_modules(words, size / sizeof *words);
    struct choices choices = {0};
    struct stage_choices stage_choices[MAX_MODULES] = {0};
    spvlto_stage stages[MAX_MODULES] = {0};
    uint32_t *copies[MAX_MODULES] = {0};
    choose_options(&choices, modules.count ? words[SETTINGS_WORD] : 0);
    for (size_t i = 0; i < modules.count; i++) {
        stages[i].word_count = modules.starts[i + 1] - modules.starts[i];
        stages[i].words = copies[i] =
            copy_of(words + modules.starts[i], stages[i].word_count * sizeof *words, 0);
        choose_stage(&stages[i], &stage_choices[i], copies[i][SETTINGS_WORD]);
    }

    spvlto_pipeline *liveness = find_needs(stages, modules.count, &choices.options);
    explain(stages, modules.count, &choices.options);
    spvlto_error error = {0};
    spvlto_pipeline *pipeline = spvlto_optimize(stages, modules.count, &choices.options, &error);
    check_outcome(pipeline, &error);
    spvlto_pipeline_free(pipeline);
    if (modules.count == 1)
        transform_alone(stages[0], choices.options);

    spvlto_pipeline_free(liveness);
    for (size_t i = 0; i < modules.count; i++) {
        spvlto_module_free(stage_choices[i].parsed);
        free(copies[i]);
    }
    free(words);
    return 0;
}
