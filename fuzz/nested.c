/* Calls that take a function, which is the call in the next record applied to its argument.
 *
 * Outside a trace, branches, scans and maps are written out in C. They are then the reference for
 * what the library makes of them in a trace. */
#include "call.h"

enum { MAX_DEPTH = 3, MOST_UNROLLED = 40 };

/* The function: one array to one array. */
static sw_value inner(sw_value x, void *data) {
  call next = *(const call *)data;
  if (++next.record == next.end || ++next.depth > MAX_DEPTH) return x;
  sw_value results = sw_tree_leaves(make_call(&next, x));
  return sw_convert(sw_at(results, sw_length(results) - 1), SW_NO_DTYPE);
}

/* inner(x), cut or repeated to the type of `x`, by steps that cannot amplify rounding. */
static sw_value keeping_type(sw_value x, void *data) {
  sw_value flat = sw_flatten(inner(x, data));
  if (sw_check(flat) != SW_OK) return flat;
  if (sw_count(flat) == 0 || sw_dtype_of(flat) != sw_peek_dtype(x)) return x;
  if (sw_count(flat) == sw_count(x)) return sw_reshape(flat, sw_shape(x));
  return sw_broadcast_to(sw_select(flat, 0, origin()), sw_shape(x));
}

static sw_value typed(sw_value x) { return sw_convert(x, SW_NO_DTYPE); }

/* A later step may turn the rounding of an earlier one into anything. */
static sw_value iterated(call *c, sw_value result) {
  if (*c->fidelity != EXACT) *c->fidelity = UNSTABLE;
  return result;
}

/* The list of arrays along a new first axis. */
static sw_value stack(int count, sw_value *slices) {
  for (int i = 0; i < count; i++) slices[i] = sw_unsqueeze(slices[i], SW_INTS(0));
  return sw_concatenate(sw_list(count, slices, NULL), 0);
}

static bool unrolls(int64_t steps) { return !sw_tracing() && steps > 0 && steps <= MOST_UNROLLED; }

static sw_value changed(sw_value nothing, void *data) {
  (void)nothing;
  return keeping_type(typed(((call *)data)->x), data);
}

static sw_value unchanged(sw_value nothing, void *data) {
  (void)nothing;
  return typed(((call *)data)->x);
}

sw_value call_if(call *c) {
  sw_value test = flag(c, 0, 0) ? c->y : sw_any(sw_gt(c->x, c->y), SW_ALL, 0);
  if (!sw_tracing()) return (sw_item(typed(test)) != 0 ? changed : unchanged)(sw_null(), c);
  return sw_if(test, sw_closure(changed, c), sw_closure(unchanged, c));
}

static sw_value steps_left(sw_value state, void *data) {
  (void)data;
  return sw_gt(sw_at(state, 0), 0);
}

static sw_value count_down(sw_value state, void *data) {
  return SW_LIST(sw_sub(sw_at(state, 0), 1), keeping_type(sw_at(state, 1), data));
}

sw_value call_while(call *c) {
  sw_value steps = sw_pmin(sw_sum(sw_gt(c->x, c->y), SW_ALL, 0), 3);
  return iterated(
      c, sw_while(SW_LIST(steps, c->x), sw_closure(steps_left, NULL), sw_closure(count_down, c)));
}

static sw_value scan_step(sw_value argument, void *data) {
  sw_value carry = sw_at(argument, 0), x = sw_at(argument, 1);
  sw_value next = sw_ifelse(sw_lt(x, carry), x, keeping_type(carry, data));
  return SW_LIST(next, inner(x, data));
}

sw_value call_scan(call *c) {
  bool reverse = flag(c, 0, 0);
  int64_t steps = sw_size(c->x, 0);
  sw_ints whole = sw_shape(c->x);
  if (whole.count < 1) return sw_scan(c->y, c->x, sw_closure(scan_step, c), integer(c, 1), reverse);
  sw_value carry = filled(sw_peek_dtype(c->x), (sw_ints){whole.count - 1, whole.items + 1}, 1);
  if (!unrolls(steps))
    return iterated(c, sw_scan(carry, typed(c->x), sw_closure(scan_step, c), -1, reverse));

  sw_value out[MOST_UNROLLED];
  for (int64_t i = 0; i < steps; i++) {
    int64_t at = reverse ? steps - 1 - i : i;
    sw_value both = scan_step(SW_LIST(carry, sw_select(typed(c->x), 0, at + origin())), c);
    carry = sw_at(both, 0);
    out[at] = sw_at(both, 1);
  }
  return iterated(c, SW_LIST(carry, stack((int)steps, out)));
}

sw_value call_vectorized(call *c) {
  int along = axis(c, 0);
  sw_value x = typed(c->x), out[MOST_UNROLLED];
  int64_t count = sw_size(x, along);
  if (!unrolls(count)) return sw_call(sw_vectorize(sw_closure(inner, c), along, 0), x);
  for (int i = 0; i < count; i++) out[i] = inner(sw_select(x, along, i + origin()), c);
  return stack((int)count, out);
}

static sw_value total(sw_value x, void *data) { return sw_sum(inner(x, data), SW_ALL, 0); }

sw_value call_derivative(call *c) {
  sw_fn f = sw_closure(inner, c), scalar = sw_closure(total, c);
  switch (c->record->choices[0] % 6) {
  case 0: return sw_call(sw_jacobian(f, SW_ALL, among(c, 1, 2)), c->x);
  case 1: return sw_call(sw_hessian(scalar, SW_ALL), c->x);
  case 2: return sw_call(sw_pushforward(f, c->x), c->y);
  default: return sw_call(sw_grad(scalar), c->x);
  }
}

/* Associative, and no reduction that the library knows. */
static sw_value lesser(sw_value pair, void *data) {
  (void)data;
  return sw_pmin(sw_pmin(sw_at(pair, 0), sw_at(pair, 1)), sw_at(pair, 0));
}

sw_value call_reduce(call *c) {
  sw_value init = flag(c, 0, 0) ? c->y : sw_max(c->x, SW_ALL, 0);
  /* The result depends on the back end unless `init` is neutral. */
  if (flag(c, 0, 0)) *c->fidelity = UNSTABLE;
  return sw_reduce(c->x, init, axes(c, 0), sw_closure(lesser, NULL), flags(c, 1, SW_KEEP_AXES));
}
