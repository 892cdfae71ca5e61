/* Programs whose checks have been rewritten as data; see transform/checks.h. */
#ifndef SWI_COMPILE_CHECKED_H
#define SWI_COMPILE_CHECKED_H

#include "backend/backend.h"
#include "transform/checks.h"

/* The error that a failure stands for, or SW_OK. */
sw_status swi_read_failure(const swi_checks *checks, const double *failure);

/* Compiles the rewritten graph, as a program that has the outputs of `graph` or else fails. */
swi_program *swi_compile_checked(swi_backend_entry *compile, swi_graph *graph,
                                 const swi_target *target);

#endif
