/* Scalar replacement of a carried array that each step writes at a counter, and reads nearby. The
 * step carries only the *history* that it reads behind its own *row*, and gives that row as an
 * output:
 *
 *   h = scan over k { h -> update(h, f(h[k]), k + 1) }
 *   ==>  rows = scan from h[0] { last -> (f(last), f(last)) };   h = concatenate(h[0], rows)
 *
 * Within the step each version of the array becomes one of the row, which starts as it was before
 * the loop. So the writes may be many or none, and lie in branches and inner loops. What is read
 * ahead has not been written yet, and comes from the array as it was. If a step also
 * writes behind its row, a version includes that much history, and the output lags by as much. */
#include <math.h>
#include <stdlib.h>

#include "backend/strided.h"
#include "transform/loops/bands.h"
#include "transform/loops/rules.h"

/* A step copies its row and history. That may be this many elements, or so many for each one that
 * it reads or writes anyway. */
enum { FREE_ELEMENTS = 32, ELEMENTS_PER_ACCESSED = 4 };

typedef struct {
  int carry;
  swi_band rows;
  int64_t behind; /* the height of the history */
  int64_t open;   /* how much of that a step may write again */
  sw_value history;
} window;

typedef struct {
  const swi_graph_loop *loop;
  const sw_value *in;
  int count;
  window *windows;
  const window **of_site; /* NULL for all but accesses */
} plan;

static bool ascends(const window *w) { return w->rows.start.stride > 0; }

/* How far an access starts after the row does, in the direction of the steps. */
static int64_t lead_of(const window *w, const swi_site *access) {
  int64_t distance = swi_advance_of(access, w->rows.axis).offset - w->rows.start.offset;
  int64_t height = swi_block_of(access->stmt)->shape[w->rows.axis];
  return ascends(w) ? distance : w->rows.height - distance - height;
}

/* The rows end with the foremost write. All accesses must keep their distance from that. */
static bool find_rows(const swi_graph_loop *loop, swi_band *rows) {
  swi_progression all = {0};
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_site *site = &loop->sites[s];
    if (!swi_is_access(site)) continue;
    swi_progression p = swi_advance_of(site, rows->axis);
    if (!all.known) all = p;
    if (!p.known || p.stride != all.stride || p.scale != all.scale || p.base != all.base)
      return false;
    if (site->stmt->prim == SWI_DYNAMIC_SLICE) continue;
    if (p.stride > 0) p.offset += swi_block_of(site->stmt)->shape[rows->axis] - p.stride;
    if (!rows->start.known || (p.offset > rows->start.offset) == (p.stride > 0)) rows->start = p;
  }
  rows->height = llabs(all.stride);
  return rows->start.known;
}

static bool find_window(const swi_graph_loop *loop, window *w) {
  if (!find_rows(loop, &w->rows)) return false;
  const swi_band *rows = &w->rows;
  double accessed = 0;
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_site *site = &loop->sites[s];
    if (!swi_is_access(site)) continue;
    const swi_type *block = swi_block_of(site->stmt);
    int64_t lead = lead_of(w, site);
    bool is_read_ahead = site->stmt->prim == SWI_DYNAMIC_SLICE && lead >= rows->height;
    if (!is_read_ahead && lead + block->shape[rows->axis] > rows->height) return false;
    if (site->stmt->prim != SWI_DYNAMIC_SLICE) w->open = swi_larger(w->open, -lead);
    w->behind = swi_larger(w->behind, -lead);
    accessed += site->region->runs * (double)swi_element_count(block);
  }
  int64_t width = swi_element_count(rows->array) / rows->array->shape[rows->axis];
  double copied = (double)(rows->height + w->behind) * (double)width;
  return copied <= fmax(FREE_ELEMENTS, ELEMENTS_PER_ACCESSED * accessed) &&
         swi_band_fits(loop, rows, w->behind);
}

static void add_window(plan *p, int carry) {
  const swi_type *type = p->loop->stmt->out[carry].type;
  window *w = &p->windows[p->count];
  for (int axis = 0; axis < type->rank; axis++) {
    *w = (window){.carry = carry, .rows = {.array = type, .axis = axis}};
    if (!find_window(p->loop, w)) continue;
    for (int s = 0; s < p->loop->n_sites; s++)
      if (swi_is_access(&p->loop->sites[s])) p->of_site[s] = w;
    p->count++;
    return;
  }
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){.loop = loop,
              .windows = swi_scratch((size_t)loop->nesting.n_carry, sizeof *p->windows),
              .of_site = swi_scratch((size_t)loop->n_sites, sizeof(window *))};
  if (!p->windows || !p->of_site) return swi_failure();
  for (int i = 0; i < loop->nesting.n_carry; i++)
    if (swi_follow_array(loop, i)) add_window(p, i);
  if (p->count) *found = p;
  return SW_OK;
}

/* `count` positions of `x`, from the `first` in the direction of the steps. */
static sw_value part_of(const window *w, sw_value x, int64_t first, int64_t count) {
  SWI_NEED(sw_check(x));
  if (!ascends(w)) first = sw_size(x, w->rows.axis) - first - count;
  return swi_slice_axis(x, w->rows.axis, first, first + count);
}

/* A version after the history that it does not hold, from position `first` of that. */
static sw_value with_history(const window *w, int64_t first, sw_value version) {
  return swi_join_along(&w->rows, part_of(w, w->history, first, w->behind - w->open - first),
                        version);
}

static sw_value open_history(const window *w, sw_value history) {
  return part_of(w, history, w->behind - w->open, w->open);
}

static sw_value next_history(const window *w, sw_value version) {
  int64_t dropped = w->rows.height + w->open - w->behind;
  return dropped >= 0 ? part_of(w, version, dropped, w->behind)
                      : with_history(w, w->rows.height, version);
}

static bool replace(void *context, int site, const sw_value *in, sw_value *out) {
  const plan *p = context;
  const window *w = p->of_site[site];
  if (!w) return false;
  const swi_stmt *stmt = p->loop->sites[site].stmt;
  sw_value operands[2 + SWI_MAX_RANK], *start = &operands[swi_starts_of(stmt) - stmt->in];
  for (int i = 0; i < stmt->n_in; i++) operands[i] = in[i];
  int axis = w->rows.axis;
  int64_t lead = lead_of(w, &p->loop->sites[site]), height = swi_block_of(stmt)->shape[axis];
  if (lead >= w->rows.height) {
    operands[0] = p->in[w->carry];
  } else {
    bool in_history = lead<-w->open, in_version = lead + height> - w->open;
    if (in_history) operands[0] = in_version ? with_history(w, 0, in[0]) : w->history;
    int64_t before = lead + (in_history ? w->behind : w->open);
    int64_t after = (in_version ? w->rows.height : 0) - lead - height;
    start[axis] = swi_number_like(start[axis], ascends(w) ? before : after);
  }
  *out = swi_bind1(stmt->prim, stmt->params, stmt->n_in, operands);
  return true;
}

static void step(void *context, sw_value *in, const sw_value *rows, sw_value *out) {
  plan *p = context;
  for (int i = 0; i < p->count; i++) {
    window *w = &p->windows[i];
    w->history = in[w->carry];
    in[w->carry] =
        w->open ? swi_join_along(&w->rows, open_history(w, w->history), rows[i]) : rows[i];
  }
  swi_bind_step(p->loop, in, out, replace, p);
  for (int i = 0; i < p->count; i++) {
    const window *w = &p->windows[i];
    out[p->loop->stmt->n_out + i] = part_of(w, out[w->carry], 0, w->rows.height);
    out[w->carry] = next_history(w, out[w->carry]);
  }
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  p->in = in;
  sw_value *operands = SWI_JOIN(swi_view(in, loop->stmt->n_in)).items;
  swi_values rows = swi_blank(p->count), results = swi_blank(loop->stmt->n_out + p->count);
  if (!operands || !rows.items || !results.items) return swi_failure();
  for (int i = 0; i < p->count; i++) {
    const window *w = &p->windows[i];
    operands[w->carry] = swi_read_behind(in, &w->rows, w->behind, in[w->carry]);
    rows.items[i] = swi_read_band(loop, in, &w->rows, in[w->carry]);
  }
  SWI_TRY(
      swi_bind_new_scan(loop, (swi_new_scan){operands, rows, p->count, step, p}, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, loop->stmt->n_out)));
  for (int i = 0; i < p->count; i++) {
    const window *w = &p->windows[i];
    out[w->carry] = swi_write_band(loop, in, &w->rows, in[w->carry], results.items[i],
                                   open_history(w, out[w->carry]));
  }
  return swi_check_values(loop->stmt->n_out, out);
}

const swi_loop_rewrite swi_carry_windows = {SWI_SCAN, make_plan, bind};
