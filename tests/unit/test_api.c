#include <stdlib.h>

#include "ir/binary/binary.h"
#include "sample.h"
#include "suites.h"

START_TEST(reports_what_a_depth_only_pipeline_loses)
{
    spvlto_stage stage = sample_stage();
    spvlto_error error;
    spvlto_pipeline *pipeline = spvlto_optimize(&stage, 1, NULL, &error);
    ck_assert_ptr_nonnull(pipeline);
    const spvlto_result *result = spvlto_pipeline_stage(pipeline, 0);
    const spvlto_elimination *fog = spvlto_result_elimination(result, 0);
    ck_assert_str_eq(result->entry, "main");
    ck_assert_uint_eq(result->before.components, 4);
    ck_assert_uint_eq(result->after.components, 0);
    ck_assert(!result->position_may_vary);
    ck_assert_str_eq(fog->name, "fog");
    ck_assert_uint_eq(fog->location, 3);
    ck_assert_uint_eq(fog->components, 0xF);
    ck_assert_ptr_null(spvlto_result_elimination(result, 1));
    ck_assert_ptr_null(spvlto_pipeline_stage(pipeline, 1));
    spvlto_pipeline_free(pipeline);
}
END_TEST

START_TEST(a_position_may_vary_if_it_is_not_made_invariant)
{
    spvlto_stage stage = sample_stage();
    spvlto_options options = {.no_invariant_position = true};
    spvlto_pipeline *pipeline = spvlto_optimize(&stage, 1, &options, NULL);
    ck_assert_ptr_nonnull(pipeline);
    ck_assert(spvlto_pipeline_stage(pipeline, 0)->position_may_vary);
    spvlto_pipeline_free(pipeline);
}
END_TEST

START_TEST(an_invariant_position_does_not_vary)
{
    uint32_t *words = malloc(sizeof *words * (sample_word_count + 3));
    ck_assert_ptr_nonnull(words);
    size_t count = IR_HEADER_WORDS;
    memcpy(words, sample_words, sizeof *words * count);
    for (size_t at = count; at < sample_word_count; at += ir_word_count(sample_words + at)) {
        const uint32_t *inst = sample_words + at;
        if (ir_opcode(inst) == SpvOpDecorate && inst[2] == SpvDecorationBuiltIn) {
            words[count++] = 3 << SpvWordCountShift | SpvOpDecorate;
            words[count++] = inst[1];
            words[count++] = SpvDecorationInvariant;
        }
        memcpy(words + count, inst, sizeof *words * ir_word_count(inst));
        count += ir_word_count(inst);
    }
    spvlto_stage stage = {.name = "invariant", .words = words, .word_count = count};
    spvlto_error error;
    spvlto_options options = {.no_invariant_position = true};
    spvlto_pipeline *pipeline = spvlto_optimize(&stage, 1, &options, &error);
    free(words);
    ck_assert_ptr_nonnull(pipeline);
    ck_assert(!spvlto_pipeline_stage(pipeline, 0)->position_may_vary);
    spvlto_pipeline_free(pipeline);
}
END_TEST

START_TEST(refuses_every_truncation)
{
    for (size_t count = 0; count < sample_word_count; count++) {
        spvlto_stage stage = sample_stage();
        spvlto_error error;
        stage.word_count = count;
        ck_assert_ptr_null(spvlto_optimize(&stage, 1, NULL, &error));
        ck_assert_str_eq(error.stage, "sample");
    }
}
END_TEST

START_TEST(reads_only_the_fields_that_the_caller_has)
{
    spvlto_stage stage = sample_stage();
    spvlto_error error;
    stage.entry = "absent";
    ck_assert_ptr_null(spvlto_optimize(&stage, 1, NULL, &error));
    spvlto_pipeline *pipeline =
        spvlto_optimize_sized(&stage, 1, offsetof(spvlto_stage, entry), NULL, 0, &error);
    ck_assert_ptr_nonnull(pipeline);
    spvlto_pipeline_free(pipeline);
}
END_TEST

START_TEST(steps_through_the_shorter_structs_of_an_older_caller)
{
    enum {
        STAGE_SIZE = offsetof(spvlto_stage, may_read),
        OPTIONS_SIZE = offsetof(spvlto_options, state)
    };
    spvlto_stage stages[] = {sample_stage(), sample_fragment_stage()};
    spvlto_options options = {.no_pack = true};
    /* On the heap, where a sanitizer sees a read past their ends. */
    void *old_stages = malloc((size_t)2 * STAGE_SIZE), *old_options = malloc(OPTIONS_SIZE);
    ck_assert(old_stages && old_options);
    memcpy(old_stages, &stages[0], STAGE_SIZE);
    void *last = memcpy((char *)old_stages + STAGE_SIZE, &stages[1], STAGE_SIZE);
    memcpy(old_options, &options, OPTIONS_SIZE);

    spvlto_error error;
    spvlto_pipeline *expected = spvlto_optimize(stages, 2, &options, &error);
    spvlto_pipeline *optimized =
        spvlto_optimize_sized(old_stages, 2, STAGE_SIZE, old_options, OPTIONS_SIZE, &error);
    spvlto_pipeline *live =
        spvlto_find_liveness_sized(old_stages, 2, STAGE_SIZE, old_options, OPTIONS_SIZE, &error);
    spvlto_module *parsed = spvlto_parse_sized(last, STAGE_SIZE, NULL, &error);
    ck_assert(have_same_stage(expected, optimized, 0) && have_same_stage(expected, optimized, 1));
    ck_assert_uint_eq(spvlto_pipeline_stage_count(live), 2);
    ck_assert_ptr_nonnull(parsed);
    spvlto_module_free(parsed);
    spvlto_pipeline_free(live);
    spvlto_pipeline_free(optimized);
    spvlto_pipeline_free(expected);
    free(old_options);
    free(old_stages);
}
END_TEST

struct sighting {
    int count;
    spvlto_stage_kind kind;
};

static void note_entry_point(void *user, spvlto_stage_kind kind, const char *name)
{
    struct sighting *sighting = user;
    sighting->count++;
    sighting->kind = kind;
    ck_assert_str_eq(name, "main");
}

START_TEST(visits_the_entry_points_of_a_module_and_of_nothing_else)
{
    struct sighting seen = {0};
    spvlto_error error;
    ck_assert(spvlto_visit_entry_points(sample_fragment_words, sample_fragment_word_count,
                                        note_entry_point, &seen, NULL, &error));
    ck_assert_int_eq(seen.kind, SPVLTO_STAGE_FRAGMENT);
    ck_assert(!spvlto_visit_entry_points(sample_words + 1, sample_word_count - 1, note_entry_point,
                                         &seen, NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "SPIR-V"));
    ck_assert_int_eq(seen.count, 1);
}
END_TEST

TCase *api_tests(void)
{
    TCase *tests = tcase_create("api");
    tcase_add_test(tests, reports_what_a_depth_only_pipeline_loses);
    tcase_add_test(tests, a_position_may_vary_if_it_is_not_made_invariant);
    tcase_add_test(tests, an_invariant_position_does_not_vary);
    tcase_add_test(tests, refuses_every_truncation);
    tcase_add_test(tests, reads_only_the_fields_that_the_caller_has);
    tcase_add_test(tests, steps_through_the_shorter_structs_of_an_older_caller);
    tcase_add_test(tests, visits_the_entry_points_of_a_module_and_of_nothing_else);
    return tests;
}
