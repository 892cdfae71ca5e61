/* What every back end offers: a graph in, a program out. */
#ifndef SWI_BACKEND_BACKEND_H
#define SWI_BACKEND_BACKEND_H

#include "backend/buffer.h"
#include "ir/graph.h"

/* Where `native` runs a program: it waits for a compiler, starts one at the first run, starts one
 * in time, or uses none. */
typedef enum {
  SWI_ONLY_COMPILED,
  SWI_TIERED_AT_ONCE,
  SWI_TIERED,
  SWI_ONLY_INTERPRETED
} swi_tiering;

typedef struct {
  sw_device device;
  /* Per input, the output whose memory it may become, or -1. NULL if none is donated. */
  const int *aliases;
  bool standalone; /* the text is for other consumers, so it cannot call the library */
  swi_tiering tiering;
} swi_target;

/* The texts belong to the program. */
typedef struct {
  const char *code;   /* StableHLO or C; NULL if there is none */
  bool compiled;      /* to machine code, and not interpreted */
  const char *remark; /* why it is not, if it could be; else NULL */
} swi_description;

/* A back end's program embeds this as its first member. Threads may run one at the same time. */
typedef struct swi_program {
  /* Takes over one reference to each input, also on failure, and may write into a unique one.
   * Inputs have the graph's order and types, lie on the target's device, and are not views. On
   * success each output is a new reference. */
  sw_status (*run)(const struct swi_program *program, swi_buffer **in, swi_buffer **out);
  /* The same on aligned host memory that stays the caller's: `arrays` has the inputs, the outputs,
   * and room for one more. NULL if the back end needs buffers, or an input is donated. */
  sw_status (*run_in)(const struct swi_program *program, void **arrays);
  void (*destroy)(struct swi_program *program);
  /* NULL stands for a description of zeros. */
  sw_status (*describe)(const struct swi_program *program, swi_description *description);
} swi_program;

/* Takes a graph without interim primitives, and gives NULL on failure. Only `kernels` can stop at a
 * check; the others get their graphs through transform/checks.h. */
typedef swi_program *swi_backend_entry(swi_graph *graph, const swi_target *target);
swi_backend_entry swi_kernels_compile, swi_pjrt_compile, swi_native_compile;

#endif
