/* The Gauss-Kronrod rule, and the error estimate of Piessens et al. (1983), QUADPACK.
 *
 * That estimate is blind to a jump between the outermost node and the edge of a panel, and about
 * one jump in ten falls there at some stage of bisection. So each edge has a probe, which is
 * compared with the polynomial through the nodes. */
#include "numerics/integral/kronrod.h"

#include <stdlib.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

enum { NODES = SWI_KRONROD_NODES, POINTS = SWI_KRONROD_POINTS, CENTRE = NODES / 2 };

/* On (-1, 1), from the centre outwards. */
static const struct {
  double node, kronrod, gauss;
} rule[CENTRE + 1] = {{0, 0.149445554002916906, 0},
                      {0.148874338981631211, 0.147739104901338491, 0.295524224714752870},
                      {0.294392862701460198, 0.142775938577060081, 0},
                      {0.433395394129247191, 0.134709217311473326, 0.269266719309996355},
                      {0.562757134668604683, 0.123491976262065851, 0},
                      {0.679409568299024406, 0.109387158802297642, 0.219086362515982044},
                      {0.780817726586416897, 0.0931254545836976055, 0},
                      {0.865063366688984511, 0.0750396748109199528, 0.149451349150580593},
                      {0.930157491355708226, 0.0547558965743519960, 0},
                      {0.973906528517171720, 0.0325581623079647275, 0.0666713443086881376},
                      {0.995657163025808081, 0.0116946388673718743, 0}};

static double point_at(int i) {
  if (i >= NODES) return i == NODES ? SWI_KRONROD_INSET : 1 - SWI_KRONROD_INSET;
  return 0.5 + (i < CENTRE ? -0.5 : 0.5) * rule[abs(i - CENTRE)].node;
}

static double kronrod_weight(int i) { return rule[abs(i - CENTRE)].kronrod / 2; }

/* The error of the Gauss rule for f, and for x f. Either may be 0 by accident, but hardly both. */
static double even_error_weight(int i) {
  return kronrod_weight(i) - rule[abs(i - CENTRE)].gauss / 2;
}
static double odd_error_weight(int i) { return even_error_weight(i) * (2 * point_at(i) - 1); }

/* The weight of node `i` in the value of the interpolating polynomial at a probe. */
static double lagrange_weight(int i, int probe) {
  double weight = 1;
  for (int j = 0; j < NODES; j++)
    if (j != i) weight *= (point_at(probe) - point_at(j)) / (point_at(i) - point_at(j));
  return weight;
}

static double first_probe_weight(int i) { return lagrange_weight(i, NODES); }
static double last_probe_weight(int i) { return lagrange_weight(i, NODES + 1); }

static sw_value tabulate(double (*entry)(int), int count, sw_dtype dtype) {
  double wide[POINTS];
  float narrow[POINTS];
  for (int i = 0; i < count; i++) narrow[i] = (float)(wide[i] = entry(i));
  return dtype == SW_F32 ? swi_constant(&(swi_type){SW_F32, 1, {count}}, narrow)
                         : swi_constant(&(swi_type){SW_F64, 1, {count}}, wide);
}

sw_value swi_kronrod_points(sw_dtype dtype) { return tabulate(point_at, POINTS, dtype); }

static sw_value weighted(sw_value nodes, double (*weight)(int)) {
  sw_value weights = tabulate(weight, NODES, sw_dtype_of(nodes));
  return swi_over_axes(SWI_SUM, sw_mul(nodes, weights), SW_INTS(2));
}

/* What may hide between a probe and the nodes. A probe that has fallen on a singularity is
 * ignored. */
static sw_value hidden_at(sw_value samples, int probe, sw_value expected) {
  sw_value found = swi_remove_axis(swi_slice_axis(samples, 2, probe, probe + 1), 2);
  return sw_ifelse(sw_is_finite(found), sw_mul(sw_abs(sw_sub(found, expected)), point_at(0)), 0);
}

swi_estimate swi_kronrod_estimate(sw_value samples) {
  sw_value nodes = swi_slice_axis(samples, 2, 0, NODES), value = weighted(nodes, kronrod_weight);
  /* Where the error of the Gauss rule is small beside the spread of the integrand, that of
   * Kronrod's is smaller still. */
  sw_value difference = sw_pmax(sw_abs(weighted(nodes, even_error_weight)),
                                sw_abs(weighted(nodes, odd_error_weight)));
  sw_value spread = weighted(sw_abs(sw_sub(nodes, swi_insert_axis(value, 2, 1))), kronrod_weight);
  sw_value ratio = sw_div(sw_mul(difference, 200), spread);
  sw_value error = sw_mul(spread, sw_ifelse(sw_lt(ratio, 1), sw_mul(ratio, sw_sqrt(ratio)), 1));
  sw_value hidden = sw_add(hidden_at(samples, NODES, weighted(nodes, first_probe_weight)),
                           hidden_at(samples, NODES + 1, weighted(nodes, last_probe_weight)));
  return (swi_estimate){value, sw_add(error, hidden), weighted(sw_abs(nodes), kronrod_weight)};
}
