/* The checks of sw_use_checks(). A *fault* is a NaN that an operation makes from operands that have
 * none, or under SW_CHECK_FINITE an infinity that it makes from finite ones. */
#ifndef SWI_TRANSFORM_FAULTS_H
#define SWI_TRANSFORM_FAULTS_H

#include "runtime/watch.h"

/* Per element of a float array: whether it is NaN, or with SW_CHECK_FINITE not finite. */
sw_value swi_is_bad(sw_value x, sw_checks level);
/* Whether any element is, as a scalar. */
sw_value swi_has_bad(sw_value x, sw_checks level);
/* Binds a check, under the name `caller`, that no element of `fault` is true. `values` have its
 * shape, and stand for the "{}" in `what`. */
sw_status swi_forbid_fault(const char *caller, sw_value fault, int n_values, const sw_value *values,
                           const char *what);
/* Whether the statement was bound by that function. */
bool swi_is_fault_check(const swi_stmt *stmt);
/* A sw_graph without such checks. A solver's function needs this, since a solver tries points
 * outside its domain, and recovers. Without checks in force it is `graph` itself. */
sw_value swi_without_fault_checks(sw_value graph);

/* gates.c */

/* Binds the statements of a traced operation again, so that its derivatives will be checked, and
 * replaces the leaves of its result. */
sw_status swi_bind_between_gates(const swi_watch *watch, int n_leaves, sw_value *leaves);
bool swi_is_gate(const swi_stmt *stmt);

#endif
