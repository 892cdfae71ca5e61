/* Checking derivatives against finite differences, and looking into their graphs. */
#ifndef TESTS_SUPPORT_DERIVATIVES_H
#define TESTS_SUPPORT_DERIVATIVES_H

#include "support/check.h"

#define FN(callback) sw_closure(callback, NULL)
#define TOTAL(x) sw_sum(x, SW_ALL, 0)

/* f(argument), jitted for `backend`; with SW_AUTO, eagerly. */
sw_value run_on(sw_backend backend, sw_fn f, sw_value argument);

/* For `f` from a short f64 vector to a scalar: both modes match finite differences at `x`, and so
 * do the second derivatives that they give in each of the four orders. */
#define assert_derivatives(f, x) check_derivatives(f, x, __FILE__, __LINE__)
void check_derivatives(sw_fn f, sw_value x, const char *file, int line);

/* Fails allocations of f(argument) in turn: the result is right or an error, and nothing leaks. */
#define assert_survives_failures(f, argument) check_failures(f, argument, __FILE__, __LINE__)
void check_failures(sw_fn f, sw_value argument, const char *file, int line);

/* What the simplified graph of f(argument) holds, at any depth. */
typedef struct {
  int statements, scans;
  int64_t stacked;  /* the elements that scans stack */
  int whole_passes; /* adds and copies of at least 1000 elements inside a loop */
} graph_census;
graph_census take_census(sw_fn f, sw_value argument);

#endif
