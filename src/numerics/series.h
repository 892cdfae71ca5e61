/* Series and continued fractions, summed in a loop: the inside of a pointwise function. All values
 * are f64 scalars. The loops end if the terms fall to 0 or become NaN.
 *
 * A factor such as (b - n) ends a sum early at a whole b, but not its derivatives in b. So for
 * `slopes`, a loop watches a bound in which that factor is at least 1 in size, which by Cauchy's
 * estimate bounds the derivatives too. */
#ifndef SWI_NUMERICS_SERIES_H
#define SWI_NUMERICS_SERIES_H

#include "runtime/bind.h"

/* Step n = 1, 2, ... has the numerator `factor` times `root`, of which only `root` can vanish. It
 * is zeroed if there is no such thing. Only a fraction has a `denominator`. */
typedef struct {
  sw_value factor, root, denominator;
} swi_link;

typedef struct {
  swi_link (*link)(const sw_value *operands, sw_value n);
  const sw_value *operands;
  bool slopes;
} swi_chain;

/* r_1 + r_1 r_2 + r_1 r_2 r_3 + ... for the numerators r_n, to a rounding error of `size`. */
sw_value swi_sum_series(swi_chain chain, sw_value size);
/* first + r_1 / (d_1 + r_2 / (d_2 + ...)), to a rounding error of 1 + |first|. */
sw_value swi_sum_fraction(swi_chain chain, sw_value first);

/* Of two such computations, runs only the one that `test` picks. */
typedef sw_value (*swi_regime)(const sw_value *operands, bool slopes);
sw_value swi_either(sw_value test, swi_regime yes, swi_regime no, const sw_value *operands,
                    bool slopes);
/* NaN at once where `key` is NaN, which is how array code marks an element that it does not need.
 */
sw_value swi_unless_nan(sw_value key, swi_regime regime, const sw_value *operands, bool slopes);

#endif
