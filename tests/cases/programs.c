/* The generator of random programs. It is an interpreter that makes its choices as it goes, so it
 * runs eagerly and in a trace alike. Each choice is a statement of its own, since compilers differ
 * in the order in which they evaluate arguments. */
#include "cases/programs.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/system/environment.h"
#include "runtime/control.h"

/* The types of a program's values: floats with some of two axes, and an i32 scalar. */
typedef enum { A_SCALAR, A_ROW, A_COLUMN, A_MATRIX, AN_INDEX, KIND_COUNT } kind;
enum { REMEMBERED = 4, MAX_NESTING = 2, EXPRESSION_DEPTH = 2 };

/* What is visible at a point of the program. A body gets a copy, and so closes over these values.
 */
typedef struct {
  uint64_t random;
  int64_t rows, columns;
  int nesting;
  sw_value recent[KIND_COUNT][REMEMBERED]; /* the newest first */
} scope;

/* SplitMix64 */
int next_choice(uint64_t *random, int choices) {
  uint64_t z = *random += 0x9E3779B97F4A7C15U;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return (int)((z ^ z >> 31) % (uint64_t)choices);
}

static int choose(scope *s, int choices) { return next_choice(&s->random, choices); }

static kind float_kind(scope *s) { return (kind)choose(s, AN_INDEX); }

static swi_axes shape_of(const scope *s, kind k) {
  swi_axes shape = {0};
  if (k == A_COLUMN || k == A_MATRIX) shape.items[shape.count++] = s->rows;
  if (k == A_ROW || k == A_MATRIX) shape.items[shape.count++] = s->columns;
  return shape;
}

/* The axis of a matrix that a vector of kind `k` lacks. */
static int missing_axis(kind k) { return k == A_COLUMN; }

static sw_value remember(scope *s, kind k, sw_value x) {
  memmove(&s->recent[k][1], &s->recent[k][0], (REMEMBERED - 1) * sizeof x);
  return s->recent[k][0] = x;
}

static sw_value recall(scope *s, kind k) { return s->recent[k][choose(s, REMEMBERED)]; }

/* Often out of range. */
static sw_value index_value(scope *s) {
  sw_value i = recall(s, AN_INDEX);
  return sw_add(i, choose(s, 4) - 2);
}

/* `x` as a value of kind `to`, by broadcasting and by a reduction. */
static sw_value adapt(scope *s, sw_value x, kind from, kind to) {
  if (from == to) return x;
  swi_axes shape = shape_of(s, to), all = swi_axis_range(sw_rank(x));
  if (from == A_SCALAR) return swi_broadcast(x, swi_ints(&shape), SW_NONE);
  if (to == A_MATRIX) return swi_broadcast(x, swi_ints(&shape), SW_INTS(!missing_axis(from)));
  if (from != A_MATRIX && to != A_SCALAR)
    return adapt(s, adapt(s, x, from, A_SCALAR), A_SCALAR, to);
  sw_ints axes = to == A_SCALAR ? swi_ints(&all) : SW_INTS(missing_axis(to));
  if (choose(s, 3) == 0) return swi_over_axes(SWI_MAX, x, axes);
  return sw_mul(swi_over_axes(SWI_SUM, x, axes), 0.25);
}

static sw_value expression(scope *s, kind k, int depth);

static sw_value unary(scope *s, kind k, int depth) {
  sw_value x = expression(s, k, depth);
  switch (choose(s, 5)) {
  case 0: return sw_sin(x);
  case 1: return sw_tanh(x);
  case 2: return sw_log1p(sw_mul(x, x));
  case 3: return sw_exp(sw_cos(x));
  default: return sw_mul(x, sw_cos(sw_convert(recall(s, AN_INDEX), SW_F64)));
  }
}

/* The offsets keep a value from tying with itself. */
static sw_value binary(scope *s, kind k, int depth) {
  kind other = float_kind(s);
  sw_value a = expression(s, k, depth), b = expression(s, other, depth);
  b = adapt(s, b, other, k);
  switch (choose(s, 6)) {
  case 0: return sw_add(a, b);
  case 1: return sw_sub(a, b);
  case 2: return sw_mul(a, sw_tanh(b));
  case 3: return sw_div(a, sw_add(sw_mul(b, b), 1.0));
  case 4: return sw_pmax(a, sw_sub(b, 0.3183));
  default: return sw_ifelse(sw_gt(a, sw_add(b, 0.1414)), sw_sqrt(sw_add(sw_sub(a, b), 0.5)), b);
  }
}

static sw_value product(scope *s, kind k, int depth) {
  kind inner = k == A_ROW ? A_COLUMN : A_ROW;
  sw_value a = expression(s, k == A_SCALAR ? A_ROW : A_MATRIX, depth);
  sw_value b = sw_sin(expression(s, k == A_MATRIX ? A_MATRIX : inner, depth));
  if (k == A_MATRIX) {
    sw_value gram = swi_dot(a, b, SW_INTS(1), SW_INTS(1), SW_NONE, SW_NONE);
    return sw_mul(swi_dot(gram, b, SW_INTS(choose(s, 2)), SW_INTS(0), SW_NONE, SW_NONE), 0.1);
  }
  return sw_mul(swi_dot(a, b, SW_INTS(k == A_COLUMN), SW_INTS(0), SW_NONE, SW_NONE), 0.25);
}

static sw_value rearranged(scope *s, kind k, int depth) {
  if (k == A_SCALAR) return binary(s, k, depth);
  swi_axes shape = shape_of(s, k);
  sw_value x = expression(s, k, depth), parts[2];
  int axis = choose(s, shape.count);
  int64_t size = shape.items[axis];
  switch (choose(s, 5)) {
  case 0: return swi_over_axes(SWI_REV, x, SW_INTS(axis));
  case 1: return sw_mul(swi_along_axis(SWI_CUMSUM, x, axis), 0.25);
  case 2: return swi_bind1(SWI_SORT, &(swi_params){.sort = {axis, choose(s, 2)}}, 1, &x);
  case 3: return swi_reshape(swi_move_axis(x, 0, shape.count - 1), swi_ints(&shape));
  default:
    parts[0] = swi_slice_axis(x, axis, 1, size);
    parts[1] = swi_slice_axis(recall(s, k), axis, 0, 1);
    return swi_concatenate(2, parts, axis);
  }
}

static sw_value indexed(scope *s, kind k, int depth) {
  sw_value i = index_value(s);
  if (k == A_SCALAR) return swi_index_axis(expression(s, A_ROW, depth), 0, i);
  if (k != A_MATRIX && choose(s, 2))
    return swi_index_axis(expression(s, A_MATRIX, depth), missing_axis(k), i);

  swi_axes shape = shape_of(s, k);
  sw_value x = expression(s, k, depth);
  int axis = choose(s, shape.count);
  sw_value repeating = sw_add(sw_remainder(swi_iota(SW_I32, SW_INTS(shape.items[axis]), 0), 3), i);
  switch (choose(s, 3)) {
  case 0: return swi_gather(x, repeating, axis);
  case 1: return swi_scatter(x, repeating, sw_mul(recall(s, k), 0.25), axis, true, false);
  default:
    return swi_update_axis(x, axis, i,
                           expression(s,
                                      k != A_MATRIX ? A_SCALAR
                                      : axis        ? A_COLUMN
                                                    : A_ROW,
                                      depth));
  }
}

/* A loop or a branch. It gives two values; the second stays in scope for later use. */
typedef struct {
  scope inner;
  kind kinds[2];
  sw_value limit; /* of a while loop's counter */
} construct;

static construct begin_construct(scope *s, kind k) {
  construct c = {.inner = *s, .kinds = {k, float_kind(s)}};
  c.inner.random = (uint64_t)choose(s, INT32_MAX);
  c.inner.nesting++;
  return c;
}

static sw_value end_construct(scope *s, const construct *c, const sw_value *results) {
  remember(s, c->kinds[1], results[1]);
  return results[0];
}

static void branch_body(void *context, bool taken, sw_value *out) {
  const construct *c = context;
  scope s = c->inner;
  s.random += taken;
  for (int i = 0; i < 2; i++) out[i] = expression(&s, c->kinds[i], EXPRESSION_DEPTH - i);
}

static sw_value branch(scope *s, kind k) {
  sw_value results[2], pred = choose(s, 2) ? sw_gt(recall(s, A_SCALAR), 0.2718)
                                           : sw_eq(sw_and(recall(s, AN_INDEX), 1), 0);
  construct c = begin_construct(s, k);
  (void)swi_if(pred, 2, branch_body, &c, results);
  return end_construct(s, &c, results);
}

/* A loop carries two floats and a counter. The second float may take over the first, or stay. */
static void step(scope *s, const construct *c, const sw_value *in, sw_value *out) {
  remember(s, AN_INDEX, in[2]);
  for (int i = 0; i < 2; i++) remember(s, c->kinds[i], in[i]);
  sw_value change = expression(s, c->kinds[0], EXPRESSION_DEPTH);
  out[0] = sw_add(sw_mul(in[0], 0.5), sw_tanh(change));
  switch (choose(s, 4)) {
  case 0: out[1] = in[1]; break;
  case 1: out[1] = adapt(s, in[0], c->kinds[0], c->kinds[1]); break;
  default: out[1] = sw_sin(expression(s, c->kinds[1], 1));
  }
  out[2] = sw_add(in[2], 1);
}

static void first_carry(scope *s, const construct *c, sw_value *carry) {
  for (int i = 0; i < 2; i++) carry[i] = recall(s, c->kinds[i]);
  carry[2] = sw_convert(0, SW_I32);
}

static void below_limit(void *context, const sw_value *in, sw_value *out) {
  const construct *c = context;
  out[0] = sw_lt(in[2], c->limit);
}

static void while_body(void *context, const sw_value *in, sw_value *out) {
  const construct *c = context;
  scope s = c->inner;
  step(&s, c, in, out);
}

static sw_value while_loop(scope *s, kind k) {
  sw_value carry[3], results[3];
  construct c = begin_construct(s, k);
  c.limit = sw_and(sw_add(recall(s, AN_INDEX), 2), 3);
  first_carry(s, &c, carry);
  (void)swi_while(3, carry, below_limit, while_body, &c, results);
  return end_construct(s, &c, results);
}

static void scan_body(void *context, const sw_value *in, sw_value *out) {
  const construct *c = context;
  scope s = c->inner;
  for (int i = 0; i < 2; i++) remember(&s, A_ROW, in[3]); /* twice, so that it is likely used */
  step(&s, c, in, out);
  out[3] = expression(&s, A_ROW, 1);
}

/* Over the rows of a matrix, giving another. */
static sw_value scan_loop(scope *s, kind k) {
  sw_value operands[4], results[4];
  construct c = begin_construct(s, k);
  first_carry(s, &c, operands);
  operands[3] = recall(s, A_MATRIX);
  swi_scan_form form = {3, 1, 1, s->rows, choose(s, 2)};
  (void)swi_scan(form, operands, scan_body, &c, results);
  remember(s, A_MATRIX, results[3]);
  return end_construct(s, &c, results);
}

static const struct {
  swi_prim prim;
  sw_value (*make)(scope *s, kind k);
} constructs[] = {{SWI_IF, branch}, {SWI_WHILE, while_loop}, {SWI_SCAN, scan_loop}};

static sw_value expression(scope *s, kind k, int depth) {
  static sw_value (*const forms[])(scope *, kind, int) = {unary,   binary,     binary,
                                                          product, rearranged, indexed};
  if (depth == 0) return recall(s, k);
  if (s->nesting < MAX_NESTING && choose(s, 6) == 0)
    return remember(s, k, constructs[choose(s, SWI_COUNT_OF(constructs))].make(s, k));
  return remember(s, k, forms[choose(s, SWI_COUNT_OF(forms))](s, k, depth - 1));
}

/* Sizes on both sides of where a compiler unrolls. */
static scope outermost(uint64_t seed) {
  static const int64_t rows[] = {1, 2, 3, 5}, columns[] = {2, 3, 4, 19, 70};
  scope s = {.random = seed};
  s.rows = rows[choose(&s, SWI_COUNT_OF(rows))];
  s.columns = columns[choose(&s, SWI_COUNT_OF(columns))];
  return s;
}

enum { RESULTS = 3 };

/* There is an operand of each kind. */
static void run_program(scope s, uint64_t seed, const sw_value *in, sw_value *out) {
  for (kind k = 0; k < KIND_COUNT; k++)
    for (int i = 0; i < REMEMBERED; i++) remember(&s, k, in[k]);
  kind first = float_kind(&s), second = float_kind(&s);
  (void)expression(&s, first, 1);
  out[0] = remember(&s, first, constructs[seed % SWI_COUNT_OF(constructs)].make(&s, first));
  out[1] = s.recent[A_MATRIX][0];
  out[2] = expression(&s, second, EXPRESSION_DEPTH);
}

static void apply_program(const test_case *c, const sw_value *in, sw_value *out) {
  run_program(outermost(c->seed), c->seed, in, out);
}

test_case *seeded_case(swi_prim prim, uint64_t seed) {
  enum { LABEL_SIZE = 32 };
  char *label = lasting(LABEL_SIZE, 1);
  (void)snprintf(label, LABEL_SIZE, "seed %llu", (unsigned long long)seed);
  test_case *c = new_case(prim, SW_F64, NULL, label);
  c->seed = seed;
  return c;
}

/* `slices` is the size of a first axis for the floats, or 0. */
static test_case *program_case(uint64_t seed, scope s, int64_t slices) {
  test_case *c = seeded_case(constructs[seed % SWI_COUNT_OF(constructs)].prim, seed);
  c->floor = 1;
  for (kind k = 0; k < AN_INDEX; k++) {
    swi_axes own = shape_of(&s, k), stacked = {own.count + 1, {slices, own.items[0], own.items[1]}};
    tensor x = given(c, zeros(SW_F64, swi_ints(slices ? &stacked : &own)));
    for (int64_t i = 0; i < x.count; i++) x.items[i] = choose(&s, 1 << 30) * 0x1p-28 - 2;
  }
  given(c, TENSOR(SW_I32, SW_NONE, choose(&s, 4)));
  return c;
}

test_case *expecting_eager_results(test_case *c, int count) {
  c->n_out = count;
  assert_ok(sw_use_backend(SW_KERNELS)); /* or else a long loop would be lowered as for native */
  sw_value results = case_apply(c, case_operands(c));
  if (swi_failed(results)) fail_msg("%s: %s", c->label, sw_last_error());
  for (int i = 0; i < count; i++) c->expected[i] = to_tensor(sw_at(results, i));
  return c;
}

test_case *random_program(uint64_t seed) {
  test_case *c = program_case(seed, outermost(seed), 0);
  c->apply = apply_program;
  c->ulps = 1e5;
  c->lawful = true;
  return expecting_eager_results(c, RESULTS);
}

/* Large programs */

static const struct {
  int64_t slices, rows, columns;
} large_sizes[] = {{0, 3, 1500}, {1100, 2, 2}, {0, 2, 4099}, {300, 3, 5},
                   {13, 2, 3},   {40, 4, 33},  {0, 17, 12}};

static scope large_outermost(uint64_t seed) {
  return (scope){.random = seed,
                 .rows = large_sizes[seed % SWI_COUNT_OF(large_sizes)].rows,
                 .columns = large_sizes[seed % SWI_COUNT_OF(large_sizes)].columns};
}

typedef struct {
  uint64_t seed;
  sw_value index;
} large_call;

static sw_value call_on_floats(sw_value floats, void *data) {
  const large_call *call = data;
  sw_value in[KIND_COUNT] = {[AN_INDEX] = call->index}, out[RESULTS];
  for (kind k = 0; k < AN_INDEX; k++) in[k] = sw_at(floats, (int)k);
  run_program(large_outermost(call->seed), call->seed, in, out);
  return sw_list(RESULTS, out, NULL);
}

static void apply_large_program(const test_case *c, const sw_value *in, sw_value *out) {
  sw_fn f = sw_closure(call_on_floats, &(large_call){c->seed, in[AN_INDEX]});
  if (sw_rank(in[A_SCALAR]) > 0) f = sw_vectorize(f, sw_int(0), sw_int(0));
  sw_value both = sw_value_and_pullback(f, sw_list(AN_INDEX, in, NULL)), weights[RESULTS];
  for (int i = 0; i < RESULTS; i++) {
    out[i] = sw_at(sw_get(both, "value"), i);
    weights[i] = sw_ones_like(out[i]);
  }
  sw_value gradient = sw_call(sw_as_fn(sw_get(both, "pullback")), sw_list(RESULTS, weights, NULL));
  out[RESULTS] = sw_at(gradient, A_MATRIX);
}

test_case *large_random_program(uint64_t seed) {
  int64_t slices = large_sizes[seed % SWI_COUNT_OF(large_sizes)].slices;
  test_case *c = program_case(seed, large_outermost(seed), slices);
  c->apply = apply_large_program;
  c->ulps = 1e10; /* sums of thousands of terms, in another order, go through sines */
  return expecting_eager_results(c, RESULTS + 1);
}

static uint64_t setting(const char *name, uint64_t fallback) {
  const char *text = swi_getenv(name);
  return text ? strtoull(text, NULL, 10) : fallback;
}

case_list random_programs(test_case *(*make)(uint64_t seed), uint64_t count) {
  uint64_t first = setting("SWAGE_TEST_SEED", 0);
  count = setting("SWAGE_TEST_PROGRAMS", count);
  case_list programs = {.items = lasting(count, sizeof(test_case *))};
  for (uint64_t seed = first; seed < first + count; seed++) {
    sw_scope each = sw_open();
    programs.items[programs.count++] = make(seed);
    (void)sw_close(each);
  }
  return programs;
}
