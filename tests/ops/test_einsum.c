/* Einstein summation, against its definition as a loop over all letters. */
#include <stdio.h>

#include "ops/expect.h"
#include "runtime/trace.h"
#include "support/everywhere.h"

#define EINSUM(subscripts, ...) sw_einsum(subscripts, SW_LIST(__VA_ARGS__))

enum { LETTERS = 5, MOST_AXES = 4, MOST_OPERANDS = 15, MOST_ELEMENTS = 256 };

typedef struct {
  int rank, letters[LETTERS];
  int64_t shape[LETTERS];
  double elements[MOST_ELEMENTS];
} tensor;

static void add_axis(tensor *t, int letter, const int *sizes, char **text) {
  t->letters[t->rank] = letter;
  t->shape[t->rank++] = sizes[letter];
  *(*text)++ = (char)('a' + letter);
}

static double *element(tensor *t, const int *index) {
  int64_t offset = 0;
  for (int axis = 0; axis < t->rank; axis++)
    offset = offset * t->shape[axis] + index[t->letters[axis]];
  return &t->elements[offset];
}

static sw_value array_of(const tensor *t) {
  return sw_array_from(t->elements, SW_F64, (sw_ints){t->rank, t->shape}, SW_F64);
}

static void sum_products(int count, tensor *in, const int *sizes, tensor *out) {
  int index[LETTERS] = {0};
  for (int letter = 0; letter < LETTERS;) {
    double product = 1;
    for (int i = 0; i < count; i++) product *= *element(&in[i], index);
    *element(out, index) += product;
    for (letter = 0; letter < LETTERS && ++index[letter] >= sizes[letter]; letter++)
      index[letter] = 0;
  }
}

static void random_subscripts_follow_the_definition(void **state) {
  uint64_t seed = 1;
  for (int trial = 0; trial < 300; trial++) {
    int count = 1 + draw(&seed, trial % 10 ? 5 : MOST_OPERANDS), sizes[LETTERS] = {0};
    tensor in[MOST_OPERANDS] = {{0}}, out = {0};
    sw_value operands[MOST_OPERANDS];
    char subscripts[128] = {0}, *text = subscripts;
    for (int i = 0; i < count; i++) {
      for (int rank = draw(&seed, MOST_AXES + 1); rank > 0; rank--) {
        int letter = draw(&seed, LETTERS);
        if (!sizes[letter]) sizes[letter] = 1 + draw(&seed, 3);
        add_axis(&in[i], letter, sizes, &text);
      }
      for (int k = 0; k < MOST_ELEMENTS; k++) in[i].elements[k] = 2 * draw(&seed, 4) - 3;
      operands[i] = array_of(&in[i]);
      *text++ = i + 1 < count ? ',' : '-';
    }
    *text++ = '>';
    for (int i = 0, step = 1 + draw(&seed, LETTERS - 1); i < LETTERS; i++) {
      int letter = (trial + i * step) % LETTERS;
      if (sizes[letter] && draw(&seed, 2)) add_axis(&out, letter, sizes, &text);
    }
    sum_products(count, in, sizes, &out);
    assert_same(sw_einsum(subscripts, sw_list(count, operands, NULL)), array_of(&out), 0);
  }
}

static void the_result_may_be_left_out(void **state) {
  sw_value m = counting(SW_I32, SW_INTS(2, 2)), v = VECTOR(SW_F32, 1, 10);
  expect(EINSUM("ii", m), "i32[]", 5);
  expect(EINSUM("ba", m), "i32[2,2]", 1, 3, 2, 4);
  expect(EINSUM("aB", m), "i32[2,2]", 1, 3, 2, 4);
  expect(EINSUM(" i j , j ", m, v), "f32[2]", 21, 43);
  expect(EINSUM(",i", sw_real(2), v), "f32[2]", 2, 20);
  expect(EINSUM("i,i", VECTOR(SW_BOOL, 1, 1), VECTOR(SW_BOOL, 1, 1)), "i32[]", 2);
  sw_value empty = sw_zeros(SW_INTS(2, 0), SW_F64);
  expect(EINSUM("ij,kj", empty, empty), "f64[2,2]", 0, 0, 0, 0);
}

static void an_ellipsis_broadcasts(void **state) {
  sw_value x = counting(SW_F64, SW_INTS(2, 1, 2)), y = counting(SW_F64, SW_INTS(3, 2));
  expect(EINSUM("...i,...i", x, y), "f64[2,3]", 5, 11, 17, 11, 25, 39);
  expect(EINSUM("i...i->...", x), "f64[1]", 5);
  expect(EINSUM("i...->...i", y), "f64[2,3]", 1, 3, 5, 2, 4, 6);
  expect(EINSUM("ij...->j", y), "f64[2]", 9, 12);
  use_r_convention();
  assert_type(EINSUM("...i,...i", sw_ones(SW_INTS(3, 4, 2), SW_F64), y), "f64[3,4]");
}

static void mistakes_are_explained(void **state) {
  sw_value m = counting(SW_F64, SW_INTS(2, 3));
  assert_error(EINSUM("ij,jk", m, m), "einsum: operand 1, f64[2,3]: `j` has size 2 here, and 3");
  assert_error(EINSUM("ijk", m), "each axis needs one letter, and there are 3");
  assert_error(EINSUM("i", m), "each axis needs one letter, and there is 1");
  assert_error(EINSUM("ij,jk", m), "the subscripts are for 2 operands, not 1");
  assert_error(EINSUM("ij", m, m), "the subscripts are for 1 operand, not 2");
  assert_error(EINSUM("ij->k", m), "the result has `k`, which no operand has");
  assert_error(EINSUM("ij->ii", m), "the result has `i` twice");
  assert_error(EINSUM("ij->i,j", m), "there is one result");
  assert_error(EINSUM("i1", m), "not \"1\"");
  assert_error(EINSUM("i..", m), "not \"..\"");
  assert_error(EINSUM("...i...", m), "only once");
  assert_error(EINSUM("...i->i", m), "the result needs `...` too");
  assert_error(EINSUM("...,...", m, sw_t(m)), "the sizes 2 and 3 in `...` do not broadcast");
  assert_error(EINSUM("abcdefghijklmnopqrstuvwxyzABCDEFG", m), "at most 32 axes");
  assert_error(EINSUM(NULL, m), "NULL");
  assert_error(sw_einsum("", sw_list(0, NULL, NULL)), "at least one array");
  assert_error(EINSUM("i,i", VECTOR(SW_I8, 100), VECTOR(SW_I8, 2)), "i8 can hold");
}

/* Of the graph for the product of a chain of matrices, which are given in a scrambled order. */
static int64_t multiplications(int count, const int64_t *sizes) {
  char subscripts[128], *text = subscripts;
  sw_value types[32];
  for (int i = 0; i < count; i++) {
    int link = i * 7 % count;
    types[i] = sw_abstract_of(sw_zeros(SW_INTS(sizes[link], sizes[link + 1]), SW_F64));
    text += snprintf(text, 4, "%s%c%c", i ? "," : "", 'a' + link, 'b' + link);
  }
  sw_value traced = THROUGH(sw_trace_begin(sw_list(count, types, NULL)), sw_einsum(subscripts, in));
  assert_ok(sw_check(traced));
  const swi_graph *graph = swi_closed_of(traced)->graph;
  int64_t sum = 0;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (stmt->prim != SWI_DOT_GENERAL && stmt->prim != SWI_MUL) continue;
    int64_t work = swi_element_count(stmt->out->type);
    for (int i = 0; stmt->prim == SWI_DOT_GENERAL && i < stmt->params->dot.lhs_contracting.count;
         i++)
      work *= stmt->in[0]->type->shape[stmt->params->dot.lhs_contracting.items[i]];
    sum += work;
  }
  return sum;
}

static void the_order_takes_the_fewest_multiplications(void **state) {
  /* The example of Cormen, Leiserson, Rivest and Stein, Introduction to Algorithms */
  assert_int_equal(multiplications(6, (int64_t[]){30, 35, 15, 5, 10, 20, 25}), 15125);
  /* A long chain that ends in a column needs no product of two square matrices. */
  int64_t sizes[21];
  for (int i = 0; i < 21; i++) sizes[i] = i < 20 ? 50 : 1;
  assert_int_equal(multiplications(20, sizes), 19 * 50 * 50);
}

static sw_value contracted(sw_value x, void *data) {
  sw_value m = sw_reshape(x, SW_INTS(2, 2));
  return EINSUM("ii,ij,kj,kl,l,k->", m, m, sw_sin(m), m, sw_select(m, 0, 1), sw_select(m, 1, 0));
}

static void it_works_everywhere(void **state) {
  sw_value x = VECTOR(SW_F64, 0.5, -1, 2, 0.3);
  assert_derivatives(FN(contracted), x);
  assert_same_everywhere(FN(contracted), x);
  assert_survives_failures(FN(contracted), x);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(random_subscripts_follow_the_definition),
      TEST(the_result_may_be_left_out),
      TEST(an_ellipsis_broadcasts),
      TEST(mistakes_are_explained),
      TEST(the_order_takes_the_fewest_multiplications),
      TEST(it_works_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
