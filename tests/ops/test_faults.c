/* Array functions when an allocation fails, or an operand is poison. */
#include "ops/expect.h"

#include "base/alloc.h"

enum { CALLS = 20 };

/* One call of each sort of composition, on a (3, 3) matrix. */
static sw_value call(int which, sw_value m) {
  sw_value rows = sw_seq(3, 1, -2, SW_I32), row = sw_fill(2, SW_NONE, SW_I32);
  sw_value known = BARE(3, 1, 1), pairs = sw_cbind(SW_LIST(rows, rows));
  const sw_window_axes *axes = SW_OPTIONS(sw_window_axes, .collapsed_axes = SW_INTS(0, 1),
                                          .indexed_axes = SW_INTS(0, 1), .index_vector_axis = 1);
  switch (which) {
  case 0: return sw_subset(m, SW_LIST(row, sw_span(3, 1, -2)));
  case 1: return sw_subset(m, SW_LIST(known, sw_int(-2)));
  case 2: return sw_subset(m, SW_LIST(pairs));
  case 3: return sw_subset_assign(m, SW_LIST(rows, known), 0, false);
  case 4: return sw_subset_assign(sw_negate(m), SW_LIST(row), 0, !sw_tracing());
  case 5:
    return sw_prim_scatter(m, pairs, sw_prim_gather(m, pairs, SW_INTS(1, 1), axes), axes, true);
  case 6:
    return sw_quantile(m, BARE(0.1, 0.9), SW_INTS(0), SW_QUANTILE_LINEAR,
                       SW_SKIP_NAN | SW_KEEP_AXES);
  case 7: return sw_sd(m, SW_ALL, 1, SW_SKIP_NAN);
  case 8: return sw_top_k(m, 2, SW_ALL, SW_WITH_INDICES);
  case 9: return sw_which_max(sw_order(m, 0, true), SW_ALL, SW_KEEP_AXES);
  case 10: return sw_cummax(m, SW_FLAT, SW_WITH_INDICES);
  case 11: return sw_rowsum(m, known, 3);
  case 12: return sw_logsumexp(sw_softmax(m, 0), SW_ALL, 0);
  case 13: return sw_floor_div(sw_mod(m, 4), sw_round_digits(m, 1));
  case 14: return sw_gamma(sw_log10(m));
  case 15: return sw_bitcast_convert(sw_bitcast_convert(m, SW_U8), SW_I64);
  case 16: return sw_rbind(SW_LIST(m, known, row));
  case 17: return sw_broadcast_arrays(SW_LIST(m, sw_linspace(0, 1, 3, SW_F32)));
  case 18:
    return sw_prim_dynamic_slice(sw_pad(m, 0, SW_INTS(1, 1), SW_INTS(1, 1), SW_NONE),
                                 SW_LIST(row, row), SW_INTS(2, 2));
  default: return sw_prim("clamp", SW_LIST(sw_reshape(m, SW_INTS(-1)), sw_real(2), sw_real(5)));
  }
}

static sw_value run(int which, sw_value m, bool jitted) {
  return jitted ? JITTED(m, call(which, in)) : call(which, m);
}

static void a_failed_allocation_gives_an_error_or_the_right_result(void **state) {
  (void)state;
  use_r_convention();
  sw_value m = counting(SW_F64, SW_INTS(3, 3));
  for (int round = 0; round < 2 * CALLS; round++) {
    sw_value expected = call(round / 2, m);
    int64_t bytes = sw_live_bytes();
    bool failed = true;
    for (int64_t countdown = 0; failed; countdown++) {
      sw_scope scope = sw_open();
      swi_fail_allocation(countdown, false);
      sw_value result = run(round / 2, m, round % 2);
      failed = swi_fail_allocation(-1, false);
      if (!failed || sw_check(result) != SW_ERR_MEMORY) assert_same(result, expected, 1e-14);
      (void)sw_close(scope);
      assert_int_equal(sw_live_bytes(), bytes);
    }
  }
}

static void poison_passes_through(void **state) {
  (void)state;
  use_r_convention();
  for (int which = 0; which < CALLS; which++)
    assert_error(call(which, sw_error("spoilt")), "spoilt");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_failed_allocation_gives_an_error_or_the_right_result),
      TEST(poison_passes_through),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
