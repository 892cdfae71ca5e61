/* Checks for back ends that cannot stop: generated C, exported C and XLA.
 *
 * The graph is rewritten to carry a `failure` through all its branches and loops, and to give it as
 * one more output. It holds the number of the first check that failed, or 0, and that check's
 * values. Being plain data, it does not depend on threads, or on the order in which a back end runs
 * the statements.
 *
 *   check(ok, i)                    failure = failure[0] == 0 && !ok ? (1, i, 0) : failure
 *   while (test) ...        ==>     while (test && failure[0] == 0) ...
 *   print(x)                        if (failure[0] == 0) print(x)
 *
 * What follows a failure still runs, on meaningless numbers. That is safe because every primitive
 * has a result for all operands, and it ends because no `while` takes another step. */
#ifndef SWI_TRANSFORM_CHECKS_H
#define SWI_TRANSFORM_CHECKS_H

#include "ir/graph.h"

/* The doubles in a failure. */
enum { SWI_FAILURE_SIZE = 1 + SWI_MAX_CHECK_VALUES };

/* Checks number 1, 2, ..., which belong to the graph that has them. */
typedef SWI_VEC(const swi_stmt *) swi_checks;

bool swi_has_checks(const swi_graph *graph);
/* A new reference to `graph` rewritten as above, or to itself if it has no check. Appends to
 * `checks`, whose items the caller frees. NULL on failure. */
swi_graph *swi_thread_checks(swi_graph *graph, swi_checks *checks);

#endif
