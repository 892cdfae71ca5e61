/* The sampler's transitions against their definition. Each trajectory is followed again here, with
 * all its points kept, which shows faults that would bias the draws too little to be seen. */
#include "stats/draws.h"
#include "stats/nuts/trajectory.h"

enum { SIZE = 3, MAX_DEPTH = 6 };
#define SDS 0.3, 1, 4
static const double sds[SIZE] = {SDS}, step = 0.5;

static sw_value normal(sw_value x, void *unused) { return half_square(sw_div(x, V(SDS))); }

typedef struct {
  double position[SIZE], momentum[SIZE], energy;
} point;

static void follow(const swi_phase *from, int count, point *path) {
  for (int k = 0; k < SIZE; k++) {
    double q = from->position[k], p = from->momentum[k], precision = 1 / (sds[k] * sds[k]);
    for (int i = 0; i < count; i++) {
      path[i].position[k] = q;
      path[i].momentum[k] = p;
      path[i].energy += (p * p + precision * q * q) / 2;
      p -= step / 2 * precision * q;
      q += step * p;
      p -= step / 2 * precision * q;
    }
  }
}

static int index_of(const point *path, int count, double first_coordinate) {
  for (int i = 0; i < count; i++)
    if (fabs(path[i].position[0] - first_coordinate) < 1e-11) return i;
  fail_msg("%g is not on the trajectory", first_coordinate);
  return 0;
}

static bool points_back(const point *path, int count) {
  double at_first = 0, at_last = 0;
  for (int i = 0; i < count; i++)
    for (int k = 0; k < SIZE; k++) {
      at_first += path[0].momentum[k] * path[i].momentum[k];
      at_last += path[count - 1].momentum[k] * path[i].momentum[k];
    }
  return at_first <= 0 || at_last <= 0;
}

static bool turns(const point *path, int count) {
  int half = count / 2;
  return points_back(path, count) || points_back(path, half + 1) ||
         points_back(path + half - 1, half + 1);
}

/* The sum of weight * energy^power. */
static double weighted(const point *path, int count, int power) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += exp(-path[i].energy) * pow(path[i].energy, power);
  return sum;
}

/* The mean of energy^power at the draw, for a trajectory that grew from `start`. */
static double expected(const point *path, int count, int start, int power) {
  double mean = pow(path[start].energy, power);
  for (int size = 1; size < count; size *= 2) {
    int first = start / size * size;
    const point *old = path + first, *added = path + (first ^ size);
    double chance = fmin(1, weighted(added, size, 0) / weighted(old, size, 0));
    mean += chance * (weighted(added, size, power) / weighted(added, size, 0) - mean);
  }
  return mean;
}

static sw_status go_on(void *unused) { return SW_OK; }

static void trajectories_end_and_draws_are_chosen_as_defined(void **state) {
  swi_posterior posterior;
  assert_ok(swi_posterior_init(&posterior, swi_model_of(sw_model_new(FN(normal), V(0, 0, 0), NULL)),
                               false));
  assert_ok(swi_posterior_compile(&posterior));
  swi_evaluator evaluator = {.posterior = &posterior, .attend = go_on};
  swi_chain chain = {.evaluator = &evaluator, .step_size = step, .max_depth = MAX_DEPTH};
  assert_ok(swi_evaluator_init(&evaluator));
  assert_ok(swi_chain_allocate(&chain));
  assert_ok(swi_metric_init(&chain.metric, SIZE, false, (double[]){1, 1, 1}));

  int checked = 0;
  double excess = 0, variance = 0;
  for (int iteration = 0; iteration < 10000; iteration++) {
    double before = chain.current.position[0];
    swi_transition transition;
    assert_ok(swi_take_transition(&chain, &transition));
    int count = 1 << transition.depth;
    if (transition.steps >= count) continue; /* one end lies in a half that was dropped */
    checked++;
    point path[1 << MAX_DEPTH] = {0};
    follow(&chain.ends[0], count, path);
    assert_true(turns(path, count) || transition.depth == MAX_DEPTH);
    for (int size = 2; size < count; size *= 2)
      for (int first = 0; first < count; first += size) assert_false(turns(path + first, size));

    int start = index_of(path, count, before);
    double mean = expected(path, count, start, 1);
    excess += path[index_of(path, count, chain.current.position[0])].energy - mean;
    variance += expected(path, count, start, 2) - mean * mean;
  }
  assert_true(checked > 3000 && fabs(excess) < 4.5 * sqrt(variance));
  swi_evaluator_free(&evaluator);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(trajectories_end_and_draws_are_chosen_as_defined)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
