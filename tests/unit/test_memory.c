/* analysis/alias and analysis/uses. */
#include "analysis/alias.h"
#include "analysis/uses.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "sample_ir.h"
#include "suites.h"

static struct ir_cursor at_end(void)
{
    return ir_before(merge->last);
}

static struct ir_inst *new_array(uint32_t storage)
{
    struct ir_inst *type = ir_array_type(module, ir_uint_type(module), ir_uint(module, 4));
    return storage == SpvStorageClassFunction ? ir_new_local(module->entry, type)
                                              : ir_new_global(module, storage, type);
}

static struct ir_inst *element(struct ir_inst *array, uint32_t index)
{
    return ir_build_chain(at_end(), array, (struct ir_inst *[]){ir_uint(module, index)}, 1);
}

static struct ir_inst *unknown_element(struct ir_inst *array)
{
    struct ir_inst *index = ir_build_copy(at_end(), ir_uint(module, 0));
    return ir_build_chain(at_end(), array, &index, 1);
}

static bool may_alias(struct ir_inst *a, struct ir_inst *b)
{
    ck_assert_int_eq(ir_may_alias(module, a, b), ir_may_alias(module, b, a));
    return ir_may_alias(module, a, b);
}

static enum ir_memory memory_of(uint32_t storage)
{
    return ir_memory_of(module, ir_build_load(at_end(), element(new_array(storage), 0)));
}

START_TEST(only_constant_indices_tell_elements_apart)
{
    struct ir_inst *array = new_array(SpvStorageClassFunction);
    ck_assert(!may_alias(element(array, 0), element(array, 1)));
    ck_assert(may_alias(element(array, 1), element(array, 1)));
    ck_assert(may_alias(element(array, 1), unknown_element(array)));
    ck_assert(may_alias(element(array, 1), array));
}
END_TEST

START_TEST(locals_overlap_only_a_pointer_of_unknown_origin)
{
    struct ir_inst *a = new_array(SpvStorageClassFunction);
    struct ir_inst *b = new_array(SpvStorageClassFunction);
    ck_assert(!may_alias(unknown_element(a), unknown_element(b)));
    ck_assert(may_alias(a, ir_build_copy(at_end(), a)));
    ck_assert(!may_alias(new_array(SpvStorageClassPrivate), ir_build_copy(at_end(), a)));
}
END_TEST

START_TEST(descriptors_may_be_one_buffer)
{
    struct ir_inst *buffers = new_array(SpvStorageClassStorageBuffer);
    ck_assert(may_alias(element(buffers, 0), element(buffers, 1)));
    ck_assert(may_alias(buffers, new_array(SpvStorageClassStorageBuffer)));
    ck_assert(may_alias(buffers, new_array(SpvStorageClassUniform)));
    ck_assert(!may_alias(buffers, new_array(SpvStorageClassWorkgroup)));
}
END_TEST

START_TEST(the_storage_class_says_who_can_write)
{
    ck_assert_int_eq(memory_of(SpvStorageClassInput), IR_MEMORY_CONSTANT);
    ck_assert_int_eq(memory_of(SpvStorageClassPushConstant), IR_MEMORY_CONSTANT);
    ck_assert_int_eq(memory_of(SpvStorageClassFunction), IR_MEMORY_PRIVATE);
    ck_assert_int_eq(memory_of(SpvStorageClassOutput), IR_MEMORY_PRIVATE);
    ck_assert_int_eq(memory_of(SpvStorageClassStorageBuffer), IR_MEMORY_SHARED);
    module->stage = SPVLTO_STAGE_MESH;
    ck_assert_int_eq(memory_of(SpvStorageClassOutput), IR_MEMORY_SHARED);
    module->has_coherent = true;
    ck_assert_int_eq(memory_of(SpvStorageClassStorageBuffer), IR_MEMORY_COHERENT);
}
END_TEST

START_TEST(lists_accesses_through_chains_in_order)
{
    struct ir_inst *source = new_array(SpvStorageClassFunction);
    struct ir_inst *target = new_array(SpvStorageClassPrivate);
    struct ir_inst *store = ir_build_store(at_end(), element(source, 0), ir_uint(module, 7));
    struct ir_inst *load = ir_build_load(at_end(), source);
    ir_build_store(at_end(), target, load);

    struct ir_uses uses = ir_find_uses(module);
    const struct ir_variable_uses *own = ir_uses_of(&uses, source);
    ck_assert_uint_eq(own->accesses.count, 2);
    ck_assert(own->accesses.at[0] == store && own->accesses.at[1] == load);
    ck_assert_uint_eq(own->load_count, 1);
    ck_assert(own->is_copied && !own->escapes && !own->in_several_functions);
    ck_assert(!ir_uses_of(&uses, target)->is_copied);
}
END_TEST

START_TEST(a_copied_pointer_escapes_and_an_unused_variable_has_no_uses)
{
    struct ir_inst *escaping = new_array(SpvStorageClassFunction);
    struct ir_inst *unused = new_array(SpvStorageClassFunction);
    ir_build_copy(at_end(), element(escaping, 0));
    struct ir_uses uses = ir_find_uses(module);
    ck_assert(ir_uses_of(&uses, escaping)->escapes);
    ck_assert_ptr_null(ir_uses_of(&uses, unused));
    ck_assert_ptr_null(ir_uses_of(&uses, new_array(SpvStorageClassFunction)));
}
END_TEST

TCase *memory_tests(void)
{
    TCase *tests = tcase_create("memory");
    tcase_add_checked_fixture(tests, read_sample, free_sample);
    tcase_add_test(tests, only_constant_indices_tell_elements_apart);
    tcase_add_test(tests, locals_overlap_only_a_pointer_of_unknown_origin);
    tcase_add_test(tests, descriptors_may_be_one_buffer);
    tcase_add_test(tests, the_storage_class_says_who_can_write);
    tcase_add_test(tests, lists_accesses_through_chains_in_order);
    tcase_add_test(tests, a_copied_pointer_escapes_and_an_unused_variable_has_no_uses);
    return tests;
}
