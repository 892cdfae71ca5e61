/* Register promotion. Where all the reads and writes of a carried array have the same place on some
 * axes, the loop carries only that box:
 *
 *   a = scan over j { a -> update(a, a[i] + x[j], i) }
 *   ==>  b = scan over j from a[i] { b -> b + x[j] };   a = update(a, b, i)
 *
 * The box is clamped as each access was, so its place need not be in range. */
#include "transform/loops/rules.h"

typedef struct {
  int carry;
  const swi_site *first; /* of its accesses */
  bool cuts[SWI_MAX_RANK];
} box;

typedef struct {
  const swi_graph_loop *loop;
  int count;
  box *boxes;
  const box **of_site; /* NULL for all but accesses */
} plan;

static bool have_one_place(const swi_site *a, const swi_site *b, int axis) {
  const swi_node *x = swi_starts_of(a->stmt)[axis], *y = swi_starts_of(b->stmt)[axis];
  if (swi_block_of(a->stmt)->shape[axis] != swi_block_of(b->stmt)->shape[axis]) return false;
  if (x->kind == SWI_NODE_LITERAL && y->kind == SWI_NODE_LITERAL)
    return x->type->dtype == y->type->dtype && x->literal.bits == y->literal.bits;
  int capture = swi_facts_of(a->region, x)->capture;
  return capture != SWI_NO_OPERAND && capture == swi_facts_of(b->region, y)->capture;
}

static void add_box(plan *p, int carry) {
  const swi_type *type = p->loop->stmt->out[carry].type;
  box *b = &p->boxes[p->count];
  *b = (box){.carry = carry};
  for (int s = 0; s < p->loop->n_sites; s++) {
    const swi_site *site = &p->loop->sites[s];
    if (!swi_is_access(site)) continue;
    if (!b->first) b->first = site;
    for (int axis = 0; axis < type->rank; axis++)
      b->cuts[axis] = (site == b->first || b->cuts[axis]) && have_one_place(b->first, site, axis) &&
                      swi_block_of(site->stmt)->shape[axis] < type->shape[axis];
  }
  if (swi_count_flags(type->rank, b->cuts) == 0) return;
  for (int s = 0; s < p->loop->n_sites; s++)
    if (swi_is_access(&p->loop->sites[s])) p->of_site[s] = b;
  p->count++;
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){loop, 0, swi_scratch((size_t)loop->nesting.n_carry, sizeof *p->boxes),
              swi_scratch((size_t)loop->n_sites, sizeof(box *))};
  if (!p->boxes || !p->of_site) return swi_failure();
  for (int i = 0; i < loop->nesting.n_carry; i++)
    if (swi_follow_array(loop, i)) add_box(p, i);
  if (p->count) *found = p;
  return SW_OK;
}

static bool replace(void *context, int site, const sw_value *in, sw_value *out) {
  const plan *p = context;
  const box *b = p->of_site[site];
  if (!b) return false;
  const swi_stmt *stmt = p->loop->sites[site].stmt;
  sw_value operands[2 + SWI_MAX_RANK];
  for (int i = 0, axis = (int)(stmt->in - swi_starts_of(stmt)); i < stmt->n_in; i++, axis++)
    operands[i] = axis >= 0 && b->cuts[axis] ? swi_number_like(in[i], 0) : in[i];
  *out = swi_bind1(stmt->prim, stmt->params, stmt->n_in, operands);
  return true;
}

/* Sets the starts of a box, and gives its sizes. */
static swi_axes place(const box *b, const sw_value *in, sw_value *starts) {
  const swi_stmt *access = b->first->stmt;
  swi_axes sizes = {.count = access->in[0]->type->rank};
  for (int axis = 0; axis < sizes.count; axis++) {
    const swi_node *start = swi_starts_of(access)[axis];
    sizes.items[axis] = (b->cuts[axis] ? swi_block_of(access) : access->in[0]->type)->shape[axis];
    starts[axis] =
        b->cuts[axis] ? swi_fixed_value(b->first->region, start, in) : swi_zeros(start->type);
  }
  return sizes;
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  const plan *p = context;
  sw_value *operands = SWI_JOIN(swi_view(in, loop->stmt->n_in)).items, starts[SWI_MAX_RANK];
  if (!operands) return swi_failure();
  for (const box *b = p->boxes; b < p->boxes + p->count; b++) {
    swi_axes sizes = place(b, in, starts);
    operands[b->carry] = swi_dynamic_slice(in[b->carry], starts, swi_ints(&sizes));
  }
  SWI_TRY(swi_bind_replacing(loop, operands, replace, context, out));
  for (const box *b = p->boxes; b < p->boxes + p->count; b++) {
    place(b, in, starts);
    out[b->carry] = swi_dynamic_update_slice(in[b->carry], out[b->carry], starts);
  }
  return swi_check_values(loop->stmt->n_out, out);
}

const swi_loop_rewrite swi_carry_boxes = {SWI_SCAN, make_plan, bind};
