/* The layout of a model's parameters: which of their elements have a coordinate in the flat vector,
 * and how the coordinates give the parameters. */
#ifndef SWI_STATS_MODEL_LAYOUT_H
#define SWI_STATS_MODEL_LAYOUT_H

#include <swage/model.h>

#include "base/arena.h"
#include "runtime/bind.h"

typedef enum {
  SWI_ELEMENT_FREE,    /* it has a coordinate */
  SWI_ELEMENT_IMPLIED, /* by the others, as the last of a simplex is */
  SWI_ELEMENT_FIXED
} swi_role;

typedef struct {
  swi_role role;
  double start, lower, upper;
  double coordinate; /* at the start, of a free one */
} swi_element;

/* One leaf. Its elements are in the order of the layout's convention. */
typedef struct {
  swi_type type;
  const struct swi_constraint *constraint;
  swi_element *elements;
  int64_t count;
  int64_t first, size; /* of its coordinates, in the flat vector */
} swi_block;

typedef struct {
  swi_arena arena;
  sw_value types; /* the tree of parameters, with abstract values */
  sw_convention convention;
  swi_block *blocks;
  int n_blocks;
  int64_t count, size; /* of all elements, and of all coordinates */
} swi_layout;

/* Fills a zeroed layout, which must be freed also after a failure. */
sw_status swi_layout_init(swi_layout *layout, sw_value start, const sw_model_options *options);
void swi_layout_free(swi_layout *layout);

/* These two bind primitives, and need the layout's convention to be in force. The first gives a
 * list with the coordinates of each block, and the second makes the tree of parameters from that.
 */
sw_value swi_cut_point(const swi_layout *layout, sw_value point);
sw_value swi_constrain(const swi_layout *layout, sw_value pieces);

#endif
