/* Index set splitting. A recurrence that treats its first or last few steps specially is cut there,
 * so that range analysis decides the test in the long part:
 *
 *   for t in 1:n { h = if (t == 1) a else f(h) }
 *   ==>  for t in 1:1 { h = a };  for t in 2:n { h = f(h) }
 */
#include "transform/loops/rules.h"

/* The body is compiled twice, which pays only if it is light and runs often. */
enum { MOST_PEELED = 12, FEWEST_STEPS = 64, MOST_STATEMENTS = 256 };

/* The first step of the second part, if the statement is a test that calls for a cut; else 0. */
static int64_t cut_for(const swi_graph_loop *loop, const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  if (swi_prims[stmt->prim].cls != SWI_CLASS_PREDICATE || stmt->n_in != 2) return 0;
  swi_progression a = swi_progression_of(site->region, stmt->in[0]);
  swi_progression b = swi_progression_of(site->region, stmt->in[1]);
  if (!a.known || !b.known || a.scale || b.scale || a.stride == b.stride) return 0;
  int64_t meeting = (b.offset - a.offset) / (a.stride - b.stride), steps = loop->nesting.steps;
  if (meeting < 0 || meeting >= steps) return 0;
  if (meeting < MOST_PEELED) return meeting + 1;
  return steps - meeting <= MOST_PEELED ? meeting : 0;
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  if (loop->nesting.steps < FEWEST_STEPS || loop->n_sites > MOST_STATEMENTS || !swi_recurs(loop))
    return SW_OK;
  int64_t cut = 0;
  for (int s = 0; s < loop->n_sites; s++) {
    int64_t wanted = cut_for(loop, &loop->sites[s]);
    if (wanted > cut) cut = wanted;
  }
  if (cut == 0) return SW_OK;
  int64_t *plan = *found = swi_scratch(1, sizeof *plan);
  if (!plan) return swi_failure();
  *plan = cut;
  return SW_OK;
}

typedef struct {
  const swi_graph_loop *loop;
  const sw_value *in;
  int64_t first, end;
} part;

static bool is_numbers(const swi_graph_loop *loop, int stack) {
  const swi_node *operand = loop->stmt->in[stack];
  return swi_made_by(operand, SWI_IOTA) && operand->type->rank == 1 &&
         operand->type->dtype == SW_I32;
}

static void step(void *context, const sw_value *in, sw_value *out) {
  const part *p = context;
  const swi_nesting *nesting = &p->loop->nesting;
  sw_value *all = (sw_value *)swi_inner_inputs(p->loop->stmt, in, p->in);
  for (int i = nesting->n_carry; all && i < nesting->n_carry + nesting->n_stacks; i++)
    if (is_numbers(p->loop, i))
      all[i] = swi_binary(SWI_ADD, in[i], swi_number_like(in[i], p->first));
  if (all)
    swi_bind_step(p->loop, all, out, NULL, NULL);
  else
    swi_poison_all(p->loop->stmt->n_out, out);
}

static sw_status bind_part(part p, const sw_value *carry, sw_value *out) {
  swi_scan_form form = swi_scan_form_of(p.loop->stmt);
  form.steps = p.end - p.first;
  sw_value *operands = SWI_JOIN(swi_view(carry, form.n_carry), swi_blank(form.n_xs)).items;
  if (!operands) return swi_failure();
  for (int i = form.n_carry; i < form.n_carry + form.n_xs; i++)
    operands[i] = is_numbers(p.loop, i) ? swi_iota(SW_I32, SW_INTS(form.steps), 0)
                                        : swi_slice_axis(p.in[i], 0, p.first, p.end);
  return swi_scan(form, operands, step, &p, out);
}

static sw_status bind(const swi_graph_loop *loop, void *plan, const sw_value *in, sw_value *out) {
  int64_t cut = *(const int64_t *)plan;
  sw_value *before = swi_new_values(loop->stmt->n_out);
  if (!before) return swi_failure();
  SWI_TRY(bind_part((part){loop, in, 0, cut}, in, before));
  SWI_TRY(bind_part((part){loop, in, cut, loop->nesting.steps}, before, out));
  for (int i = loop->nesting.n_carry; i < loop->stmt->n_out; i++)
    out[i] = swi_concatenate(2, (sw_value[]){before[i], out[i]}, 0);
  return swi_check_values(loop->stmt->n_out, out);
}

const swi_loop_rewrite swi_peel_ends = {SWI_SCAN, make_plan, bind};
