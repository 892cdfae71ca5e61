/* Transposes of the linear branches and scans that splitting makes, and of calls. The
 * sums of a body's captures pass through it, so that it can add to them in place. */
#include <assert.h>

#include "backend/sums.h"
#include "runtime/control.h"
#include "transform/call.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/totals.h"
#include "transform/transpose/transpose.h"

static bool *linear_operands(const swi_transposition *t) {
  bool *linear = swi_new_flags(t->stmt->n_in);
  for (int i = 0; linear && i < t->stmt->n_in; i++) linear[i] = swi_is_linear(t, i);
  return linear;
}

/* Packs the sums of the linear ones among `count` inputs as arrays, and returns the end. */
static sw_value *pack_sums(int count, const swi_node *const *inputs, const bool *linear,
                           const sw_value *sums, sw_value *out) {
  for (int i = 0; i < count; i++)
    if (linear[i]) *out++ = swi_instantiate(sums[i], inputs[i]->type);
  return out;
}

/* if */

typedef struct {
  const swi_transposition *t;
  const bool *linear; /* per capture, as is the next */
  const sw_value *sums;
} backward_if;

static void backward_branch(const backward_if *b, const swi_graph *branch, sw_value *out) {
  int count = branch->inputs.count;
  sw_value *sums = swi_new_values(count);
  if (sums) swi_append(sums, count, b->sums);
  if (sums && swi_transpose_graph(branch, b->t->in + 1, b->t->ct_out, NULL, sums) == SW_OK)
    pack_sums(count, branch->inputs.items, b->linear, sums, out);
  else
    swi_poison_all(swi_count_flags(count, b->linear), out);
}

static void backward_true(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const backward_if *b = context;
  backward_branch(b, b->t->params->branch.on_true, out);
}

static void backward_false(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  const backward_if *b = context;
  backward_branch(b, b->t->params->branch.on_false, out);
}

static sw_status transpose_if(const swi_transposition *t, sw_value *sums) {
  int n_in = t->stmt->n_in;
  const bool *linear = linear_operands(t);
  sw_value *results = swi_new_values(n_in);
  if (!linear || !results) return swi_failure();
  backward_if b = {t, linear + 1, sums + 1};
  SWI_TRY(
      swi_if(t->in[0], swi_count_flags(n_in, linear), backward_true, backward_false, &b, results));
  swi_unpack(n_in, linear, results, sums);
  return SW_OK;
}

/* scan */

/* The backward scan carries (the carry's cotangents, the linear captures' sums), steps along (the
 * known xs, the cotangents that ys have), and gives the cotangents of the linear xs. */
typedef struct {
  const swi_transposition *t;
  const bool *linear; /* per operand. All of the carry is, though it may start as zeros. */
  const bool *wide;   /* per operand: whether its sum is a total; see totals.h */
  int n_carry, n_own; /* of the original: its carry, and that and its xs */
  swi_scan_form form;
} backward_scan;

static sw_status backward_step(const backward_scan *b, const sw_value *in, sw_value *out) {
  const swi_transposition *t = b->t;
  const swi_graph *body = t->params->scan.body;
  int n_in = t->stmt->n_in, n_carry = b->n_carry, n_own = b->n_own;
  sw_value *inputs = swi_new_values(n_in), *sums = swi_new_values(n_in);
  sw_value *ct_out = swi_new_values(t->stmt->n_out);
  if (!inputs || !sums || !ct_out) return swi_failure();

  swi_append(ct_out, n_carry, in);
  in += n_carry;
  in += swi_unpack(n_in - n_own, b->linear + n_own, in, sums + n_own);
  for (int i = n_carry; i < n_in; i++)
    if (!b->linear[i]) inputs[i] = i < n_own ? *in++ : t->in[i];
  for (int i = n_carry; i < t->stmt->n_out; i++)
    if (!swi_is_zero(t->ct_out[i])) ct_out[i] = *in++;
  const sw_value *totals = swi_set_totals_aside(n_in, b->wide, sums);
  if (!totals) return swi_failure();
  SWI_TRY(swi_transpose_graph(body, inputs, ct_out, NULL, sums));
  swi_add_to_totals(n_in, b->wide, totals, sums);

  const swi_node *const *nodes = body->inputs.items;
  out = pack_sums(n_carry, nodes, b->linear, sums, out);
  out = pack_sums(n_in - n_own, nodes + n_own, b->linear + n_own, sums + n_own, out);
  pack_sums(n_own - n_carry, nodes + n_carry, b->linear + n_carry, sums + n_carry, out);
  return SW_OK;
}

static void backward_body(void *context, const sw_value *in, sw_value *out) {
  const backward_scan *b = context;
  if (backward_step(b, in, out) != SW_OK) swi_poison_all(b->form.n_carry + b->form.n_ys, out);
}

static bool is_loop(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  swi_nesting nesting = swi_nesting_of(stmt);
  return nesting.loops || nesting.sealed; /* a linear `while` is a sealed call */
}

static sw_status transpose_scan(const swi_transposition *t, sw_value *sums) {
  const swi_stmt *stmt = t->stmt;
  int n_in = stmt->n_in, n_carry = t->params->scan.n_carry;
  int n_own = n_in - t->params->scan.n_captures;
  bool *linear = linear_operands(t);
  sw_value *operands = swi_new_values(n_in + stmt->n_out), *results = swi_new_values(n_in);
  if (!linear || !operands || !results) return swi_failure();
  for (int i = 0; i < n_carry; i++) linear[i] = true;

  const swi_graph *body = t->params->scan.body;
  bool is_long = t->params->scan.steps > SWI_SHORT_SUM || swi_graph_any(body, is_loop, NULL);
  bool *wide = swi_find_totals(body, is_long ? n_own : n_in);
  if (!wide) return swi_failure();
  for (int i = n_own; i < n_in; i++) wide[i] &= linear[i];
  swi_start_totals(n_in, wide, stmt->in, sums);

  sw_value *xs = pack_sums(n_carry, stmt->in, linear, t->ct_out, operands);
  xs = pack_sums(n_in - n_own, stmt->in + n_own, linear + n_own, sums + n_own, xs);
  sw_value *end = xs;
  for (int i = n_carry; i < n_own; i++)
    if (!linear[i]) *end++ = t->in[i];
  for (int i = n_carry; i < stmt->n_out; i++)
    if (!swi_is_zero(t->ct_out[i])) *end++ = t->ct_out[i];
  swi_scan_form form = {(int)(xs - operands), (int)(end - xs),
                        swi_count_flags(n_own - n_carry, linear + n_carry), t->params->scan.steps,
                        !t->params->scan.reverse};
  backward_scan b = {t, linear, wide, n_carry, n_own, form};
  SWI_TRY(swi_scan(form, operands, backward_body, &b, results));

  swi_unpack(n_in - n_own, linear + n_own, results + n_carry, sums + n_own);
  swi_finish_totals(n_in, wide, sums);
  for (int i = 0, next = form.n_carry; i < n_own; i++)
    if (linear[i]) sums[i] = swi_add_tangents(sums[i], results[i < n_carry ? i : next++]);
  return SW_OK;
}

/* Only a rule makes a call that is linear, and it gives that a transpose. */
static sw_status transpose_call(const swi_transposition *t, sw_value *sums) {
  const swi_call_rules *rules = swi_callee_of(t->params).rules;
  assert(rules->transpose);
  return rules->transpose(t, sums);
}

static sw_status transpose_missing(const swi_transposition *t, sw_value *sums) {
  (void)sums;
  return swi_report_missing(t->params);
}

const swi_transpose_rule swi_transpose_control[SWI_PRIM_COUNT] = {
    [SWI_IF] = {.all = transpose_if},
    [SWI_SCAN] = {.all = transpose_scan},
    [SWI_CALL] = {.all = transpose_call},
    [SWI_MISSING] = {.all = transpose_missing},
};
