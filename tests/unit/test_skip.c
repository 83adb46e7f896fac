/* The names that the options `skip` and `print_after` take. */
#include <string.h>

#include "sample.h"
#include "suites.h"

static spvlto_error error;

static bool accepts(spvlto_options options)
{
    spvlto_stage stages[] = {sample_stage(), sample_fragment_stage()};
    spvlto_pipeline *pipeline = spvlto_optimize(stages, 2, &options, &error);
    bool is_accepted = pipeline != NULL;
    ck_assert(is_accepted || error.code == SPVLTO_ERROR_INVALID_ARGUMENT);
    spvlto_pipeline_free(pipeline);
    return is_accepted;
}

static void count_listing(void *user, spvlto_stage_kind stage, const char *transformation,
                          const char *text)
{
    int *counts = user;
    ck_assert_str_eq(transformation, "read");
    ck_assert_ptr_nonnull(strstr(text, "Return"));
    counts[stage == SPVLTO_STAGE_FRAGMENT]++;
}

START_TEST(skips_just_what_it_lists_as_skippable)
{
    const spvlto_transformation *each = NULL;
    size_t count = 0;
    for (; (each = spvlto_transformation_at(count)) != NULL; count++) {
        ck_assert_int_eq(accepts((spvlto_options){.skip = each->name}), each->can_skip);
        ck_assert(each->can_skip || strstr(error.message, each->name));
    }
    ck_assert_uint_gt(count, 0);
}
END_TEST

START_TEST(refuses_an_unknown_name)
{
    ck_assert(accepts((spvlto_options){.skip = "inline, unroll,"}));
    ck_assert(!accepts((spvlto_options){.skip = "inline,unrol"}));
    ck_assert_ptr_nonnull(strstr(error.message, "\"unrol\""));
    ck_assert(!accepts((spvlto_options){.print_after = "reads", .print = count_listing}));
}
END_TEST

START_TEST(prints_each_stage_once_after_reading)
{
    int counts[2] = {0};
    ck_assert(accepts(
        (spvlto_options){.print_after = "read", .print = count_listing, .print_user = counts}));
    ck_assert(counts[0] == 1 && counts[1] == 1);
}
END_TEST

TCase *skip_tests(void)
{
    TCase *tests = tcase_create("skip");
    tcase_add_test(tests, skips_just_what_it_lists_as_skippable);
    tcase_add_test(tests, refuses_an_unknown_name);
    tcase_add_test(tests, prints_each_stage_once_after_reading);
    return tests;
}
