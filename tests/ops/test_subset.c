/* Subsetting and assignment. */
#include "ops/expect.h"

#define AT(x, ...) sw_subset(x, SW_LIST(__VA_ARGS__))
#define PUT(x, value, ...) sw_subset_assign(x, SW_LIST(__VA_ARGS__), value, false)

enum { RANK = 3, MOST = 4 };

/* A random subscript, and the positions from 0 that it names, which may be out of range. */
typedef struct {
  sw_value value;
  int count, positions[MOST];
  bool drops;
} choice;

static choice choose(uint64_t *seed, int size, int origin) {
  choice c = {sw_null(), size, {0, 1, 2, 3}, false};
  enum { WHOLE, SPAN, MASK, BARE_SCALAR, BARE_LIST, SCALAR_ARRAY, LIST_ARRAY, KINDS };
  int kind = draw(seed, KINDS);
  double given[MOST];
  if (kind == WHOLE) return c;
  c.count = 0;
  if (kind == SPAN) {
    int from = draw(seed, size), to = draw(seed, size);
    int direction = from <= to ? 1 : -1, step = direction * (1 + draw(seed, 2));
    for (int at = from; (to - at) * direction >= 0; at += step) c.positions[c.count++] = at;
    c.value = sw_span(from + origin, origin ? to + 1 : to + direction, step);
    return c;
  }
  if (kind == MASK) {
    for (int at = 0; at < size; at++) {
      given[at] = draw(seed, 3) > 0;
      if (given[at]) c.positions[c.count++] = at;
    }
    c.value = make_vector(SW_BOOL, size, given);
    return c;
  }
  bool bare = kind <= BARE_LIST;
  c.drops = kind == BARE_SCALAR || kind == SCALAR_ARRAY;
  c.count = c.drops ? 1 : draw(seed, MOST + 1);
  for (int i = 0; i < c.count; i++) {
    c.positions[i] = bare ? draw(seed, size) : draw(seed, size + 2) - 1;
    given[i] = c.positions[i] + origin;
  }
  sw_ints shape = c.drops ? SW_NONE : SW_INTS(c.count);
  c.value = bare ? sw_bare(given, SW_F64, shape)
                 : make_array(draw(seed, 2) ? SW_I8 : SW_I64, shape, c.count, given);
  return c;
}

/* Works out a read and a write element by element, in the convention's order. */
static void check_random_subscripts(uint64_t *seed, int origin) {
  int64_t sizes[RANK], shape[RANK];
  choice c[RANK];
  int rank = 0, count = 1, elements = 1;
  bool writable = true;
  for (int axis = 0; axis < RANK; axis++) {
    sizes[axis] = 1 + draw(seed, MOST);
    c[axis] = choose(seed, (int)sizes[axis], origin);
    if (!c[axis].drops) shape[rank++] = c[axis].count;
    for (int i = 0; i < c[axis].count; i++)
      writable &= c[axis].positions[i] >= 0 && c[axis].positions[i] < sizes[axis];
    count *= c[axis].count;
    elements *= (int)sizes[axis];
  }
  double read[MOST * MOST * MOST], written[MOST * MOST * MOST];
  for (int i = 0; i < elements; i++) written[i] = i + 1;
  for (int i = 0; i < count; i++) {
    int offset = 0, stride = 1, rest = i;
    bool within = true;
    for (int k = 0; k < RANK; k++) {
      int axis = origin ? k : RANK - 1 - k, size = (int)sizes[axis];
      int at = c[axis].positions[rest % c[axis].count];
      within &= at >= 0 && at < size;
      offset += stride * (at < 0 ? 0 : at < size ? at : size - 1);
      stride *= size;
      rest /= c[axis].count;
    }
    read[i] = within ? (double)offset + 1 : NAN;
    written[offset] = -(i + 1);
  }
  sw_ints whole = {RANK, sizes}, part = {rank, shape};
  sw_value x = counting(SW_F32, whole), value = sw_negate(counting(SW_F32, part));
  sw_value subscripts = SW_LIST(c[0].value, c[1].value, c[2].value);
  sw_value expected =
      SW_LIST(make_array(SW_F32, part, count, read), make_array(SW_F32, whole, elements, written));
  assert_same(JITTED(x, sw_subset(in, subscripts)), sw_at(expected, 0), 0);
  assert_same(sw_subset(x, subscripts), sw_at(expected, 0), 0);
  enum { IN_A_PROGRAM, EAGERLY, IN_PLACE, WAYS };
  for (int way = 0; way < WAYS; way++) {
    sw_scope scope = sw_open();
    sw_value result = way == IN_A_PROGRAM
                          ? JITTED(x, sw_subset_assign(in, subscripts, value, false))
                          : sw_subset_assign(x, subscripts, value, way == IN_PLACE);
    if (writable) assert_same(result, sw_at(expected, 1), 0);
    assert_int_equal(sw_close(scope), writable ? SW_OK : SW_ERR_ARGUMENT);
  }
  if (!writable) assert_same(x, counting(SW_F32, whole), 0);
}

static void random_subscripts_match_a_loop(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int round = 0; round < 600; round++) {
    sw_scope scope = sw_open();
    if (round % 2) use_r_convention();
    check_random_subscripts(&seed, round % 2);
    assert_ok(sw_close(scope));
  }
}

static void scalars_drop_their_axis_and_vectors_keep_it(void **state) {
  use_f32();
  (void)state;
  use_r_convention();
  sw_value m = counting(SW_I32, SW_INTS(2, 3));
  expect(AT(m, sw_real(2)), "i32[3]", 2, 4, 6);
  expect(AT(m, BARE(2), sw_span(3, 2, -1)), "i32[1,2]", 6, 4);
  expect(AT(m, sw_span(2, 2, 1), sw_int(1)), "i32[1]", 2);
  expect(sw_select(m, -1, VECTOR(SW_U8, 1, 3)), "i32[2,2]", 1, 2, 5, 6);
  expect(AT(sw_real(7), sw_int(1)), "f32[]", 7);
  expect(PUT(SCALAR(SW_F32, 7), 1, sw_int(1)), "f32[]", 1);
  assert_values(JITTED(sw_int(2), AT(m, in)), 2, 4, 6);
  assert_error(AT(m, sw_sub(SCALAR(SW_I32, -INT32_MAX), 1)), "index -2147483648 is out of range");
  assert_error(sw_select(sw_real(1), 0, 1), "select:");
}

static void negative_subscripts_exclude_in_r(void **state) {
  (void)state;
  sw_value v = counting(SW_I32, SW_INTS(5));
  assert_error(AT(v, sw_int(-1)), "out of range");
  use_r_convention();
  expect(AT(v, sw_int(-1)), "i32[4]", 2, 3, 4, 5);
  expect(AT(v, sw_real(-5)), "i32[4]", 1, 2, 3, 4);
  expect(AT(v, BARE(-3, -9, -3)), "i32[4]", 1, 2, 4, 5);
  expect(AT(v, sw_span(-2, -3, -1)), "i32[3]", 1, 4, 5);
  expect(AT(v, sw_int(-9)), "i32[5]", 1, 2, 3, 4, 5);
  expect(AT(VECTOR(SW_I32, 1, 2), sw_int(-1)), "i32[1]", 2);
  expect(PUT(v, 0, sw_int(-2)), "i32[5]", 0, 2, 0, 0, 0);
  assert_error(AT(v, BARE(-1, 2)), "negative indices cannot go with 2");
  assert_error(AT(v, BARE(2, -1)), "index -1");
}

static void masks_pick_elements_in_order(void **state) {
  (void)state;
  sw_value m = counting(SW_I32, SW_INTS(2, 3)), mask = sw_gt(m, 1);
  expect(AT(m, mask), "i32[5]", 2, 3, 4, 5, 6);
  sw_value nowhere = sw_gt(m, 6);
  expect_empty(AT(m, nowhere), "i32[0]");
  use_r_convention();
  expect(AT(m, mask), "i32[5]", 4, 2, 5, 3, 6);
  expect(PUT(m, VECTOR(SW_I8, -1, -2, -3, -4, -5), mask), "i32[2,3]", 1, -1, -2, -3, -4, -5);
  assert_values(JITTED(m, PUT(in, 0, sw_gt(in, 3))), 1, 0, 2, 0, 3, 0);
  assert_values(JITTED(VECTOR(SW_BOOL, 1, 0, 1), PUT(m, 0, sw_int(2), in)), 1, 0, 2, 5, 3, 0);
  assert_values(GRADIENT(VECTOR(SW_F64, -1, 4), total(PUT(sw_sqrt(in), 0, sw_lt(in, 0)))), 0, 0.25);
  assert_error(JITTED(m, AT(in, sw_gt(in, 3))), "traced mask");
  assert_error(JITTED(m, PUT(in, VECTOR(SW_I32, 1), sw_gt(in, 5))), "traced mask");
  assert_error(AT(m, VECTOR(SW_BOOL, 1)), "a mask must have 2 elements");
}

static void a_matrix_picks_one_element_per_row(void **state) {
  (void)state;
  use_r_convention();
  sw_value m = counting(SW_I32, SW_INTS(2, 3));
  sw_value known = sw_bare((double[]){2, 1, 2, 3, 1, 1}, SW_F64, SW_INTS(3, 2));
  sw_value wild = ARRAY(SW_I32, SW_INTS(2, 2), 1, 1, 2, 4);
  expect(AT(m, known), "i32[3]", 6, 1, 2);
  expect(AT(sw_convert(m, SW_F64), wild), "f64[2]", 3, NAN);
  assert_error(AT(m, wild), "index 4 is out of range for 3 positions");
  expect(PUT(m, 0, known), "i32[2,3]", 0, 0, 3, 4, 5, 0);
  assert_error(PUT(m, 0, wild), "index 4 is out of range for 3 positions");
  assert_error(AT(m, sw_bare((double[]){3, 1}, SW_F64, SW_INTS(1, 2))), "index 3");
  assert_error(AT(m, counting(SW_I32, SW_INTS(1, 3))), "needs a column per axis of i32[2,3]");
}

static void bad_subscripts_are_errors(void **state) {
  (void)state;
  use_r_convention();
  sw_value m = counting(SW_I32, SW_INTS(2, 3));
  assert_error(AT(m, sw_null(), sw_int(4)), "subset: axis 2 of i32[2,3]: index 4 is out of range");
  assert_error(AT(m, sw_int(0)), "index 0");
  assert_error(AT(m, sw_real(1.5)), "whole number, not 1.5");
  assert_error(AT(m, sw_real(NAN)), "not NaN");
  assert_error(AT(m, sw_real(-INFINITY)), "not -Inf");
  assert_error(AT(m, SCALAR(SW_F32, 1)), "f32");
  assert_error(AT(m, sw_text("a")), "subset:");
  assert_error(AT(m, sw_int(1), sw_int(1), sw_int(1)), "too many");
  assert_error(AT(m, sw_span(INT64_MIN, INT64_MAX, 1)), "out of range");
  assert_error(AT(m, sw_span(1, 2, 0)), "`step`");
  assert_error(AT(sw_zeros(SW_INTS(0), SW_F32), SCALAR(SW_I32, 1)), "no position");
  assert_error(PUT(sw_zeros(SW_INTS(0), SW_F32), 1, SCALAR(SW_I32, 1)), "out of range");
}

static void values_are_like_x(void **state) {
  (void)state;
  sw_value m = counting(SW_I32, SW_INTS(2, 2)), row = VECTOR(SW_I32, 8, 9);
  expect(PUT(m, row, sw_null()), "i32[2,2]", 8, 9, 8, 9);
  use_r_convention();
  assert_error(PUT(m, row, sw_null()),
               "subset_assign: `value` must be a scalar or have shape (2,2)");
  assert_error(PUT(m, 1.0, sw_int(1)), "subset_assign:");
  assert_error(PUT(m, SCALAR(SW_I64, 1), sw_int(1)), "i64");
}

static void inplace_spends_the_array_and_reuses_its_memory(void **state) {
  (void)state;
  sw_value x = counting(SW_F64, SW_INTS(4, 8));
  const void *memory = sw_data(x);
  sw_value y = sw_subset_assign(x, SW_LIST(SCALAR(SW_I32, 1), sw_int(2)), 0, true);
  assert_error(sw_negate(x), "donated");
  y = sw_subset_assign(y, SW_LIST(BARE(0, 3, 1), sw_int(0)), 0, true);
  assert_ptr_equal(sw_data(y), memory);
  assert_error(JITTED(y, sw_subset_assign(in, SW_LIST(sw_int(1)), 0, true)), "`inplace`");
  assert_error(sw_subset_assign(y, SW_LIST(sw_int(9)), 0, true), "out of range");
  sw_value row = AT(y, sw_int(1));
  y = sw_subset_assign(y, SW_LIST(sw_int(1)), -1, true);
  assert_values(row, 0, 10, 0, 12, 13, 14, 15, 16);
  assert_values(AT(y, sw_null(), sw_int(1)), 2, -1, 18, 26);
}

static void derivatives_go_to_the_elements_used(void **state) {
  (void)state;
  sw_value v = VECTOR(SW_F64, 1, 2, 3);
  assert_values(GRADIENT(v, total(AT(in, VECTOR(SW_I32, 0, 0, 7)))), 2, 0, 0);
  assert_values(GRADIENT(v, total(PUT(in, 0, SCALAR(SW_I32, 1)))), 1, 0, 1);
  assert_error(GRADIENT(v, total(PUT(in, 0, SCALAR(SW_I32, 3)))), "out of range");
  assert_values(GRADIENT(v, total(PUT(v, in, BARE(0, 2, 0)))), 0, 1, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(random_subscripts_match_a_loop),
      TEST(scalars_drop_their_axis_and_vectors_keep_it),
      TEST(negative_subscripts_exclude_in_r),
      TEST(masks_pick_elements_in_order),
      TEST(a_matrix_picks_one_element_per_row),
      TEST(bad_subscripts_are_errors),
      TEST(values_are_like_x),
      TEST(inplace_spends_the_array_and_reuses_its_memory),
      TEST(derivatives_go_to_the_elements_used),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
