/* Solving several linear systems with one factorisation, and with the derivatives of sw_solve(). */
#ifndef SWI_NUMERICS_SOLVERS_H
#define SWI_NUMERICS_SOLVERS_H

#include <swage/value.h>

enum { SWI_FACTORED = 3 };

/* Sets the values that stand for the square matrix `a`. */
sw_status swi_factorise(sw_value a, sw_value factored[SWI_FACTORED]);
/* The X of aX = b, where `b` is a matrix. */
sw_value swi_solve_factored(const sw_value factored[SWI_FACTORED], sw_value b);

#endif
