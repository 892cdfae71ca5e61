/* Running generated code: the library's side of frame.h. */
#ifndef SWI_NATIVE_SERVICES_H
#define SWI_NATIVE_SERVICES_H

#include "backend/native/form.h"
#include "backend/native/frame.h"

/* Provides the work memory, and runs a unit's code on `arrays`: its inputs, then its outputs. */
sw_status swi_run_compiled(const swi_unit *unit, swi_entry *entry, void *const *arrays);
/* Runs a statement's kernel on row-major `arrays`: its operands, then room for its results. */
sw_status swi_run_kernel_on(const swi_stmt *stmt, void *const *arrays);

#endif
