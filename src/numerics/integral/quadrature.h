/* Adaptive quadrature, as one loop that holds the integrand once and is never differentiated. */
#ifndef SWI_NUMERICS_INTEGRAL_QUADRATURE_H
#define SWI_NUMERICS_INTEGRAL_QUADRATURE_H

#include "numerics/problem.h"

/* Binds the integral of each result of a function from a scalar to float arrays. Every element
 * meets the tolerances by itself, or is NaN. */
sw_status swi_quadrature(const swi_problem *problem, sw_value lower, sw_value upper, sw_value *out);
/* A vector, in no order, with a point just inside each of the panels that this ends with. */
sw_value swi_quadrature_edges(const swi_problem *problem, sw_value lower, sw_value upper);

#endif
