/* Running the no-U-turn sampler, for its test programs. */
#ifndef TESTS_STATS_DRAWS_H
#define TESTS_STATS_DRAWS_H

#include "runtime/handle.h"
#include "support/derivatives.h"

#define V(...) VECTOR(SW_F64, __VA_ARGS__)
#define MODEL(...) SW_OPTIONS(sw_model_options, __VA_ARGS__)
#define SAMPLER(...) SW_OPTIONS(sw_sampler_options, __VA_ARGS__)
#define POSITIVE SW_LIST(0, INFINITY)

/* Its memory belongs to the innermost scope. */
typedef struct {
  sw_value result;
  int64_t count, size; /* the draws of all chains, and their doubles */
  double *draws, *statistics;
} run;

/* The result may be poison. */
static inline run try_sampling(sw_model model, const sw_sampler_options *options) {
  run r = {.count =
               (options->chains ? options->chains : 4) * (options->draws ? options->draws : 1000),
           .size = sw_model_draws_size(model, options)};
  r.draws = r.size < 0
                ? NULL
                : swi_scratch((size_t)(r.size + SW_SAMPLER_STATISTICS * r.count), sizeof(double));
  r.statistics = r.draws ? r.draws + r.size : NULL;
  r.result = r.draws ? sw_model_sample(model, options, r.draws, r.statistics) : swi_poison();
  return r;
}

static inline run sampled(sw_model model, const sw_sampler_options *options) {
  run r = try_sampling(model, options);
  assert_ok(sw_check(r.result));
  return r;
}

static inline double total_of(const run *r, sw_sampler_statistic statistic) {
  double sum = 0;
  for (int64_t i = 0; i < r->count; i++) sum += r->statistics[statistic * r->count + i];
  return sum;
}

static inline sw_value repeated(int64_t count, double x) {
  return sw_add(sw_mul(sw_iota(0, SW_INTS(count), SW_F64, 0), 0), x);
}

static inline sw_value half_square(sw_value x) { return sw_mul(TOTAL(sw_mul(x, x)), 0.5); }

static inline sw_value standard_normal(sw_value x, void *unused) { return half_square(x); }

#endif
