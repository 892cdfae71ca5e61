/* A *band* is the blocks of an array that the steps of a loop visit: those of y[t - 1], or a[t, ].
 * Outside the loop it is a stack of them, and is read and written as a whole.
 *
 * A branch may keep a step from a block that lies outside the array, as in `if (t > 1) y[t - 1]`.
 * Such elements are read as zeros, and not written. */
#ifndef SWI_TRANSFORM_LOOPS_BANDS_H
#define SWI_TRANSFORM_LOOPS_BANDS_H

#include "transform/loops/survey.h"

typedef struct {
  const swi_type *array;
  int axis;              /* along which the blocks advance */
  swi_progression start; /* on that axis */
  int64_t height;        /* of a block on that axis */
  /* The access whose starts and sizes hold on the other axes; NULL if those are whole. */
  const swi_site *site;
} swi_band;

/* Where an access starts on `axis`, if that advances with the steps and is never clamped. */
swi_progression swi_advance_of(const swi_site *access, int axis);
/* Whether most of the band lies in the array, and all if that depends on its base. This includes
 * `behind` positions before the first block, as the band goes. */
bool swi_band_fits(const swi_graph_loop *loop, const swi_band *band, int64_t behind);

/* These take the operands of the loop, and a band that fits. */
sw_value swi_read_band(const swi_graph_loop *loop, const sw_value *in, const swi_band *band,
                       sw_value x);
sw_value swi_read_behind(const sw_value *in, const swi_band *band, int64_t behind, sw_value x);
/* For a band without gaps, overlaps or a site. The blocks and then `tail` replace the band, and as
 * many positions behind it as `tail` has. */
sw_value swi_write_band(const swi_graph_loop *loop, const sw_value *in, const swi_band *band,
                        sw_value x, sw_value blocks, sw_value tail);

/* Joins two parts, of which the steps reach `earlier` first. */
sw_value swi_join_along(const swi_band *band, sw_value earlier, sw_value later);

#endif
