/* Value range analysis, in one forward walk. A loop needs no fixed point: a carry that advances by
 * a constant is bounded by the loop's steps or by its test, and nothing is assumed of any other.
 * Each side of a branch knows what its test says of the whole numbers that it closes over.
 *
 * Rounding is monotonic, so an operation on the bounds of doubles bounds its rounded results. */
#include "transform/simplify/ranges.h"

#include <math.h>

#include "backend/kernels/kernels.h"
#include "base/error.h"
#include "ir/nesting.h"

/* Doubles count exactly below this. */
static const double EXACT = 0x1p53;

static const swi_range UNBOUNDED = {-INFINITY, INFINITY, false},
                       EMPTY = {INFINITY, -INFINITY, true};

static swi_range interval(double low, double high) { return (swi_range){low, high, false}; }

swi_range swi_full_range(sw_dtype dtype) {
  double low = swi_scalar_to_double(swi_lowest(dtype), dtype);
  double high = swi_scalar_to_double(swi_highest(dtype), dtype);
  return (swi_range){low > -EXACT ? low : -INFINITY, high < EXACT ? high : INFINITY,
                     !swi_is_float(dtype)};
}

/* `range` if `dtype` holds it. An integer that may have wrapped, or a float that may have been
 * rounded, could be anything. */
static swi_range held_in(sw_dtype dtype, swi_range range) {
  swi_range full = swi_full_range(dtype);
  double exact = dtype == SW_F32 ? 0x1p24 : EXACT;
  bool fits =
      range.low >= full.low && range.low > -exact && range.high <= full.high && range.high < exact;
  range.whole |= full.whole || (range.low == range.high && range.low == trunc(range.low));
  return fits ? range : full;
}

static swi_range between(sw_dtype dtype, swi_scalar low, swi_scalar high) {
  return held_in(dtype,
                 interval(swi_scalar_to_double(low, dtype), swi_scalar_to_double(high, dtype)));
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

static bool are_whole(const double *elements, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    if (elements[i] != (double)(int64_t)elements[i]) return false;
  return true;
}

static sw_status measure(const swi_operand *array, swi_range *range) {
  swi_scalar low, high;
  SWI_TRY(extreme_of(SWI_MIN, array->buffer, array->type, &low));
  SWI_TRY(extreme_of(SWI_MAX, array->buffer, array->type, &high));
  *range = between(array->type->dtype, low, high);
  if (array->type->dtype != SW_F64 || isinf(range->low)) return SW_OK;
  swi_buffer *elements = swi_buffer_compact(array->buffer, array->type);
  if (!elements) return swi_failure();
  range->whole = are_whole(elements->data, swi_element_count(array->type));
  swi_buffer_release(elements);
  return SW_OK;
}

swi_range *swi_input_ranges(const swi_closed *closed, unsigned measured) {
  const swi_graph *graph = closed->graph;
  swi_range *ranges = swi_scratch((size_t)graph->inputs.count, sizeof *ranges);
  for (int i = 0, own = swi_own_inputs(graph); ranges && i < graph->inputs.count; i++) {
    const swi_type *type = graph->inputs.items[i]->type;
    ranges[i] = swi_full_range(type->dtype);
    if (i < own || sw_kind_of(closed->captures[i - own]) != SW_KIND_ARRAY) continue;
    const swi_operand *constant = swi_array_of(closed->captures[i - own]);
    if (!constant) return NULL;
    bool is_measured = swi_dtype_in(type->dtype, measured) && swi_element_count(type) > 0 &&
                       swi_is_host(constant->buffer->device);
    if (is_measured && measure(constant, &ranges[i]) != SW_OK) return NULL;
  }
  return ranges;
}

swi_range swi_range_of(const swi_flow *where, const swi_node *node) {
  if (node->kind != SWI_NODE_LITERAL) return where->ranges[node->id];
  return between(node->type->dtype, node->literal, node->literal);
}

/* Interval arithmetic */

static bool is_bounded(swi_range a) { return isfinite(a.low) && isfinite(a.high); }

static swi_range either(swi_range a, swi_range b) {
  return (swi_range){fmin(a.low, b.low), fmax(a.high, b.high), a.whole && b.whole};
}

static swi_range both(swi_range a, swi_range b) {
  return (swi_range){fmax(a.low, b.low), fmin(a.high, b.high), a.whole || b.whole};
}

static swi_range plus(swi_range a, swi_range b) { return interval(a.low + b.low, a.high + b.high); }

static swi_range negated(swi_range a) { return interval(-a.high, -a.low); }

static swi_range times(swi_range a, swi_range b) {
  if (!is_bounded(a) || !is_bounded(b)) return UNBOUNDED;
  swi_range by_low =
      interval(fmin(a.low * b.low, a.high * b.low), fmax(a.low * b.low, a.high * b.low));
  swi_range by_high =
      interval(fmin(a.low * b.high, a.high * b.high), fmax(a.low * b.high, a.high * b.high));
  return either(by_low, by_high);
}

/* A sum of at most `count` terms. */
static swi_range total(swi_range term, int64_t count) {
  return times(term, interval(0, (double)count));
}

static swi_range greater(swi_range a, swi_range b) {
  return interval(fmax(a.low, b.low), fmax(a.high, b.high));
}

static swi_range lesser(swi_range a, swi_range b) {
  return negated(greater(negated(a), negated(b)));
}

static swi_range truth(bool always, bool never) { return interval(always, !never); }

static swi_range compared(swi_prim prim, swi_range a, swi_range b) {
  bool apart = a.high < b.low || b.high < a.low, same = a.low == b.high && a.high == b.low;
  switch (prim) {
  case SWI_EQ: return truth(same, apart);
  case SWI_NE: return truth(apart, same);
  case SWI_LT: return truth(a.high < b.low, a.low >= b.high);
  case SWI_LE: return truth(a.high <= b.low, a.low > b.high);
  case SWI_GT: return compared(SWI_LT, b, a);
  case SWI_GE: return compared(SWI_LE, b, a);
  case SWI_IS_FINITE: return truth(true, false);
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
  case SWI_ABS: return interval(0, fmax(-a.low, a.high));
  case SWI_DIV: return positive ? interval(0, a.high) : UNBOUNDED;
  case SWI_REMAINDER: return positive ? interval(0, fmin(a.high, b.high - 1)) : UNBOUNDED;
  case SWI_PMAX: return greater(a, b);
  case SWI_PMIN: return lesser(a, b);
  case SWI_CLAMP: return lesser(greater(a, b), in[2]);
  case SWI_AND: return logical ? lesser(a, b) : UNBOUNDED;
  case SWI_OR: return logical ? greater(a, b) : UNBOUNDED;
  case SWI_NOT: return logical ? interval(1 - a.high, 1 - a.low) : UNBOUNDED;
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

static swi_range rounded(swi_range a, double (*rounding)(double)) {
  return (swi_range){rounding(a.low), rounding(a.high), true};
}

/* The same for floats, which are bounded. */
static swi_range computed_from_floats(const swi_stmt *stmt, const swi_range in[3]) {
  swi_range a = in[0], b = in[1], range;
  sw_dtype dtype = stmt->out->type->dtype;
  bool whole = true;
  for (int i = 0; i < stmt->n_in; i++) whole &= in[i].whole;
  switch (stmt->prim) {
  case SWI_CONVERT:
    if (dtype == SW_BOOL) return compared(SWI_NE, a, interval(0, 0));
    return dtype == SW_F32 && !whole ? UNBOUNDED : swi_is_float(dtype) ? a : rounded(a, trunc);
  case SWI_FLOOR: return rounded(a, floor);
  case SWI_CEILING: return rounded(a, ceil);
  case SWI_ROUND_EVEN:
  case SWI_ROUND_AWAY: return (swi_range){floor(a.low), ceil(a.high), true};
  case SWI_SIGN: return (swi_range){(a.low > 0) - (a.low < 0), (a.high > 0) - (a.high < 0), true};
  case SWI_DIV:
    if (dtype != SW_F64 || b.low <= 0) return UNBOUNDED;
    return interval(fmin(a.low / b.low, a.low / b.high), fmax(a.high / b.low, a.high / b.high));
  case SWI_REMAINDER:
    if (!whole || b.low <= 0) return UNBOUNDED;
    return (swi_range){a.low < 0 ? 1 - b.high : 0, b.high - 1, true};
  default:
    /* A sum of fractions is rounded more than once. */
    if (!whole && (dtype != SW_F64 || !swi_is_elementwise(stmt->prim))) return UNBOUNDED;
    range = computed(stmt, in);
    range.whole = whole;
    return range;
  }
}

static swi_range result_range(const swi_flow *where, const swi_stmt *stmt) {
  const swi_params *p = stmt->params;
  swi_range in[3] = {{0}};
  for (int i = 0; i < stmt->n_in && i < 3; i++) in[i] = swi_range_of(where, stmt->in[i]);
  switch (stmt->prim) {
  case SWI_FILL: return between(p->fill.dtype, p->fill.value, p->fill.value);
  case SWI_IOTA:
    return (swi_range){0, fmax(0, (double)p->iota.shape.items[p->iota.axis] - 1), true};
  case SWI_IFELSE: return in[0].low == 1 ? in[1] : in[0].high == 0 ? in[2] : either(in[1], in[2]);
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
  if (stmt->n_in == 0 || stmt->n_in > 3) return UNBOUNDED;
  bool of_floats = swi_is_float(stmt->in[0]->type->dtype);
  if (of_floats && !(is_bounded(in[0]) && is_bounded(in[1]) && is_bounded(in[2]))) return UNBOUNDED;
  if (swi_prims[stmt->prim].cls == SWI_CLASS_PREDICATE) {
    bool same = stmt->n_in == 2 && stmt->in[0] == stmt->in[1];
    return same ? compared(stmt->prim, interval(0, 0), interval(0, 0))
                : compared(stmt->prim, in[0], in[1]);
  }
  if (of_floats) return computed_from_floats(stmt, in);
  swi_range range = computed(stmt, in);
  range.whole = true;
  return range;
}

/* Tests */

/* By how much `node` exceeds the whole number `counter`, also as a double; NaN if not known. */
static double excess(const swi_flow *where, const swi_node *node, const swi_node *counter) {
  enum { MOST_TERMS = 4 };
  double sum = 0;
  for (int i = 0; i < MOST_TERMS && node != counter; i++) {
    if (node->kind != SWI_NODE_RESULT || node->type->dtype != SW_F64) return NAN;
    const swi_stmt *stmt = node->stmt;
    if (stmt->prim == SWI_ADD || stmt->prim == SWI_SUB) {
      swi_range term = swi_range_of(where, stmt->in[1]);
      if (!swi_range_of(where, node).whole || term.low != term.high) return NAN;
      sum += stmt->prim == SWI_ADD ? term.low : -term.low;
    } else if (stmt->prim != SWI_CONVERT) {
      return NAN;
    }
    node = stmt->in[0];
  }
  return node == counter ? sum : NAN;
}

/* The whole numbers of `range` that stand in `relation` to some number of `other`, or do not. */
static swi_range related(swi_range range, swi_prim relation, bool holds, swi_range other) {
  switch (relation) {
  case SWI_LT:
    return both(range, holds ? interval(-INFINITY, ceil(other.high) - 1)
                             : interval(ceil(other.low), INFINITY));
  case SWI_LE:
    return both(range, holds ? interval(-INFINITY, floor(other.high))
                             : interval(floor(other.low) + 1, INFINITY));
  case SWI_GT: return related(range, SWI_LE, !holds, other);
  case SWI_GE: return related(range, SWI_LT, !holds, other);
  case SWI_NE: return related(range, SWI_EQ, !holds, other);
  default:
    if (holds) return both(range, interval(ceil(other.low), floor(other.high)));
    if (other.low != other.high) return range;
    return (swi_range){range.low + (range.low == other.low), range.high - (range.high == other.low),
                       range.whole};
  }
}

static swi_prim mirrored(swi_prim relation) {
  switch (relation) {
  case SWI_LT: return SWI_GT;
  case SWI_LE: return SWI_GE;
  case SWI_GT: return SWI_LT;
  case SWI_GE: return SWI_LE;
  default: return relation;
  }
}

/* What is left of `range`, that of the whole number `counter`, wherever `test` is `holds`. */
static swi_range range_if(const swi_flow *where, const swi_node *test, bool holds,
                          const swi_node *counter, swi_range range, int depth) {
  enum { MAX_DEPTH = 4 };
  if (test->kind != SWI_NODE_RESULT || depth > MAX_DEPTH) return range;
  swi_prim prim = test->stmt->prim;
  const swi_node *const *in = test->stmt->in;
  if (prim == SWI_NOT) return range_if(where, in[0], !holds, counter, range, depth + 1);
  if (prim == (holds ? SWI_AND : SWI_OR)) {
    range = range_if(where, in[0], holds, counter, range, depth + 1);
    return range_if(where, in[1], holds, counter, range, depth + 1);
  }
  if (swi_prims[prim].cls != SWI_CLASS_PREDICATE || test->stmt->n_in != 2) return range;
  for (int side = 0; side < 2; side++) {
    double shift = excess(where, in[side], counter);
    if (isnan(shift)) continue;
    range = related(plus(range, interval(shift, shift)), side ? mirrored(prim) : prim, holds,
                    swi_range_of(where, in[!side]));
    return (swi_range){range.low - shift, range.high - shift, true};
  }
  return range;
}

/* The range of what a branch closes over, on one side. A side that is never taken learns nothing.
 */
static swi_range range_on_side(const swi_flow *where, const swi_stmt *branch, bool taken,
                               const swi_node *capture) {
  swi_range range = swi_range_of(where, capture);
  if (!range.whole || capture->type->rank > 0) return range;
  swi_range left = range_if(where, branch->in[0], taken, capture, range, 0);
  return left.low <= left.high ? left : range;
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

/* The range of a carry at the start of any step. `inner` is the loop's condition, already walked,
 * or a scan's body. */
static swi_range carry_range(const swi_nesting *loop, const swi_flow *inner, int position,
                             swi_range start) {
  double stride = stride_of(loop->graphs[loop->n_tests], position);
  if (stride == 0) return start;
  if (isnan(stride)) return UNBOUNDED;
  swi_range step = interval(stride, stride);
  if (!loop->n_tests) return plus(start, total(step, loop->steps - 1));

  const swi_graph *cond = inner->graph;
  swi_range allowed =
      range_if(inner, cond->outputs.items[0], true, cond->inputs.items[position], UNBOUNDED, 0);
  swi_range range = stride > 0 ? interval(start.low, fmax(start.low, allowed.high))
                               : interval(fmin(start.high, allowed.low), start.high);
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

static bool may_run(const swi_flow *where, const swi_stmt *stmt, int graph) {
  if (stmt->prim != SWI_IF) return true;
  swi_range test = swi_range_of(where, stmt->in[0]);
  return graph == 0 ? test.high == 1 : test.low == 0;
}

static bool walk_nested(swi_flow *where, const swi_stmt *stmt, swi_flow *inner, swi_arena *arena) {
  swi_nesting nesting = swi_nesting_of(stmt);
  for (int g = 0; g < nesting.count; g++) {
    if (!begin(&inner[g], arena)) return false;
    for (int i = 0; i < inner[g].graph->inputs.count; i++) {
      const swi_node *operand = stmt->in[nesting.n_selectors + i];
      swi_range range = stmt->prim == SWI_IF ? range_on_side(where, stmt, g == 0, operand)
                                             : swi_range_of(where, operand);
      if (i < nesting.n_carry)
        range = g < nesting.n_tests ? UNBOUNDED : carry_range(&nesting, inner, i, range);
      set(&inner[g], inner[g].graph->inputs.items[i], range);
    }
    if (!walk(&inner[g], arena)) return false;
  }
  for (int i = 0; i < stmt->n_out; i++) {
    swi_range range = i < nesting.n_carry ? swi_range_of(where, stmt->in[i]) : EMPTY;
    for (int g = nesting.n_tests; g < nesting.count; g++)
      if (may_run(where, stmt, g))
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
