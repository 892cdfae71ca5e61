/* A model as the sampler sees it. The *position* is the point followed by the effects, or for the
 * marginal the point alone. The *potential* is the negative log density of the position. */
#ifndef SWI_STATS_NUTS_POSTERIOR_H
#define SWI_STATS_NUTS_POSTERIOR_H

#include "compile/direct.h"
#include "stats/model/marginal.h"
#include "stats/nuts/stream.h"

/* What chains share. */
typedef struct {
  swi_model *model;
  bool is_marginal;
  int64_t size, width;               /* of a position */
  int64_t n_parameters, n_variables; /* of a draw, in which the parameters come first */
  sw_value potential, draw;          /* executables, which the model holds */
} swi_posterior;

/* Sets all but the executables. */
sw_status swi_posterior_init(swi_posterior *posterior, swi_model *model, bool laplace);
/* Makes every program that chains will need, under the active back end. This may call the user's
 * rules and ordering hook, which nothing does afterwards. */
sw_status swi_posterior_compile(swi_posterior *posterior);
/* Writes the position of the starting values, with `point` in place of theirs unless it is NULL. */
void swi_posterior_start(const swi_posterior *posterior, const double *point, double *position);

/* One chain's means to evaluate a posterior. */
typedef struct {
  const swi_posterior *posterior;
  /* Asked before each evaluation. Any other status than SW_OK ends the chain. */
  sw_status (*attend)(void *data);
  void *attend_data;
  int64_t evaluations;
  bool has_raised; /* the last one failed a check, whose message is the thread's last error */
  swi_direct potential, draw;
  swi_inner *inner; /* for the marginal, else NULL */
  double *value, *spare, *variables;
} swi_evaluator;

/* Completes one of which the first three members are set. It lasts as long as the innermost scope,
 * and must be freed also after a failure. */
sw_status swi_evaluator_init(swi_evaluator *evaluator);
void swi_evaluator_free(swi_evaluator *evaluator);

/* The vectors here are those of vectors.h. A rejected position has the potential NaN. */
sw_status swi_evaluate_potential(swi_evaluator *evaluator, const double *position,
                                 double *potential, double *gradient);
/* Sets evaluator->variables. */
sw_status swi_evaluate_draw(swi_evaluator *evaluator, const double *position, swi_stream *stream);

/* The error for a chain that has left for infinity. */
sw_status swi_refuse_improper(void);
/* Gives that if any of these coordinates or parameters is larger than a posterior could make it. */
sw_status swi_check_reach(int64_t count, const double *x);

#endif
