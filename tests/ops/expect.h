/* Checking one expression both eagerly and jitted, and differentiating one in place. */
#ifndef TESTS_OPS_EXPECT_H
#define TESTS_OPS_EXPECT_H

#include "support/check.h"

/* The result of a task whose function is `expression`, in which `in` stands for the argument. */
#define THROUGH(begin, expression)                                                                 \
  __extension__({                                                                                  \
    sw_task task = (begin);                                                                        \
    sw_request request;                                                                            \
    while (sw_task_next(task, &request)) {                                                         \
      sw_value in __attribute__((unused)) = request.argument;                                      \
      sw_task_answer(task, (expression));                                                          \
    }                                                                                              \
    sw_task_end(task);                                                                             \
  })
#define JITTED(argument, expression)                                                               \
  THROUGH(sw_jit_begin(sw_jit((sw_fn){0}), argument, NULL), expression)
#define GRADIENT(argument, expression) THROUGH(sw_grad_begin(argument, SW_ALL), expression)
#define HESSIAN(argument, expression) THROUGH(sw_hessian_begin(argument, SW_ALL), expression)

#define expect_near(expression, type, tolerance, ...)                                              \
  do {                                                                                             \
    sw_value eager = (expression);                                                                 \
    assert_type(eager, type);                                                                      \
    assert_near(eager, tolerance, __VA_ARGS__);                                                    \
    assert_same(JITTED(sw_null(), expression), eager, tolerance);                                  \
  } while (0)
#define expect(expression, type, ...) expect_near(expression, type, 0, __VA_ARGS__)
#define expect_empty(expression, type)                                                             \
  do {                                                                                             \
    assert_type(expression, type);                                                                 \
    assert_type(JITTED(sw_null(), expression), type);                                              \
  } while (0)

#define BARE(...) bare_vector(NUMBERS(__VA_ARGS__))
static inline sw_value bare_vector(int64_t count, const double *values) {
  return sw_bare(values, SW_F64, SW_INTS(count));
}

static inline sw_value total(sw_value x) { return sw_sum(x, SW_ALL, 0); }

/* 1, 2, ... in the convention's order of elements. */
static inline sw_value counting(sw_dtype dtype, sw_ints shape) {
  double values[256];
  for (int i = 0; i < 256; i++) values[i] = i + 1;
  return sw_array_from(values, SW_F64, shape, dtype);
}

static inline void use_r_convention(void) { assert_ok(sw_use_convention(SW_R_CONVENTION)); }

/* A seeded number below `bound`. */
static inline int draw(uint64_t *seed, int64_t bound) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (int)((*seed >> 33) % (uint64_t)bound);
}

#endif
