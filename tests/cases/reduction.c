/* Cases of reductions, their cumulative forms, and sorting. */
#include <stdlib.h>

#include "cases/table.h"

typedef struct {
  swi_prim whole, cumulative;
  operation combine;
} reduction;

static const reduction sum = {SWI_SUM, SWI_CUMSUM, plus}, prod = {SWI_PROD, SWI_CUMPROD, times},
                       max = {SWI_MAX, SWI_CUMMAX, larger}, min = {SWI_MIN, SWI_CUMMIN, smaller};

static number identity(reduction r, sw_dtype dtype) {
  if (r.whole == SWI_MAX) return least(dtype);
  return r.whole == SWI_MIN ? greatest(dtype) : r.whole == SWI_PROD;
}

static test_case *reduce(reduction r, tensor x, sw_ints axes) {
  test_case *c = add_case(r.whole, x.dtype, &(swi_params){.axes = {axes}}, "");
  given(c, x);
  swi_axes kept = swi_other_axes(x.shape.count, axes, SW_NONE), sizes = kept;
  for (int k = 0; k < kept.count; k++) sizes.items[k] = x.shape.items[kept.items[k]];
  tensor y = expect(c, zeros(x.dtype, swi_ints(&sizes)));
  for (int64_t i = 0; i < y.count; i++) y.items[i] = identity(r, x.dtype);
  for (int64_t i = 0; i < x.count; i++) {
    position p = position_of(x, i);
    for (int k = 0; k < kept.count; k++) p.on[k] = p.on[kept.items[k]];
    *at(y, p) = r.combine(x.dtype, *at(y, p), x.items[i]);
  }
  c->ulps = r.whole == SWI_PROD ? 16 : 0;
  return c;
}

static test_case *accumulate(reduction r, tensor x, int axis) {
  test_case *c = add_case(r.cumulative, x.dtype, &(swi_params){.axis = {axis}}, "");
  given(c, x);
  tensor y = expect(c, zeros(x.dtype, x.shape));
  for (int64_t i = 0; i < x.count; i++) {
    position before = position_of(x, i);
    bool first = before.on[axis]-- == 0;
    y.items[i] = first ? x.items[i] : r.combine(x.dtype, *at(y, before), x.items[i]);
  }
  c->ulps = r.whole == SWI_PROD ? 16 : 0;
  return c;
}

typedef struct {
  number key;
  int64_t position;
  int direction;
} entry;

static int compare_entries(const void *left, const void *right) {
  const entry *a = left, *b = right;
  int order = !!isnan(a->key) - !!isnan(b->key);
  if (!order) order = (a->key > b->key) - (a->key < b->key);
  return order ? order * a->direction : (a->position > b->position) - (a->position < b->position);
}

/* The keys, with a second operand of `payload` unless that is SW_NO_DTYPE. */
static test_case *sort(tensor keys, sw_dtype payload, int axis, bool decreasing) {
  test_case *c = add_case(SWI_SORT, keys.dtype, &(swi_params){.sort = {axis, decreasing}},
                          decreasing ? "decreasing" : "");
  given(c, keys);
  if (payload) given(c, sample(payload, keys.shape));
  for (int k = 0; k < c->n_in; k++) expect(c, zeros(c->in[k].dtype, keys.shape));
  int64_t size = keys.shape.items[axis];
  entry *line = lasting((size_t)size, sizeof *line);
  for (int64_t i = 0; i < keys.count; i++) {
    position to = position_of(keys, i), from = to;
    if (to.on[axis] != 0) continue;
    for (; from.on[axis] < size; from.on[axis]++)
      line[from.on[axis]] = (entry){*at(keys, from), from.on[axis], decreasing ? -1 : 1};
    qsort(line, (size_t)size, sizeof *line, compare_entries);
    for (; to.on[axis] < size; to.on[axis]++) {
      from.on[axis] = line[to.on[axis]].position;
      for (int k = 0; k < c->n_in; k++) *at(c->expected[k], to) = *at(c->in[k], from);
    }
  }
  c->signed_zeros = true;
  return c;
}

/* Rows that are long enough for vector code, with special values at the start, middle and end. */
static tensor special_rows(sw_dtype dtype) {
  enum { ROWS = 6, COLUMNS = 37 };
  tensor x = zeros(dtype, SW_INTS(ROWS, COLUMNS));
  for (int64_t i = 0; i < x.count; i++) x.items[i] = i % 3 ? -1 : 2;
  const struct {
    position where;
    number value;
  } specials[] = {{{{0, 0}}, NAN},        {{{1, 17}}, NAN},      {{{2, 36}}, NAN},
                  {{{3, 3}}, INFINITY},   {{{3, 20}}, 0},        {{{4, 8}}, INFINITY},
                  {{{4, 30}}, -INFINITY}, {{{5, 33}}, -INFINITY}};
  for (int i = 0; i < SWI_COUNT_OF(specials); i++) *at(x, specials[i].where) = specials[i].value;
  return x;
}

static void add_cases_of(reduction r) {
  EACH_DTYPE(dtype, SWI_ANY) {
    bool real = swi_is_float(dtype);
    reduce(r, sample(dtype, SW_INTS(2, 3, 2)), SW_INTS(0, 2))->lawful = real;
    accumulate(r, sample(dtype, SW_INTS(2, 4, 2)), 1)->lawful = real;
    reduce(r, sample(dtype, SW_INTS(2, 0)), SW_INTS(1))->lawful =
        dtype == SW_F64 && isfinite(identity(r, dtype));
  }
  EACH_DTYPE(dtype, SWI_FLOATS) {
    reduce(r, special_rows(dtype), SW_INTS(1));
    reduce(r, special_rows(dtype), SW_INTS(0));
    accumulate(r, special_rows(dtype), 1);
  }
  EACH_DTYPE(dtype, 1U << SW_I8 | 1U << SW_I64 | 1U << SW_U64) {
    reduce(r, edges(dtype), SW_INTS(0));
    accumulate(r, edges(dtype), 0);
  }
  reduce(r, sample(SW_F64, SW_NONE), SW_NONE);
  reduce(r, sample(SW_F64, SW_INTS(0, 2)), SW_INTS(1));
  reduce(r, sample(SW_F64, SW_INTS(5)), SW_INTS(0))->lawful = true;
  accumulate(r, sample(SW_F64, SW_INTS(0, 2)), 0);
  accumulate(r, sample(SW_F64, SW_INTS(1, 2)), 0);
}

void add_reduction_cases(void) {
  add_cases_of(sum);
  add_cases_of(prod);
  add_cases_of(max);
  add_cases_of(min);

  /* A product is smooth at zeros too. */
  tensor with_zeros = TENSOR(SW_F64, SW_INTS(3, 3), 2, 0, -3, 0, 1.5, 0, 0, 0, 0);
  reduce(prod, with_zeros, SW_INTS(1))->lawful = true;
  accumulate(prod, with_zeros, 1)->lawful = true;

  /* Large enough to be cut into chunks. */
  tensor wide = sample(SW_F64, SW_INTS(3, 50021));
  reduce(sum, wide, SW_INTS(0, 1));
  reduce(max, wide, SW_INTS(0));
  accumulate(sum, sample(SW_I32, SW_INTS(70001)), 0);

  EACH_DTYPE(dtype, SWI_ANY) {
    sort(edges(dtype), SW_I32, 0, swi_dtype_in(dtype, SWI_SIGNED_INTS));
    if (!swi_is_float(dtype)) continue;
    sort(ROW(dtype, 0, NAN, -0.0, 1, -NAN, 0, -INFINITY, 1), SW_I8, 0, true);
    sort(ROW(dtype, 0, -NAN, -0.0, 0, -1, -0.0), SW_NO_DTYPE, 0, false);
    sort(sample(dtype, SW_INTS(2, 4, 2)), dtype, 1, false)->lawful = true;
    sort(sample(dtype, SW_INTS(3001)), SW_NO_DTYPE, 0, dtype == SW_F32);
  }
  sort(sample(SW_F64, SW_INTS(5)), SW_NO_DTYPE, 0, true)->lawful = true;
  sort(ROW(SW_I32, 2, 1, 2, 1, 0), SW_F64, 0, true)->lawful = true;
  sort(sample(SW_I16, SW_INTS(2, 1001)), SW_F32, 1, true);
  sort(sample(SW_F64, SW_INTS(2, 0)), SW_BOOL, 1, false);
}
