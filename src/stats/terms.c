/* Terms that the formulas of several families have, with slopes that keep their digits. */
#include "stats/terms.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "ops/elementwise.h"
#include "ops/numerics.h"

sw_value swi_negate_where(sw_value negative, sw_value x) {
  return sw_ifelse(negative, sw_negate(x), x);
}

sw_value swi_log1p_square(sw_value x) {
  sw_value size = sw_abs(x), huge = sw_gt(size, 1 / swi_epsilon(sw_dtype_of(x)));
  sw_value y = sw_log(sw_ifelse(huge, size, sw_add(sw_mul(x, x), 1)));
  return sw_ifelse(huge, sw_add(y, y), y);
}

/* As exp(k log(x)), a low power has poor slopes near 0: the second derivative of x^1 comes out as
 * 1/x - 1/x. So it stays a power, unless that or the other factor might leave the range. */
sw_value swi_product_of_powers(int count, const swi_power *powers, sw_value rest, bool log) {
  enum { LOW = 8 };
  double range = sw_dtype_of(powers[0].base) == SW_F32 ? 25 : 200;
  sw_value sum = rest, product = sw_real(1);
  for (int i = 0; i < count; i++) {
    sw_value base = powers[i].base, exponent = powers[i].exponent;
    sw_value term = swi_scale(exponent, sw_log(base));
    if (!log) {
      sw_value in_range = sw_and(sw_lt(sw_abs(term), range), sw_lt(sw_abs(rest), range));
      sw_value low = sw_and(sw_ge(exponent, 0), sw_le(exponent, LOW));
      sw_value stays = sw_and(low, sw_or(in_range, sw_eq(base, 0)));
      product = sw_mul(product, sw_ifelse(stays, sw_pow(base, exponent), 1));
      term = sw_ifelse(stays, 0, term);
    }
    sum = sw_add(sum, term);
  }
  return log ? sum : swi_scale(product, sw_exp(sum));
}
