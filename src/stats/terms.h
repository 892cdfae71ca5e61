/* Terms that the formulas of several families have, with slopes that keep their digits. */
#ifndef SWI_STATS_TERMS_H
#define SWI_STATS_TERMS_H

#include "runtime/bind.h"

#define SWI_PI 3.141592653589793238
#define SWI_LOG_TWO 0.693147180559945309
#define SWI_LOG_ROOT_TWO_PI 0.918938533204672742

/* -x where `negative` holds. With x < 0 that is abs(), but with the slopes of one side at 0. */
sw_value swi_negate_where(sw_value negative, sw_value x);
/* log(1 + x^2) to an absolute epsilon, also where the square overflows. */
sw_value swi_log1p_square(sw_value x);

typedef struct {
  sw_value base, exponent;
} swi_power;

/* The product of some powers and exp(rest), or its logarithm. A base may be 0, and 0^0 is 1. */
sw_value swi_product_of_powers(int count, const swi_power *powers, sw_value rest, bool log);

#endif
