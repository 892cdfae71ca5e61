/* Replacing what a back end cannot run by primitives that it can. */
#ifndef SWI_TRANSFORM_DECOMPOSE_H
#define SWI_TRANSFORM_DECOMPOSE_H

#include "runtime/trace.h"

/* Which factorisations stay primitives, if the host has a kernel for them. */
typedef enum {
  SWI_KEEP_FACTORISATIONS,       /* for kernels */
  SWI_KEEP_DENSE_FACTORISATIONS, /* for XLA on cpu:0 */
  SWI_KEEP_LARGE_FACTORISATIONS, /* for generated C, which unrolls tiny ones */
  SWI_KEEP_NO_FACTORISATIONS     /* for other devices and exported C */
} swi_keep;

/* A sw_graph with the same inputs and outputs, and no call or long sum of f32; `graph` itself if
 * nothing needed replacing. */
sw_value swi_decompose(sw_value graph, swi_keep keep);
/* The same with no factorisation, for a platform that the caller has only now named. Users'
 * primitives are traced again, since their rules may ask for it, and may add captures. */
sw_value swi_decompose_for_platform(sw_value graph);

#endif
