/* Composite operations on large arrays outside a trace: their memory, and their values. */

#include "support/check.h"

#if HAS_POSIX
#include <sys/resource.h>
#endif

enum { COUNT = 1 << 20, PIECE = 1000 };

static sw_value quantiles(sw_value x) { return sw_qnorm(x, 1, 2, true, false); }
static sw_value log_tails(sw_value x) { return sw_pnorm(x, 0, 0.01, false, true); }
static sw_value log_shares(sw_value x) { return sw_punif(x, 0, 2, true, true); }
static sw_value tangents(sw_value x) { return sw_tanpi(x); }
static sw_value gammas(sw_value x) { return sw_gamma(x); }
static sw_value cents(sw_value x) { return sw_round_digits(x, 2); }
static sw_value rests(sw_value x) { return sw_mod(x, -0.3); }
static sw_value (*const composites[])(sw_value) = {quantiles, log_tails, log_shares, tangents,
                                                   gammas,    cents,     rests};
enum { N_COMPOSITES = sizeof composites / sizeof *composites };

#if HAS_POSIX
/* The most memory that the process has had, in arrays of COUNT doubles. */
static double peak(void) {
  struct rusage usage;
  assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
  return (double)usage.ru_maxrss * 1024 / (COUNT * sizeof(double));
}

/* With all of their temporaries, qnorm would take over a hundred. */
static void temporaries_are_freed_on_the_way(void **state) {
  sw_value x = sw_linspace(0, 1, COUNT, SW_F64), seed = sw_rng_state(1);
  double before = peak();
  sw_scope scope = sw_open();
  for (int i = 0; i < N_COMPOSITES; i++)
    assert_ok(sw_check(sw_sweep(scope, sw_sum(composites[i](x), SW_ALL, 0))));
  assert_ok(sw_check(sw_rbinom(SW_INTS(COUNT), seed, 1, 0.5, SW_I32)));
  assert_ok(sw_check(sw_prim_rng_bit_generator(seed, "PHILOX", SW_U64, SW_INTS(COUNT))));
  assert_ok(sw_close(scope));
  assert_true(peak() - before < 20);
}
#endif

static sw_value first_piece(sw_value x) { return sw_select(x, 0, sw_span(0, PIECE, 1)); }

static void large_arrays_get_the_bits_of_small_ones(void **state) {
  sw_value seed = sw_rng_state(1);
  sw_value x = sw_get(sw_runif(SW_INTS(COUNT / 8), seed, 0, 1, SW_F64), "values");
  assert_same(first_piece(x), sw_get(sw_runif(SW_INTS(PIECE), seed, 0, 1, SW_F64), "values"), 0);
  for (int i = 0; i < N_COMPOSITES; i++)
    assert_same(first_piece(composites[i](x)), composites[i](first_piece(x)), 0);
  assert_error(sw_qnorm(x, VECTOR(SW_F64, 1, 2), 1, true, false), "qnorm: the shapes do not");
  assert_error(sw_pow(sw_fill(50000, SW_INTS(COUNT), SW_I32), 2), "pow: ");
  assert_false(sw_tracing());
}

int main(void) {
  const struct CMUnitTest tests[] = {
#if HAS_POSIX
    TEST(temporaries_are_freed_on_the_way),
#endif
    TEST(large_arrays_get_the_bits_of_small_ones)
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
