/* The marginal of a model with random effects: Laplace's approximation, and its gradient. */
#ifndef SWI_STATS_MODEL_MARGINAL_H
#define SWI_STATS_MODEL_MARGINAL_H

#include "backend/sparse/sparse.h"
#include "stats/model/programs.h"
#include "transform/sparsity/sparsity.h"

enum { SWI_INNER_SLOTS = 16 };

/* What follows from a model's program alone. It is found at the first use, and shared by threads.
 */
typedef struct swi_marginal {
  swi_sparse_hessian hessian; /* of the joint density in the effects; its handles are retained */
  swi_pattern pattern;        /* over the memory of those */
  swi_symbolic *symbolic;
  _Atomic(struct swi_inner *) idle[SWI_INNER_SLOTS]; /* by thread */
} swi_marginal;

/* Takes NULL too. */
void swi_marginal_free(swi_marginal *marginal);

/* The state of the *inner problem*, which is to find the mode of the effects at a point. It belongs
 * to one thread at a time, and its results depend only on the points that it has itself been given.
 * No trace may be under way while it is used. */
typedef struct swi_inner {
  swi_model *model;
  const swi_marginal *marginal;
  bool has_mode, has_gradient;
  double *point, *gradient;
  /* If it has a mode: that, the joint density there, and the factor of its Hessian. */
  double *mode, density;
  swi_factor *factor;
  /* Room for any use between two searches: vectors like the mode, and one for the pattern. */
  double *slope, *step, *trial, *trial_slope, *entries;
  swi_buffer *memory;
  swi_trace *suspended; /* while it is borrowed */
} swi_inner;

/* The model must have random effects, and outlast the state. NULL on failure. */
swi_inner *swi_inner_new(swi_model *model);
/* Takes NULL too. */
void swi_inner_free(swi_inner *inner);
/* The state that this thread last used for the model, or a new one; NULL on failure. Traces are
 * suspended until it is returned, which gives `status` back. */
swi_inner *swi_inner_borrow(swi_model *model);
sw_status swi_inner_return(swi_inner *inner, sw_status status);

/* One of the programs from SWI_PROGRAM_INNER to SWI_PROGRAM_PULL, borrowed, or poison. */
sw_value swi_inner_executable(const swi_inner *inner, swi_model_program program);

/* As sw_model_evaluate(). */
sw_status swi_evaluate_marginal(swi_inner *inner, const double *point, double *value,
                                double *gradient);
/* After a search, writes a row for each coordinate: how the mode moves with it. */
sw_status swi_mode_moves(swi_inner *inner, double *moves);

/* Over the memory of the Hessian's handles. */
swi_pattern swi_pattern_of(const swi_sparse_hessian *hessian);
/* Binds one of its graphs on the first two of a list of arguments. */
sw_value swi_call_on_effects(sw_value graph, sw_value arguments);

#endif
