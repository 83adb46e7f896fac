#ifndef SPVLTO_TESTS_SUITES_H
#define SPVLTO_TESTS_SUITES_H

#include <check.h>

TCase *api_tests(void);
TCase *evaluate_tests(void);
TCase *ir_tests(void);

#endif
