#ifndef SPVLTO_TESTS_SUITES_H
#define SPVLTO_TESTS_SUITES_H

#include <check.h>

TCase *allocator_tests(void);
TCase *api_tests(void);
TCase *argument_tests(void);
TCase *boundary_tests(void);
TCase *entry_point_tests(void);
TCase *evaluate_tests(void);
TCase *ir_tests(void);
TCase *loop_tests(void);
TCase *memory_tests(void);
TCase *opcode_tests(void);
TCase *scalar_tests(void);
TCase *sharing_tests(void);
TCase *skip_tests(void);
TCase *variant_tests(void);

#endif
