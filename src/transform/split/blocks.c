/* Reverse mode through a while loop whose steps touch little of a large state, as in x[t] <- ...
 *
 * A checkpoint copies the whole state, so one per step would make the gradient quadratic. Such a
 * loop is strip-mined before it is differentiated. Its number of steps is known by then:
 *
 *   while (test(x)) x = step(x)    ==>    while (left > 0)
 *                                           scan of L steps {
 *                                             if (left > 0) x = step(x); left -= 1 }
 *
 * Only the outer loop has checkpoints. L is such that a block does about as much work as a copy,
 * and keeps about as much as the state. */
#include <math.h>

#include "ir/nesting.h"
#include "ir/versions.h"
#include "runtime/control.h"
#include "transform/part.h"
#include "transform/simplify.h"
#include "transform/split/split.h"

/* Below this, copies cost less than what a block keeps of each step. */
enum { SHORTEST_BLOCK = 16 };

static double work_of(const swi_graph *graph);

/* The elements that a statement reads and writes, which bound what its derivative keeps. */
static double work_of_stmt(const swi_stmt *stmt) {
  if (stmt->prim == SWI_RESHAPE) return 0;
  /* Sub-graphs count their own reads, but the derivative of a while loop keeps its operands. */
  int first_read_whole = stmt->prim == SWI_IF || stmt->prim == SWI_SCAN
                             ? stmt->n_in
                             : swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES | SWI_TRAIT_SELECTS);
  double work = 0;
  for (int i = first_read_whole; i < stmt->n_in; i++)
    work = fmax(work, (double)swi_element_count(stmt->in[i]->type));
  for (int i = 0; i < stmt->n_out; i++)
    if (swi_updated_operand(&stmt->out[i]) < 0)
      work = fmax(work, (double)swi_element_count(stmt->out[i].type));

  swi_nesting nesting = swi_nesting_of(stmt);
  for (int k = 0; k < nesting.count; k++)
    work += (double)nesting.steps * work_of(nesting.graphs[k]);
  return work;
}

static double work_of(const swi_graph *graph) {
  double work = 1;
  for (int s = 0; s < graph->stmts.count; s++) work += work_of_stmt(graph->stmts.items[s]);
  return work;
}

int64_t swi_block_length(const swi_stmt *loop) {
  double state = 0;
  for (int i = 0; i < loop->n_out; i++) state += (double)swi_element_count(loop->out[i].type);
  double length = fmin(state / work_of(loop->params->loop.body), INT32_MAX);
  return length < SHORTEST_BLOCK ? 0 : (int64_t)length;
}

/* Both loops carry the original's state, then the steps yet to take. */
typedef struct {
  const swi_graph *body;
  int n_carry;
  const sw_value *operands; /* of the original, then its number of steps */
  int64_t length;
  const sw_value *state; /* of the step being bound */
} blocks;

static void has_steps_left(void *context, const sw_value *in, sw_value *out) {
  *out = sw_gt(in[((const blocks *)context)->n_carry], 0);
}

static void step_or_wait(void *context, bool steps, sw_value *out) {
  const blocks *b = context;
  if (steps)
    swi_call_on_carry(b->body, b->n_carry, b->state, b->operands, out);
  else
    (void)swi_store(out, swi_view(b->state, b->n_carry));
}

static void take_step(void *context, const sw_value *in, sw_value *out) {
  blocks b = *(const blocks *)context;
  b.state = in;
  (void)swi_if(sw_gt(in[b.n_carry], 0), b.n_carry, step_or_wait, &b, out);
  out[b.n_carry] = sw_sub(in[b.n_carry], 1);
}

static void take_block(void *context, const sw_value *in, sw_value *out) {
  const blocks *b = context;
  swi_scan_form form = {.n_carry = b->n_carry + 1, .steps = b->length};
  (void)swi_scan(form, in, take_step, context, out);
}

static void run_in_blocks(void *context, const sw_value *in, sw_value *out) {
  blocks b = *(const blocks *)context;
  b.operands = in;
  swi_values first = SWI_JOIN(swi_view(in, b.n_carry), swi_view(&in[b.body->inputs.count], 1));
  swi_values last = swi_blank(first.count);
  if (!first.items || !last.items ||
      swi_while(first.count, first.items, has_steps_left, take_block, &b, last.items) != SW_OK ||
      swi_store(out, swi_next(&last, b.n_carry)) != SW_OK)
    swi_poison_all(b.n_carry, out);
}

sw_status swi_split_in_blocks(const swi_jvp *d, int64_t length, sw_value *out, sw_value *d_out) {
  int n_in = d->stmt->n_in, n_carry = d->stmt->n_out;
  sw_value steps = swi_run_and_count(d, out), *again = swi_new_values(n_carry);
  SWI_TRY(sw_check(steps));
  const sw_value *in = SWI_JOIN(swi_view(d->in, n_in), swi_view(&steps, 1)).items;
  const sw_value *d_in = SWI_JOIN(swi_view(d->d_in, n_in), swi_blank(1)).items;
  if (!in || !d_in || !again) return swi_failure();

  swi_graph *body = swi_drop_effects(d->params->loop.body);
  if (!body) return swi_failure();
  blocks b = {.body = body, .n_carry = n_carry, .length = length};
  const swi_closed *loops = swi_closed_of(swi_trace_flat(n_in + 1, in, n_carry, run_in_blocks, &b));
  swi_graph_release(body);
  if (!loops) return swi_failure();
  return swi_jvp_graph(loops->graph, (swi_jvp_mode){.split = true, .in_blocks = true}, in, d_in,
                       again, d_out);
}
