/* LAPACK runs on one thread of OpenBLAS, and the application keeps its own setting. */
#include <dlfcn.h>

#include "support/scrambled.h"

static sw_value factors(sw_value x) { return SW_LIST(sw_qr(x), sw_svd(x), sw_eigh(x)); }

static void openblas_threads_change_no_bit_and_are_restored(void **state) {
  int (*get_threads)(void);
  void (*set_threads)(int);
  *(void **)&get_threads = dlsym(RTLD_DEFAULT, "openblas_get_num_threads");
  *(void **)&set_threads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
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

int main(void) {
  const struct CMUnitTest tests[] = {TEST(openblas_threads_change_no_bit_and_are_restored)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
