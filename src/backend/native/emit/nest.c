/* Writes nests as plain loops that a compiler vectorises. */
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "backend/native/emit/listing.h"

static bool selects_wide_values(const swi_instr *nest) {
  SWI_EACH(op, nest->body) {
    if (swi_selects_in_nest(op) && sw_dtype_size(op->dtype) == 8) return true;
  }
  return false;
}

/* With AVX-512, gcc 12 cannot narrow a mask that it made from bytes to the four lanes of a vector
 * of doubles, and would leave the whole loop scalar. So the byte is tested as a double's exponent.
 */
static void write_wide_mask(swi_listing *w, const swi_instr *load) {
  swi_line(w, "_Bool %V = swi_from_bits_f64((uint64_t)%E << 52) != 0;", load, load->slab, load->at);
}

/* All of the body but a reduction's store. */
static void write_points(swi_listing *w, const swi_instr *nest) {
  bool is_wide = selects_wide_values(nest);
  SWI_EACH(instr, nest->body) {
    if (is_wide && instr->kind == SWI_INSTR_LOAD && instr->dtype == SW_BOOL)
      write_wide_mask(w, instr);
    else if (instr->next || !swi_is_reduction(nest))
      swi_write_scalar(w, instr);
  }
}

/* Leaves in `total` the reduction over the axes from `first` on. A compiler may not reorder a
 * sum of floats, so a long one is dealt out to lanes here. */
static void write_total(swi_listing *w, const swi_instr *nest, int first, const char *combine,
                        const swi_instr *identity) {
  const swi_instr *store = nest->body->last, *inner = nest->axes[nest->n_axes - 1];
  int lanes = nest->lanes, n_outer = nest->n_axes - 1 - first;
  swi_term room;
  swi_affine end = swi_axis_end(nest, inner, &room);

  swi_line(w, "%T total = %V;", identity->dtype, identity);
  if (lanes > 1) {
    swi_line(w, "%T lanes[%d];", identity->dtype, lanes);
    swi_line(w, "for (int l = 0; l < %d; l++) lanes[l] = total;", lanes);
  }
  for (int i = 0; i < n_outer; i++) swi_open_axis(w, nest, nest->axes[first + i]);
  swi_line(w, "int64_t done = 0;");
  if (lanes > 1) {
    swi_line(w, "for (; done + %d <= %A; done += %d) {", lanes, end, lanes);
    swi_line(w, "SWI_UNROLLED(%d)", lanes / 2);
    swi_line(w, "for (int l = 0; l < %d; l++) {", lanes);
    swi_line(w, "int64_t %V = done + l;", inner);
    swi_line(w, "(void)%V;", inner);
    write_points(w, nest);
    swi_line(w, "lanes[l] = %s(lanes[l], %V);", combine, store->arg[0]);
    swi_close_blocks(w, 2);
  }
  if (lanes == 1 || end.n_terms > 0 || end.constant % lanes != 0) {
    swi_line(w, "for (int64_t %V = done; %V < %A; %V++) {", inner, inner, end, inner);
    write_points(w, nest);
    swi_line(w, "total = %s(total, %V);", combine, store->arg[0]);
    swi_line(w, "}");
  }
  swi_close_blocks(w, n_outer);
  if (lanes == 1) return;
  for (int half = lanes / 2; half > 0; half /= 2)
    swi_line(w, "for (int l = 0; l < %d; l++) lanes[l] = %s(lanes[l], lanes[l + %d]);", half,
             combine, half);
  swi_line(w, "total = %s(total, lanes[0]);", combine);
}

static void write_reduction(swi_listing *w, const swi_instr *nest) {
  const swi_instr *store = nest->body->last;
  const swi_slab *slab = store->slab;
  swi_name combine = swi_math_function(nest->prim, slab->dtype, slab->dtype);
  swi_instr identity = {.kind = SWI_INSTR_CONSTANT,
                        .dtype = slab->dtype,
                        .constant = swi_identity(nest->prim, slab->dtype)};

  int n_outer = swi_first_total_axis(nest);
  for (int i = 0; i < n_outer; i++) swi_open_axis(w, nest, nest->axes[i]);
  if (n_outer < nest->n_axes) {
    write_total(w, nest, n_outer, combine.text, &identity);
  } else {
    write_points(w, nest);
    swi_line(w, "%T total = %V;", slab->dtype, store->arg[0]);
  }
  if (!nest->resumes)
    swi_line(w, "%E = total;", slab, store->at);
  else
    swi_line(w, "%E = %s(%E, total);", slab, store->at, combine.text, slab, store->at);
  swi_close_blocks(w, n_outer);
}

/* Whether running a point twice changes nothing. */
static bool is_idempotent(const swi_instr *nest) {
  SWI_EACH(load, nest->body)
    SWI_EACH(store, nest->body) {
      if (load->kind == SWI_INSTR_LOAD && store->kind == SWI_INSTR_STORE &&
          load->slab == store->slab)
        return false;
    }
  return swi_points_stay_apart(nest, nest);
}

/* A compiler takes the points after its last whole vector singly. In a short row it is faster to
 * run some points twice, so that 10 points are the vectors from 6, 4 and 0. This gives their
 * length, or 0 for a plain loop. */
static int overlapping_points(const swi_instr *nest) {
  const swi_instr *inner = nest->axes[nest->n_axes - 1];
  if (inner == nest->limited || !swi_has_heavy_short_rows(nest)) return 0;
  SWI_EACH(access, nest->body) {
    int64_t stride = access->slab ? swi_stride(access->at, inner) : 0;
    if (stride != 0 && stride != 1) return 0;
  }
  int64_t points = swi_vector_points(nest);
  if (inner->extent < points) points /= 2;
  bool overlaps = inner->extent > points && inner->extent % points != 0;
  return overlaps && is_idempotent(nest) ? (int)points : 0;
}

/* The vectors descend, so that a later loop over the row finds each of its own vectors within one
 * store. The processor then forwards it, with no wait for the cache. */
static void write_overlapping(swi_listing *w, const swi_instr *nest, int points) {
  const swi_instr *inner = nest->axes[nest->n_axes - 1];
  int64_t last = inner->extent - points;
  swi_line(w, "for (int64_t at = %L; at >= 0; at -= %d) {", inner->extent / points * points,
           points);
  swi_line(w, "int64_t first = at < %L ? at : %L;", last, last);
  swi_line(w, "SWI_INDEPENDENT");
  swi_line(w, "for (int l = 0; l < %d; l++) {", points);
  swi_line(w, "int64_t %V = first + l;", inner);
  write_points(w, nest);
  swi_close_blocks(w, 2);
}

void swi_write_nest(swi_listing *w, const swi_instr *nest) {
  if (swi_is_reduction(nest)) {
    write_reduction(w, nest);
    return;
  }
  int points = nest->n_axes > 0 ? overlapping_points(nest) : 0;
  if (points > 0) {
    for (int i = 0; i < nest->n_axes - 1; i++) swi_open_axis(w, nest, nest->axes[i]);
    write_overlapping(w, nest, points);
    swi_close_blocks(w, nest->n_axes - 1);
    return;
  }
  for (int i = 0; i < nest->n_axes; i++) {
    /* `restrict` says nothing about two columns of one array. */
    if (i == nest->n_axes - 1 && swi_points_stay_apart(nest, nest)) swi_line(w, "SWI_INDEPENDENT");
    swi_open_axis(w, nest, nest->axes[i]);
  }
  write_points(w, nest);
  swi_close_blocks(w, nest->n_axes);
}
