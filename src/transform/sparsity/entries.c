/* There are two ways to the entries of a Hessian H, and the cheaper is taken.
 *
 * Directly, they are read from the products of H with a vector for each colour. That suits bands,
 * blocks and nested effects, which have few colours, and dense problems, whose products are then
 * products of matrices.
 *
 * Through a cut z, H = J' D J, where J is dz/du, and D is the Hessian in z. Those two are read from
 * their own products, and a *term* is what one entry of D adds to one of H:
 *
 *   H[place] += D[middle] * J[left] * J[right]       for four constant arrays of positions
 *
 * A cut cannot pass into a branch. So f becomes if (test) f1 else f2, where each is all of f with
 * one side in place of the branch, and has a way of its own. */
#include "transform/sparsity/entries.h"

#include "base/context.h"
#include "base/memory.h"
#include "ir/nesting.h"
#include "runtime/bind.h"
#include "runtime/control.h"
#include "transform/sparsity/cut.h"

enum {
  FEW_COLOURS = 4,    /* no cut can do much better */
  MOST_BRANCHES = 12, /* each may add a copy of the program */
  COST_OF_TERM = 3,   /* in elements of z for one colour */
  BYTES_PER_TERM = 128,
  BYTES_PER_PRODUCT = 32 /* for each of their elements, in reverse mode too */
};

typedef struct {
  const swi_rows *triangle;
  swi_colouring colouring; /* of H */
  int branches_left;
} problem;

static sw_value zeros(int64_t count) { return swi_zeros(&(swi_type){SW_F64, 1, {count}}); }

static int32_t *new_positions(int64_t count) { return swi_scratch((size_t)count, sizeof(int32_t)); }

/* The most things of so many bytes that memory holds, and that an i32 counts. */
static int64_t room_for(int bytes) {
  double count = swi_usable_memory() / bytes;
  return count < INT32_MAX ? (int64_t)count : INT32_MAX;
}

/* Directly */

static sw_value bind_directly(const problem *p, const swi_closed *f, const sw_value *point) {
  const swi_rows *triangle = p->triangle;
  int64_t size = swi_compressed_size(&p->colouring);
  if (size > room_for(BYTES_PER_PRODUCT))
    return swi_error(SW_ERR_MEMORY,
                     "the Hessian of the %d random effects needs %d passes and %.3g GB, which is "
                     "too much for the memory",
                     triangle->n_rows, p->colouring.n_colours,
                     (double)size * BYTES_PER_PRODUCT / 1e9);
  int32_t *positions = new_positions(triangle->count);
  if (!positions) return swi_poison();
  for (int32_t i = 0; i < triangle->n_rows; i++)
    for (int64_t e = triangle->starts[i]; e < triangle->starts[i + 1]; e++)
      positions[e] = (int32_t)swi_compressed_position(&p->colouring, i, triangle->columns[e]);
  swi_cut none = swi_no_cut(f);
  return swi_bind_selection(
      swi_bind_compressed(swi_hessian_map(&none, false), &p->colouring, point), triangle->count,
      positions);
}

/* Through a cut */

typedef struct {
  swi_cut cut;
  sw_value jacobian; /* the map of J */
  swi_rows j, d;
  swi_colouring j_colouring, d_colouring;
  int64_t n_terms;
  int32_t *places, *middles, *lefts, *rights;
} factors;

/* At least as many as there are terms. Only half of the products fall in the triangle. */
static double bound_terms(const factors *x) {
  double twice = 0;
  for (int32_t a = 0; a < x->d.n_rows; a++) {
    for (int64_t e = x->d.starts[a]; e < x->d.starts[a + 1]; e++) {
      int64_t left = swi_row_length(&x->j, a), right = swi_row_length(&x->j, x->d.columns[e]);
      twice += (double)(left * right + (left < right ? left : right));
    }
  }
  return twice / 2;
}

/* Finds and colours J and D, unless the cut turns out to cost more than the direct way. */
static sw_status weigh_cut(const problem *p, factors *x, bool *pays) {
  double direct = (double)p->colouring.n_colours * (double)x->cut.size;
  int64_t most = room_for(BYTES_PER_TERM);
  if (direct / COST_OF_TERM < (double)most) most = (int64_t)(direct / COST_OF_TERM);
  if (x->cut.size <= p->triangle->n_rows || x->cut.size > room_for(BYTES_PER_TERM)) return SW_OK;

  SWI_TRY(swi_find_pattern(swi_hessian_map(&x->cut, true), NULL, 2 * most, &x->d));
  if (!x->d.columns) return SW_OK;
  SWI_TRY(swi_symmetrise(&x->d, false, &x->d));
  x->jacobian = swi_jacobian_map(&x->cut);
  SWI_TRY(swi_find_pattern(x->jacobian, &x->d, most, &x->j));
  double terms = x->j.columns ? bound_terms(x) : 0;
  if (!x->j.columns || terms > (double)most) return SW_OK;
  x->n_terms = (int64_t)terms;

  SWI_TRY(swi_colour_symmetric(&x->d, &x->d_colouring));
  SWI_TRY(swi_colour(&x->j, &x->j_colouring));
  int64_t size = swi_compressed_size(&x->d_colouring) + swi_compressed_size(&x->j_colouring);
  *pays = size <= room_for(BYTES_PER_PRODUCT) && (double)size + COST_OF_TERM * terms < direct;
  return SW_OK;
}

/* A term outside the pattern of H cancels with others there. */
static void add_terms(const problem *p, factors *x, int32_t a, int32_t b) {
  const swi_rows *j = &x->j;
  for (const int32_t *i = j->columns + j->starts[a]; i < j->columns + j->starts[a + 1]; i++) {
    for (const int32_t *k = j->columns + j->starts[b]; k < j->columns + j->starts[b + 1]; k++) {
      int64_t place = *k >= *i ? swi_find_entry(p->triangle, *i, *k) : -1;
      if (place < 0) continue;
      x->places[x->n_terms] = (int32_t)place;
      x->middles[x->n_terms] = (int32_t)swi_compressed_position(&x->d_colouring, a, b);
      x->lefts[x->n_terms] = (int32_t)swi_compressed_position(&x->j_colouring, a, *i);
      x->rights[x->n_terms++] = (int32_t)swi_compressed_position(&x->j_colouring, b, *k);
    }
  }
}

static sw_status list_terms(const problem *p, factors *x) {
  enum { TERMS_PER_POLL = 1 << 16 };
  x->places = new_positions(x->n_terms);
  x->middles = new_positions(x->n_terms);
  x->lefts = new_positions(x->n_terms);
  x->rights = new_positions(x->n_terms);
  if (!x->places || !x->middles || !x->lefts || !x->rights) return swi_failure();
  int64_t polled = x->n_terms = 0;
  for (int32_t a = 0; a < x->d.n_rows; a++) {
    for (int64_t e = x->d.starts[a]; e < x->d.starts[a + 1]; e++)
      add_terms(p, x, a, x->d.columns[e]);
    if (x->n_terms - polled < TERMS_PER_POLL) continue;
    polled = x->n_terms;
    SWI_TRY(swi_poll_cancel());
  }
  return SW_OK;
}

static bool does_more_than_move(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return !swi_has_trait(stmt->prim, SWI_TRAIT_VIEW | SWI_TRAIT_SELECTS) &&
         stmt->prim != SWI_CONCATENATE;
}

static sw_value bind_through_cut(const problem *p, factors *x, const sw_value *point) {
  SWI_NEED(list_terms(p, x));
  int64_t count = x->n_terms;
  sw_value d = swi_bind_compressed(swi_hessian_map(&x->cut, false), &x->d_colouring, point);
  sw_value terms = swi_bind_selection(d, count, x->middles);
  /* If J only moves elements, by indices that are known, all its entries are 1. */
  const swi_graph *graph = swi_closed_of(x->jacobian)->graph;
  const unsigned char *varies = swi_find_dependent(graph, SWI_INPUT_THETA);
  if (!varies) return swi_poison();
  if (varies[graph->outputs.items[0]->id] || swi_graph_any(graph, does_more_than_move, NULL)) {
    sw_value j = swi_bind_compressed(x->jacobian, &x->j_colouring, point);
    sw_value left = swi_bind_selection(j, count, x->lefts);
    sw_value both = swi_binary(SWI_SCALE, left, swi_bind_selection(j, count, x->rights));
    terms = swi_binary(SWI_SCALE, terms, both);
  }
  sw_value places = swi_constant(&(swi_type){SW_I32, 1, {count}}, x->places);
  return swi_scatter(zeros(p->triangle->count), places, terms, 0, true, false);
}

/* Choosing */

typedef struct {
  problem *p;
  const swi_closed *f;
} task;

static sw_value trace_entries(problem *p, const swi_closed *f);

typedef struct {
  const swi_closed *entries[2]; /* if the test holds, and if not */
  const sw_value *point;
} sides;

static void bind_side(void *context, bool taken, sw_value *out) {
  const sides *s = context;
  const swi_closed *entries = s->entries[!taken];
  const sw_value *in = swi_closed_operands(entries, s->point);
  if (!in || swi_graph_call(entries->graph, in, out) != SW_OK) *out = swi_poison();
}

static sw_value bind_by_sides(const task *t, const swi_stmt *branch, const sw_value *point) {
  sides s = {.point = point};
  t->p->branches_left--;
  for (int i = 0; i < 2; i++) {
    const swi_closed *side = swi_closed_of(swi_take_side(t->f, branch, i == 0));
    s.entries[i] = side ? swi_closed_of(trace_entries(t->p, side)) : NULL;
    if (!s.entries[i]) return swi_poison();
  }
  sw_value entries = SWI_NOTHING;
  (void)swi_if(swi_bind_test(t->f, branch, point), 1, bind_side, &s, &entries);
  return entries;
}

static sw_value bind_cheapest(const task *t, const sw_value *point) {
  problem *p = t->p;
  if (p->colouring.n_colours <= FEW_COLOURS) return bind_directly(p, t->f, point);
  factors x = {0};
  const swi_stmt *branch = NULL;
  SWI_NEED(swi_choose_cut(t->f, &x.cut, &branch));
  if (x.cut.count == 0) return zeros(p->triangle->count);
  if (branch && p->branches_left > 0) return bind_by_sides(t, branch, point);
  bool pays = false;
  SWI_NEED(weigh_cut(p, &x, &pays));
  return pays ? bind_through_cut(p, &x, point) : bind_directly(p, t->f, point);
}

static void bind_entries(void *context, const sw_value *point, sw_value *out) {
  const task *t = context;
  *out = t->p->triangle->count ? bind_cheapest(t, point) : zeros(0);
}

static sw_value trace_entries(problem *p, const swi_closed *f) {
  return swi_trace_like(f, bind_entries, &(task){p, f});
}

static sw_value colour_and_trace(const swi_closed *f, const swi_rows *pattern, problem p) {
  SWI_NEED(swi_colour_symmetric(pattern, &p.colouring));
  return trace_entries(&p, f);
}

sw_value swi_trace_entries(const swi_closed *f, const swi_rows *pattern, const swi_rows *triangle) {
  return SWI_OP(NULL,
                colour_and_trace(f, pattern,
                                 (problem){.triangle = triangle, .branches_left = MOST_BRANCHES}));
}
