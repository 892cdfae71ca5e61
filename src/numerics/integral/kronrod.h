/* The 21-point Gauss-Kronrod rule on panels of an integral, with an estimate of its error. */
#ifndef SWI_NUMERICS_INTEGRAL_KRONROD_H
#define SWI_NUMERICS_INTEGRAL_KRONROD_H

#include "runtime/bind.h"

/* The points of a panel are the nodes, ascending, and then a probe just inside each edge. */
enum { SWI_KRONROD_NODES = 21, SWI_KRONROD_POINTS = SWI_KRONROD_NODES + 2 };
#define SWI_KRONROD_INSET 0x1p-20

/* Those of the panel from 0 to 1. */
sw_value swi_kronrod_points(sw_dtype dtype);

typedef struct {
  sw_value value, error;
  sw_value size; /* the integral of the absolute value */
} swi_estimate;

/* From an integrand times the panel's width, with the points along the last of three axes. It needs
 * the C convention. */
swi_estimate swi_kronrod_estimate(sw_value samples);

#endif
