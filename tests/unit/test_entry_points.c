/* spvlto_optimize_module() on a module with several entry points. */
#include <stdlib.h>
#include <string.h>

#include "ir/binary/binary.h"
#include "sample.h"
#include "suites.h"

static size_t count_opcode(const spvlto_result *result, uint32_t opcode)
{
    const struct ir_binary binary = {result->words, result->word_count};
    size_t count = 0;
    IR_EACH_ENCODED (inst, &binary)
        count += ir_opcode(inst) == opcode;
    return count;
}

START_TEST(the_result_describes_the_whole_module)
{
    spvlto_stage stage = sample_library();
    spvlto_pipeline *pipeline = spvlto_optimize_module(&stage, NULL, NULL);
    ck_assert_uint_eq(spvlto_pipeline_stage_count(pipeline), 1);
    const spvlto_result *result = spvlto_pipeline_stage(pipeline, 0);
    ck_assert_int_eq(result->kind, SPVLTO_STAGE_ANY);
    ck_assert_uint_eq(count_opcode(result, SpvOpEntryPoint), 2);
    ck_assert_uint_eq(result->before.locations, 2);
    ck_assert_uint_eq(result->after.locations, 2);
    ck_assert_uint_eq(result->before.instructions, 12);
    ck_assert_uint_eq(result->after.instructions, 11);
    ck_assert_uint_eq(result->after.bytes, result->word_count * sizeof *result->words);
    spvlto_pipeline_free(pipeline);
}
END_TEST

START_TEST(a_selected_entry_point_comes_out_alone)
{
    spvlto_stage stage = sample_library();
    stage.entry = "b";
    spvlto_pipeline *pipeline = spvlto_optimize_module(&stage, NULL, NULL);
    const spvlto_result *result = spvlto_pipeline_stage(pipeline, 0);
    ck_assert_int_eq(result->kind, SPVLTO_STAGE_VERTEX);
    ck_assert_uint_eq(count_opcode(result, SpvOpEntryPoint), 1);
    spvlto_pipeline_free(pipeline);
}
END_TEST

static size_t count_spec_constants(const spvlto_stage *stage, bool drop_unused)
{
    spvlto_pipeline *pipeline =
        spvlto_optimize_module(stage, &(spvlto_options){.drop_unused = drop_unused}, NULL);
    ck_assert_ptr_nonnull(pipeline);
    size_t count = count_opcode(spvlto_pipeline_stage(pipeline, 0), SpvOpSpecConstant);
    spvlto_pipeline_free(pipeline);
    return count;
}

START_TEST(an_unused_constant_is_kept_once_or_dropped_or_baked)
{
    spvlto_stage stage = sample_library();
    ck_assert_uint_eq(count_spec_constants(&stage, false), 2);
    ck_assert_uint_eq(count_spec_constants(&stage, true), 1);
    stage.specialize = &(spvlto_constant){.id = 1, .type = SPVLTO_CONSTANT_INTEGER};
    stage.specialize_count = 1;
    ck_assert_uint_eq(count_spec_constants(&stage, false), 1);
}
END_TEST

START_TEST(an_error_names_a_word_of_the_whole_module)
{
    spvlto_stage stage = sample_library();
    size_t size = stage.word_count * sizeof *stage.words;
    uint32_t *words = memcpy(malloc(size), stage.words, size);
    size_t last_store = stage.word_count - 5;
    words[last_store + 2] = words[3] - 1; /* an id that nothing defines */
    stage.words = words;
    spvlto_error error;
    ck_assert_ptr_null(spvlto_optimize_module(&stage, NULL, &error));
    ck_assert_uint_eq(error.word, last_store);
    free(words);
}
END_TEST

TCase *entry_point_tests(void)
{
    TCase *tests = tcase_create("entry_points");
    tcase_add_test(tests, the_result_describes_the_whole_module);
    tcase_add_test(tests, a_selected_entry_point_comes_out_alone);
    tcase_add_test(tests, an_unused_constant_is_kept_once_or_dropped_or_baked);
    tcase_add_test(tests, an_error_names_a_word_of_the_whole_module);
    return tests;
}
