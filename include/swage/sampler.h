/* Draws from a model's posterior, by the no-U-turn sampler. See r/vignettes/sampling.Rmd.
 *
 * The model's function is taken as the negative log posterior on the natural scale, and the sampler
 * adds the Jacobians of the constraints. So a constant function means a uniform distribution:
 *
 *   bounds, "increasing"   of the elements
 *   "simplex"              of all but the last element of a row: Dirichlet(1, ..., 1)
 *   "correlation"          of the elements below the diagonal: LKJ(1)
 *
 * The *variables* of a draw are the elements of the parameters that are not fixed, random ones too,
 * and then those of the derived quantities. All are on the natural scale, in the model's order. */
#ifndef SWAGE_SAMPLER_H
#define SWAGE_SAMPLER_H

#include "model.h"

/* Zero means the default. See SW_OPTIONS(). */
typedef struct sw_sampler_options {
  size_t struct_size;
  int chains;     /* 4 */
  int64_t warmup; /* iterations that tune each chain, and are not kept: 1000; negative for none */
  int64_t draws;  /* of each chain: 1000 */
  uint64_t seed;
  double target_accept; /* 0.8. Nearer to 1, steps are shorter and fewer of them diverge. */
  int max_depth;        /* 10, and at most 30. An iteration takes fewer than 2^max_depth steps. */
  bool dense_metric;    /* learns the correlations of the coordinates, as well as their scales */
  /* Samples Laplace's approximation to the marginal. The random effects of each draw then come from
   * the normal approximation at their mode, given the other parameters. */
  bool laplace;
  const double *start; /* the point around which chains start, if not that of sw_model_start() */
  /* Called some ten times a second, on the calling thread, with the iterations of all chains. */
  void (*progress)(int64_t done, int64_t total, void *data);
  void *progress_data;
} sw_sampler_options;

/* What the sampler notes about each draw. */
typedef enum sw_sampler_statistic {
  SW_SAMPLER_LOG_DENSITY = 0, /* of the coordinates, so with the Jacobians */
  SW_SAMPLER_ACCEPTANCE,      /* the mean probability over the trajectory's steps */
  SW_SAMPLER_STEP_SIZE,
  SW_SAMPLER_TREE_DEPTH, /* at max_depth, the trajectory may have been cut short */
  SW_SAMPLER_STEPS,
  SW_SAMPLER_DIVERGENT, /* 1 if the energy rose by over 1000, or a point was rejected; else 0 */
  SW_SAMPLER_ENERGY,
  SW_SAMPLER_STATISTICS /* their number, which will not change */
} sw_sampler_statistic;

/* The number of doubles in the draws: variables * chains * draws. -1 on failure, as when the
 * options are not valid or sampling would not fit in memory. `options` may be NULL. */
SW_API int64_t sw_model_draws_size(sw_model model, const sw_sampler_options *options);

/* Writes `draws`, which is row-major (variables, chains, draws), and unless it is NULL
 * `statistics`, which is (SW_SAMPLER_STATISTICS, chains, draws). Gives a list of:
 *
 *   gradients   i64, for each chain: how many it evaluated, with those of the warm-up
 *   rejected    i64, for each chain: how many of its divergences were at a rejected point
 *   error       the text of the first error at such a point, or sw_null()
 *
 * A point is *rejected* if the function or its gradient is not finite there, or a check fails. The
 * call fails if no start can be found, or if a chain runs off to infinity. An improper posterior
 * need not make it do so: check that the chains agree.
 *
 * Chains run on up to sw_threads() threads, and a single one uses those for its gradients. A
 * chain's draws depend on the seed and its own number, and not on the threads or the other chains.
 * No function of the caller's is called on another thread, except the printer. The cancel hook
 * stops all chains. */
SW_API sw_value sw_model_sample(sw_model model, const sw_sampler_options *options, double *draws,
                                double *statistics);

#endif
