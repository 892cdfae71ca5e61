/* Induction variable substitution. A carry that advances by a constant is computed from the number
 * of the step, and one that never changes is closed over:
 *
 *   scan { t, c -> (t + 1, c) } from (2, x)     ==>     scan over k in iota { t = 2 + k; c = x }
 *
 * A counter that is a double must be whole, so that no sum is rounded. */
#include <math.h>

#include "runtime/promote.h"
#include "transform/loops/rules.h"

typedef struct {
  const swi_graph_loop *loop;
  const sw_value *in;
  bool *replaced; /* per carry, as is the next */
  int64_t *strides;
} plan;

sw_value swi_counter_after(sw_value start, int64_t stride, sw_value steps) {
  SWI_NEED(sw_check(start));
  /* A start of -0 would not survive the addition of 0. */
  bool subtracts = swi_is_float(sw_dtype_of(start));
  sw_value travel =
      swi_binary(SWI_MUL, steps, swi_number_like(steps, subtracts ? -stride : stride));
  return swi_binary(subtracts ? SWI_SUB : SWI_ADD, start, swi_convert(travel, sw_dtype_of(start)));
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  const swi_graph *body = loop->body.flow->graph;
  int count = loop->nesting.n_carry;
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){loop, NULL, swi_new_flags(count), swi_scratch((size_t)count, sizeof *p->strides)};
  if (!p->replaced || !p->strides) return swi_failure();
  for (int i = 0; i < count; i++) {
    p->strides[i] = swi_stride_of_carry(loop, i);
    double travel = fabs((double)p->strides[i]) * (double)loop->nesting.steps;
    p->replaced[i] = body->outputs.items[i] == body->inputs.items[i] ||
                     (travel > 0 && travel < SWI_PROGRESSION_LIMIT);
    if (p->replaced[i]) *found = p;
  }
  return SW_OK;
}

static void set_counters(const plan *p, sw_value steps, sw_value *carry) {
  for (int i = 0; i < p->loop->nesting.n_carry; i++)
    if (p->replaced[i])
      carry[i] = p->strides[i] ? swi_counter_after(p->in[i], p->strides[i], steps) : p->in[i];
}

static void step(void *context, sw_value *in, const sw_value *slices, sw_value *out) {
  const plan *p = context;
  set_counters(p, slices[0], in);
  swi_bind_step(p->loop, in, out, NULL, NULL);
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  p->in = in;
  sw_value numbers = swi_iota(SW_I32, SW_INTS(loop->nesting.steps), 0);
  SWI_TRY(swi_bind_new_scan(loop, (swi_new_scan){in, swi_view(&numbers, 1), 0, step, p}, out));
  set_counters(p, swi_scalar_value(SW_I32, swi_scalar_of((double)loop->nesting.steps, SW_I32)),
               out);
  return swi_check_values(loop->nesting.n_carry, out);
}

const swi_loop_rewrite swi_substitute_counters = {SWI_SCAN, make_plan, bind};
