/* Reverse mode through a while loop whose steps touch little of a large state, as in x[t] <- ...
 *
 * A checkpoint copies the whole state, so one per step would make the gradient quadratic. Such a
 * loop is differentiated as three: each takes as many blocks of steps as remain to be had, long
 * ones, then short ones, then single steps. A block is a scan, and only blocks have checkpoints. A
 * long one does about as much work as a copy, and keeps about as much as the state. */
#include <math.h>

#include "ir/nesting.h"
#include "runtime/control.h"
#include "transform/part.h"
#include "transform/simplify.h"
#include "transform/split/split.h"

/* Below this, copies cost less than compiling the body three times. */
enum { SHORTEST_BLOCK = 64 };

/* The elements that a run reads and writes, which bound what its derivative keeps. */
static double work_of(const swi_graph *graph) {
  double work = 1;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (stmt->prim == SWI_RESHAPE) continue;
    double elements = 0;
    bool updates = swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES);
    bool touches_a_part = updates || swi_has_trait(stmt->prim, SWI_TRAIT_SELECTS);
    for (int i = touches_a_part; i < stmt->n_in; i++)
      elements = fmax(elements, (double)swi_element_count(stmt->in[i]->type));
    for (int i = 0; i < stmt->n_out && !updates; i++)
      elements = fmax(elements, (double)swi_element_count(stmt->out[i].type));

    swi_nesting nesting = swi_nesting_of(stmt);
    for (int k = 0; k < nesting.count; k++)
      elements += (double)nesting.steps * work_of(nesting.graphs[k]);
    work += elements;
  }
  return work;
}

int64_t swi_block_length(const swi_stmt *loop) {
  double state = 0;
  for (int i = 0; i < loop->n_out; i++) state += (double)swi_element_count(loop->out[i].type);
  double length = fmin(state / work_of(loop->params->loop.body), INT32_MAX);
  return length < SHORTEST_BLOCK ? 0 : (int64_t)length;
}

/* The loops over blocks carry the original's state, then the steps yet to take. */
typedef struct {
  const swi_graph *body;
  int n_carry;
  const sw_value *operands; /* of the original, then its number of steps */
  int64_t length;
} blocks;

static void has_a_block_left(void *context, const sw_value *in, sw_value *out) {
  const blocks *b = context;
  *out = sw_ge(in[b->n_carry], b->length);
}

static void take_step(void *context, const sw_value *in, sw_value *out) {
  const blocks *b = context;
  swi_call_on_carry(b->body, b->n_carry, in, b->operands, out);
}

static void take_block(void *context, const sw_value *in, sw_value *out) {
  const blocks *b = context;
  (void)swi_scan((swi_scan_form){.n_carry = b->n_carry, .steps = b->length}, in, take_step, context,
                 out);
  out[b->n_carry] = sw_sub(in[b->n_carry], b->length);
}

static sw_status take_blocks(blocks b, sw_value *out) {
  swi_values state =
      SWI_JOIN(swi_view(b.operands, b.n_carry), swi_view(&b.operands[b.body->inputs.count], 1));
  const int64_t lengths[] = {b.length, (int64_t)sqrt((double)b.length), 1};
  for (int i = 0; i < SWI_COUNT_OF(lengths); i++) {
    b.length = lengths[i];
    swi_values next = swi_blank(state.count);
    if (!state.items || !next.items) return swi_failure();
    SWI_TRY(swi_while(state.count, state.items, has_a_block_left, take_block, &b, next.items));
    state = next;
  }
  return swi_store(out, swi_next(&state, b.n_carry));
}

static void run_in_blocks(void *context, const sw_value *in, sw_value *out) {
  blocks b = *(const blocks *)context;
  b.operands = in;
  if (take_blocks(b, out) != SW_OK) swi_poison_all(b.n_carry, out);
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
