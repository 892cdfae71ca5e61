/* Searches for a root. The function maps a scalar to a scalar, or a vector of two or more unknowns
 * to as many equations. Each search is one loop that holds the function once, and is never
 * differentiated. */
#ifndef SWI_NUMERICS_ROOT_SEARCH_H
#define SWI_NUMERICS_ROOT_SEARCH_H

#include "numerics/problem.h"

typedef struct {
  swi_problem problem;
  sw_value start, lower, upper; /* all of one type */
} swi_search;

typedef enum {
  SWI_SEARCHING,
  SWI_ROOT_FOUND,
  SWI_NO_SIGN_CHANGE, /* between the bounds */
  SWI_START_IS_CLOSE, /* to a root other than the one that the bracket holds */
  SWI_DISCONTINUITY,  /* the sign changes at a pole or a jump */
  SWI_NO_DESCENT,     /* no step makes the residual smaller */
  SWI_OUT_OF_TRIALS,
  SWI_ASYMPTOTE /* the function only rounds to 0 */
} swi_search_status;

/* What a search gives: its last point, and its status as an i32. */
enum { SWI_SEARCH_POINT, SWI_SEARCH_STATUS, SWI_SEARCH_RESULTS };

sw_status swi_search_by_newton(const swi_search *search, sw_value *out);
/* For a scalar. */
sw_status swi_search_bracket(const swi_search *search, sw_value *out);

/* Sets the status of a root in `outcome` to SWI_ASYMPTOTE if it is one, unless the bool `is_sure`.
 */
sw_status swi_reject_asymptote(const swi_search *search, sw_value is_sure, sw_value *outcome);

/* Takes trials until the status changes. The state begins with the search's results. */
sw_status swi_run_search(int n_state, const sw_value *first, swi_body trial, void *context,
                         sw_value *out);

/* Binds the function and its Jacobian at `x`. That of a scalar is a scalar. */
sw_status swi_linearize_equations(const swi_problem *problem, sw_value x, sw_value *residual,
                                  sw_value *jacobian);
/* The size of the largest slope of each equation. */
sw_value swi_largest_in_rows(sw_value jacobian);
/* The solution of jacobian * x = b, which is linear in `b`: a vector, a matrix, or a scalar. */
sw_value swi_solve_linearized(sw_value jacobian, sw_value b);

#endif
