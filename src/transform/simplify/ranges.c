/* Value range analysis, in one forward walk. A loop needs no fixed point: a carry that advances by
 * a constant is bounded by the loop's steps or by its test, and nothing is assumed of any other. */
#include "transform/simplify/ranges.h"

#include <math.h>

#include "backend/kernels/kernels.h"
#include "base/error.h"
#include "ir/nesting.h"

/* Doubles count exactly below this. */
static const double EXACT = 0x1p53;

static const swi_range UNBOUNDED = {-INFINITY, INFINITY}, EMPTY = {INFINITY, -INFINITY};

swi_range swi_full_range(sw_dtype dtype) {
  double low = swi_scalar_to_double(swi_lowest(dtype), dtype);
  double high = swi_scalar_to_double(swi_highest(dtype), dtype);
  return (swi_range){low > -EXACT ? low : -INFINITY, high < EXACT ? high : INFINITY};
}

/* `range` if `dtype` holds it. An integer that may have wrapped, or a float that may have been
 * rounded, could be anything. */
static swi_range held_in(sw_dtype dtype, swi_range range) {
  swi_range full = swi_full_range(dtype);
  double exact = dtype == SW_F32 ? 0x1p24 : EXACT;
  bool fits =
      range.low >= full.low && range.low > -exact && range.high <= full.high && range.high < exact;
  return fits ? range : full;
}

static swi_range between(sw_dtype dtype, swi_scalar low, swi_scalar high) {
  return held_in(dtype,
                 (swi_range){swi_scalar_to_double(low, dtype), swi_scalar_to_double(high, dtype)});
}

static sw_status extreme_of(swi_prim prim, swi_buffer *elements, const swi_type *type,
                            swi_scalar *extreme) {
  swi_axes all = swi_axis_range(type->rank);
  const swi_type *scalar = swi_scalar_type(type->dtype);
  swi_buffer *in = swi_buffer_retain(elements), *out = NULL;
  swi_params params = {.axes = {swi_ints(&all)}};
  SWI_TRY(swi_kernel_run(&(swi_kernel_args){prim, &params, 1, 1, &type, &scalar, &in, &out}));
  *extreme = swi_scalar_load(type->dtype, out->data);
  swi_buffer_release(out);
  return SW_OK;
}

sw_status swi_measure_range(swi_buffer *elements, const swi_type *type, swi_range *range) {
  *range = swi_full_range(type->dtype);
  bool has_integers = swi_dtype_in(type->dtype, SWI_INTEGERS) && swi_element_count(type) > 0;
  if (!has_integers || !swi_is_host(elements->device)) return SW_OK;
  swi_scalar low, high;
  SWI_TRY(extreme_of(SWI_MIN, elements, type, &low));
  SWI_TRY(extreme_of(SWI_MAX, elements, type, &high));
  *range = between(type->dtype, low, high);
  return SW_OK;
}

swi_range swi_range_of(const swi_flow *where, const swi_node *node) {
  if (node->kind != SWI_NODE_LITERAL) return where->ranges[node->id];
  return between(node->type->dtype, node->literal, node->literal);
}

/* Interval arithmetic */

static bool is_bounded(swi_range a) { return isfinite(a.low) && isfinite(a.high); }

static swi_range either(swi_range a, swi_range b) {
  return (swi_range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static swi_range plus(swi_range a, swi_range b) {
  return (swi_range){a.low + b.low, a.high + b.high};
}

static swi_range negated(swi_range a) { return (swi_range){-a.high, -a.low}; }

static swi_range times(swi_range a, swi_range b) {
  if (!is_bounded(a) || !is_bounded(b)) return UNBOUNDED;
  swi_range by_low = {fmin(a.low * b.low, a.high * b.low), fmax(a.low * b.low, a.high * b.low)};
  swi_range by_high = {fmin(a.low * b.high, a.high * b.high),
                       fmax(a.low * b.high, a.high * b.high)};
  return either(by_low, by_high);
}

/* A sum of at most `count` terms. */
static swi_range total(swi_range term, int64_t count) {
  return times(term, (swi_range){0, (double)count});
}

static swi_range greater(swi_range a, swi_range b) {
  return (swi_range){fmax(a.low, b.low), fmax(a.high, b.high)};
}

static swi_range lesser(swi_range a, swi_range b) {
  return negated(greater(negated(a), negated(b)));
}

static swi_range truth(bool always, bool never) { return (swi_range){always, !never}; }

static swi_range compared(swi_prim prim, swi_range a, swi_range b) {
  bool apart = a.high < b.low || b.high < a.low, same = a.low == b.high && a.high == b.low;
  switch (prim) {
  case SWI_EQ: return truth(same, apart);
  case SWI_NE: return truth(apart, same);
  case SWI_LT: return truth(a.high < b.low, a.low >= b.high);
  case SWI_LE: return truth(a.high <= b.low, a.low > b.high);
  case SWI_GT: return compared(SWI_LT, b, a);
  case SWI_GE: return compared(SWI_LE, b, a);
  default: return UNBOUNDED;
  }
}

/* Statements */

/* The range of a result that is computed from integers or bools, if it does not wrap. */
static swi_range computed(const swi_stmt *stmt, const swi_range in[3]) {
  swi_range a = in[0], b = in[1];
  bool logical = stmt->in[0]->type->dtype == SW_BOOL, positive = a.low >= 0 && b.low > 0;
  switch (stmt->prim) {
  case SWI_CONVERT: return a;
  case SWI_ADD: return plus(a, b);
  case SWI_SUB: return plus(a, negated(b));
  case SWI_MUL: return times(a, b);
  case SWI_NEGATE: return negated(a);
  case SWI_ABS: return (swi_range){0, fmax(-a.low, a.high)};
  case SWI_DIV: return positive ? (swi_range){0, a.high} : UNBOUNDED;
  case SWI_REMAINDER: return positive ? (swi_range){0, fmin(a.high, b.high - 1)} : UNBOUNDED;
  case SWI_PMAX: return greater(a, b);
  case SWI_PMIN: return lesser(a, b);
  case SWI_CLAMP: return lesser(greater(a, b), in[2]);
  case SWI_AND: return logical ? lesser(a, b) : UNBOUNDED;
  case SWI_OR: return logical ? greater(a, b) : UNBOUNDED;
  case SWI_NOT: return logical ? (swi_range){1 - a.high, 1 - a.low} : UNBOUNDED;
  case SWI_IFELSE: return a.low == 1 ? b : a.high == 0 ? in[2] : either(b, in[2]);
  case SWI_SUM:
  case SWI_CUMSUM: return total(a, swi_element_count(stmt->in[0]->type));
  case SWI_MAX:
  case SWI_MIN: return swi_element_count(stmt->in[0]->type) ? a : UNBOUNDED;
  case SWI_SCATTER:
    if (!stmt->params->scatter.add) return either(a, in[2]);
    return plus(a, total(in[2], swi_element_count(stmt->in[1]->type)));
  default: return UNBOUNDED;
  }
}

static swi_range result_range(const swi_flow *where, const swi_stmt *stmt) {
  const swi_params *p = stmt->params;
  swi_range in[3] = {{0}};
  for (int i = 0; i < stmt->n_in && i < 3; i++) in[i] = swi_range_of(where, stmt->in[i]);
  switch (stmt->prim) {
  case SWI_FILL: return between(p->fill.dtype, p->fill.value, p->fill.value);
  case SWI_IOTA: return (swi_range){0, fmax(0, (double)p->iota.shape.items[p->iota.axis] - 1)};
  case SWI_STOP_GRADIENT:
  case SWI_BROADCAST:
  case SWI_RESHAPE:
  case SWI_TRANSPOSE:
  case SWI_REV:
  case SWI_SLICE:
  case SWI_DYNAMIC_SLICE:
  case SWI_GATHER: return in[0];
  case SWI_PAD:
  case SWI_DYNAMIC_UPDATE_SLICE: return either(in[0], in[1]);
  case SWI_CONCATENATE:
    for (int i = 1; i < stmt->n_in; i++) in[0] = either(in[0], swi_range_of(where, stmt->in[i]));
    return in[0];
  default: break;
  }
  if (stmt->n_in == 0) return UNBOUNDED;
  bool of_floats = swi_is_float(stmt->in[0]->type->dtype);
  if (swi_prims[stmt->prim].cls != SWI_CLASS_PREDICATE)
    return of_floats ? UNBOUNDED : computed(stmt, in);
  if (of_floats && !(is_bounded(in[0]) && is_bounded(in[1]))) return UNBOUNDED;
  return compared(stmt->prim, in[0], in[1]);
}

/* Loops */

/* The constant by which a loop's body advances its integer carry `position`; else NaN. */
static double stride_of(const swi_graph *body, int position) {
  const swi_node *now = body->inputs.items[position], *next = body->outputs.items[position];
  if (!swi_dtype_in(now->type->dtype, SWI_INTEGERS)) return NAN;
  if (next == now) return 0;
  bool adds = swi_made_by(next, SWI_ADD);
  if (!adds && !swi_made_by(next, SWI_SUB)) return NAN;
  int own = adds && next->stmt->in[1] == now;
  const swi_node *step = next->stmt->in[!own];
  if (next->stmt->in[own] != now || step->kind != SWI_NODE_LITERAL) return NAN;
  return (adds ? 1 : -1) * swi_scalar_to_double(step->literal, step->type->dtype);
}

/* Whether `node` is `counter`, or `counter` as a float, as in a comparison with one. */
static bool shows(const swi_node *node, const swi_node *counter) {
  const swi_stmt *conversion = swi_made_by(node, SWI_CONVERT);
  return node == counter ||
         (conversion && conversion->in[0] == counter && node->type->dtype == SW_F64);
}

/* The range of `counter` wherever `test`, a node of a loop's condition, is true. */
static swi_range range_if(const swi_flow *cond, const swi_node *test, const swi_node *counter,
                          int depth) {
  enum { MAX_DEPTH = 4 };
  if (test->kind != SWI_NODE_RESULT || test->stmt->n_in != 2) return UNBOUNDED;
  swi_prim prim = test->stmt->prim;
  const swi_node *const *in = test->stmt->in;
  if (prim == SWI_AND && depth < MAX_DEPTH) {
    swi_range a = range_if(cond, in[0], counter, depth + 1);
    swi_range b = range_if(cond, in[1], counter, depth + 1);
    return (swi_range){fmax(a.low, b.low), fmin(a.high, b.high)};
  }
  bool strict = prim == SWI_LT || prim == SWI_GT;
  if (!strict && prim != SWI_LE && prim != SWI_GE) return UNBOUNDED;
  int small = prim == SWI_GT || prim == SWI_GE;
  swi_range below = swi_range_of(cond, in[small]), above = swi_range_of(cond, in[!small]);
  if (shows(in[small], counter))
    return (swi_range){-INFINITY, strict ? ceil(above.high) - 1 : floor(above.high)};
  if (shows(in[!small], counter))
    return (swi_range){strict ? floor(below.low) + 1 : ceil(below.low), INFINITY};
  return UNBOUNDED;
}

/* The range of a carry at the start of any step. `inner` is the loop's condition, already walked,
 * or a scan's body. */
static swi_range carry_range(const swi_nesting *loop, const swi_flow *inner, int position,
                             swi_range start) {
  double stride = stride_of(loop->graphs[loop->n_tests], position);
  if (stride == 0) return start;
  swi_range step = {stride, stride};
  if (!loop->n_tests) return plus(start, total(step, loop->steps - 1));

  const swi_graph *cond = inner->graph;
  swi_range allowed = range_if(inner, cond->outputs.items[0], cond->inputs.items[position], 0);
  swi_range range = stride > 0 ? (swi_range){start.low, fmax(start.low, allowed.high)}
                               : (swi_range){fmin(start.high, allowed.low), start.high};
  /* A counter that wraps would pass the test again. */
  swi_range next = plus(range, step),
            held = held_in(cond->inputs.items[position]->type->dtype, next);
  return is_bounded(next) && held.low == next.low && held.high == next.high ? range : UNBOUNDED;
}

static bool walk(swi_flow *where, swi_arena *arena);

static bool begin(swi_flow *where, swi_arena *arena) {
  where->ranges = swi_arena_alloc(arena, (size_t)where->graph->n_nodes, sizeof *where->ranges);
  return where->ranges != NULL;
}

static void set(swi_flow *where, const swi_node *node, swi_range range) {
  where->ranges[node->id] = held_in(node->type->dtype, range);
}

static bool walk_nested(swi_flow *where, const swi_stmt *stmt, swi_flow *inner, swi_arena *arena) {
  swi_nesting nesting = swi_nesting_of(stmt);
  for (int g = 0; g < nesting.count; g++) {
    if (!begin(&inner[g], arena)) return false;
    for (int i = 0; i < inner[g].graph->inputs.count; i++) {
      swi_range range = swi_range_of(where, stmt->in[nesting.n_selectors + i]);
      if (i < nesting.n_carry)
        range = g < nesting.n_tests ? UNBOUNDED : carry_range(&nesting, inner, i, range);
      set(&inner[g], inner[g].graph->inputs.items[i], range);
    }
    if (!walk(&inner[g], arena)) return false;
  }
  for (int i = 0; i < stmt->n_out; i++) {
    swi_range range = i < nesting.n_carry ? swi_range_of(where, stmt->in[i]) : EMPTY;
    for (int g = nesting.n_tests; g < nesting.count; g++)
      range = either(range, swi_range_of(&inner[g], inner[g].graph->outputs.items[i]));
    set(where, &stmt->out[i], range);
  }
  return true;
}

static bool walk(swi_flow *where, swi_arena *arena) {
  for (int s = 0; s < where->graph->stmts.count; s++) {
    const swi_stmt *stmt = where->graph->stmts.items[s];
    swi_flow *inner = swi_flow_inside(where, stmt);
    if (inner && swi_stmt_is_live(where, stmt)) {
      if (!walk_nested(where, stmt, inner, arena)) return false;
      continue;
    }
    for (int i = 0; i < stmt->n_out; i++)
      set(where, &stmt->out[i], stmt->n_out == 1 ? result_range(where, stmt) : UNBOUNDED);
  }
  return true;
}

bool swi_find_ranges(swi_flow *top, const swi_range *inputs, swi_arena *arena) {
  if (!begin(top, arena)) return false;
  for (int i = 0; i < top->graph->inputs.count; i++)
    set(top, top->graph->inputs.items[i], inputs ? inputs[i] : UNBOUNDED);
  return walk(top, arena);
}
