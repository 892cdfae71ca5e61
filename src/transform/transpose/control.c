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

/* if */

typedef struct {
  const swi_transposition *t;
  const bool *linear; /* per capture, as is the next */
  const sw_value *sums;
} backward_if;

static void backward_branch(void *context, bool taken, sw_value *out) {
  const backward_if *b = context;
  const swi_graph *branch = swi_side_of(b->t->params, taken);
  int count = branch->inputs.count;
  swi_values sums = SWI_JOIN(swi_view(b->sums, count));
  if (!sums.items ||
      swi_transpose_graph(branch, b->t->in + 1, b->t->ct_out, NULL, sums.items) != SW_OK ||
      swi_store(out, swi_chosen_arrays(sums, branch->inputs.items, b->linear)) != SW_OK)
    swi_poison_all(swi_count_flags(count, b->linear), out);
}

static sw_status transpose_if(const swi_transposition *t, sw_value *sums) {
  int n_in = t->stmt->n_in;
  const bool *linear = linear_operands(t);
  swi_values results = swi_blank(n_in);
  if (!linear || !results.items) return swi_failure();
  backward_if b = {t, linear + 1, sums + 1};
  SWI_TRY(swi_if(t->in[0], swi_count_flags(n_in, linear), backward_branch, &b, results.items));
  swi_deal(&results, linear, swi_view(sums, n_in));
  return SW_OK;
}

/* scan */

/* The backward scan runs from the last step to the first. Each of its parts is a choice among the
 * operands, or the results, of the original. */
typedef struct {
  const swi_transposition *t;
  swi_nesting nesting;
  bool *carried;   /* it carries the cotangents of the carry, and the sums of the linear captures */
  bool *known_xs;  /* it steps along these, */
  bool *seeded;    /* and along the cotangents of those ys that have one */
  bool *linear_xs; /* it gives their cotangents */
  bool *wide;      /* per operand: whether its sum is a total; see totals.h */
  /* Per operand: whether each step adds to its sum just once. A back end can take such a total out
   * of the recurrence. These are the wide ones, and scalars. */
  bool *apart;
  swi_scan_form form;
} backward_scan;

static sw_status backward_step(const backward_scan *b, const sw_value *in, sw_value *out) {
  const swi_transposition *t = b->t;
  const swi_graph *body = t->params->scan.body;
  int n_in = t->stmt->n_in;
  swi_values inputs = SWI_JOIN(swi_blank(b->nesting.n_carry),
                               swi_view(t->in + b->nesting.n_carry, n_in - b->nesting.n_carry));
  swi_values sums = swi_blank(n_in), ct_out = swi_blank(t->stmt->n_out);
  if (!inputs.items || !sums.items || !ct_out.items) return swi_failure();
  swi_values given = swi_view(in, b->form.n_carry + b->form.n_xs);
  swi_deal(&given, b->carried, sums);
  swi_deal(&given, b->known_xs, inputs);
  swi_deal(&given, b->seeded, ct_out);
  /* What was carried for the carry belongs to the body's outputs, and its inputs start afresh. */
  for (int i = 0; i < b->nesting.n_carry; i++) {
    ct_out.items[i] = sums.items[i];
    sums.items[i] = SWI_NOTHING;
  }

  const sw_value *totals = swi_set_totals_aside(n_in, b->apart, sums.items);
  if (!totals) return swi_failure();
  SWI_TRY(swi_transpose_graph(body, inputs.items, ct_out.items, NULL, sums.items));
  swi_add_to_totals(n_in, b->apart, totals, sums.items);
  swi_values carry = swi_chosen_arrays(sums, body->inputs.items, b->carried);
  return swi_store(out, SWI_JOIN(carry, swi_chosen_arrays(sums, body->inputs.items, b->linear_xs)));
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

/* All of the carry is linear, though it may start as zeros. */
static sw_status plan_backward(const swi_transposition *t, backward_scan *b) {
  const swi_graph *body = t->params->scan.body;
  swi_nesting nesting = swi_nesting_of(t->stmt);
  int n_in = t->stmt->n_in, first_capture = n_in - nesting.n_captures;
  bool is_long = nesting.steps > SWI_SHORT_SUM || swi_graph_any(body, is_loop, NULL);
  *b = (backward_scan){t,
                       nesting,
                       .carried = swi_new_flags(n_in),
                       .known_xs = swi_new_flags(n_in),
                       .seeded = swi_new_flags(t->stmt->n_out),
                       .linear_xs = swi_new_flags(n_in),
                       .apart = swi_new_flags(n_in),
                       .wide = swi_find_totals(body, is_long ? first_capture : n_in)};
  if (!b->carried || !b->known_xs || !b->seeded || !b->linear_xs || !b->wide || !b->apart)
    return swi_failure();
  for (int i = 0; i < n_in; i++) {
    bool linear = i < nesting.n_carry || swi_is_linear(t, i);
    if (i >= nesting.n_carry && i < first_capture)
      (linear ? b->linear_xs : b->known_xs)[i] = true;
    else
      b->carried[i] = linear;
    b->wide[i] &= linear;
    b->apart[i] = b->wide[i] || (linear && i >= first_capture &&
                                 swi_same_type(t->stmt->in[i]->type, swi_scalar_type(SW_F64)));
  }
  for (int i = nesting.n_carry; i < t->stmt->n_out; i++) b->seeded[i] = !swi_is_zero(t->ct_out[i]);
  return SW_OK;
}

static sw_status transpose_scan(const swi_transposition *t, sw_value *sums) {
  backward_scan b;
  SWI_TRY(plan_backward(t, &b));
  int n_in = t->stmt->n_in, n_carry = b.nesting.n_carry;
  swi_start_totals(n_in, b.wide, t->stmt->in, sums);
  swi_values start =
      SWI_JOIN(swi_view(t->ct_out, n_carry), swi_view(sums + n_carry, n_in - n_carry));
  swi_values carry = swi_chosen_arrays(start, t->stmt->in, b.carried);
  swi_values xs = SWI_JOIN(swi_chosen(swi_view(t->in, n_in), b.known_xs),
                           swi_chosen(swi_view(t->ct_out, t->stmt->n_out), b.seeded));
  swi_values operands = SWI_JOIN(carry, xs), results = swi_blank(n_in), ends = swi_blank(n_in);
  if (!operands.items || !results.items || !ends.items) return swi_failure();
  b.form = (swi_scan_form){carry.count, xs.count, swi_count_flags(n_in, b.linear_xs),
                           b.nesting.steps, !t->params->scan.reverse};
  SWI_TRY(swi_scan(b.form, operands.items, backward_body, &b, results.items));

  swi_deal(&results, b.carried, ends);
  swi_deal(&results, b.linear_xs, ends);
  /* A capture's sum so far went through the loop, and is part of its end. */
  for (int i = 0; i < n_in; i++)
    sums[i] = swi_add_tangents(i >= n_carry && b.carried[i] ? SWI_NOTHING : sums[i], ends.items[i]);
  swi_finish_totals(n_in, b.wide, sums);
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
