/* What the files of the incomplete gamma and beta functions share.
 *
 * The gamma distribution is the limit of the beta's b x as b grows, so most formulas serve both. */
#ifndef SWI_NUMERICS_INCOMPLETE_PARTS_H
#define SWI_NUMERICS_INCOMPLETE_PARTS_H

#include "numerics/saddle.h"

/* A point of a beta distribution, or of a gamma one, for which `b`, `y` and `log_y` are zeroed. */
typedef struct {
  sw_value a, b;
  swi_proportion at;
} swi_point;

/* Where that lies. For a gamma distribution, `size` is a and `excess` is x - a. */
typedef struct {
  sw_value size;   /* a b / (a + b) */
  sw_value excess; /* (a + b) x - a, whose variance is about `size` */
} swi_offset;

/* incomplete_centre.c: large shapes, near the mean. */

sw_value swi_is_central(swi_offset offset);
/* There, the probability below the point, or above it unless `below`, which is an array. */
sw_value swi_central_tail(swi_point point, swi_offset offset, sw_value kernel, sw_value below);

/* incomplete_sums.c: all other points. */

/* Of the two tails, the one whose sum converges quickly. */
typedef struct {
  sw_value below;    /* it is the lower one */
  sw_value is_small; /* its shape is under 1, so that it may hold nearly everything */
  /* Where `is_small`, the tail over its leading power, less 1. Elsewhere, the density of log(x) or
   * of log(x / y), over the tail. */
  sw_value sum;
} swi_near_tail;

/* Only the side is found where `skipped`. */
swi_near_tail swi_sum_near_tail(swi_point point, sw_value skipped);

/* incomplete.c */

typedef struct {
  sw_value value, log;
  sw_value slope; /* of `log`, in log(x) or log(x / y) */
} swi_tail_at;

/* The lower tail where the bool array `lower` holds, and the upper one elsewhere. */
swi_tail_at swi_tail_of(swi_point point, sw_value lower);
/* log(a / (a + b)), with all the digits of its value and slopes. */
sw_value swi_log_share(sw_value a, sw_value b);

#endif
