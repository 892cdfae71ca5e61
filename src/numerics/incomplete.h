/* The regularised incomplete gamma and beta functions, their densities and their inverses.
 *
 * Operands are f64, and each is a scalar or has the result's shape. Shapes are positive and finite.
 * For anything else, and for NaN, a result may be anything, but it comes at once. Each has
 * derivatives of any order in all operands. */
#ifndef SWI_NUMERICS_INCOMPLETE_H
#define SWI_NUMERICS_INCOMPLETE_H

#include "runtime/bind.h"

/* P(a, x), or unless `lower` 1 - P(a, x); with `log`, the logarithm of that. For x from 0 to Inf.
 */
sw_value swi_incomplete_gamma(sw_value a, sw_value x, bool lower, bool log);
/* The same of I_x(a, b). The caller gives y = 1 - x as well, which it may know to more digits. A
 * derivative takes the two to move together. */
sw_value swi_incomplete_beta(sw_value a, sw_value b, sw_value x, sw_value y, bool lower, bool log);

/* The x at which those have the value `p`, which is strictly between the ends of their range. */
sw_value swi_inverse_gamma(sw_value a, sw_value p, bool lower, bool log);
/* The second gives it as log(x / y), from which both x and y follow to all their digits. */
sw_value swi_inverse_beta_logit(sw_value a, sw_value b, sw_value p, bool lower, bool log);

#endif
