/* One transition of the no-U-turn sampler. */
#ifndef SWI_STATS_NUTS_TRAJECTORY_H
#define SWI_STATS_NUTS_TRAJECTORY_H

#include "stats/nuts/metric.h"
#include "stats/nuts/posterior.h"

enum { SWI_MAX_TREE_DEPTH = 30 };

/* A place in phase space. Its vectors lie in a row, and the last two are whitened. */
typedef struct {
  double *position, *gradient, *momentum;
  double potential, energy;
} swi_phase;

/* A stretch of a trajectory, by its momenta: at its two ends, and their sum over all its steps. */
typedef struct {
  double *first, *last, *sum;
} swi_span;

typedef struct {
  swi_evaluator *evaluator;
  swi_stream stream;
  swi_metric metric;
  double step_size;
  int max_depth;
  swi_phase current; /* the latest draw */
  /* Room for a transition */
  swi_phase ends[2], candidate;
  swi_span spans[SWI_MAX_TREE_DEPTH + 1];
} swi_chain;

typedef struct {
  int depth;
  int64_t steps;
  double acceptance;
  bool is_divergent, is_rejected;
} swi_transition;

static inline int swi_chain_vectors(int max_depth) { return 3 * (4 + max_depth + 1); }
/* Gives a chain its vectors, which last as long as the innermost scope. It needs its evaluator and
 * its max_depth. */
sw_status swi_chain_allocate(swi_chain *chain);

/* Moves `current` to the next draw. */
sw_status swi_take_transition(swi_chain *chain, swi_transition *transition);
/* By how much the energy rises in one step from `current` with a new momentum; NaN if rejected. */
sw_status swi_try_step(swi_chain *chain, double *rise);

#endif
