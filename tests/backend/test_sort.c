/* The sort kernel against qsort(), at sizes and on keys that reach each of its ways. */
#include "backend/layouts.h"

typedef struct {
  double key;
  double rank_key; /* ascends in the result, and is never NaN */
  int64_t position;
} record;

/* Ties keep their order. */
static int compare(const void *left, const void *right) {
  const record *a = left, *b = right;
  if (a->rank_key != b->rank_key) return a->rank_key < b->rank_key ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

typedef enum { SPREAD, FEW_VALUES, CLUSTERED, SPECIAL, DESCENDING, CONSTANT, KIND_COUNT } key_kind;

static double draw_key(key_kind kind, int64_t i) {
  static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 0x1p-1074, -1};
  switch (kind) {
  case SPREAD: return ldexp((double)(draw(2000001) - 1000000), (int)draw(40) - 20);
  case FEW_VALUES: return (double)draw(7) - 3;
  case CLUSTERED: return 1 + ldexp((double)draw(50), -(int)draw(53));
  case SPECIAL: return special[draw(8)];
  case DESCENDING: return (double)-i;
  default: return 5;
  }
}

static void check_sort(sw_dtype dtype, sw_ints shape, key_kind kind) {
  array in[] = {random_array(dtype, shape, DENSE, 0, 0), random_array(SW_I32, shape, DENSE, 0, 0)};
  int64_t count = count_of(in), size = shape.items[1], inner = shape.items[2];
  for (int64_t i = 0; i < count; i++) {
    set_element(in[0].buffer, dtype, i, draw_key(kind, i));
    set_element(in[1].buffer, SW_I32, i, (double)i);
  }
  bool decreasing = draw(2);
  double *keys = elements_of(&in[0]), *positions = elements_of(&in[1]);
  record *row = calloc((size_t)size, sizeof *row);
  for (int64_t r = 0; r < count / size; r++) {
    int64_t first = r / inner * size * inner + r % inner;
    for (int64_t i = 0; i < size; i++) {
      double key = keys[first + i * inner], rank_key = isnan(key) ? INFINITY : fmin(key, 1e300);
      row[i] = (record){key, decreasing ? -rank_key : rank_key, first + i * inner};
    }
    qsort(row, (size_t)size, sizeof *row, compare);
    for (int64_t i = 0; i < size; i++) {
      keys[first + i * inner] = row[i].key;
      positions[first + i * inner] = (double)row[i].position;
    }
  }
  swi_params params = {.sort = {1, decreasing}};
  expect_elements(run_kernel(SWI_SORT, params, 1, in), keys);
  expect_elements(run_kernel(SWI_SORT, params, 2, in), positions);
  free(row);
  free(keys);
  free(positions);
  swi_buffer_release(in[0].buffer);
  swi_buffer_release(in[1].buffer);
}

static void rows_of_every_dtype_sort_stably(void **state) {
  (void)state;
  const int64_t sizes[] = {1, 2, 16, 17, 100, 1500};
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++)
    for (key_kind kind = SPREAD; kind < KIND_COUNT; kind++)
      for (int i = 0; i < 6; i++) check_sort(dtype, SW_INTS(2, sizes[i], 1 + draw(2)), kind);
}

static void threads_share_many_rows(void **state) {
  (void)state;
  check_sort(SW_F64, SW_INTS(2000, 25, 1), SPREAD);
  check_sort(SW_F32, SW_INTS(3, 40, 500), SPECIAL);
}

static void threads_share_a_long_row(void **state) {
  (void)state;
  for (key_kind kind = SPREAD; kind < KIND_COUNT; kind++)
    check_sort(SW_F64, SW_INTS(1, 70001, 1), kind);
  check_sort(SW_F32, SW_INTS(1, 65536, 2), SPREAD);
  check_sort(SW_I32, SW_INTS(1, 70001, 1), SPREAD);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      KERNEL_TEST(rows_of_every_dtype_sort_stably),
      KERNEL_TEST(threads_share_many_rows),
      KERNEL_TEST(threads_share_a_long_row),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
