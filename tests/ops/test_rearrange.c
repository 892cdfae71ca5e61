/* sw_rearrange() gives the elements at its positions, and needs no gather for regular ones. */
#include "base/map.h"
#include "support/graphs.h"

enum { MOST = 400 };

typedef struct {
  sw_ints shape;
  int32_t positions[MOST];
} pattern;

/* The element at position k is k + 0.5. */
static sw_value counted(int first, sw_ints shape) {
  double elements[MOST];
  int count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= (int)shape.items[axis];
  for (int i = 0; i < count; i++) elements[i] = first + i + 0.5;
  return make_array(SW_F64, shape, count, elements);
}

static sw_value rearranged(sw_value sources, void *data) {
  const pattern *p = data;
  return sw_rearrange(sources, p->positions, p->shape);
}

static void assert_right(sw_value sources, pattern *p) {
  sw_value result = rearranged(sources, p);
  assert_ok(sw_check(result));
  double expected[MOST];
  for (int64_t i = 0; i < sw_count(result); i++)
    expected[i] = p->positions[i] > 0 ? p->positions[i] + 0.5 : p->positions[i] ? NAN : 0;
  assert_same(result, make_array(SW_F64, p->shape, sw_count(result), expected), 0);
}

/* Under the R convention, a 5 by 6 result whose element (i, j) is at `formula`. */
#define CHECK_GRID(sources, formula, word, times)                                                  \
  do {                                                                                             \
    pattern p = {.shape = SW_INTS(5, 6)};                                                          \
    for (int j = 0; j < 6; j++)                                                                    \
      for (int i = 0; i < 5; i++) p.positions[i + 5 * j] = (formula);                              \
    check_graph(sources, &p, word, times);                                                         \
  } while (0)

static void check_graph(sw_value sources, pattern *p, const char *word, int times) {
  assert_right(sources, p);
  sw_graph graph = simplified(rearranged, p, sources);
  assert_int_equal(occurrences(graph, word), times);
  if (strcmp(word, "gather") != 0) assert_int_equal(occurrences(graph, "gather"), 0);
}

static void regular_positions_are_views(void **state) {
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  sw_value vector = counted(1, SW_INTS(37)), matrix = counted(1, SW_INTS(8, 9));
  CHECK_GRID(counted(1, SW_INTS(5, 6)), 1 + i + 5 * j, " = ", 0);
  CHECK_GRID(counted(1, SW_INTS(6, 5)), 1 + j + 6 * i, "reshape", 0);
  CHECK_GRID(matrix, 10 + i + 8 * j, "reshape", 0);
  CHECK_GRID(matrix, 70 - i - 8 * j, "concatenate", 0);
  CHECK_GRID(matrix, 1 + 9 * i, "concatenate", 0);
  CHECK_GRID(vector, 3 + i + 5 * j, "concatenate", 0);
  CHECK_GRID(vector, 3 + j + 6 * i, "transpose", 0);
  CHECK_GRID(vector, 2 + 3 * j, "broadcast_in_axes", 1);
  CHECK_GRID(vector, 1 + j / 2, "broadcast_in_axes", 1);
}

static void whole_pieces_are_joined(void **state) {
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  sw_value one_and_matrix = SW_LIST(counted(1, SW_NONE), counted(2, SW_INTS(5, 5)));
  CHECK_GRID(one_and_matrix, j ? 2 + i + 5 * (j - 1) : 1, "concatenate", 1);
  CHECK_GRID(one_and_matrix, j == 5 ? 0 : i == 4 ? -1 : 2 + i + 5 * j, "concatenate", 3);
  CHECK_GRID(counted(1, SW_INTS(6, 6)), 1 + i + (i > 2) + 6 * j, "gather", 1);
  CHECK_GRID(counted(1, SW_INTS(5)), i == j ? 1 + i : 0, "pad", 1);
}

static void irregular_rows_take_one_gather(void **state) {
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  pattern p = {.shape = SW_INTS(7, 3)};
  for (int k = 0; k < 21; k++) p.positions[k] = 1 + (k % 7) * (k % 7) % 5 + 5 * (k / 7);
  sw_value matrix = counted(1, SW_INTS(5, 3));
  check_graph(matrix, &p, "gather", 1);
  assert_int_equal(occurrences(simplified(rearranged, &p, matrix), "reshape"), 0);
}

static int pick(uint64_t *random, int choices) {
  *random = swi_mix(*random, 1);
  return (int)((*random >> 20) % (uint64_t)choices);
}

static sw_ints random_shape(uint64_t *random, int64_t sizes[3]) {
  for (int axis = 0; axis < 3; axis++) sizes[axis] = 1 + pick(random, 5);
  return (sw_ints){pick(random, 4), sizes};
}

/* Strided patterns that wrap round the sources, some with a blemish. */
static void random_positions_are_right(void **state) {
  for (uint64_t seed = 0; seed < 1500; seed++) {
    sw_scope scope = sw_open();
    uint64_t random = seed;
    assert_ok(sw_use_convention(pick(&random, 2) ? SW_R_CONVENTION : SW_C_CONVENTION));
    int64_t sizes[3];
    sw_value sources[3];
    int count = pick(&random, 2) ? 1 : 1 + pick(&random, 3), total = 0;
    for (int i = 0; i < count; total += (int)sw_count(sources[i++]))
      sources[i] = counted(total + 1, random_shape(&random, sizes));
    pattern p = {.shape = random_shape(&random, sizes)};
    int start = pick(&random, total), runs[2], strides[3], gaps = pick(&random, 24);
    for (int i = 0; i < 3; i++)
      strides[i] = pick(&random, 3) ? pick(&random, 7) - 2 : pick(&random, 26);
    for (int i = 0; i < 2; i++) runs[i] = (int)sizes[pick(&random, 3)];
    for (int k = 0; k < 125; k++) {
      int at = start + k % runs[0] * strides[0] + k / runs[0] % runs[1] * strides[1] +
               k / runs[0] / runs[1] * strides[2];
      p.positions[k] = gaps > 1 && gaps < 5 && k % gaps != 1 ? 0 : 1 + (at % total + total) % total;
    }
    p.positions[pick(&random, 125)] = pick(&random, 3) - 1;
    assert_right(sw_list(count, sources, NULL), &p);
    (void)sw_close(scope);
  }
}

static void mistakes_are_errors(void **state) {
  sw_value x = VECTOR(SW_F64, 1, 2);
  assert_error(sw_rearrange(x, (int32_t[]){1, 3}, SW_INTS(2)),
               "rearrange: position 3 is past the 2");
  assert_error(sw_rearrange(x, NULL, SW_INTS(2)), "NULL");
  assert_error(sw_rearrange(sw_text("a"), (int32_t[]){1}, SW_NONE), "rearrange");
  assert_type(sw_rearrange(x, NULL, SW_INTS(0, 3)), "f64[0,3]");
  assert_values(sw_rearrange(sw_null(), (int32_t[]){0, -1}, SW_INTS(2)), 0, NAN);
  sw_value with_empty = SW_LIST(counted(1, SW_INTS(0)), x, counted(3, SW_INTS(0)));
  assert_values(sw_rearrange(with_empty, (int32_t[]){2, 0, 1}, SW_INTS(3)), 2, 0, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(regular_positions_are_views),
                                     TEST(whole_pieces_are_joined),
                                     TEST(irregular_rows_take_one_gather),
                                     TEST(random_positions_are_right), TEST(mistakes_are_errors)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
