/* Reduction recognition. A carry to which steps only add is no recurrence: each step starts it from
 * 0 and gives it as an output, and those are summed afterwards.
 *
 *   s = scan from s0 { s -> if (p) s - a + b else s }
 *   ==>  s = s0 + sum(scan { if (p) b - a else 0 }) */
#include "ir/versions.h"
#include "transform/loops/rules.h"

typedef struct {
  const swi_graph_loop *loop;
  bool *is_sum; /* per carry */
} plan;

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){loop, swi_new_flags(loop->nesting.n_carry)};
  if (!p->is_sum) return swi_failure();
  bool recurs = swi_recurs(loop);
  for (int i = 0; i < loop->nesting.n_carry; i++) {
    /* Large terms are worth keeping only for a batch. */
    const swi_type *type = loop->stmt->out[i].type;
    p->is_sum[i] = swi_follow_carry(loop, i, swi_use_of_sum) &&
                   !(recurs && swi_has_versions(type)) && type->rank < SWI_MAX_RANK &&
                   swi_may_stack(loop, (double)swi_byte_size(type));
    if (p->is_sum[i]) *found = p;
  }
  return SW_OK;
}

static void step(void *context, sw_value *in, const sw_value *slices, sw_value *out) {
  (void)slices;
  const plan *p = context;
  const swi_stmt *stmt = p->loop->stmt;
  int n_carry = p->loop->nesting.n_carry;
  for (int i = 0; i < n_carry; i++)
    if (p->is_sum[i]) in[i] = swi_empty_sum(stmt->out[i].type);
  swi_bind_step(p->loop, in, out, NULL, NULL);
  for (int i = 0, term = stmt->n_out; i < n_carry; i++)
    if (p->is_sum[i]) out[term++] = out[i];
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  int count = swi_count_flags(loop->nesting.n_carry, p->is_sum);
  swi_values results = swi_blank(loop->stmt->n_out + count);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_bind_new_scan(loop, (swi_new_scan){in, swi_view(NULL, 0), count, step, p},
                            results.items));
  SWI_TRY(swi_store(out, swi_next(&results, loop->stmt->n_out)));
  for (int i = 0; i < loop->nesting.n_carry; i++)
    if (p->is_sum[i])
      out[i] = swi_binary(SWI_ADD, in[i],
                          swi_over_axes(SWI_SUM, *swi_next(&results, 1).items, SW_INTS(0)));
  return swi_check_values(loop->nesting.n_carry, out);
}

const swi_loop_rewrite swi_defer_sums = {SWI_SCAN, make_plan, bind};
