/* At a fixed mean, a large size hardly matters to a negative binomial. But it moves both a shape
 * and the point of the incomplete beta function, whose two slopes then cancel: at a size of 1e8,
 * half of the digits go. So there the slopes are those of a sum of masses, from the count outwards.
 */
#include "stats/near_poisson.h"

#include "numerics/motion.h"
#include "numerics/series.h"
#include "stats/masses.h"
#include "transform/pointwise.h"

enum { COUNT, SIZE, MU, OPERANDS };

static sw_value goes_up(const sw_value *in) { return sw_gt(sw_add(in[COUNT], 1), in[MU]); }

/* The mass at j + 1 is that at j times mu (1 + (j - mu) / (size + mu)) / (j + 1). */
static swi_link next_mass(const sw_value *in, sw_value n) {
  sw_value up = goes_up(in), mu = in[MU];
  sw_value j = sw_ifelse(up, sw_add(in[COUNT], n), sw_pmax(sw_sub(in[COUNT], n), -1));
  sw_value rise = sw_mul(mu, sw_add(sw_div(sw_sub(j, mu), sw_add(in[SIZE], mu)), 1));
  sw_value next = sw_add(j, 1);
  return (swi_link){.factor = sw_div(sw_ifelse(up, rise, next), sw_ifelse(up, next, rise))};
}

/* The further masses, over the first. */
static sw_value further_masses(const sw_value *in, int options) {
  (void)options;
  return swi_sum_series((swi_chain){next_mass, in, .slopes = true}, swi_full_like(in[MU], 1));
}

sw_value swi_mend_size_slopes(sw_value y, sw_value k, sw_value size, sw_value mu, swi_tail tail) {
  static const swi_pointwise sum = {SWI_POINTWISE_RULES, .name = "nbinom_sum", .n_in = OPERANDS,
                                    .element = further_masses};
  /* The slopes cancel by a factor of (size + mu) / sd, and the sum takes about 10 sd terms. A
   * wider distribution keeps the slopes that it has, with eight digits or more. */
  const double least_cancellation = 100, greatest_sd = 100;
  sw_value total = sw_add(size, mu), sd = sw_sqrt(sw_mul(mu, sw_div(total, size)));
  sw_value is_worthwhile =
      sw_and(sw_gt(total, sw_mul(sd, least_cancellation)), sw_lt(sd, greatest_sd));

  sw_value in[] = {k, size, sw_ifelse(is_worthwhile, mu, NAN)}, up = goes_up(in);
  sw_value first = swi_nbinom_mu_mass(sw_ifelse(up, sw_add(k, 1), k), size, mu, tail.log);
  sw_value rest = swi_apply_pointwise(&sum, 0, in);
  sw_value outer = tail.log ? sw_add(first, sw_log1p(rest)) : sw_mul(first, sw_add(rest, 1));
  sw_value inner = tail.log ? swi_log1mexp(outer) : sw_sub(1, outer);
  sw_value summed = tail.lower ? sw_ifelse(up, inner, outer) : sw_ifelse(up, outer, inner);
  return swi_moving_with(y, sw_ifelse(is_worthwhile, summed, y));
}
