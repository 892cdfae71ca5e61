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
  SWI_ELEMENT_FIXED,
  SWI_ELEMENT_RANDOM /* its coordinate is in a second flat vector, the *effects* */
} swi_role;

typedef struct {
  swi_role role;
  double start, lower, upper;
  double coordinate; /* at the start, of a free or random one */
} swi_element;

/* One leaf. Its elements are in the order of the layout's convention. */
typedef struct {
  swi_type type;
  const struct swi_constraint *constraint;
  swi_element *elements;
  int64_t count;
  int64_t first, size; /* of its coordinates, in the flat vector */
  int64_t first_effect, n_effects;
} swi_block;

typedef struct {
  swi_arena arena;
  sw_value types; /* the tree of parameters, with abstract values */
  sw_convention convention;
  swi_block *blocks;
  int n_blocks;
  int64_t count, size; /* of all elements, and of all coordinates */
  int64_t n_effects;
} swi_layout;

/* Fills a zeroed layout, which must be freed also after a failure. */
sw_status swi_layout_init(swi_layout *layout, sw_value start, const sw_model_options *options);
/* The same, as a copy of `from` whose random elements are free. */
sw_status swi_layout_init_joint(swi_layout *layout, const swi_layout *from);
void swi_layout_free(swi_layout *layout);

/* Writes the starting coordinates of the free elements, or of the random ones. */
void swi_layout_start(const swi_layout *layout, swi_role role, double *coordinates);
/* Says that the last error is about an element of a block. */
sw_status swi_layout_blame(const swi_layout *layout, int block, int64_t element);

/* These bind primitives, and need the layout's convention to be in force. The first gives a list
 * with the coordinates of each block, and the second makes the tree of parameters from that. Zeroed
 * `effects` stand for zeros. */
sw_value swi_cut_point(const swi_layout *layout, sw_value point);
sw_value swi_constrain(const swi_layout *layout, sw_value pieces, sw_value effects);
/* The sum of log |dx/du| over the random elements x and their coordinates u. */
sw_value swi_log_jacobian(const swi_layout *layout, sw_value effects);
/* log |det dx/du| for the free ones. */
sw_value swi_log_jacobian_of_point(const swi_layout *layout, sw_value pieces);

#endif
