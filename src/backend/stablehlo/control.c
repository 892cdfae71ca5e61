/* Lowering branches and loops to operations with regions. A region may read the values of the
 * function around it, so captures need not be carried. StableHLO has no scan, which becomes a
 * counted loop:
 *
 *   c, ys = scan(body, c0, xs)   ==>   c, ys, t = c0, zeros, 0
 *                                      while (t < steps) { c, ys[t] = body(c, xs[t]); t += 1 }
 *
 * XLA orders operations by dataflow alone. So each print takes a token from the one before, and
 * a statement with a print in it carries the token as its last value.
 *
 * XLA runs a loop faster inside a function marked xla_cpu_small_call, but ends the process on
 * some such functions. So it is left to choose those loops itself. */
#include "backend/stablehlo/rules.h"

/* Room for `count` values, followed by the token if the statement prints. */
static swi_hlo_values carried(swi_hlo *hlo, const swi_hlo_use *use, int count) {
  swi_hlo_values values = swi_hlo_list(hlo, count + use->stmt->effects);
  if (!hlo->failed && use->stmt->effects) values.items[count] = hlo->token;
  return values;
}

static void take_token(swi_hlo *hlo, const swi_hlo_use *use, swi_hlo_values from) {
  if (use->stmt->effects) hlo->token = from.items[from.count - 1];
}

static void end_region(swi_hlo *hlo, const swi_hlo_use *use, swi_hlo_values results) {
  if (use->stmt->effects) results.items[results.count - 1] = hlo->token;
  swi_hlo_end(hlo, results);
}

static void lower_if(swi_hlo *hlo, const swi_hlo_use *use) {
  int n_out = use->stmt->n_out;
  swi_hlo_values results = carried(hlo, use, n_out), given = carried(hlo, use, n_out);
  if (hlo->failed) return;
  swi_hlo_copy(results.items, use->out, n_out);
  swi_hlo_value token = hlo->token;

  swi_hlo_define(hlo, results);
  swi_hlo_put(hlo, "\"stablehlo.if\"($v) (", use->in[0]);
  const swi_graph *branches[] = {use->params->branch.on_true, use->params->branch.on_false};
  for (int i = 0; i < 2; i++) {
    if (i) swi_hlo_put(hlo, ", ");
    hlo->token = token;
    swi_hlo_begin(hlo);
    swi_hlo_inline(hlo, branches[i], use->in + 1, given.items);
    end_region(hlo, use, given);
  }
  swi_hlo_put(hlo, ") : ($t) -> ($T)", use->in[0], results);
  swi_hlo_copy(use->out, results.items, n_out);
  take_token(hlo, use, results);
}

void swi_hlo_while(swi_hlo *hlo, swi_hlo_values state, swi_hlo_value *results) {
  swi_hlo_copy(results, state.items, state.count);
  swi_hlo_define(hlo, (swi_hlo_values){state.count, results});
  swi_hlo_put(hlo, "stablehlo.while(");
  for (int i = 0; i < state.count; i++) {
    swi_hlo_value initial = state.items[i];
    swi_hlo_name(hlo, swi_hlo_one(&state.items[i]));
    swi_hlo_put(hlo, "$s$v = $v", i ? ", " : "", state.items[i], initial);
  }
  swi_hlo_put(hlo, ") : $T\ncond ", state);
}

/* A condition's region cannot hand on a token. So one that prints runs before the loop and at the
 * end of each step, and the loop carries its answer after the carry. */
static void lower_while(swi_hlo *hlo, const swi_hlo_use *use) {
  const swi_graph *cond = use->params->loop.cond, *body = use->params->loop.body;
  int n_carry = use->stmt->n_out, count = n_carry + cond->effects;
  swi_hlo_value go_on = swi_hlo_scalar(SW_BOOL);
  if (cond->effects) swi_hlo_inline(hlo, cond, use->in, &go_on);
  swi_hlo_values state = carried(hlo, use, count), next = carried(hlo, use, count);
  swi_hlo_values last = carried(hlo, use, count);
  if (hlo->failed) return;
  swi_hlo_copy(state.items, use->in, n_carry);
  if (cond->effects) state.items[n_carry] = go_on;

  swi_hlo_while(hlo, state, last.items);
  swi_hlo_copy(use->in, state.items, n_carry);
  take_token(hlo, use, state);
  swi_hlo_begin(hlo);
  if (cond->effects)
    go_on = state.items[n_carry];
  else
    swi_hlo_inline(hlo, cond, use->in, &go_on);
  swi_hlo_end(hlo, swi_hlo_one(&go_on));

  swi_hlo_put(hlo, " do ");
  swi_hlo_begin(hlo);
  swi_hlo_inline(hlo, body, use->in, next.items);
  if (cond->effects) {
    swi_hlo_copy(use->in, next.items, n_carry);
    swi_hlo_inline(hlo, cond, use->in, &next.items[n_carry]);
  }
  end_region(hlo, use, next);
  swi_hlo_copy(use->out, last.items, n_carry);
  take_token(hlo, use, last);
}

/* The starts of row `step`, and the shape of that row with its first axis kept. */
typedef struct {
  swi_hlo_value starts[SWI_MAX_RANK];
  sw_ints shape;
} row;

static row row_of(swi_hlo *hlo, swi_hlo_value rows, swi_hlo_value step) {
  row found = {.starts = {step}};
  swi_axes shape = {rows.shape.count, {1}};
  for (int axis = 1; axis < shape.count; axis++) {
    found.starts[axis] = axis == 1 ? swi_hlo_integer(hlo, step, 0) : found.starts[1];
    shape.items[axis] = rows.shape.items[axis];
  }
  found.shape = swi_hlo_keep(hlo, swi_ints(&shape));
  return found;
}

static swi_hlo_value read_row(swi_hlo *hlo, swi_hlo_value rows, swi_hlo_value step) {
  row at = row_of(hlo, rows, step);
  swi_hlo_value like = {.dtype = rows.dtype, .shape = at.shape};
  swi_hlo_value block = swi_hlo_op(hlo, like, "stablehlo.dynamic_slice $v, $V, sizes = [$l] : $f",
                                   rows, (swi_hlo_values){rows.shape.count, at.starts}, at.shape);
  return swi_hlo_reshape(hlo, block, (sw_ints){rows.shape.count - 1, rows.shape.items + 1});
}

static swi_hlo_value write_row(swi_hlo *hlo, swi_hlo_value rows, swi_hlo_value step,
                               swi_hlo_value x) {
  row at = row_of(hlo, rows, step);
  swi_hlo_value block = swi_hlo_reshape(hlo, x, at.shape);
  return swi_hlo_op(hlo, rows, "stablehlo.dynamic_update_slice $v, $v, $V : $f", rows, block,
                    (swi_hlo_values){rows.shape.count, at.starts});
}

static void write_scan_step(swi_hlo *hlo, const swi_hlo_use *use, const swi_hlo_value *state,
                            swi_hlo_value *next) {
  const swi_params *p = use->params;
  int n_out = use->stmt->n_out, n_carry = p->scan.n_carry;
  swi_hlo_value done = state[n_out], step = done;
  if (p->scan.reverse)
    step = swi_hlo_binary(hlo, "subtract", swi_hlo_integer(hlo, done, p->scan.steps - 1), done);

  swi_hlo_copy(use->in, state, n_carry);
  for (int i = n_carry; i < use->stmt->n_in - p->scan.n_captures; i++)
    use->in[i] = read_row(hlo, use->in[i], step);
  swi_hlo_inline(hlo, p->scan.body, use->in, next);
  for (int i = n_carry; i < n_out; i++) next[i] = write_row(hlo, state[i], step, next[i]);
  next[n_out] = swi_hlo_binary(hlo, "add", done, swi_hlo_integer(hlo, done, 1));
}

/* The loop's state is the carry, the stacked results, and the number of steps done. */
static void lower_scan(swi_hlo *hlo, const swi_hlo_use *use) {
  int n_out = use->stmt->n_out, n_carry = use->params->scan.n_carry;
  int64_t steps = use->params->scan.steps;
  swi_hlo_copy(use->out, use->in, n_carry);
  for (int i = n_carry; i < n_out; i++) use->out[i] = swi_hlo_integer(hlo, use->out[i], 0);
  if (!steps) return;

  swi_hlo_values state = carried(hlo, use, n_out + 1), next = carried(hlo, use, n_out + 1);
  swi_hlo_values last = carried(hlo, use, n_out + 1);
  if (hlo->failed) return;
  swi_hlo_copy(state.items, use->out, n_out);
  state.items[n_out] = swi_hlo_integer(hlo, swi_hlo_scalar(SW_I64), 0);

  swi_hlo_while(hlo, state, last.items);
  take_token(hlo, use, state);
  swi_hlo_begin(hlo);
  swi_hlo_value done = state.items[n_out];
  swi_hlo_value go_on = swi_hlo_compare(hlo, "LT", done, swi_hlo_integer(hlo, done, steps));
  swi_hlo_end(hlo, swi_hlo_one(&go_on));

  swi_hlo_put(hlo, " do ");
  swi_hlo_begin(hlo);
  write_scan_step(hlo, use, state.items, next.items);
  end_region(hlo, use, next);
  swi_hlo_copy(use->out, last.items, n_out);
  take_token(hlo, use, last);
}

swi_hlo_rules swi_hlo_control_rules = {
    [SWI_IF] = lower_if,
    [SWI_WHILE] = lower_while,
    [SWI_SCAN] = lower_scan,
    [SWI_PRINT] = swi_hlo_lower_print,
};
