/* Models with a discrete latent variable. */
#include "programs.h"

/* The most likely states of a hidden Markov model with normal observations */

static sw_value extend_paths(sw_value step, void *log_transition) {
  sw_value best = sw_at(step, 0), log_density = sw_at(step, 1);
  sw_value scores = sw_add(sw_unsqueeze(best, SW_INTS(1)), *(sw_value *)log_transition);
  return SW_LIST(sw_add(sw_max(scores, SW_INTS(0), 0), log_density),
                 sw_which_max(scores, SW_INTS(0), 0));
}

static sw_value trace_back(sw_value step, void *unused) {
  (void)unused;
  sw_value state = sw_at(step, 0), predecessors = sw_at(step, 1);
  return SW_LIST(sw_select(predecessors, 0, state), state);
}

sw_value viterbi(sw_value inputs, void *unused) {
  sw_value sds = sw_get(inputs, "sds"), log_transition = sw_log(sw_get(inputs, "transition"));
  sw_value errors = sw_sub(sw_unsqueeze(sw_get(inputs, "ys"), SW_INTS(1)), sw_get(inputs, "means"));
  sw_value log_densities = sw_sub(sw_mul(-0.5, square(sw_div(errors, sds))), sw_log(sds));

  sw_fn extend = sw_closure(extend_paths, &log_transition);
  sw_value forward = sw_scan(sw_zeros_like(sds), log_densities, extend, -1, false);
  sw_value best = sw_get(forward, "carry"), last = sw_which_max(best, SW_ALL, 0);
  sw_value back = sw_scan(last, sw_get(forward, "out"), sw_closure(trace_back, unused), -1, true);
  return SW_LIST(sw_get(back, "out"), sw_max(best, SW_ALL, 0));
}

/* Lloyd's algorithm for k-means. A centre that has no points moves to the origin. */

static sw_value move_centres(sw_value step, void *data) {
  sw_value points = *(sw_value *)data, centres = sw_at(step, 0);
  int64_t k = sw_size(centres, 0);
  sw_value differences = sw_sub(sw_unsqueeze(points, SW_INTS(1)), centres);
  sw_value nearest = sw_which_min(sw_sum(square(differences), SW_INTS(2), 0), SW_INTS(1), 0);
  sw_value counts = sw_rowsum(sw_ones(sw_shape(nearest), SW_F64), nearest, k);
  sw_value sums = sw_rowsum(points, nearest, k);
  return SW_LIST(sw_div(sums, sw_unsqueeze(sw_pmax(counts, 1), SW_INTS(1))), sw_null());
}

sw_value kmeans(sw_value inputs, void *unused) {
  (void)unused;
  sw_value points = sw_get(inputs, "points");
  sw_fn step = sw_closure(move_centres, &points);
  return sw_get(sw_scan(sw_get(inputs, "centres"), sw_null(), step, 10, false), "carry");
}
