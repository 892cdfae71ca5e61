/* Where to cut a function, so that its Hessian needs few colours. */
#ifndef SWI_TRANSFORM_SPARSITY_CUT_H
#define SWI_TRANSFORM_SPARSITY_CUT_H

#include "transform/sparsity/maps.h"

/* Each node of the cut is affine in `u`. There is none if the result does not depend on `u`. Sets
 * *branch to a branch that hides a better cut, or to NULL. The graph has no effects. */
sw_status swi_choose_cut(const swi_closed *f, swi_cut *cut, const swi_stmt **branch);

/* A simplified sw_graph of `f` in which `branch` has been replaced by one of its sides, and calls
 * that have no rules by their graphs. `branch` may be NULL. */
sw_value swi_take_side(const swi_closed *f, const swi_stmt *branch, bool taken);
/* Binds the branch's test at `point`, which is (u, theta). */
sw_value swi_bind_test(const swi_closed *f, const swi_stmt *branch, const sw_value *point);

#endif
