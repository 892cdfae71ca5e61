/* Checking that a function gives the same results however it is run. */
#ifndef TESTS_SUPPORT_EVERYWHERE_H
#define TESTS_SUPPORT_EVERYWHERE_H

#include "support/derivatives.h"

/* For `f` from an f64 vector to a scalar: its eager value and gradient at `x` are also those of
 * each back end (pjrt on cpu:1), of vectorize, and roughly of f32. */
#define assert_same_everywhere(f, x) check_everywhere(f, x, __FILE__, __LINE__)
void check_everywhere(sw_fn f, sw_value x, const char *file, int line);

#endif
