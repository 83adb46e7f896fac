#include <stdlib.h>

#include "suites.h"

int main(void)
{
    Suite *suite = suite_create("spvlto");
    suite_add_tcase(suite, allocator_tests());
    suite_add_tcase(suite, entry_point_tests());
    suite_add_tcase(suite, api_tests());
    suite_add_tcase(suite, argument_tests());
    suite_add_tcase(suite, boundary_tests());
    suite_add_tcase(suite, evaluate_tests());
    suite_add_tcase(suite, ir_tests());
    suite_add_tcase(suite, loop_tests());
    suite_add_tcase(suite, memory_tests());
    suite_add_tcase(suite, opcode_tests());
    suite_add_tcase(suite, scalar_tests());
    suite_add_tcase(suite, sharing_tests());
    suite_add_tcase(suite, skip_tests());
    suite_add_tcase(suite, variant_tests());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
