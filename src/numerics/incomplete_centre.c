/* The incomplete gamma and beta functions for large shapes near the mean, where sums would take a
 * number of terms that grows with the shapes. This is Temme's uniform expansion ("The asymptotic
 * expansion of the incomplete gamma functions", 1979, and DLMF 8.12 and 8.18).
 *
 * Let u = excess / size, and let zeta have its sign, with size zeta^2 / 2 as the deviance. In zeta
 * the density is a normal one times f = zeta / u. Integrating the Taylor series of f by parts gives
 *
 *   lower tail = pnorm(zeta sqrt(size)) - kernel * (c_0 + c_1 zeta + c_2 zeta^2 + ...)
 *   c_n = f_(n+1) + (n + 2) c_(n+2) / size
 *
 * as in Gil, Segura and Temme, "Numerical Methods for Special Functions" (2007), section 8.3. */
#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/incomplete_parts.h"
#include "ops/numerics.h"

/* Beyond so many standard deviations, the sums take at most some thirty terms. */
enum { LEAST_SIZE = 50, DEVIATIONS = 4 };

/* f_1, f_2, ... as polynomials in the spread a b / (a + b)^2. Those of odd index lack a factor, the
 * skew (b - a) / (a + b). For a gamma distribution the spread is 0 and the skew 1. */
enum { TERMS = 14 };
static const double taylor[TERMS][TERMS / 2 + 1] = {
#include "numerics/incomplete_centre.inc"
};

sw_value swi_is_central(swi_offset offset) {
  sw_value reach =
      sw_pmin(sw_mul(offset.size, SWI_NEAR_MEAN), sw_mul(sw_sqrt(offset.size), DEVIATIONS));
  return sw_and(sw_ge(offset.size, LEAST_SIZE), sw_le(sw_abs(offset.excess), reach));
}

static sw_value correction(swi_point point, sw_value size, sw_value zeta) {
  sw_value inverse = sw_div(1, size), spread = SWI_NOTHING, skew = SWI_NOTHING;
  if (point.b.id) {
    sw_value total = sw_add(point.a, point.b);
    spread = sw_div(size, total);
    skew = sw_div(sw_sub(point.b, point.a), total);
  }
  sw_value c[TERMS], sum = SWI_NOTHING;
  for (int n = TERMS - 1; n >= 0; n--) {
    c[n] = spread.id ? swi_polynomial(spread, (n + 3) / 2, taylor[n])
                     : swi_full_like(size, taylor[n][0]);
    if (skew.id && n % 2 == 0) c[n] = sw_mul(c[n], skew);
    if (n + 2 < TERMS) c[n] = sw_add(c[n], sw_mul(sw_mul(inverse, n + 2), c[n + 2]));
    sum = sum.id ? sw_add(sw_mul(sum, zeta), c[n]) : c[n];
  }
  return sum;
}

/* The deviance of one shape over the square of the excess. */
static sw_value curvature(sw_value shape, sw_value excess) {
  return sw_div(swi_deviance_factor(sw_div(excess, shape)), shape);
}

sw_value swi_central_tail(swi_point point, swi_offset offset, sw_value kernel, sw_value below) {
  sw_value bend = curvature(point.a, offset.excess);
  if (point.b.id) bend = sw_add(bend, curvature(point.b, sw_negate(offset.excess)));
  sw_value root = sw_mul(offset.excess, sw_sqrt(bend)); /* of the deviance, with a sign */
  sw_value zeta = sw_mul(root, sw_sqrt(sw_div(2, offset.size)));
  sw_value sign = sw_ifelse(below, swi_full_like(root, -1), 1);
  return sw_add(sw_mul(sw_erfc(sw_mul(sign, root)), 0.5),
                sw_mul(sw_mul(sign, kernel), correction(point, offset.size, zeta)));
}
