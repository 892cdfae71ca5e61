/* LAPACK runs on one thread of OpenBLAS or Accelerate, and the application keeps its own setting.
 */

#include "base/system/library.h"
#include "support/scrambled.h"

static sw_value factors(sw_value x) { return SW_LIST(sw_qr(x), sw_svd(x), sw_eigh(x)); }

static void openblas_threads_change_no_bit_and_are_restored(void **state) {
  int (*get_threads)(void);
  void (*set_threads)(int);
  *(void **)&get_threads = swi_find_symbol(NULL, "openblas_get_num_threads");
  *(void **)&set_threads = swi_find_symbol(NULL, "openblas_set_num_threads");
  assert_non_null(get_threads);
  assert_non_null(set_threads);

  sw_value x = scrambled_floats(SW_F64, SW_INTS(130, 130));
  set_threads(1);
  sw_value alone = factors(x);
  assert_int_equal(get_threads(), 1);
  set_threads(3);
  assert_same(factors(x), alone, 0);
  assert_int_equal(get_threads(), 3);
}

/* These stand in for Accelerate's, where 1 means a single thread. */
static int threading, single_settings;
SW_API int BLASGetThreading(void);
SW_API int BLASSetThreading(int value);

int BLASGetThreading(void) { return threading; }

int BLASSetThreading(int value) {
  threading = value;
  single_settings += value == 1;
  return 0;
}

static void accelerate_is_kept_on_the_thread_and_restored(void **state) {
  single_settings = 0;
  assert_ok(sw_check(factors(scrambled_floats(SW_F64, SW_INTS(130, 130)))));
  assert_true(single_settings >= 3);
  assert_int_equal(threading, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(openblas_threads_change_no_bit_and_are_restored),
                                     TEST(accelerate_is_kept_on_the_thread_and_restored)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
