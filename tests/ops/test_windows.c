/* The general gather and scatter, against loops over their definitions. */
#include "ops/expect.h"

enum { RANK = 3, MOST_ELEMENTS = 1024 };

/* Random dimension numbers for an `x` with three axes and indices with two batch axes. */
typedef struct {
  int64_t x_shape[RANK], sizes[RANK], batch[2], shape[RANK + 2], index_shape[3];
  int64_t window[RANK], collapsed[RANK], indexed[RANK], x_batching, index_batching;
  int spanned[RANK], batch_at[2], rank;
  double indices[27];
  sw_window_axes axes;
} layout;

static void choose_roles(layout *l, uint64_t *seed) {
  sw_window_axes *a = &l->axes;
  int partner = draw(seed, 2);
  for (int axis = 0; axis < RANK; axis++) {
    l->x_shape[axis] = 1 + draw(seed, 3);
    l->sizes[axis] = 1;
    int role = draw(seed, 5);
    if (role == 0 && a->x_batching_axes.count == 0) {
      l->x_shape[axis] = l->batch[partner];
      l->x_batching = axis;
      l->index_batching = partner + (partner >= a->index_vector_axis);
      a->x_batching_axes.count = a->index_batching_axes.count = 1;
      continue;
    }
    if (role == 1) {
      l->collapsed[a->collapsed_axes.count++] = axis;
    } else {
      l->sizes[axis] = role == 2 ? l->x_shape[axis] : 1 + draw(seed, l->x_shape[axis]);
      l->spanned[a->window_axes.count++] = axis;
    }
    if (draw(seed, 2)) continue;
    int slot = draw(seed, a->indexed_axes.count + 1);
    l->indexed[a->indexed_axes.count++] = l->indexed[slot];
    l->indexed[slot] = axis;
  }
}

static void choose_layout(layout *l, uint64_t *seed) {
  *l = (layout){.axes = {sizeof l->axes,
                         {0, l->window},
                         {0, l->collapsed},
                         {0, &l->x_batching},
                         {0, &l->index_batching},
                         {0, l->indexed},
                         draw(seed, 3),
                         false}};
  for (int i = 0; i < 2; i++) l->batch[i] = 1 + draw(seed, 3);
  choose_roles(l, seed);
  l->rank = 2 + l->axes.window_axes.count;
  for (int axis = 0, windows = 0, batches = 0; axis < l->rank; axis++) {
    if (draw(seed, l->rank - axis) < 2 - batches) {
      l->batch_at[batches] = axis;
      l->shape[axis] = l->batch[batches++];
    } else {
      l->window[windows] = axis;
      l->shape[axis] = l->sizes[l->spanned[windows++]];
    }
  }
  for (int axis = 0, batches = 0; axis < 3; axis++)
    l->index_shape[axis] =
        axis == l->axes.index_vector_axis ? l->axes.indexed_axes.count : l->batch[batches++];
  for (int i = 0; i < 27; i++) l->indices[i] = draw(seed, 4) ? draw(seed, 2) : draw(seed, 5) - 1;
}

/* Where element `n` of the windows lies in `x`, with starts clamped, and whether none had to be. */
static bool locate(const layout *l, int64_t n, int64_t *offset) {
  int64_t at[RANK + 2], index_at[3], in_x[RANK] = {0};
  for (int axis = l->rank; axis-- > 0; n /= l->shape[axis]) at[axis] = n % l->shape[axis];
  for (int axis = 0, batches = 0; axis < 3; axis++)
    index_at[axis] = axis == l->axes.index_vector_axis ? 0 : at[l->batch_at[batches++]];
  if (l->axes.x_batching_axes.count) in_x[l->x_batching] = index_at[l->index_batching];
  bool fits = true;
  for (int i = 0; i < l->axes.indexed_axes.count; i++) {
    index_at[l->axes.index_vector_axis] = i;
    int64_t axis = l->indexed[i], last = l->x_shape[axis] - l->sizes[axis];
    int64_t start =
        (int64_t)l->indices[(index_at[0] * l->index_shape[1] + index_at[1]) * l->index_shape[2] +
                            index_at[2]];
    in_x[axis] = start < 0 ? 0 : start > last ? last : start;
    fits &= in_x[axis] == start;
  }
  for (int i = 0; i < l->axes.window_axes.count; i++) in_x[l->spanned[i]] += at[l->window[i]];
  *offset = (in_x[0] * l->x_shape[1] + in_x[1]) * l->x_shape[2] + in_x[2];
  return fits;
}

static void check_layout(const layout *l) {
  sw_ints shape = {l->rank, l->shape}, x_shape = {RANK, l->x_shape}, sizes = {RANK, l->sizes};
  sw_value x = counting(SW_I32, x_shape), update = counting(SW_I32, shape);
  sw_value indices = sw_array_from(l->indices, SW_F64, (sw_ints){3, l->index_shape}, SW_I16);
  double read[MOST_ELEMENTS], added[27];
  for (int i = 0; i < 27; i++) added[i] = i + 1;
  for (int64_t n = 0, offset; n < sw_count(update); n++) {
    if (locate(l, n, &offset)) added[offset] += (double)n + 1;
    read[n] = (double)offset + 1;
  }
  assert_same(sw_prim_gather(x, indices, sizes, &l->axes),
              sw_array_from(read, SW_F64, shape, SW_I32), 0);
  assert_same(sw_prim_scatter(x, indices, update, &l->axes, true),
              sw_array_from(added, SW_F64, x_shape, SW_I32), 0);
}

#define ELEMENTS(...)                                                                              \
  SW_OPTIONS(sw_window_axes, .collapsed_axes = SW_INTS(0), .indexed_axes = SW_INTS(0), __VA_ARGS__)

static void random_layouts_match_the_definition(void **state) {
  (void)state;
  uint64_t seed = 2;
  for (int round = 0; round < 1000; round++) {
    sw_scope scope = sw_open();
    layout l;
    choose_layout(&l, &seed);
    check_layout(&l);
    assert_ok(sw_close(scope));
  }
}

static void indices_follow_the_convention(void **state) {
  (void)state;
  use_r_convention();
  sw_value v = VECTOR(SW_F64, 10, 20, 30), at = VECTOR(SW_U8, 3, 0, 1, 4);
  const sw_window_axes *each = ELEMENTS(.index_vector_axis = 1);
  expect(sw_prim_gather(v, at, SW_INTS(1), each), "f64[4]", 30, 10, 10, 30);
  expect(sw_prim_scatter(v, at, BARE(0.1, 2, 3, 4), each, false), "f64[3]", 3, 20, 0.1);
  expect(sw_prim_gather(v, sw_int(2), SW_INTS(1), ELEMENTS(.index_vector_axis = 0)), "f64[]", 20);
  sw_value none = sw_zeros(SW_INTS(0), SW_I32);
  expect_empty(sw_prim_gather(v, none, SW_INTS(1), each), "f64[0]");
  expect(sw_prim_scatter(v, none, sw_zeros(SW_INTS(0), SW_F64), each, false), "f64[3]", 10, 20, 30);
  assert_values(GRADIENT(v, total(sw_prim_gather(in, at, SW_INTS(1), each))), 2, 0, 2);
}

static void dimension_numbers_are_checked(void **state) {
  (void)state;
  sw_value v = VECTOR(SW_F64, 10, 20, 30), at = VECTOR(SW_I32, 0, 1);
  const sw_window_axes *each = ELEMENTS(.index_vector_axis = 1);
  assert_error(sw_prim_gather(v, v, SW_INTS(1), each), "prim_gather: the indices");
  assert_error(sw_prim_gather(v, at, SW_INTS(2), each), "one position of axis 0");
  assert_error(sw_prim_gather(v, at, SW_NONE, each), "one entry per axis");
  assert_error(sw_prim_gather(v, at, SW_INTS(1), NULL), "length 2, for 0 indexed axes");
  assert_error(sw_prim_gather(v, at, SW_INTS(1), ELEMENTS(.index_vector_axis = 2)),
               "index vector axis");
  assert_error(sw_prim_gather(v, at, SW_INTS(1),
                              ELEMENTS(.index_vector_axis = 1, .window_axes = SW_INTS(0))),
               "for 1 window axes");
  assert_error(sw_prim_gather(v, at, SW_INTS(1),
                              ELEMENTS(.index_vector_axis = 1, .x_batching_axes = SW_INTS(0))),
               "batching axes");
  assert_error(sw_prim_gather(v, at, SW_INTS(4),
                              SW_OPTIONS(sw_window_axes, .window_axes = SW_INTS(1),
                                         .indexed_axes = SW_INTS(0), .index_vector_axis = 1)),
               "does not fit");
  assert_error(sw_prim_scatter(v, at, v, each, false), "the update must be f64[2], not f64[3]");
  assert_error(sw_prim_scatter(v, at, at, each, false), "prim_scatter:");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(random_layouts_match_the_definition),
      TEST(indices_follow_the_convention),
      TEST(dimension_numbers_are_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
