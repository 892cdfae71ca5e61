/* Relaxed supernodes: which columns of a factor are best stored as one dense block, zeros and all.
 */
#ifndef SWI_SPARSE_GROUPS_H
#define SWI_SPARSE_GROUPS_H

#include "backend/sparse/tree.h"

/* Moves the steps of each group together, and sets last[k] to the last step of the group of k. That
 * is an ancestor of all the others, so its rows are those that the group has below itself. */
sw_status swi_find_groups(swi_elimination *e, int32_t *last);

#endif
