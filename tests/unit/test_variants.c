/* Constants as Vulkan holds them, baked from words and from parsed modules. */
#include <pthread.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#include "sample.h"
#include "suites.h"

enum {
    IS_FOGGY,
    GAIN,
    UNUSED_DOUBLE,
    ABSENT,
    THREAD_COUNT = 8,
    ROUNDS = 20
};

struct material {
    VkBool32 is_foggy;
    float gain;
    double unused;
};

static const VkSpecializationMapEntry whole_map[] = {
    {IS_FOGGY, 0, 4}, {GAIN, 4, 4}, {UNUSED_DOUBLE, 8, 8}, {ABSENT, 1, 3}};

static VkSpecializationInfo info_of(const struct material *material)
{
    return (VkSpecializationInfo){4, whole_map, sizeof *material, material};
}

static spvlto_error error;

/* The vertex stage gets the same constants, and has none of them. */
static spvlto_pipeline *bake(spvlto_stage fragment, const VkSpecializationInfo *info,
                             spvlto_error *failure)
{
    spvlto_stage stages[] = {sample_stage(), fragment};
    stages[0].specialization_info = stages[1].specialization_info = info;
    return spvlto_optimize(stages, 2, NULL, failure);
}

static spvlto_stage with_values(const spvlto_constant *values, size_t count)
{
    spvlto_stage stage = sample_switched_stage();
    stage.specialize = values;
    stage.specialize_count = count;
    return stage;
}

/* Frees both. */
static void assert_same(spvlto_pipeline *a, spvlto_pipeline *b)
{
    ck_assert(have_same_stage(a, b, 0) && have_same_stage(a, b, 1));
    spvlto_pipeline_free(a);
    spvlto_pipeline_free(b);
}

static void assert_refused(VkSpecializationInfo info, spvlto_error_code code, const char *text)
{
    ck_assert_ptr_null(bake(sample_switched_stage(), &info, &error));
    ck_assert_int_eq(error.code, code);
    ck_assert_msg(strstr(error.message, text), "%s", error.message);
}

static bool has_word(const spvlto_result *result, uint32_t word)
{
    for (size_t i = 0; i < result->word_count; i++)
        if (result->words[i] == word)
            return true;
    return false;
}

static const spvlto_constant clear_values[] = {
    {.id = IS_FOGGY, SPVLTO_CONSTANT_BOOLEAN, .value.boolean = false},
    {.id = GAIN, SPVLTO_CONSTANT_REAL, .value.real = 2},
    {.id = UNUSED_DOUBLE, SPVLTO_CONSTANT_REAL, .value.real = 0.1},
};

START_TEST(the_bytes_are_read_as_the_type_of_the_constant)
{
    VkSpecializationInfo info = info_of(&(struct material){VK_FALSE, 2.0F, 0.1});
    spvlto_pipeline *pipeline = bake(sample_switched_stage(), &info, &error);
    ck_assert_ptr_nonnull(pipeline);
    ck_assert(has_word(spvlto_pipeline_stage(pipeline, 1), 0x40000000));
    ck_assert_uint_eq(spvlto_pipeline_stage(pipeline, 0)->after.locations, 0);
    assert_same(pipeline, bake(with_values(clear_values, 3), NULL, &error));
}
END_TEST

START_TEST(a_nan_keeps_its_bits)
{
    const uint32_t data[] = {VK_FALSE, 0x7FA01234};
    VkSpecializationInfo info = {2, whole_map, sizeof data, data};
    spvlto_pipeline *pipeline = bake(sample_switched_stage(), &info, &error);
    ck_assert(has_word(spvlto_pipeline_stage(pipeline, 1), data[1]));
    spvlto_pipeline_free(pipeline);
}
END_TEST

START_TEST(a_boolean_is_true_unless_it_is_zero)
{
    VkSpecializationInfo one = info_of(&(struct material){.is_foggy = VK_TRUE});
    VkSpecializationInfo high = info_of(&(struct material){.is_foggy = 0x100});
    spvlto_pipeline *pipeline = bake(sample_switched_stage(), &high, &error);
    ck_assert_uint_eq(spvlto_pipeline_stage(pipeline, 0)->after.locations, 1);
    assert_same(pipeline, bake(sample_switched_stage(), &one, &error));
}
END_TEST

START_TEST(a_constant_without_an_entry_stays_open_and_data_may_be_unaligned)
{
    unsigned char data[5] = {0};
    memcpy(data + 1, &(float){2}, sizeof(float));
    VkSpecializationInfo info = {1, &(VkSpecializationMapEntry){GAIN, 1, 4}, sizeof data, data};
    spvlto_pipeline *pipeline = bake(sample_switched_stage(), &info, &error);
    ck_assert_uint_eq(spvlto_pipeline_stage(pipeline, 0)->after.locations, 1);
    assert_same(pipeline, bake(with_values(clear_values + GAIN, 1), NULL, &error));
}
END_TEST

START_TEST(an_empty_map_bakes_nothing)
{
    assert_same(bake(sample_switched_stage(), &(VkSpecializationInfo){0}, &error),
                bake(sample_switched_stage(), NULL, &error));
}
END_TEST

START_TEST(a_map_that_vulkan_forbids_is_refused)
{
    const uint32_t data[2] = {0};
    const VkSpecializationMapEntry one_byte = {IS_FOGGY, 0, 1}, past_the_end = {GAIN, 6, 4},
                                   wrapping = {GAIN, 4, SIZE_MAX},
                                   twice[] = {{GAIN, 0, 4}, {GAIN, 4, 4}};
    assert_refused((VkSpecializationInfo){1, &one_byte, 8, data}, SPVLTO_ERROR_SPECIALIZATION,
                   "needs a map entry of 4 bytes");
    assert_refused((VkSpecializationInfo){2, twice, 8, data}, SPVLTO_ERROR_SPECIALIZATION, "twice");
    assert_refused((VkSpecializationInfo){1, &past_the_end, 8, data}, SPVLTO_ERROR_INVALID_ARGUMENT,
                   "outside the data");
    assert_refused((VkSpecializationInfo){1, &wrapping, 8, data}, SPVLTO_ERROR_INVALID_ARGUMENT,
                   "outside the data");
    assert_refused((VkSpecializationInfo){1, NULL, 8, data}, SPVLTO_ERROR_INVALID_ARGUMENT,
                   "pMapEntries");
    assert_refused((VkSpecializationInfo){1, twice, 8, NULL}, SPVLTO_ERROR_INVALID_ARGUMENT,
                   "pData");
}
END_TEST

START_TEST(a_lone_module_is_baked_alike_from_its_words_and_when_parsed)
{
    VkSpecializationInfo info = info_of(&(struct material){VK_FALSE, 2.0F, 0});
    spvlto_stage stage = sample_switched_stage();
    spvlto_module *module = spvlto_parse(&stage, NULL, &error);
    spvlto_stage parsed = {.parsed = module};
    stage.specialization_info = parsed.specialization_info = &info;
    spvlto_pipeline *expected = spvlto_optimize_module(&stage, NULL, &error);
    spvlto_pipeline *actual = spvlto_optimize_module(&parsed, NULL, &error);
    ck_assert(have_same_stage(actual, expected, 0));
    ck_assert(has_word(spvlto_pipeline_stage(actual, 0), 0x40000000));
    spvlto_pipeline_free(expected);
    spvlto_pipeline_free(actual);
    spvlto_module_free(module);
}
END_TEST

struct worker {
    pthread_t thread;
    const spvlto_module *module;
    struct material material;
    spvlto_pipeline *expected;
    int matches;
};

static void *bake_repeatedly(void *argument)
{
    struct worker *worker = argument;
    VkSpecializationInfo info = info_of(&worker->material);
    for (int round = 0; round < ROUNDS; round++) {
        spvlto_pipeline *pipeline = bake((spvlto_stage){.parsed = worker->module}, &info, NULL);
        worker->matches += have_same_stage(pipeline, worker->expected, 0) &&
                           have_same_stage(pipeline, worker->expected, 1);
        spvlto_pipeline_free(pipeline);
    }
    return NULL;
}

START_TEST(threads_bake_from_one_parsed_module_what_its_words_give)
{
    spvlto_stage stage = sample_switched_stage();
    spvlto_module *module = spvlto_parse(&stage, NULL, &error);
    struct worker workers[THREAD_COUNT];
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        workers[i] = (struct worker){.module = module, .material = {i % 2, (float)i, 0}};
        VkSpecializationInfo info = info_of(&workers[i].material);
        workers[i].expected = bake(stage, &info, &error);
    }
    ck_assert(!have_same_stage(workers[0].expected, workers[2].expected, 1));

    for (size_t i = 0; i < THREAD_COUNT; i++)
        ck_assert(!pthread_create(&workers[i].thread, NULL, bake_repeatedly, &workers[i]));
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        ck_assert(!pthread_join(workers[i].thread, NULL));
        ck_assert_int_eq(workers[i].matches, ROUNDS);
        spvlto_pipeline_free(workers[i].expected);
    }
    spvlto_module_free(module);
}
END_TEST

TCase *variant_tests(void)
{
    TCase *tests = tcase_create("variants");
    tcase_add_test(tests, the_bytes_are_read_as_the_type_of_the_constant);
    tcase_add_test(tests, a_nan_keeps_its_bits);
    tcase_add_test(tests, a_boolean_is_true_unless_it_is_zero);
    tcase_add_test(tests, a_constant_without_an_entry_stays_open_and_data_may_be_unaligned);
    tcase_add_test(tests, an_empty_map_bakes_nothing);
    tcase_add_test(tests, a_map_that_vulkan_forbids_is_refused);
    tcase_add_test(tests, a_lone_module_is_baked_alike_from_its_words_and_when_parsed);
    tcase_add_test(tests, threads_bake_from_one_parsed_module_what_its_words_give);
    return tests;
}
