/* Lowers the primitives that move elements: views, joins and updates. */
#include "backend/native/lower/rules.h"
#include "backend/strided.h"

/* The block of `sizes` whose corner is at `starts`, clamped so that it fits. */
static swi_lazy *block_at(swi_lowering *l, swi_lazy *x, swi_lazy *const *starts,
                          const int64_t *sizes) {
  for (int axis = 0; axis < x->rank; axis++) {
    swi_instr *start =
        swi_clamp_index(l->unit, swi_lazy_item(l, starts[axis]), x->shape[axis] - sizes[axis]);
    x = swi_lazy_slice(l, x, axis, swi_affine_of(l->unit, start), sizes[axis], 1);
  }
  return x;
}

static swi_lazy *span(swi_lowering *l, const swi_lazy *x, int axis, int64_t start, int64_t size) {
  return swi_lazy_slice(l, x, axis, swi_affine_constant(start), size, 1);
}

void swi_loops_view(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  const swi_params *p = stmt->params;
  sw_ints shape = swi_shape_of(stmt->out->type);
  swi_lazy *x = in[0];
  switch (stmt->prim) {
  case SWI_BROADCAST: x = swi_lazy_broadcast(l, x, shape, p->broadcast.axes); break;
  case SWI_RESHAPE: x = swi_lazy_reshape(l, x, shape); break;
  case SWI_TRANSPOSE: x = swi_lazy_transpose(l, x, p->transpose.perm); break;
  case SWI_DYNAMIC_SLICE: x = block_at(l, x, in + 1, shape.items); break;
  case SWI_REV:
    for (int i = 0; i < p->axes.axes.count; i++) {
      int axis = (int)p->axes.axes.items[i];
      x = swi_lazy_slice(l, x, axis, swi_affine_constant(x->shape[axis] - 1), x->shape[axis], -1);
    }
    break;
  case SWI_SLICE:
    for (int axis = 0; axis < x->rank; axis++)
      x = swi_lazy_slice(l, x, axis, swi_affine_constant(p->slice.start.items[axis]),
                         shape.items[axis], p->slice.strides.items[axis]);
    break;
  default: break;
  }
  *out = x;
}

void swi_loops_concatenate(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                           swi_lazy **out) {
  const swi_type *type = stmt->out->type;
  int axis = stmt->params->axis.axis;
  *out = swi_lazy_new(l, type->dtype, swi_shape_of(type), swi_is_small(l, swi_shape_of(type)));
  int64_t start = 0;
  for (int i = 0; i < stmt->n_in; start += in[i++]->shape[axis])
    swi_lazy_assign(l, span(l, *out, axis, start, in[i]->shape[axis]), in[i]);
}

static void fill(swi_lowering *l, const swi_lazy *x, swi_instr *value) {
  swi_lazy_assign(l, x, swi_lazy_fill(l, value, swi_lazy_shape(x)));
}

swi_lazy *swi_lazy_pad(swi_lowering *l, const swi_lazy *x, swi_instr *value, sw_ints shape,
                       sw_ints low, sw_ints interior) {
  swi_lazy *result = swi_lazy_new(l, x->dtype, shape, swi_is_small(l, shape));
  const swi_lazy *target = result;
  /* Axis by axis, fills the margins and narrows both arrays to the elements that are kept. */
  bool filled = false;
  for (int axis = 0; axis < x->rank; axis++) {
    int64_t step = x->shape[axis] > 1 ? interior.items[axis] + 1 : 1, size = shape.items[axis];
    int64_t first = swi_divide_up(swi_larger(-low.items[axis], 0), step);
    int64_t start = low.items[axis] + first * step;
    int64_t kept = swi_smaller(x->shape[axis] - first, swi_divide_up(size - start, step));
    if (!filled && (kept <= 0 || step > 1)) {
      fill(l, target, value);
      filled = true;
    }
    if (kept <= 0) return result;
    if (!filled) {
      fill(l, span(l, target, axis, 0, start), value);
      fill(l, span(l, target, axis, start + kept, size - start - kept), value);
    }
    x = span(l, x, axis, first, kept);
    target = swi_lazy_slice(l, target, axis, swi_affine_constant(start), kept, step);
  }
  swi_lazy_assign(l, target, x);
  return result;
}

void swi_loops_pad(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  *out = swi_lazy_pad(l, in[0], swi_lazy_item(l, in[1]), swi_shape_of(stmt->out->type),
                      stmt->params->pad.low, stmt->params->pad.interior);
}

/* The updates start from a copy, which coalesce.c removes where the old array is not read again. */

void swi_loops_dynamic_update_slice(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                                    swi_lazy **out) {
  (void)stmt;
  *out = swi_lazy_copy(l, in[0]);
  swi_lazy_assign(l, block_at(l, *out, in + 2, in[1]->shape), in[1]);
}

/* The x of `value` = prim(x, bound), or NULL if it is something else. */
static swi_instr *bounded_by(const swi_instr *value, swi_prim prim, int64_t bound) {
  if (!value || value->kind != SWI_INSTR_OP || value->prim != prim) return NULL;
  const swi_instr *limit = value->arg[1];
  bool matches = limit->kind == SWI_INSTR_CONSTANT &&
                 swi_scalar_to_double(limit->constant, limit->dtype) == (double)bound;
  return matches ? value->arg[0] : NULL;
}

void swi_loops_scatter(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  swi_unit *unit = l->unit;
  const swi_lazy *indices = swi_lazy_ready(l, in[1]), *update = swi_lazy_ready(l, in[2]);
  int axis = stmt->params->scatter.axis;
  bool unrolled = swi_lazy_is_small(l, update);
  swi_lazy *x =
      swi_lazy_new(l, in[0]->dtype, swi_lazy_shape(in[0]), unrolled && swi_lazy_is_small(l, in[0]));
  swi_lazy_assign(l, x, in[0]);

  for (swi_tour tour = swi_tour_over(l, swi_lazy_shape(update), unrolled); swi_tour_next(&tour);) {
    swi_instr *wanted = swi_lazy_get(l, indices, &tour.index[axis]);
    int64_t last = x->shape[axis] - 1;
    /* The transpose of a gather has clamped its indices already, and once is enough. */
    swi_instr *raw = bounded_by(bounded_by(wanted, SWI_PMIN, last), SWI_PMAX, 0);
    swi_instr *position = swi_clamp_index(unit, raw ? raw : wanted, last);
    swi_instr *inside = swi_make_binary(unit, SWI_EQ, position,
                                        raw ? position : swi_make_convert(unit, wanted, SW_I64));
    swi_affine index[SWI_MAX_RANK];
    memcpy(index, tour.index, (size_t)x->rank * sizeof *index);
    index[axis] = swi_affine_of(unit, position);

    swi_instr *value = swi_lazy_get(l, update, tour.index);
    if (stmt->params->scatter.add)
      value = swi_make_binary(unit, SWI_ADD, swi_lazy_get(l, x, index), value);
    swi_lazy_put(l, x, index, value, inside);
  }
  *out = x;
}
