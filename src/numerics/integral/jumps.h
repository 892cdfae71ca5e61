/* The motion of the jumps of an integrand.
 *
 * A jump from f- to f+ that moves by ds adds (f- - f+) ds to the tangent of the integral. A kink is
 * a jump of the integrand's tangent, so the next derivative finds it in the same way. */
#ifndef SWI_NUMERICS_INTEGRAL_JUMPS_H
#define SWI_NUMERICS_INTEGRAL_JUMPS_H

#include "numerics/events.h"
#include "numerics/problem.h"

typedef struct {
  swi_problem problem; /* without effects */
  swi_switches all;    /* kinks too, and those that do not move */
  sw_value lower, upper;
} swi_rough_integral;

/* What a search gives: a matrix with a row, or *site*, for each event; the i32 number of rows that
 * are in use; and whether those account for every jump. */
enum { SWI_SITES, SWI_SITE_COUNT, SWI_SITES_ARE_COMPLETE, SWI_SITE_RESULTS };

/* Searches for flips of the switches `watched`, and of all if the bool `watches_all`. `values` are
 * those of the integral. The results have no derivatives. */
sw_status swi_find_sites(const swi_rough_integral *in, const swi_switches *watched,
                         sw_value watches_all, const sw_value *values, sw_value *out);

/* The integrand's limit at `bound`, which is not its value if a switch flips right there; or NaN.
 */
sw_status swi_limit_at(const swi_rough_integral *in, sw_value bound, sw_value other, sw_value *out);

/* An event at a site, with derivatives in the parameters. */
typedef struct {
  sw_value x, cause, forced; /* where it is, its switch, and the sides just before */
  sw_value rate;             /* of that switch's gap */
  swi_values weights;        /* per result, what the integral gains if x grows by 1 */
} swi_jump;

sw_status swi_jump_at(const swi_rough_integral *in, sw_value site, swi_jump *jump);

#endif
