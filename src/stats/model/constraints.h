/* Constraints: smooth one-to-one maps from any real numbers onto the values that a block may take.
 * All of this needs the layout's convention to be in force. */
#ifndef SWI_STATS_MODEL_CONSTRAINTS_H
#define SWI_STATS_MODEL_CONSTRAINTS_H

#include "stats/model/layout.h"

typedef struct swi_constraint {
  const char *name;
  /* Sets the roles, ranges and starting coordinates of a block's elements, or refuses. If one
   * element is to blame, its position goes to *culprit. */
  sw_status (*prepare)(swi_block *block, int64_t *culprit);
  /* Binds the map. `u` is a vector with the coordinate of each free element, and 0 for the others.
   * The result is such a vector too, or has the block's shape. */
  sw_value (*constrain)(const swi_block *block, sw_value u);
  /* Binds terms whose sum is log |det dx/du|, for the free elements x. Under bounds there is one
   * for each element, whatever its role. */
  sw_value (*log_jacobian)(const swi_block *block, sw_value u);
} swi_constraint;

/* Keeps each element between the `lower` and `upper` that it has already, which may be infinite. */
extern const swi_constraint swi_bounds;
/* Those that tie the elements of a block together, by name; NULL for any other. */
const swi_constraint *swi_joint_constraint(const char *name);

/* A constant vector with what `field` gives for each element of the block. */
sw_value swi_per_element(const swi_block *block, sw_dtype dtype,
                         double (*field)(const swi_element *element));

#endif
