#include <stdlib.h>

#include "ir/binary.h"
#include "sample.h"
#include "suites.h"

static spvlto_stage sample_stage(void)
{
    return (spvlto_stage){.name = "sample", .words = sample_words, .word_count = sample_word_count};
}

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
    ck_assert(result->position_may_vary);
    ck_assert_str_eq(fog->name, "fog");
    ck_assert_uint_eq(fog->location, 3);
    ck_assert_uint_eq(fog->components, 0xF);
    ck_assert_ptr_null(spvlto_result_elimination(result, 1));
    ck_assert_ptr_null(spvlto_pipeline_stage(pipeline, 1));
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
    spvlto_pipeline *pipeline = spvlto_optimize(&stage, 1, NULL, &error);
    free(words);
    ck_assert_ptr_nonnull(pipeline);
    ck_assert(!spvlto_pipeline_stage(pipeline, 0)->position_may_vary);
    spvlto_pipeline_free(pipeline);
}
END_TEST

struct ledger {
    int allowed;
    size_t outstanding;
};

static void *allocate(void *user, size_t size)
{
    struct ledger *ledger = user;
    if (ledger->allowed-- == 0)
        return NULL;
    ledger->outstanding += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    ((struct ledger *)user)->outstanding -= size;
    free(memory);
}

START_TEST(survives_each_failed_allocation)
{
    spvlto_stage stage = sample_stage();
    spvlto_pipeline *pipeline = NULL;
    int failures = 0;
    while (!pipeline) {
        struct ledger ledger = {.allowed = failures};
        spvlto_allocator allocator = {allocate, release, &ledger};
        spvlto_error error;
        pipeline = spvlto_optimize(&stage, 1, &(spvlto_options){.allocator = &allocator}, &error);
        if (!pipeline) {
            ck_assert_str_eq(error.message, "out of memory");
            failures++;
        }
        spvlto_pipeline_free(pipeline);
        ck_assert_uint_eq(ledger.outstanding, 0);
    }
    ck_assert_int_gt(failures, 0);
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

TCase *api_tests(void)
{
    TCase *tests = tcase_create("api");
    tcase_add_test(tests, reports_what_a_depth_only_pipeline_loses);
    tcase_add_test(tests, an_invariant_position_does_not_vary);
    tcase_add_test(tests, survives_each_failed_allocation);
    tcase_add_test(tests, refuses_every_truncation);
    tcase_add_test(tests, reads_only_the_fields_that_the_caller_has);
    return tests;
}
