/* Small functions of one f64 vector of three, which between them reach every transformation. */
#ifndef TESTS_FAULTS_PROGRAMS_H
#define TESTS_FAULTS_PROGRAMS_H

#include "support/check.h"

#define FN(callback) sw_closure(callback, NULL)

static inline sw_value start_vector(void) { return VECTOR(SW_F64, 0.5, 1.5, 2); }

static inline sw_value total(sw_value x) { return sw_sum(x, SW_ALL, 0); }

static inline sw_value squared(sw_value x, void *data) { return sw_mul(x, x); }

static inline sw_value sum_of_squares(sw_value x, void *data) { return total(sw_mul(x, x)); }

static inline sw_value multiply_step(sw_value argument, void *data) {
  sw_value product = sw_mul(sw_at(argument, 0), sw_at(argument, 1));
  return SW_LIST(product, product);
}

/* x1 + x1 x2 + x1 x2 x3 */
static inline sw_value with_scan(sw_value x, void *data) {
  return total(sw_get(sw_scan(1.0, x, FN(multiply_step), -1, false), "out"));
}

static inline sw_value is_small(sw_value x, void *data) { return sw_lt(total(x), 10); }

/* The sum of fourth powers, at the start vector. */
static inline sw_value with_while(sw_value x, void *data) {
  return total(sw_while(x, FN(is_small), FN(squared)));
}

static inline sw_value captured(sw_value nothing, void *x) { return *(sw_value *)x; }

static inline sw_value captured_squared(sw_value nothing, void *x) {
  return squared(*(sw_value *)x, NULL);
}

static inline sw_value with_if(sw_value x, void *data) {
  return total(
      sw_if(is_small(x, NULL), sw_closure(captured_squared, &x), sw_closure(captured, &x)));
}

/* The sum of square roots, by way of a Cholesky factor. */
static inline sw_value with_factorisation(sw_value x, void *data) {
  return total(sw_chol(sw_diag(x), true));
}

static inline sw_value first_squared(sw_value args, void *data) {
  return squared(sw_at(args, 0), NULL);
}

static inline sw_value seven_times(sw_value rule, void *data) {
  return SW_LIST(sw_mul(sw_get(rule, "grad"), 7));
}

/* The sum of squares, with 7 for each slope. */
static inline sw_value with_custom_rule(sw_value x, void *data) {
  return total(sw_custom_gradient(SW_LIST(x), FN(first_squared), FN(seven_times), (sw_fn){0}));
}

#endif
