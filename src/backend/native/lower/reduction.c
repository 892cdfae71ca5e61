/* Lowers reductions, running reductions and sums of products. */
#include <string.h>

#include "backend/native/costs.h"
#include "backend/native/lower/rules.h"

/* For accuracy, an f32 sum of more terms is accumulated in f64. A product has more lanes to share
 * its sum, and so a higher limit. */
enum { LONG_SUM = 256, LONG_PRODUCT = 1 << 14 };

static swi_prim combiner_of(swi_prim prim) {
  switch (prim) {
  case SWI_PROD:
  case SWI_CUMPROD: return SWI_MUL;
  case SWI_MAX:
  case SWI_CUMMAX: return SWI_PMAX;
  case SWI_MIN:
  case SWI_CUMMIN: return SWI_PMIN;
  default: return SWI_ADD;
  }
}

static swi_lazy *identities(swi_lowering *l, swi_prim prim, sw_dtype dtype, sw_ints shape) {
  return swi_lazy_fill(l, swi_make_constant(l->unit, dtype, swi_identity(prim, dtype)), shape);
}

/* Running totals that have no term yet. A sum starts at -0, which adding folds away. */
static swi_lazy *new_totals(swi_lowering *l, swi_prim prim, sw_dtype dtype, sw_ints shape,
                            bool scalars) {
  swi_scalar start = prim == SWI_ADD ? swi_scalar_of(-0.0, dtype) : swi_identity(prim, dtype);
  swi_lazy *totals = swi_lazy_new(l, dtype, shape, scalars);
  swi_lazy_assign(l, totals, swi_lazy_fill(l, swi_make_constant(l->unit, dtype, start), shape));
  return totals;
}

/* A nest starts its totals itself. */
static swi_lazy *totals_for(swi_lowering *l, const swi_tour *tour, swi_prim prim, sw_dtype dtype,
                            sw_ints shape) {
  return tour->unrolled ? new_totals(l, prim, dtype, shape, true)
                        : swi_lazy_new(l, dtype, shape, false);
}

static void accumulate(swi_lowering *l, const swi_tour *tour, const swi_lazy *totals,
                       const swi_affine *index, swi_prim prim, swi_instr *term) {
  term = swi_make_convert(l->unit, term, totals->dtype);
  if (tour->nest) {
    tour->nest->form = SWI_NEST_REDUCE;
    tour->nest->prim = prim;
  } else {
    term = swi_make_binary(l->unit, prim, swi_lazy_get(l, totals, index), term);
  }
  swi_lazy_put(l, totals, index, term, NULL);
}

static void accumulate_product(swi_lowering *l, const swi_tour *tour, const swi_lazy *totals,
                               const swi_affine *index, swi_instr *a, swi_instr *b) {
  if (tour->nest)
    accumulate(l, tour, totals, index, SWI_ADD, swi_make_binary(l->unit, SWI_MUL, a, b));
  else
    swi_lazy_put(l, totals, index, swi_make_fma(l->unit, a, b, swi_lazy_get(l, totals, index)),
                 NULL);
}

static swi_lazy *rounded(swi_lowering *l, swi_lazy *totals, sw_dtype dtype) {
  if (totals->dtype == dtype) return totals;
  bool small = swi_lazy_is_small(l, totals);
  swi_lazy *result = swi_lazy_new(l, dtype, swi_lazy_shape(totals), small);
  for (swi_tour tour = swi_tour_over(l, swi_lazy_shape(totals), small); swi_tour_next(&tour);)
    swi_lazy_put(l, result, tour.index,
                 swi_make_convert(l->unit, swi_lazy_get(l, totals, tour.index), dtype), NULL);
  return result;
}

static sw_dtype dtype_of_totals(swi_prim prim, sw_dtype dtype, bool many_terms) {
  return prim == SWI_ADD && dtype == SW_F32 && many_terms ? SW_F64 : dtype;
}

void swi_loops_reduce(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in, swi_lazy **out) {
  const swi_lazy *x = in[0];
  swi_prim prim = combiner_of(stmt->prim);
  sw_ints shape = swi_shape_of(stmt->out->type);
  int64_t terms = swi_lazy_count(x) / swi_shape_count(shape);
  if (terms == 0) {
    *out = identities(l, prim, x->dtype, shape);
    return;
  }
  swi_tour tour = swi_tour_over(l, swi_lazy_shape(x), swi_lazy_is_small(l, x));
  swi_lazy *totals =
      totals_for(l, &tour, prim, dtype_of_totals(prim, x->dtype, terms > LONG_SUM), shape);
  swi_axes kept = swi_other_axes(x->rank, stmt->params->axes.axes, SW_NONE);
  const swi_lazy *spread = swi_lazy_broadcast(l, totals, swi_lazy_shape(x), swi_ints(&kept));
  while (swi_tour_next(&tour))
    accumulate(l, &tour, spread, tour.index, prim, swi_lazy_get(l, x, tour.index));
  *out = rounded(l, totals, x->dtype);
}

void swi_loops_cumulate(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                        swi_lazy **out) {
  const swi_lazy *x = swi_lazy_ready(l, in[0]);
  swi_prim prim = combiner_of(stmt->prim);
  int axis = stmt->params->axis.axis;
  bool small = swi_lazy_is_small(l, x);
  swi_axes all = swi_axis_range(x->rank), across = {.count = x->rank};
  for (int i = 0; i < x->rank; i++) across.items[i] = i == axis ? 1 : x->shape[i];
  sw_dtype dtype = dtype_of_totals(prim, x->dtype, x->shape[axis] > LONG_SUM);
  const swi_lazy *totals = swi_lazy_broadcast(
      l, new_totals(l, prim, dtype, swi_ints(&across), small), swi_lazy_shape(x), swi_ints(&all));

  *out = swi_lazy_new(l, x->dtype, swi_lazy_shape(x), small);
  for (swi_tour tour = swi_tour_over(l, swi_lazy_shape(x), small); swi_tour_next(&tour);) {
    swi_instr *term = swi_make_convert(l->unit, swi_lazy_get(l, x, tour.index), dtype);
    swi_instr *total = swi_make_binary(l->unit, prim, swi_lazy_get(l, totals, tour.index), term);
    swi_lazy_put(l, totals, tour.index, total, NULL);
    swi_lazy_put(l, *out, tour.index, swi_make_convert(l->unit, total, x->dtype), NULL);
  }
}

/* `x` with three axes, each of which merges those of one list. */
static swi_lazy *as_matrices(swi_lowering *l, const swi_lazy *x, const sw_ints groups[3]) {
  swi_axes perm = {0};
  int64_t sizes[3] = {1, 1, 1};
  for (int g = 0; g < 3; g++)
    for (int i = 0; i < groups[g].count; i++) {
      perm.items[perm.count++] = groups[g].items[i];
      sizes[g] *= x->shape[groups[g].items[i]];
    }
  return swi_lazy_reshape(l, swi_lazy_transpose(l, x, swi_ints(&perm)), (sw_ints){3, sizes});
}

static bool in_slab(const swi_lazy *x) { return x->source->kind == SWI_SOURCE_SLAB; }

static bool is_contiguous(const swi_lazy *x, int axis) {
  return in_slab(x) && x->axes[axis].step == 1;
}

/* A thin product is better cut into tiles with its neighbours: along its rows if the right factor
 * is small, or along its terms if the result is and the left factor lies that way. */
static bool suits_gemm(const swi_lazy *a, int64_t n) {
  int64_t m = a->shape[1], k = a->shape[2];
  return m >= SWI_THIN_MATRIX && n >= SWI_THIN_MATRIX &&
         (double)m * (double)n * (double)k >= SWI_LARGE_PRODUCT && k * n > SWI_SMALL_MATRIX &&
         (m * n > SWI_SMALL_MATRIX || (is_contiguous(a, 2) && m <= SWI_FEW_ROWS));
}

/* A tile with a handful of terms would spend its time on starting and storing. So would the least
 * of products, but for a batch of matrices, which a compiler vectorises badly. */
static bool suits_plain_nest(int64_t batch, int64_t m, int64_t n, int64_t k) {
  if (m <= SWI_LANES && n <= SWI_LANES && k <= SWI_LANES)
    return batch > 1 ? m == 1 || n == 1 : n > 1 && m * n * k <= 2 * SWI_LANES * SWI_LANES;
  if (n >= SWI_SHORT_ROW) return k < SWI_TINY_MATRIX;
  return n > 1 && k * n <= SWI_SMALL_ARRAY && m >= SWI_FEW_ROWS;
}

/* Chooses how to multiply a (batch, m, k) by b (batch, k, n), and copies an operand whose layout
 * would keep that from running along vectors. */
static swi_nest_form choose_form(swi_lowering *l, swi_lazy **a, swi_lazy **b) {
  int64_t m = (*a)->shape[1], k = (*a)->shape[2], n = (*b)->shape[2];
  if (!swi_is_float((*a)->dtype) || l->unit->standalone || k == 1 || m * n == 1)
    return SWI_NEST_REDUCE;
  /* Many tiny products are better vectorised across one another. */
  bool tiny = k <= SWI_TINY_MATRIX && n <= SWI_TINY_MATRIX &&
              (n < SWI_TINY_MATRIX || (m <= SWI_TINY_MATRIX && (*a)->shape[0] > 1));
  if (tiny && m * (*a)->shape[0] >= SWI_THIN_MATRIX) return SWI_NEST_REDUCE;
  if (!in_slab(*a)) *a = swi_lazy_dense(l, *a);
  if (!in_slab(*b)) *b = swi_lazy_dense(l, *b);
  if (suits_plain_nest((*a)->shape[0], m, n, k)) {
    if (n > 1 && !is_contiguous(*b, 2)) *b = swi_lazy_dense(l, *b);
    return SWI_NEST_PLAIN;
  }
  if (suits_gemm(*a, n)) return SWI_NEST_GEMM;

  if (n > 1 ? is_contiguous(*b, 2) : is_contiguous(*a, 1)) return SWI_NEST_PRODUCT;
  if (n == 1 && is_contiguous(*a, 2) && !is_contiguous(*b, 1)) *b = swi_lazy_dense(l, *b);
  if (m == 1 && is_contiguous(*b, 1) && !is_contiguous(*a, 2)) *a = swi_lazy_dense(l, *a);
  if (is_contiguous(*a, 2) && is_contiguous(*b, 1) && (m < SWI_THIN_MATRIX || n == 1))
    return (*a)->dtype == SW_F32 && k > LONG_PRODUCT ? SWI_NEST_REDUCE : SWI_NEST_PRODUCT;
  if (m == 1 || n == 1) return SWI_NEST_REDUCE;
  /* The library transposes faster than a nest, but does so for each tile of rows. */
  if (k * n <= SWI_SHORT_COPY || m > SWI_FEW_ROWS) *b = swi_lazy_dense(l, *b);
  return SWI_NEST_PRODUCT;
}

/* A nest over the result alone, with each element's terms written out. */
static swi_lazy *write_out_terms(swi_lowering *l, const swi_lazy *a, const swi_lazy *b) {
  sw_ints shape = SW_INTS(a->shape[0], a->shape[1], b->shape[2]);
  swi_lazy *result = swi_lazy_new(l, a->dtype, shape, false);
  for (swi_tour tour = swi_tour_over(l, shape, false); swi_tour_next(&tour);) {
    const swi_affine *i = tour.index;
    swi_instr *sum = NULL;
    for (int64_t term = 0; term < a->shape[2]; term++) {
      swi_instr *left = swi_lazy_get(l, a, (swi_affine[]){i[0], i[1], swi_affine_constant(term)});
      swi_instr *right = swi_lazy_get(l, b, (swi_affine[]){i[0], swi_affine_constant(term), i[2]});
      sum = sum ? swi_make_fma(l->unit, left, right, sum)
                : swi_make_binary(l->unit, SWI_MUL, left, right);
    }
    swi_lazy_put(l, result, i, sum, NULL);
  }
  return result;
}

void swi_loops_dot_general(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                           swi_lazy **out) {
  const swi_params *p = stmt->params;
  sw_dtype dtype = in[0]->dtype;
  sw_ints shape = swi_shape_of(stmt->out->type);
  if (swi_lazy_count(in[0]) == 0) {
    *out = identities(l, SWI_ADD, dtype, shape);
    return;
  }
  swi_axes rows = swi_other_axes(in[0]->rank, p->dot.lhs_batch, p->dot.lhs_contracting);
  swi_axes columns = swi_other_axes(in[1]->rank, p->dot.rhs_batch, p->dot.rhs_contracting);
  swi_lazy *a =
      as_matrices(l, in[0], (sw_ints[]){p->dot.lhs_batch, swi_ints(&rows), p->dot.lhs_contracting});
  swi_lazy *b = as_matrices(
      l, in[1], (sw_ints[]){p->dot.rhs_batch, p->dot.rhs_contracting, swi_ints(&columns)});
  const int64_t domain[] = {a->shape[0], a->shape[1], b->shape[2], a->shape[2]};

  /* Scalars are faster than a call for a small result of few terms, even from larger factors. */
  bool few_terms = (swi_lazy_is_small(l, a) && swi_lazy_is_small(l, b)) ||
                   swi_lazy_count(a) <= SWI_TINY_MATRIX * l->small / domain[2];
  bool unrolled = few_terms && swi_is_small(l, shape);
  swi_nest_form form = unrolled ? SWI_NEST_REDUCE : choose_form(l, &a, &b);
  if (form == SWI_NEST_PLAIN) {
    *out = swi_lazy_reshape(l, write_out_terms(l, a, b), shape);
    return;
  }
  bool many_terms = form == SWI_NEST_REDUCE && domain[3] > LONG_SUM;
  swi_tour tour = swi_tour_over(l, (sw_ints){4, domain}, unrolled);
  swi_lazy *totals = totals_for(l, &tour, SWI_ADD, dtype_of_totals(SWI_ADD, dtype, many_terms),
                                (sw_ints){3, domain});
  while (swi_tour_next(&tour)) {
    const swi_affine *i = tour.index;
    swi_instr *left = swi_lazy_get(l, a, (swi_affine[]){i[0], i[1], i[3]});
    swi_instr *right = swi_lazy_get(l, b, (swi_affine[]){i[0], i[3], i[2]});
    accumulate_product(l, &tour, totals, i, left, right);
    if (tour.nest) tour.nest->form = form;
  }
  *out = swi_lazy_reshape(l, rounded(l, totals, dtype), shape);
}

/* The input with its padding and dilation, as far as the windows reach. */
static const swi_lazy *padded_input(swi_lowering *l, const swi_stmt *stmt, const swi_lazy *x) {
  const swi_params *p = stmt->params;
  const int64_t *result = stmt->out->type->shape, *window = stmt->in[1]->type->shape;
  swi_axes shape = {x->rank, {x->shape[0], x->shape[1]}}, low = {x->rank, {0}}, interior = low;
  for (int axis = 2; axis < x->rank; axis++) {
    low.items[axis] = p->convolution.low.items[axis - 2];
    interior.items[axis] = p->convolution.x_dilation.items[axis - 2] - 1;
    shape.items[axis] = (result[axis] - 1) * p->convolution.strides.items[axis - 2] +
                        (window[axis] - 1) * p->convolution.kernel_dilation.items[axis - 2] + 1;
  }
  return swi_lazy_pad(l, x, swi_make_constant(l->unit, x->dtype, (swi_scalar){0}), swi_ints(&shape),
                      swi_ints(&low), swi_ints(&interior));
}

void swi_loops_convolution(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                           swi_lazy **out) {
  swi_unit *unit = l->unit;
  const swi_params *p = stmt->params;
  const swi_lazy *kernel = in[1];
  sw_ints shape = swi_shape_of(stmt->out->type);
  int rank = shape.count;
  int64_t terms = swi_lazy_count(kernel) / kernel->shape[0];
  if (terms == 0) {
    *out = identities(l, SWI_ADD, kernel->dtype, shape);
    return;
  }
  if (!unit->standalone &&
      (double)swi_shape_count(shape) * (double)terms >= SWI_LARGE_CONVOLUTION) {
    swi_loops_kernel(l, stmt, in, out);
    return;
  }

  /* The axes are the group, then the result's within a group, then the kernel's but its first. */
  int64_t groups = (int64_t)p->convolution.feature_groups * p->convolution.batch_groups;
  int64_t domain[2 * SWI_MAX_RANK] = {groups};
  memcpy(domain + 1, shape.items, (size_t)rank * sizeof *domain);
  memcpy(domain + 1 + rank, kernel->shape + 1, (size_t)(rank - 1) * sizeof *domain);
  domain[2] /= groups;

  const swi_lazy *x = padded_input(l, stmt, in[0]);
  swi_lazy *totals =
      swi_lazy_new(l, dtype_of_totals(SWI_ADD, x->dtype, terms > LONG_SUM), shape, false);
  for (swi_tour tour = swi_tour_over(l, (sw_ints){2 * rank, domain}, false);
       swi_tour_next(&tour);) {
    swi_affine group = tour.index[0], at_total[SWI_MAX_RANK], at_kernel[SWI_MAX_RANK];
    swi_affine at_x[SWI_MAX_RANK] = {{0}};
    memcpy(at_total, tour.index + 1, (size_t)rank * sizeof group);
    memcpy(at_kernel, tour.index + rank, (size_t)rank * sizeof group);
    at_kernel[0] = at_total[1] = swi_affine_add(unit, at_total[1], domain[2], group);
    at_x[0] = swi_affine_add(unit, at_total[0],
                             p->convolution.batch_groups > 1 ? shape.items[0] : 0, group);
    at_x[1] = swi_affine_add(unit, at_kernel[1],
                             p->convolution.feature_groups > 1 ? kernel->shape[1] : 0, group);
    for (int axis = 2; axis < rank; axis++) {
      swi_affine corner =
          swi_affine_add(unit, at_x[axis], p->convolution.strides.items[axis - 2], at_total[axis]);
      at_x[axis] = swi_affine_add(unit, corner, p->convolution.kernel_dilation.items[axis - 2],
                                  at_kernel[axis]);
    }
    swi_instr *element = swi_lazy_get(l, x, at_x);
    accumulate_product(l, &tour, totals, at_total, element, swi_lazy_get(l, kernel, at_kernel));
  }
  *out = rounded(l, totals, x->dtype);
}
