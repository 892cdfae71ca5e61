/* The schedule of the warm-up, and the step size.
 *
 * The metric is estimated anew at the end of each window, from that window alone, so the way to the
 * posterior is soon forgotten. The first windows are short, since a bad metric makes trajectories
 * long. Each is half as long again as the last. The final stretch keeps its metric:
 *
 *   |5|7|10|15| 22 | 33 |  49  |  73  |  109  |   163   |     386      | 128 |    of 1000
 *
 * Throughout, the step size follows the dual averaging of Hoffman and Gelman (2014), section 3.2,
 * which brings the mean acceptance to its target. */
#include "stats/nuts/warmup.h"

#include <math.h>

enum { FIRST_WINDOW = 5 };

/* The step size */

/* Doubles or halves the step size, until one step's chance of acceptance crosses a half. */
static sw_status search_step_size(swi_chain *chain) {
  enum { MOST_TRIES = 100 };
  bool was_good = false;
  for (int i = 0; i < MOST_TRIES; i++) {
    double rise = NAN;
    SWI_TRY(swi_try_step(chain, &rise));
    bool is_good = rise < log(2);
    if (!is_good) chain->step_size /= 2;
    if (i > 0 && is_good != was_good) return SW_OK;
    if (is_good) chain->step_size *= 2;
    was_good = is_good;
  }
  return was_good ? swi_refuse_improper() : SW_OK;
}

static void restart_averaging(swi_warmup *warmup) {
  warmup->count = warmup->shortfall = 0;
  warmup->centre = warmup->average = log(warmup->chain->step_size);
}

/* The constants are the paper's t0, gamma and kappa. With its gamma of 0.05 the steps swing widely,
 * and their average is on the short side: a target of 0.8 gives about 0.87. That margin keeps
 * divergences rare among the draws. While the metric is learnt it would only waste gradients. */
static void average_step_size(swi_warmup *warmup, double acceptance) {
  const double delay = 10, shrinkage = warmup->window_end ? 0.15 : 0.05, forgetting = 0.75;
  double count = ++warmup->count;
  warmup->shortfall += (warmup->target_accept - acceptance - warmup->shortfall) / (count + delay);
  double log_step = warmup->centre - sqrt(count) / shrinkage * warmup->shortfall;
  warmup->average += (log_step - warmup->average) * pow(count, -forgetting);
  warmup->chain->step_size = exp(log_step);
}

/* The windows */

/* One after which the next would not fit takes all that is left. */
static void open_window(swi_warmup *warmup, int64_t length) {
  int64_t last_end = warmup->total - warmup->total / 8 - 3;
  int64_t end = warmup->done + length;
  warmup->window_end = end > last_end ? 0 : end + length * 3 / 2 > last_end ? last_end : end;
}

static sw_status close_window(swi_warmup *warmup) {
  swi_chain *chain = warmup->chain;
  open_window(warmup, warmup->window.count * 3 / 2);
  double stretch = 1;
  SWI_TRY(swi_window_close(&warmup->window, chain->current.gradient, &stretch));
  chain->step_size = exp(warmup->average);
  if (stretch > 2) SWI_TRY(search_step_size(chain));
  restart_averaging(warmup);
  return SW_OK;
}

sw_status swi_warmup_init(swi_warmup *warmup, swi_chain *chain, int64_t total,
                          double target_accept) {
  *warmup = (swi_warmup){.chain = chain, .target_accept = target_accept, .total = total};
  open_window(warmup, FIRST_WINDOW);
  SWI_TRY(swi_window_init(&warmup->window, &chain->metric));
  chain->step_size = 1;
  SWI_TRY(search_step_size(chain));
  if (total == 0) chain->step_size /= 4; /* the search is rough, and nothing will correct it */
  restart_averaging(warmup);
  return SW_OK;
}

sw_status swi_adapt(swi_warmup *warmup, const swi_transition *transition) {
  swi_chain *chain = warmup->chain;
  SWI_TRY(swi_check_reach(chain->metric.size, chain->current.position));
  average_step_size(warmup, transition->acceptance);
  if (warmup->window_end)
    swi_window_add(&warmup->window, chain->current.position, chain->current.gradient);
  if (++warmup->done == warmup->window_end) SWI_TRY(close_window(warmup));
  if (warmup->done == warmup->total) chain->step_size = exp(warmup->average);
  return SW_OK;
}
