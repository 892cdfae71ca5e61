/* A user's program, valid as C and as C++: the jitted gradient of sum(x^2) is 2 x. */
#include <stdio.h>

#include <swage/swage.h>

static sw_value squares(sw_value x, void *data) {
  (void)data;
  return sw_sum(sw_pow(x, 2), SW_INTS(0), 0);
}

int main(void) {
  const double x[] = {1, 2, 3};
  double slope[3];
  sw_scope scope = sw_open();
  sw_fn gradient = sw_jit(sw_grad(sw_closure(squares, NULL)));
  if (sw_read(sw_call(gradient, sw_array(x, SW_F64, SW_INTS(3))), slope, sizeof slope) == SW_OK)
    printf("%g %g %g\n", slope[0], slope[1], slope[2]);
  else
    puts(sw_last_error());
  return sw_close(scope) != SW_OK;
}
