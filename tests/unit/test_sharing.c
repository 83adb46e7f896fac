/* One module in several pipelines: parsed once, asked for its liveness, and shared. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"
#include "suites.h"

enum {
    DEPTH_ONLY = 1, /* as a count of stages */
    WITH_FRAGMENT = 2,
    THREAD_COUNT = 8,
    ROUNDS = 20
};

static spvlto_stage stages[2];
static spvlto_error error;

static void set_up(void)
{
    stages[0] = sample_stage();
    stages[1] = sample_fragment_stage();
}

/* Leaves the stage with nothing but the parsed module. */
static spvlto_module *parse_vertex_stage(void)
{
    spvlto_module *module = spvlto_parse(&stages[0], NULL, &error);
    ck_assert_ptr_nonnull(module);
    stages[0] = (spvlto_stage){.name = "parsed", .parsed = module};
    return module;
}

START_TEST(parsing_refuses_what_optimizing_refuses)
{
    spvlto_error expected;
    stages[0].entry = "absent";
    ck_assert_ptr_null(spvlto_optimize(stages, 1, NULL, &expected));
    ck_assert_ptr_null(spvlto_parse(stages, NULL, &error));
    ck_assert_str_eq(error.stage, "sample");
    ck_assert_str_eq(error.message, expected.message);
}
END_TEST

struct worker {
    pthread_t thread;
    size_t stage_count;
    spvlto_pipeline *expected;
    int matches;
};

static void *optimize_repeatedly(void *argument)
{
    struct worker *worker = argument;
    for (int round = 0; round < ROUNDS; round++) {
        spvlto_error own_error;
        spvlto_pipeline *pipeline = spvlto_optimize(stages, worker->stage_count, NULL, &own_error);
        worker->matches += have_same_stage(pipeline, worker->expected, 0) &&
                           have_same_stage(pipeline, worker->expected, worker->stage_count - 1);
        spvlto_pipeline_free(pipeline);
    }
    return NULL;
}

START_TEST(threads_get_from_one_parsed_module_what_its_words_give)
{
    struct worker workers[THREAD_COUNT] = {0};
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        workers[i].stage_count = i % 2 ? DEPTH_ONLY : WITH_FRAGMENT;
        workers[i].expected = spvlto_optimize(stages, workers[i].stage_count, NULL, &error);
    }
    ck_assert(!have_same_stage(workers[0].expected, workers[1].expected, 0));

    spvlto_module *module = parse_vertex_stage();
    for (size_t i = 0; i < THREAD_COUNT; i++)
        ck_assert(!pthread_create(&workers[i].thread, NULL, optimize_repeatedly, &workers[i]));
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        ck_assert(!pthread_join(workers[i].thread, NULL));
        ck_assert_int_eq(workers[i].matches, ROUNDS);
        spvlto_pipeline_free(workers[i].expected);
    }
    spvlto_module_free(module);
}
END_TEST

START_TEST(liveness_names_the_components_that_are_read)
{
    size_t stage_count = (size_t)_i;
    spvlto_pipeline *pipeline = spvlto_find_liveness(stages, stage_count, NULL, &error);
    ck_assert_ptr_nonnull(pipeline);
    const spvlto_result *vertex = spvlto_pipeline_stage(pipeline, 0);
    ck_assert_ptr_null(vertex->words);
    uint32_t fog = 0;
    int positions = 0;
    for (size_t i = 0; i < vertex->live_output_count; i++) {
        const spvlto_live_output *output = spvlto_result_live_output(vertex, i);
        if (output->builtin) {
            ck_assert_str_eq(output->builtin, "Position");
            positions++;
        } else {
            ck_assert_str_eq(output->name, "fog");
            ck_assert_uint_eq(output->location, 3);
            fog |= output->components;
        }
    }
    ck_assert_int_eq(positions, 1);
    ck_assert_uint_eq(fog, stage_count == WITH_FRAGMENT ? 1 << 1 : 0);
    ck_assert_ptr_null(spvlto_result_live_output(vertex, vertex->live_output_count));
    spvlto_pipeline_free(pipeline);
}
END_TEST

/* Shares the vertex stage, and adds what one pipeline needs of it to `needs`. */
static void merge_needs(uint8_t *needs, size_t capacity, size_t stage_count)
{
    spvlto_stage plain[] = {sample_stage(), sample_fragment_stage()};
    spvlto_pipeline *pipeline = spvlto_find_liveness(plain, stage_count, NULL, &error);
    ck_assert_ptr_nonnull(pipeline);
    const spvlto_result *vertex = spvlto_pipeline_stage(pipeline, 0);
    ck_assert_uint_le(vertex->need_count, capacity);
    for (size_t i = 0; i < vertex->need_count; i++)
        needs[i] |= vertex->needs[i];
    stages[0].shared = true;
    stages[0].shared_needs = needs;
    stages[0].shared_need_count = vertex->need_count;
    spvlto_pipeline_free(pipeline);
}

START_TEST(a_shared_stage_is_the_same_in_each_pipeline)
{
    static uint8_t needs[64];
    merge_needs(needs, sizeof needs, DEPTH_ONLY);
    merge_needs(needs, sizeof needs, WITH_FRAGMENT);
    spvlto_pipeline *depth = spvlto_optimize(stages, DEPTH_ONLY, NULL, &error);
    spvlto_pipeline *color = spvlto_optimize(stages, WITH_FRAGMENT, NULL, &error);
    ck_assert(have_same_stage(depth, color, 0));
    ck_assert_uint_eq(spvlto_pipeline_stage(depth, 0)->after.locations, 1);
    spvlto_pipeline_free(depth);
    spvlto_pipeline_free(color);
}
END_TEST

static void assert_needs_are_refused(size_t stage_count)
{
    ck_assert_ptr_null(spvlto_optimize(stages, stage_count, NULL, &error));
    ck_assert_str_eq(error.stage, "sample");
    ck_assert_ptr_nonnull(strstr(error.message, "shared needs lack"));
}

START_TEST(needs_that_do_not_cover_the_pipeline_are_refused)
{
    static uint8_t needs[64];
    merge_needs(needs, sizeof needs, DEPTH_ONLY);
    assert_needs_are_refused(WITH_FRAGMENT);
    stages[0].shared_need_count--;
    assert_needs_are_refused(DEPTH_ONLY);
}
END_TEST

/* `user` points to the number of allocations that will still succeed. */
static void *allocate_some(void *user, size_t size)
{
    size_t *left = user;
    if (*left == 0)
        return NULL;
    --*left;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

START_TEST(a_set_gives_a_shader_one_module_and_survives_failed_allocations)
{
    spvlto_member members[] = {{stages, DEPTH_ONLY, (size_t[]){7}, NULL},
                               {stages, WITH_FRAGMENT, (size_t[]){7, 1}, NULL},
                               {stages, WITH_FRAGMENT, (size_t[]){7, 2}, NULL}};
    spvlto_set *set = NULL;
    for (size_t limit = 0; !set; limit++) {
        size_t left = limit;
        spvlto_options options = {.allocator = &(spvlto_allocator){allocate_some, release, &left}};
        set = spvlto_optimize_set(members, 3, &options, &error);
        ck_assert(set || error.code == SPVLTO_ERROR_OUT_OF_MEMORY);
    }
    ck_assert_uint_eq(spvlto_pipeline_stage_count(spvlto_set_pipeline(set, 0)), DEPTH_ONLY);
    ck_assert(have_same_stage(spvlto_set_pipeline(set, 0), spvlto_set_pipeline(set, 2), 0));
    ck_assert_uint_gt(spvlto_pipeline_stage(spvlto_set_pipeline(set, 0), 0)->after.locations, 0);
    ck_assert_ptr_null(spvlto_set_pipeline(set, 3));
    spvlto_set_free(set);

    members[1].stage_count = 0;
    ck_assert_ptr_null(spvlto_optimize_set(members, 3, NULL, &error));
    ck_assert_str_eq(error.message, "the pipeline has no stages");
}
END_TEST

TCase *sharing_tests(void)
{
    TCase *tests = tcase_create("sharing");
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, parsing_refuses_what_optimizing_refuses);
    tcase_add_test(tests, threads_get_from_one_parsed_module_what_its_words_give);
    tcase_add_loop_test(tests, liveness_names_the_components_that_are_read, DEPTH_ONLY,
                        WITH_FRAGMENT + 1);
    tcase_add_test(tests, a_shared_stage_is_the_same_in_each_pipeline);
    tcase_add_test(tests, needs_that_do_not_cover_the_pipeline_are_refused);
    tcase_add_test(tests, a_set_gives_a_shader_one_module_and_survives_failed_allocations);
    return tests;
}
