/* Checking that a function gives the same results however it is run. */
#include "support/everywhere.h"

void check_everywhere(sw_fn f, sw_value x, const char *file, int line) {
  sw_scope scope = sw_open();
  sw_fn both = sw_value_and_grad(f);
  sw_value expected = sw_call(both, x), value = sw_call(f, x);
  check_same(sw_get(expected, "value"), value, 1e-12, file, line);
  check_same(run_on(SW_KERNELS, both, x), expected, 1e-11, file, line);
  check_same(run_on(SW_NATIVE, both, x), expected, 1e-11, file, line);

  sw_value other = sw_mul(x, 1.25), rows = sw_rbind(SW_LIST(x, other));
  check_same(sw_call(sw_vectorize(sw_grad(f), 0, 0), rows),
             sw_rbind(SW_LIST(sw_get(expected, "grad"), sw_call(sw_grad(f), other))), 1e-11, file,
             line);

  sw_value narrow = sw_call(sw_grad(f), sw_convert(x, SW_F32));
  check_same(narrow, sw_convert(sw_get(expected, "grad"), SW_F32), 1e-3, file, line);

#if HAS_XLA
  sw_device device;
  check_ok(sw_device_parse("cpu:1", &device), file, line);
  check_same(run_on(SW_PJRT, both, sw_to_device(x, device)), expected, 1e-11, file, line);
#endif
  check_ok(sw_close(scope), file, line);
}
