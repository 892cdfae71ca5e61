/* Batching branches and loops. Where slices may take different courses, all take every step, and a
 * mask says which of them it counts for; see swi_slices. */
#include "runtime/control.h"
#include "ir/nesting.h"
#include "ir/versions.h"
#include "runtime/tree.h"
#include "transform/batch/rules.h"
#include "transform/part.h"

typedef struct {
  const swi_batching *b;
  const bool *mapped;   /* per result */
  bool diverges, taken; /* the latter is the side being bound, of a branch that diverges */
  sw_value live;        /* in the sub-graph being bound */
} course;

/* If one array of a sort is mapped, its rule maps them all. */
static bool is_sort(const swi_stmt *stmt) { return stmt->prim == SWI_SORT; }

const swi_analysis swi_mapped_reach = {.control = true, .is_whole = is_sort};

/* Finds which results the mapped operands reach. Slices diverge if they reach what steers. */
static sw_status plan(const swi_batching *b, course *c) {
  bool *mapped = swi_new_flags(b->stmt->n_out + 1);
  if (!mapped || !swi_flow_through(&swi_mapped_reach, b->stmt, b->mapped, mapped))
    return swi_failure();
  *c = (course){b, mapped, .diverges = mapped[b->stmt->n_out], .live = b->live};
  return SW_OK;
}

/* Binds a sub-graph on `in` and the statement's captures. Unless it `is_cond`, its outputs are then
 * mapped as the statement's results are. */
static void call(const course *c, const swi_graph *graph, bool is_cond, const sw_value *in,
                 sw_value *out) {
  const swi_batching *b = c->b;
  const sw_value *all = swi_inner_inputs(b->stmt, in, b->in);
  if (!all) {
    swi_poison_all(graph->outputs.count, out);
    return;
  }
  if (swi_batch_slices(graph, all, (swi_slices){b->size, c->live}, out) != SW_OK) return;
  for (int i = 0; i < graph->outputs.count; i++)
    if (is_cond ? c->diverges : c->mapped[i])
      out[i] = swi_as_mapped(out[i], graph->outputs.items[i], b->size);
}

/* The same course, for those of its live slices that `mask` flags. */
static course narrowed(course c, sw_value mask) {
  c.live = c.live.id ? swi_binary(SWI_AND, c.live, mask) : mask;
  return c;
}

static sw_value any_slice(sw_value mask) { return swi_over_axes(SWI_MAX, mask, SW_INTS(0)); }

static void call_side(void *context, bool taken, sw_value *out) {
  const course *c = context;
  call(c, swi_side_of(c->b->params, taken), false, NULL, out);
}

static void call_if_any_live(void *context, bool any, sw_value *out) {
  const course *c = context;
  if (any) call_side(context, c->taken, out);
  for (int i = 0; !any && i < c->b->stmt->n_out; i++) {
    const swi_node *result = &c->b->stmt->out[i];
    int updated = swi_updated_operand(result);
    out[i] =
        updated >= 0 ? c->b->in[updated] : swi_insert_axis(swi_zeros(result->type), 0, c->b->size);
  }
}

/* Loops, effects and products are all of this class. */
static bool needs_a_live_slice(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return swi_prims[stmt->prim].cls == SWI_CLASS_GENERAL;
}

/* Binds one side of a branch that diverges, for the slices that take it, which may be none. */
static sw_status diverge(course c, bool taken, sw_value *out) {
  c = narrowed(c, taken ? c.b->in[0] : swi_unary(SWI_NOT, c.b->in[0]));
  c.taken = taken;
  if (swi_graph_any(swi_side_of(c.b->params, taken), needs_a_live_slice, NULL))
    return swi_if(any_slice(c.live), c.b->stmt->n_out, call_if_any_live, &c, out);
  call_side(&c, taken, out);
  return SW_OK;
}

/* Binds both sides, and selects between their results. But an array that they only update passes
 * through one and then the other, each of which writes to its own slices. */
static sw_status take_both_sides(course c, sw_value *out) {
  const swi_stmt *stmt = c.b->stmt;
  swi_batching b = *c.b;
  sw_value *in = SWI_JOIN(swi_view(b.in, stmt->n_in)).items, *first = swi_new_values(stmt->n_out);
  bool *passed = swi_new_flags(stmt->n_in), *selected = swi_new_flags(stmt->n_out);
  if (!in || !first || !passed || !selected) return swi_failure();
  b.in = in;
  c.b = &b;
  for (int i = 0; i < stmt->n_out; i++) {
    int updated = swi_updated_operand(&stmt->out[i]);
    if (updated >= 0) in[updated] = swi_mapped_operand(&b, updated);
  }
  SWI_TRY(diverge(c, true, first));
  for (int i = 0; i < stmt->n_out; i++) {
    int updated = swi_updated_operand(&stmt->out[i]);
    selected[i] = updated < 0 || passed[updated];
    if (selected[i]) continue;
    in[updated] = first[i];
    passed[updated] = true;
  }
  SWI_TRY(diverge(c, false, out));
  for (int i = 0; i < stmt->n_out; i++)
    if (selected[i]) out[i] = swi_choose_slices(in[0], first[i], out[i]);
  return swi_check_values(stmt->n_out, out);
}

sw_status swi_batch_if(const swi_batching *b, sw_value *out) {
  course c;
  SWI_TRY(plan(b, &c));
  return c.diverges ? take_both_sides(c, out)
                    : swi_if(b->in[0], b->stmt->n_out, call_side, &c, out);
}

/* The first `count` operands with the carry mapped where it will be, and room for one more. */
static sw_value *initial(const course *c, int count) {
  sw_value *operands = swi_new_values(count + 1);
  for (int i = 0; operands && i < count; i++)
    operands[i] = i < swi_nesting_of(c->b->stmt).n_carry && c->mapped[i]
                      ? swi_mapped_operand(c->b, i)
                      : c->b->in[i];
  return operands;
}

static void call_cond(void *context, const sw_value *in, sw_value *out) {
  const course *c = context;
  call(c, c->b->params->loop.cond, true, in, out);
}

static void call_body(void *context, const sw_value *in, sw_value *out) {
  const course *c = context;
  call(c, c->b->params->loop.body, false, in, out);
}

/* A loop that diverges carries last the mask of the slices that still run. */
static void any_running(void *context, const sw_value *in, sw_value *out) {
  const course *c = context;
  *out = any_slice(in[c->b->stmt->n_out]);
}

static void step_running(void *context, const sw_value *in, sw_value *out) {
  course c = *(const course *)context;
  int n_carry = c.b->stmt->n_out;
  c.live = in[n_carry];
  call_body(&c, in, out);
  for (int i = 0; i < n_carry; i++)
    if (swi_updated_operand(&c.b->stmt->out[i]) < 0)
      out[i] = swi_choose_slices(c.live, out[i], in[i]);
  call_cond(&c, out, &out[n_carry]);
  out[n_carry] = narrowed(c, out[n_carry]).live;
}

sw_status swi_batch_while(const swi_batching *b, sw_value *out) {
  course c;
  SWI_TRY(plan(b, &c));
  int n_carry = b->stmt->n_out;
  sw_value *init = initial(&c, n_carry), *last = swi_new_values(n_carry + 1);
  if (!init || !last) return swi_failure();
  if (!c.diverges) return swi_while(n_carry, init, call_cond, call_body, &c, out);
  call_cond(&c, init, &init[n_carry]);
  init[n_carry] = narrowed(c, init[n_carry]).live;
  SWI_TRY(swi_while(n_carry + 1, init, any_running, step_running, &c, last));
  return swi_store(out, swi_view(last, n_carry));
}

static void call_step(void *context, const sw_value *in, sw_value *out) {
  const course *c = context;
  call(c, c->b->params->scan.body, false, in, out);
}

sw_status swi_batch_scan(const swi_batching *b, sw_value *out) {
  course c;
  SWI_TRY(plan(b, &c));
  swi_scan_form form = swi_scan_form_of(b->stmt);
  sw_value *operands = initial(&c, form.n_carry + form.n_xs);
  if (!operands) return swi_failure();
  for (int i = form.n_carry; i < form.n_carry + form.n_xs; i++)
    if (b->mapped[i]) operands[i] = swi_move_axis(operands[i], 0, 1);
  SWI_TRY(swi_scan(form, operands, call_step, &c, out));
  for (int i = form.n_carry; i < b->stmt->n_out; i++) {
    if (c.mapped[i]) out[i] = swi_move_axis(out[i], 1, 0);
    SWI_TRY(sw_check(out[i]));
  }
  return SW_OK;
}
