/* Writes products as tiles of sums that stay in vector registers.
 *
 * Where the result and one factor run along memory together, a tile holds a few rows of the result,
 * each a few vectors wide, and every term adds a multiple of a row of that factor. Where both
 * factors run along the summed axis instead, a tile holds a few inner products. Sizes are known, so
 * the edges get narrower vectors rather than masks, and nothing is packed. */
#include "backend/kernels/isa.h"
#include "backend/native/costs.h"
#include "backend/native/emit/listing.h"
#include "backend/strided.h"

typedef struct {
  swi_listing *w;
  const swi_instr *nest, *store;
  const swi_instr *a, *b;                /* the loads; `b` runs along `column`, if there is one */
  const swi_instr *row, *column, *inner; /* the axes; the first two may be NULL */
  int lanes;
} product;

/* Vectors side by side, none wider than the one before. */
typedef struct {
  int count;
  int lanes[SWI_PRODUCT_SUMS + 3];
} strip;

static swi_affine moved(const product *p, const swi_instr *access, int rows, int64_t elements) {
  swi_affine at = access->at;
  at.constant += rows * swi_stride(at, p->row) + elements;
  return at;
}

/* The prelude defines a type for each number of lanes, 1 included. */
static void put_vector(const product *p, int lanes, const swi_instr *access, swi_affine at) {
  swi_line_more(p->w, "*(swi_%sx%d *)&%E", sw_dtype_name(p->store->dtype), lanes, access->slab, at);
}

static void write_row_tile(const product *p, int rows, const strip *s) {
  swi_listing *w = p->w;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < s->count; c++)
      swi_line(w, "swi_%sx%d s%d_%d = {0};", sw_dtype_name(p->store->dtype), s->lanes[c], r, c);
  swi_open_axis(w, p->nest, p->inner);
  for (int r = 0; r < rows; r++)
    for (int c = 0, offset = 0; c < s->count; offset += s->lanes[c++]) {
      swi_line_start(w, "s%d_%d += %E * ", r, c, p->a->slab, moved(p, p->a, r, 0));
      put_vector(p, s->lanes[c], p->b, moved(p, p->b, 0, offset));
      swi_line_more(w, ";\n");
    }
  swi_line(w, "}");
  for (int r = 0; r < rows; r++)
    for (int c = 0, offset = 0; c < s->count; offset += s->lanes[c++]) {
      swi_line_start(w, "%s", "");
      put_vector(p, s->lanes[c], p->store, moved(p, p->store, r, offset));
      swi_line_more(w, " %s s%d_%d;\n", p->nest->resumes ? "+=" : "=", r, c);
    }
}

/* Adds the lanes from `first` on pairwise. */
static void put_lane_sum(const product *p, int row, int first, int step) {
  if (step == p->lanes) {
    swi_line_more(p->w, "s%d[%d]", row, first);
    return;
  }
  swi_line_more(p->w, "(");
  put_lane_sum(p, row, first, 2 * step);
  swi_line_more(p->w, " + ");
  put_lane_sum(p, row, first + step, 2 * step);
  swi_line_more(p->w, ")");
}

static void write_inner_tile(const product *p, int rows, const strip *unused) {
  (void)unused;
  swi_listing *w = p->w;
  const swi_instr *k = p->inner, *store = p->store;
  int64_t whole = k->extent - k->extent % p->lanes;
  for (int r = 0; r < rows; r++)
    swi_line(w, "swi_%sx%d s%d = {0};", sw_dtype_name(store->dtype), p->lanes, r);
  swi_line(w, "for (int64_t %V = 0; %V < %L; %V += %d) {", k, k, whole, k, p->lanes);
  for (int r = 0; r < rows; r++) {
    swi_line_start(w, "s%d += ", r);
    put_vector(p, p->lanes, p->a, moved(p, p->a, r, 0));
    swi_line_more(w, " * ");
    put_vector(p, p->lanes, p->b, moved(p, p->b, r, 0));
    swi_line_more(w, ";\n");
  }
  swi_line(w, "}");
  for (int r = 0; r < rows; r++) {
    swi_line_start(w, "%T t%d = ", store->dtype, r);
    put_lane_sum(p, r, 0, 1);
    swi_line_more(w, ";\n");
  }
  swi_line(w, "for (int64_t %V = %L; %V < %L; %V++) {", k, whole, k, k->extent, k);
  for (int r = 0; r < rows; r++)
    swi_line(w, "t%d += %E * %E;", r, p->a->slab, moved(p, p->a, r, 0), p->b->slab,
             moved(p, p->b, r, 0));
  swi_line(w, "}");
  for (int r = 0; r < rows; r++)
    swi_line(w, "%E %s t%d;", store->slab, moved(p, store, r, 0), p->nest->resumes ? "+=" : "=", r);
}

/* Covers the rows with tiles of at most `most`. */
static void write_rows(const product *p, int most, const strip *s,
                       void (*write_tile)(const product *, int rows, const strip *)) {
  swi_listing *w = p->w;
  const swi_instr *row = p->row;
  if (!row) {
    write_tile(p, 1, s);
    return;
  }
  int rows = (int)swi_smaller(most, row->extent);
  for (int fewer = rows; 3 * fewer >= 2 * rows; fewer--)
    if (row->extent % fewer == 0) {
      rows = fewer;
      break;
    }
  swi_term room;
  swi_affine end = swi_axis_end(p->nest, row, &room);
  swi_line(w, "int64_t %V = 0;", row);
  swi_line(w, "for (; %V + %d <= %A; %V += %d) {", row, rows, end, row, rows);
  write_tile(p, rows, s);
  swi_line(w, "}");
  int left = end.n_terms > 0 ? rows > 1 : (int)(row->extent % rows);
  if (left == 0) return;
  swi_line(w, "for (; %V < %A; %V += %d) {", row, end, row, left);
  write_tile(p, left, s);
  swi_line(w, "}");
}

static strip strip_of(int64_t width, int lanes) {
  strip s = {0};
  for (; lanes > 0; lanes /= 2)
    for (; width >= lanes; width -= lanes) s.lanes[s.count++] = lanes;
  return s;
}

static void write_strips(const product *p, int64_t first, int64_t end, int64_t width) {
  if (first == end) return;
  strip s = strip_of(width, p->lanes);
  const swi_instr *c = p->column;
  swi_line(p->w, "for (int64_t %V = %L; %V < %L; %V += %L) {", c, first, c, end, c, width);
  write_rows(p, (int)swi_larger(1, swi_smaller(8, SWI_PRODUCT_SUMS / s.count)), &s, write_row_tile);
  swi_line(p->w, "}");
}

static void write_columns(const product *p) {
  int64_t columns = p->column->extent, rows = p->row ? p->row->extent : 1;
  int64_t vectors = rows < 4 ? SWI_PRODUCT_SUMS / rows : 2, width = vectors * p->lanes;
  /* A narrow strip has too few sums to hide their latency, so the edge joins the one before. */
  int64_t edge = columns % width;
  if (columns > width && strip_of(edge, p->lanes).count == 1) edge += width;
  write_strips(p, 0, columns - edge, width);
  write_strips(p, columns - edge, columns, edge);
}

static bool find_layout(product *p) {
  const swi_instr *nest = p->nest;
  for (int i = 0; i < nest->n_axes; i++) {
    const swi_instr *axis = nest->axes[i];
    int64_t in_a = swi_stride(p->a->at, axis), in_b = swi_stride(p->b->at, axis);
    int64_t in_result = swi_stride(p->store->at, axis);
    if (in_result == 0) p->inner = axis;
    if (in_result != 1 || in_a * in_b != 0 || in_a + in_b != 1 || axis == nest->limited) continue;
    p->column = axis;
    if (in_a == 1) *p = (product){p->w, nest, p->store, p->b, p->a, NULL, axis, p->inner, p->lanes};
  }
  if (!p->inner) return false;
  if (!p->column && (swi_stride(p->a->at, p->inner) != 1 || swi_stride(p->b->at, p->inner) != 1 ||
                     p->inner == nest->limited || p->inner->extent < p->lanes))
    return false;
  for (int i = 0; i < nest->n_axes; i++) {
    const swi_instr *axis = nest->axes[i];
    if (axis == p->inner || axis == p->column || (p->column && swi_stride(p->b->at, axis) != 0))
      continue;
    if (!p->row || axis->extent > p->row->extent) p->row = axis;
  }
  return true;
}

bool swi_write_product(swi_listing *w, const swi_instr *nest) {
  const swi_instr *store = nest->body->last, *term = store->arg[0];
  product p = {.w = w, .nest = nest, .store = store, .a = term->arg[0], .b = term->arg[1]};
  p.lanes = (swi_wide_isa() ? 32 : 16) / (int)sw_dtype_size(store->dtype);
  if (!find_layout(&p)) return false;

  swi_line(w, "SWI_CONTRACT");
  int n_outer = 0;
  for (int i = 0; i < nest->n_axes; i++) {
    const swi_instr *axis = nest->axes[i];
    if (axis == p.row || axis == p.column || axis == p.inner) continue;
    swi_open_axis(w, nest, axis);
    n_outer++;
  }
  if (p.column)
    write_columns(&p);
  else
    write_rows(&p, 4, NULL, write_inner_tile);
  swi_close_blocks(w, n_outer);
  return true;
}
