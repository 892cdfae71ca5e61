/* Versions of an array. Updates lead from one version to the next, also through reshapes, branches
 * and loops, and all versions can share one buffer if no old one is read after the next is made:
 *
 *   b = dynamic_update_slice(a, u, i)
 *   c = if (p) { scatter(b, j, v) } else { b }      a, b and c are versions of one array
 *
 * A loop of such steps takes linear time only as long as no pass adds work on the whole array. */
#ifndef SWI_IR_VERSIONS_H
#define SWI_IR_VERSIONS_H

#include "ir/graph.h"

/* A smaller array is as quick to make anew as to update, and has no versions. */
static inline bool swi_has_versions(const swi_type *type) { return swi_element_count(type) > 16; }

/* The position of the operand whose next version is `result`, of an update, a branch or a loop. The
 * two have one type. -1 if there is none. */
int swi_updated_operand(const swi_node *result);

#endif
