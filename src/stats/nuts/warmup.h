/* The warm-up of a chain, which tunes its metric and its step size. */
#ifndef SWI_STATS_NUTS_WARMUP_H
#define SWI_STATS_NUTS_WARMUP_H

#include "stats/nuts/trajectory.h"
#include "stats/nuts/window.h"

typedef struct {
  swi_chain *chain;
  double target_accept;
  int64_t done, total;
  swi_window window;
  int64_t window_end; /* as a number of iterations; 0 after the last window */
  /* Dual averaging, since its last restart. The last two are logarithms of step sizes. */
  double count, shortfall, centre, average;
} swi_warmup;

/* For a started chain, which gets a first step size. It lasts as long as the innermost scope. */
sw_status swi_warmup_init(swi_warmup *warmup, swi_chain *chain, int64_t total,
                          double target_accept);
/* Learns from a transition. After `total` of them the chain is ready. */
sw_status swi_adapt(swi_warmup *warmup, const swi_transition *transition);

#endif
