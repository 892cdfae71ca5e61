/* Sequences of calls, which must give the same eagerly and on every back end.
 *
 * The input is a byte of settings, then a record for each call. A call is first traced, which costs
 * nothing whatever its shapes. If the library accepts it and it is small, it runs eagerly and its
 * results join the pool of operands; if it fails a check there, it must do so compiled too. At the
 * end those calls are compiled as one program. The loops of `native` are always interpreted, which
 * checks their bounds and needs no compiler. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "call.h"
#include "ir/nesting.h"
#include "runtime/array.h"
#include "runtime/trace.h"
#include "support/loops.h"
#include "transform/checks.h"

enum {
  MAX_STEPS = 24,
  MAX_RESULTS = 4, /* of one call */
  N_GIVEN = 10,
  MAX_POOL = N_GIVEN + MAX_STEPS * MAX_RESULTS,
  MAX_WORK = 200000,   /* elements, in all steps of one call */
  DEFAULT_SAMPLE = 128 /* one input in so many goes to each back end that compiles */
};

typedef struct {
  const record *record;
  int first, count; /* its results' place in the pool */
  fidelity fidelity;
} step;

typedef struct {
  const record *end;
  step steps[MAX_STEPS];
  int n_steps, n_pool;
  sw_value pool[MAX_POOL]; /* the arrays given at the start, then the eager results */
} program;

static sw_value results_of(const program *p, step *s, const sw_value *pool) {
  call c = {s->record, p->end, pool, s->first, .fidelity = &s->fidelity};
  return sw_as_arrays(sw_tree_leaves(make_call(&c, (sw_value){0})), (sw_rule){0});
}

/* Admitting a call */

static sw_value trace_next_step(sw_value pool, void *data) {
  program *p = data;
  sw_value values[MAX_POOL];
  for (int i = 0; i < p->n_pool; i++) values[i] = sw_at(pool, i);
  return results_of(p, &p->steps[p->n_steps], values);
}

/* A convolution's kernel makes its input anew, with the padding and dilation. */
static double padded_elements(const swi_stmt *stmt) {
  const swi_type *x = stmt->in[0]->type;
  const swi_params *p = stmt->params;
  double count = (double)(x->shape[0] * x->shape[1]);
  for (int i = 0; i < x->rank - 2; i++)
    count *= (double)x->shape[2 + i] * (double)p->convolution.x_dilation.items[i] +
             fmax(0, (double)(p->convolution.low.items[i] + p->convolution.high.items[i]));
  return count;
}

static double work_of(const swi_graph *graph) {
  double work = 1;
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    for (int j = 0; j < stmt->n_out; j++) work += 1 + (double)swi_element_count(stmt->out[j].type);
    if (stmt->prim == SWI_CONVOLUTION) work += padded_elements(stmt);
    double steps = stmt->prim == SWI_SCAN ? (double)stmt->params->scan.steps : 4;
    swi_graph *inner[2];
    for (int j = swi_subgraphs(stmt, inner); j--;) work += (1 + steps) * work_of(inner[j]);
  }
  return work;
}

static void require_text(sw_value text) {
  if (sw_check(text) != SW_OK && sw_check(text) != SW_ERR_LIMIT) fuzz_fail("a graph has no text");
}

static sw_value interpreted(sw_fn f, const program *p) {
  lowered loops;
  lower(&loops, f, sw_list(p->n_pool, p->pool, NULL), false);
  apply_passes(&loops);
  sw_value results = interpret(&loops);
  release_lowered(&loops);
  return results;
}

static void require_failure(program *p, sw_graph graph) {
  const char *name = function_name(p->steps[p->n_steps].record);
  if (!swi_has_checks(swi_closed_of(sw_graph_value(graph))->graph))
    fuzz_fail("%s traces, but does not run", name);
  sw_fn f = sw_closure(trace_next_step, p);
  (void)sw_use_backend(SW_KERNELS);
  if (sw_check(sw_call(sw_jit(f), sw_list(p->n_pool, p->pool, NULL))) != SW_ERR_ARGUMENT ||
      sw_check(interpreted(f, p)) != SW_ERR_ARGUMENT)
    fuzz_fail("%s fails only eagerly", name);
}

static void take_step(program *p, const record *r) {
  step *s = &p->steps[p->n_steps];
  *s = (step){r, .first = p->n_pool};
  sw_graph graph = sw_trace(sw_closure(trace_next_step, p), sw_list(p->n_pool, p->pool, NULL));
  if (sw_check(graph) != SW_OK) return;
  require_text(sw_graph_format(graph, SW_GRAPH_TEXT, 80));
  require_text(sw_graph_stablehlo(sw_graph_simplify(graph, SW_PASS_ALL), NULL, SW_NONE, SW_CPU));
  if (work_of(swi_closed_of(sw_graph_value(graph))->graph) > MAX_WORK) return;

  sw_value results = results_of(p, s, p->pool);
  if (sw_check(results) != SW_OK) {
    require_failure(p, graph);
    return;
  }
  s->count = sw_length(results);
  for (int i = 0; i < s->count; i++) p->pool[p->n_pool++] = sw_at(results, i);
  p->n_steps++;
}

/* Comparing back ends */

static bool is_float(sw_value x) { return sw_dtype_category(sw_dtype_of(x)) == SW_FLOAT; }

static bool is_exact(const step *s, sw_value result) {
  return s->fidelity == EXACT || (s->fidelity != UNSTABLE && !is_float(result));
}

/* All steps at once. Where a result may be rounded, later steps see the eager one. */
static sw_value replay(sw_value eager, void *data) {
  program *p = data;
  sw_value pool[MAX_POOL], results[MAX_POOL];
  for (int i = 0; i < p->n_pool; i++) pool[i] = results[i] = sw_at(eager, i);
  for (step *s = p->steps; s < p->steps + p->n_steps; s++) {
    sw_value made = results_of(p, s, pool);
    for (int i = s->first; i < s->first + s->count; i++) {
      results[i] = sw_at(made, i - s->first);
      if (is_exact(s, pool[i])) pool[i] = results[i];
    }
  }
  return sw_list(p->n_pool, results, NULL);
}

static bool agree(double got, double wanted, double tolerance) {
  return got == wanted || (isnan(got) && isnan(wanted)) ||
         fabs(got - wanted) <= tolerance * fmax(1, fabs(wanted));
}

static void compare(const step *s, const char *backend, sw_value got, sw_value wanted) {
  const char *name = function_name(s->record);
  if (!swi_same_type(swi_type_of(got), swi_type_of(wanted)))
    fuzz_fail("%s gives %s on %s, and %s eagerly", name, swi_value_name(got).text, backend,
              swi_value_name(wanted).text);
  bool exact = is_exact(s, wanted);
  if (!exact && (s->fidelity != ROUNDED || !is_moderate(wanted))) return;

  const double *a = elements(got, SW_F64), *b = elements(wanted, SW_F64);
  const int64_t *m = elements(sw_prim_convert(got, SW_I64), SW_I64);
  const int64_t *n = elements(sw_prim_convert(wanted, SW_I64), SW_I64);
  for (int64_t i = 0; i < sw_count(got); i++)
    if (is_float(got) ? !agree(a[i], b[i], exact ? 0 : 1e-2) : m[i] != n[i])
      fuzz_fail("element %lld of the %s from %s is %.17g on %s, and %.17g eagerly", (long long)i,
                swi_value_name(got).text, name, a[i], backend, b[i]);
}

static void check_results(const program *p, const char *backend, sw_value results) {
  if (sw_check(results) != SW_OK) fuzz_fail("the program fails on %s", backend);
  for (const step *s = p->steps; s < p->steps + p->n_steps; s++)
    for (int i = s->first; i < s->first + s->count; i++)
      compare(s, backend, sw_at(results, i), p->pool[i]);
}

static void run_on(program *p, sw_backend backend) {
  (void)sw_use_backend(backend);
  check_results(p, sw_backend_name(backend),
                sw_call(sw_jit(sw_closure(replay, p)), sw_list(p->n_pool, p->pool, NULL)));
}

/* The target */

static void give_arrays(program *p) {
  /* The first two are large enough to be views. */
  sw_value given[N_GIVEN] = {sw_t(filled(SW_F64, SW_INTS(12, 12), 0)),
                             sw_rev(filled(SW_I32, SW_INTS(140), 0), SW_ALL),
                             filled(SW_F32, SW_INTS(0, 2), 0),
                             filled(SW_BOOL, SW_INTS(3), 0),
                             filled(SW_F64, SW_INTS(2, 2, 3, 4), 1),
                             filled(SW_I32, SW_INTS(2, 3), 2),
                             filled(SW_F64, SW_NONE, 5),
                             filled(SW_F32, SW_INTS(2, 2, 3), 6),
                             filled(SW_F32, SW_INTS(3), 8),
                             filled(SW_F64, SW_INTS(3, 3), 9)};
  memcpy(p->pool, given, sizeof given);
  p->n_pool = N_GIVEN;
}

/* By a hash, which the fuzzer cannot steer towards the slow back ends. */
static uint64_t lot_of(const uint8_t *bytes, size_t size) {
  const char *given = getenv("SWAGE_FUZZ_SAMPLE");
  uint64_t hash = 0, sample = given ? strtoull(given, NULL, 10) : DEFAULT_SAMPLE;
  for (size_t i = 0; i < size; i++) hash = swi_mix(hash, bytes[i]);
  return fuzz_random(&hash) % (sample ? sample : DEFAULT_SAMPLE);
}

/* XLA takes such a number for 0, as the manual says. A bitcast of a small integer makes one. */
static bool has_subnormal(const program *p) {
  for (const sw_value *x = p->pool; x < p->pool + p->n_pool; x++) {
    const double *numbers = is_float(*x) ? elements(*x, SW_F64) : NULL;
    double least = sw_dtype_of(*x) == SW_F32 ? FLT_MIN : DBL_MIN;
    for (int64_t i = 0; numbers && i < sw_count(*x); i++)
      if (numbers[i] != 0 && fabs(numbers[i]) < least) return true;
  }
  return false;
}

static bool run_calls(const uint8_t *bytes, size_t size) {
  if (size == 0) return false;
  (void)sw_use_convention(bytes[0] & 1 ? SW_R_CONVENTION : SW_C_CONVENTION);
  (void)sw_use_dtypes(bytes[0] & 2 ? SW_F64 : SW_F32, bytes[0] & 4 ? SW_I64 : SW_I32);
  const record *records = (const record *)(bytes + 1);
  program p = {.end = records + (size - 1) / sizeof *records};
  give_arrays(&p);
  for (const record *r = records; r < p.end && p.n_steps < MAX_STEPS; r++) take_step(&p, r);
  if (p.n_steps == 0) return false;

  run_on(&p, SW_KERNELS);
  check_results(&p, "interpreted loops", interpreted(sw_closure(replay, &p), &p));
  if (lot_of(bytes, size) == 0) {
    run_on(&p, SW_NATIVE);
    if (HAS_XLA && !has_subnormal(&p)) run_on(&p, SW_PJRT);
  }
  return true;
}

/* Calls with no hostile argument. Each function comes first in some seed. */
static size_t seed_calls(int index, uint8_t bytes[FUZZ_INPUT_BYTES]) {
  uint64_t stream = (uint64_t)index;
  size_t size = 1 + 8 * sizeof(record);
  for (size_t i = 0; i < size; i++) bytes[i] = fuzz_random(&stream) % HOSTILE;
  bytes[1] = index % n_functions;
  return size;
}

const fuzz_target fuzz_calls = {"calls", run_calls, seed_calls, 160};
