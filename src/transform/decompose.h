/* Replacing what a back end cannot run by primitives that it can. */
#ifndef SWI_TRANSFORM_DECOMPOSE_H
#define SWI_TRANSFORM_DECOMPOSE_H

#include "runtime/trace.h"

/* Which factorisations stay primitives, if the host has a kernel for them. */
typedef enum {
  SWI_KEEP_FACTORISATIONS,       /* for kernels, and for XLA on cpu:0 */
  SWI_KEEP_LARGE_FACTORISATIONS, /* for generated C, which unrolls tiny ones */
  SWI_KEEP_NO_FACTORISATIONS     /* for other devices and exported C */
} swi_keep;

/* A sw_graph with the same inputs and outputs, and no opaque operation or long sum of f32; `graph`
 * itself if nothing needed replacing. Users' rules may add captures. */
sw_value swi_decompose(sw_value graph, swi_keep keep);

#endif
