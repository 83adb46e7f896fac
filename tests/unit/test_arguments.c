/* Arguments as callers really give them, and the code of each kind of error. */
#include <stdlib.h>
#include <string.h>

#include "sample.h"
#include "suites.h"

static spvlto_stage stages[2];
static spvlto_options options;
static spvlto_error error;

static void set_up(void)
{
    stages[0] = sample_stage();
    stages[1] = sample_tinted_stage();
    options = (spvlto_options){0};
}

static spvlto_pipeline *optimize(void)
{
    return spvlto_optimize(stages, 2, &options, &error);
}

/* Also undoes the mistake. */
static void assert_refused(spvlto_error_code code, const char *word)
{
    ck_assert_ptr_null(optimize());
    ck_assert_int_eq(error.code, code);
    ck_assert_msg(strstr(error.message, word), "%s", error.message);
    set_up();
}

static size_t components_sent(void)
{
    spvlto_pipeline *pipeline = optimize();
    ck_assert_ptr_nonnull(pipeline);
    size_t count = spvlto_pipeline_stage(pipeline, 0)->after.components;
    spvlto_pipeline_free(pipeline);
    return count;
}

START_TEST(true_means_on_and_false_promises_nothing)
{
    options.state.color_write_masks = (const uint8_t[]){0};
    options.state.alpha_to_coverage = SPVLTO_TOGGLE_OFF;
    ck_assert_uint_eq(components_sent(), 0);
    options.state.alpha_to_coverage = true;
    ck_assert_uint_eq(components_sent(), 1);
    options.state.alpha_to_coverage = false;
    ck_assert_uint_eq(components_sent(), 1);
    options.state.rasterizer_discard = true;
    ck_assert_uint_eq(components_sent(), 0);
}
END_TEST

START_TEST(a_null_array_with_a_count_is_refused)
{
    stages[0].words = NULL;
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`words`");
    stages[0].keep_count = 1;
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`keep`");
    stages[1].specialize_count = 1;
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`specialize`");
    stages[1].may_read_count = 1;
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`may_read`");
    stages[0].shared_need_count = 1;
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`shared_needs`");
    options.state.blend_count = 1;
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`blend`");

    ck_assert_ptr_null(spvlto_optimize(NULL, 1, NULL, &error));
    ck_assert_ptr_null(spvlto_parse(NULL, NULL, &error));
    ck_assert_ptr_null(spvlto_explain(stages, 2, NULL, SPVLTO_STAGE_VERTEX, NULL, &error));
    ck_assert(
        !spvlto_visit_entry_points(sample_words, sample_word_count, NULL, NULL, NULL, &error));
    ck_assert_int_eq(error.code, SPVLTO_ERROR_INVALID_ARGUMENT);
}
END_TEST

static void *allocate_nothing(void *user, size_t size)
{
    (void)user;
    (void)size;
    return NULL;
}

static void release_to_nowhere(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

START_TEST(a_zeroed_allocator_is_the_default)
{
    options.allocator = &(spvlto_allocator){0};
    ck_assert_uint_eq(components_sent(), 1);
    options.allocator = &(spvlto_allocator){.release = release_to_nowhere};
    assert_refused(SPVLTO_ERROR_INVALID_ARGUMENT, "`allocate`");
}
END_TEST

START_TEST(each_kind_of_error_has_its_code)
{
    options.allocator = &(spvlto_allocator){.allocate = allocate_nothing};
    assert_refused(SPVLTO_ERROR_OUT_OF_MEMORY, "memory");
    stages[0].word_count = 3;
    assert_refused(SPVLTO_ERROR_INVALID_MODULE, "truncated");
    stages[0].entry = "absent";
    assert_refused(SPVLTO_ERROR_NOT_FOUND, "absent");
    stages[1].specialize = &(spvlto_constant){.id = 9};
    stages[1].specialize_count = 1;
    assert_refused(SPVLTO_ERROR_SPECIALIZATION, "9");
    stages[1] = stages[0];
    assert_refused(SPVLTO_ERROR_MISMATCH, "second");
    stages[0].word_count = (size_t)1 << 27;
    assert_refused(SPVLTO_ERROR_LIMIT, "limit");
}
END_TEST

static const spvlto_constant red = {"red", .type = SPVLTO_CONSTANT_REAL, .value.real = 2};
static const spvlto_constant red_by_id = {.type = SPVLTO_CONSTANT_INTEGER, .value.integer = 2};
static const spvlto_constant other_red = {"red", .type = SPVLTO_CONSTANT_REAL, .value.real = 3};
static const spvlto_constant green = {.id = 1, .type = SPVLTO_CONSTANT_REAL, .value.real = 5};

static spvlto_pipeline *bake(const spvlto_module *parsed, const spvlto_constant *constants,
                             size_t count)
{
    stages[1] = parsed ? (spvlto_stage){.parsed = parsed} : sample_tinted_stage();
    stages[1].specialize = constants;
    stages[1].specialize_count = count;
    return optimize();
}

static void assert_same(spvlto_pipeline *actual, const spvlto_pipeline *expected)
{
    ck_assert(have_same_stage(actual, expected, 1));
    spvlto_pipeline_free(actual);
}

START_TEST(constants_are_baked_beside_a_parsed_module)
{
    spvlto_pipeline *one = bake(NULL, &red, 1);
    spvlto_pipeline *both = bake(NULL, (spvlto_constant[]){red, green}, 2);
    ck_assert(!have_same_stage(one, both, 1));
    spvlto_stage stage = sample_tinted_stage();
    spvlto_module *open = spvlto_parse(&stage, NULL, &error);
    stage.specialize = &red;
    stage.specialize_count = 1;
    spvlto_module *baked = spvlto_parse(&stage, NULL, &error);

    assert_same(bake(open, &red, 1), one);
    assert_same(bake(baked, NULL, 0), one);
    assert_same(bake(baked, &red, 1), one);
    assert_same(bake(baked, &red_by_id, 1), one);
    assert_same(bake(baked, &green, 1), both);
    assert_same(bake(baked, (spvlto_constant[]){green, red}, 2), both);
    ck_assert_ptr_null(bake(baked, &other_red, 1));
    ck_assert_int_eq(error.code, SPVLTO_ERROR_SPECIALIZATION);
    ck_assert_ptr_nonnull(strstr(error.message, "another value"));

    spvlto_module_free(open);
    spvlto_module_free(baked);
    spvlto_pipeline_free(one);
    spvlto_pipeline_free(both);
}
END_TEST

/* Fields follow it in spvlto_options, so new state must come out of `reserved`. */
START_TEST(the_state_keeps_its_size)
{
    ck_assert_uint_eq(sizeof(spvlto_state), 4 * sizeof(void *) + 144);
}
END_TEST

TCase *argument_tests(void)
{
    TCase *tests = tcase_create("arguments");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, true_means_on_and_false_promises_nothing);
    tcase_add_test(tests, a_null_array_with_a_count_is_refused);
    tcase_add_test(tests, a_zeroed_allocator_is_the_default);
    tcase_add_test(tests, each_kind_of_error_has_its_code);
    tcase_add_test(tests, constants_are_baked_beside_a_parsed_module);
    tcase_add_test(tests, the_state_keeps_its_size);
    return tests;
}
