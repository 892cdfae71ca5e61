/* Programs of a few operations. */
#include "programs.h"

sw_value elementwise(sw_value inputs, void *unused) {
  (void)unused;
  sw_value x = sw_get(inputs, "x");
  return total(sw_mul(x, sw_tanh(sw_log1p(sw_exp(x)))));
}

sw_value sort(sw_value inputs, void *unused) {
  (void)unused;
  return sw_sort(sw_get(inputs, "x"), 0, false);
}

sw_value cumsum(sw_value inputs, void *unused) {
  (void)unused;
  return sw_cumsum(sw_get(inputs, "x"), 0, 0);
}

sw_value affine(sw_value inputs, void *unused) {
  (void)unused;
  return sw_add(sw_mul(sw_get(inputs, "a"), sw_get(inputs, "x")), sw_get(inputs, "b"));
}

sw_value standardise(sw_value inputs, void *unused) {
  (void)unused;
  sw_value x = sw_get(inputs, "x");
  return sw_div(sw_sub(x, sw_mean(x, SW_INTS(0), 0)), sw_sd(x, SW_INTS(0), 1, 0));
}

sw_value chain(sw_value inputs, void *unused) {
  (void)unused;
  sw_value x = sw_get(inputs, "x"), y = sw_get(inputs, "y");
  for (int i = 0; i < 250; i++) x = sw_sub(sw_add(sw_mul(sw_sin(x), y), x), y);
  return x;
}
