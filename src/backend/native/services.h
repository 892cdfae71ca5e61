/* Running generated code: the library's side of frame.h. */
#ifndef SWI_NATIVE_SERVICES_H
#define SWI_NATIVE_SERVICES_H

#include "backend/native/frame.h"
#include "ir/graph.h"

typedef struct {
  swi_entry *entry;
  const swi_stmt *const *kernels; /* by the index that the code passes */
  size_t shared_bytes, private_bytes;
  int64_t most_chunks; /* of any parallel loop */
} swi_compiled;

/* Provides the work memory, and runs the code on `arrays`: its inputs, then its outputs. */
sw_status swi_run_compiled(const swi_compiled *compiled, void *const *arrays);
/* Runs a statement's kernel on row-major `arrays`: its operands, then room for its results. */
sw_status swi_run_kernel_on(const swi_stmt *stmt, void *const *arrays);

#endif
