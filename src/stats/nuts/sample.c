/* Running the chains. Each is one chunk of work for the pool of threads, with memory and random
 * numbers of its own. While the pool is at that work, the programs' own parallel loops stay on the
 * thread of their chain. A single chain leaves the pool to them.
 *
 * Only the calling thread may run the caller's hooks. It does so between the steps of its own
 * chains, and then while it waits. The others learn from a flag that they must stop. */
#include <inttypes.h>
#include <math.h>

#include <swage/sampler.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/system/clock.h"
#include "stats/nuts/start.h"
#include "stats/nuts/vectors.h"
#include "stats/nuts/warmup.h"

enum { PROGRESS_NS = 100000000, POLL_NS = 5000000 };

/* What a chain leaves besides its draws. */
typedef struct {
  sw_status status;
  char *message; /* of that failure, or else of the first error at a rejected point; or NULL */
} outcome;

typedef struct {
  sw_sampler_options options; /* with the defaults filled in */
  swi_posterior posterior;
  double *centre, *draws, *statistics;
  const char *caller;
  sw_backend backend;
  outcome *outcomes; /* these three are by chain */
  int64_t *gradients, *rejected;
  _Atomic int64_t iterations;
  atomic_bool is_stopped;
  /* For the calling thread */
  int64_t next_poll, next_progress;
} sampling;

/* Planning */

static sw_status read_options(const sw_sampler_options *given, sw_sampler_options *o) {
  SWI_TRY(swi_read_options(given, o, sizeof *o));
  if (o->chains == 0) o->chains = 4;
  o->warmup = o->warmup == 0 ? 1000 : o->warmup < 0 ? 0 : o->warmup;
  if (o->draws == 0) o->draws = 1000;
  if (o->target_accept == 0) o->target_accept = 0.8;
  if (o->max_depth == 0) o->max_depth = 10;
  if (o->chains < 0) return swi_refuse("`chains` must be positive, not %d", o->chains);
  if (o->draws < 0) return swi_refuse("`draws` must be positive, not %" PRId64, o->draws);
  if (o->warmup > INT32_MAX) return swi_refuse("`warmup` must be at most %d", INT32_MAX);
  if (!(o->target_accept > 0 && o->target_accept < 1))
    return swi_refuse("`target_accept` must lie strictly between 0 and 1");
  if (o->max_depth < 0 || o->max_depth > SWI_MAX_TREE_DEPTH)
    return swi_refuse("`max_depth` must be from 1 to %d, not %d", SWI_MAX_TREE_DEPTH, o->max_depth);
  return SW_OK;
}

static sw_status check_memory(const sampling *s) {
  const sw_sampler_options *o = &s->options;
  double width = (double)s->posterior.width, gigabyte = 1e9 / sizeof(double);
  double kept =
      (double)(s->posterior.n_variables + SW_SAMPLER_STATISTICS) * o->chains * (double)o->draws;
  double working =
      width * fmin(o->chains, sw_threads()) *
      (swi_chain_vectors(o->max_depth) + (o->dense_metric ? SWI_DENSE_MATRICES * width : 0));
  if ((kept + working) * sizeof(double) <= swi_usable_memory()) return SW_OK;
  return swi_fail(SW_ERR_MEMORY, "%s would take %.0f GB, which is more than this process has",
                  kept > working    ? "the draws"
                  : o->dense_metric ? "a dense metric"
                                    : "the chains",
                  ceil((kept + working) / gigabyte));
}

static sw_status plan(sampling *s, swi_model *model, const sw_sampler_options *options) {
  if (!model) return swi_failure();
  SWI_TRY(read_options(options, &s->options));
  SWI_TRY(swi_posterior_init(&s->posterior, model, s->options.laplace));
  return check_memory(s);
}

int64_t sw_model_draws_size(sw_model model, const sw_sampler_options *options) {
  sampling s = {0};
  if (SWI_READ("model_draws_size", plan(&s, swi_model_of(model), options)) != SW_OK) return -1;
  return s.posterior.n_variables * s.options.chains * s.options.draws;
}

/* Stopping, and progress */

static bool is_stopped(void *data) {
  return atomic_load_explicit(&((sampling *)data)->is_stopped, memory_order_relaxed);
}

static void call_hooks(void *data) {
  sampling *s = data;
  const sw_sampler_options *o = &s->options;
  int64_t now = swi_nanoseconds();
  if (now < s->next_poll || is_stopped(s)) return;
  s->next_poll = now + POLL_NS;
  if (o->progress && now >= s->next_progress) {
    o->progress(s->iterations, o->chains * (o->warmup + o->draws), o->progress_data);
    s->next_progress = swi_nanoseconds() + PROGRESS_NS;
  }
  if (swi_poll_cancel() != SW_OK) s->is_stopped = true;
}

static sw_status attend_as_helper(void *s) {
  return is_stopped(s) ? swi_fail(SW_ERR_CANCELLED, "cancelled") : SW_OK;
}

static sw_status attend_as_caller(void *s) {
  call_hooks(s);
  return attend_as_helper(s);
}

/* One chain */

/* Writes a value for each variable or statistic. */
static void store(const sampling *s, double *array, int chain, int64_t draw, int64_t count,
                  const double *values) {
  int64_t draws = s->options.draws, chains = s->options.chains;
  for (int64_t i = 0; i < count; i++) array[(i * chains + chain) * draws + draw] = values[i];
}

static sw_status record(sampling *s, int number, int64_t draw, swi_chain *chain,
                        const swi_transition *transition) {
  swi_evaluator *evaluator = chain->evaluator;
  s->rejected[number] += transition->is_rejected;
  char **message = &s->outcomes[number].message;
  if (evaluator->has_raised && !*message) {
    *message = swi_strdup(sw_last_error());
    if (!*message) return swi_failure();
  }
  SWI_TRY(swi_evaluate_draw(evaluator, chain->current.position, &chain->stream));
  store(s, s->draws, number, draw, s->posterior.n_variables, evaluator->variables);
  const double statistics[] = {[SW_SAMPLER_LOG_DENSITY] = -chain->current.potential,
                               [SW_SAMPLER_ACCEPTANCE] = transition->acceptance,
                               [SW_SAMPLER_STEP_SIZE] = chain->step_size,
                               [SW_SAMPLER_TREE_DEPTH] = transition->depth,
                               [SW_SAMPLER_STEPS] = (double)transition->steps,
                               [SW_SAMPLER_DIVERGENT] = transition->is_divergent,
                               [SW_SAMPLER_ENERGY] = chain->current.energy};
  if (s->statistics) store(s, s->statistics, number, draw, SW_SAMPLER_STATISTICS, statistics);
  return SW_OK;
}

static sw_status iterate(sampling *s, int number, swi_evaluator *evaluator) {
  const sw_sampler_options *o = &s->options;
  swi_chain chain = {
      .evaluator = evaluator, .stream = swi_stream_of(o->seed, number), .max_depth = o->max_depth};
  swi_warmup warmup;
  SWI_TRY(sw_use_backend(s->backend));
  SWI_TRY(swi_evaluator_init(evaluator));
  SWI_TRY(swi_chain_allocate(&chain));
  SWI_TRY(swi_start_chain(&chain, s->centre, o->dense_metric));
  SWI_TRY(swi_warmup_init(&warmup, &chain, o->warmup, o->target_accept));
  for (int64_t i = -o->warmup; i < o->draws; i++) {
    swi_transition transition;
    SWI_TRY(swi_take_transition(&chain, &transition));
    SWI_TRY(i < 0 ? swi_adapt(&warmup, &transition) : record(s, number, i, &chain, &transition));
    atomic_fetch_add_explicit(&s->iterations, 1, memory_order_relaxed);
  }
  return SW_OK;
}

static void run_chain(void *data, int64_t number, int worker) {
  sampling *s = data;
  if (is_stopped(s)) return;
  if (worker > 0) sw_set_cancel_hook(is_stopped, s);
  swi_evaluator evaluator = {.posterior = &s->posterior,
                             .attend = worker > 0 ? attend_as_helper : attend_as_caller,
                             .attend_data = s};
  outcome *result = &s->outcomes[number];
  result->status = SWI_ACT(s->caller, iterate(s, (int)number, &evaluator));
  if (result->status != SW_OK) {
    s->is_stopped = true;
    swi_free(result->message);
    result->message = swi_strdup(sw_last_error());
  }
  s->gradients[number] = evaluator.evaluations;
  swi_evaluator_free(&evaluator);
  if (worker > 0) sw_set_cancel_hook(NULL, NULL);
}

/* All chains */

static sw_value report(const sampling *s) {
  int64_t chains = s->options.chains;
  const char *error = NULL;
  for (const outcome *o = s->outcomes; o < s->outcomes + chains; o++) {
    if (!error) error = o->message;
    if (o->status == SW_OK || o->status == SW_ERR_CANCELLED) continue;
    if (!o->message) return swi_error(SW_ERR_MEMORY, "out of memory");
    swi_restore_error(o->status, o->message);
    return swi_poison();
  }
  if (s->is_stopped) return swi_error(SW_ERR_CANCELLED, "cancelled");
  SWI_NEED(sw_use_device(SWI_HOST));
  sw_value items[] = {sw_array(s->gradients, SW_I64, SW_INTS(chains)),
                      sw_array(s->rejected, SW_I64, SW_INTS(chains)),
                      error ? sw_text(error) : sw_null()};
  return sw_list(SWI_COUNT_OF(items), items,
                 (const char *const[]){"gradients", "rejected", "error"});
}

static sw_value sample(sampling *s, swi_model *model, const sw_sampler_options *options) {
  SWI_NEED(plan(s, model, options));
  if (!s->draws) return swi_invalid("`draws` is NULL");
  size_t chains = (size_t)s->options.chains;
  s->caller = swi_current.caller;
  s->backend = swi_current.backend;
  s->centre = swi_new_vectors(1, s->posterior.width);
  s->outcomes = swi_scratch(chains, sizeof *s->outcomes);
  s->gradients = swi_scratch(chains, sizeof *s->gradients);
  s->rejected = swi_scratch(chains, sizeof *s->rejected);
  if (!s->centre || !s->outcomes || !s->gradients || !s->rejected) return swi_poison();
  swi_posterior_start(&s->posterior, s->options.start, s->centre);
  for (int64_t i = 0; i < s->posterior.size; i++)
    if (!isfinite(s->centre[i])) return swi_invalid("the start must be finite");
  SWI_NEED(swi_posterior_compile(&s->posterior));

  swi_parallel_for_watched(s->options.chains, SWI_MAX_THREADS, run_chain, call_hooks, s);
  sw_value result = report(s);
  for (size_t i = 0; i < chains; i++) swi_free(s->outcomes[i].message);
  return result;
}

sw_value sw_model_sample(sw_model model, const sw_sampler_options *options, double *draws,
                         double *statistics) {
  sampling s = {.draws = draws, .statistics = statistics};
  swi_trace *suspended = swi_suspend_traces();
  sw_value result = SWI_OP("model_sample", sample(&s, swi_model_of(model), options));
  swi_resume_traces(suspended);
  return result;
}
