/* What only the interpreter does to a program: its registers, its strips, and the fission that
 * feeds those. The cases' tests compare its bits with those of compiled code. */
#include "runtime/bind.h"
#include "support/loops.h"
#include "support/scrambled.h"

enum { CARRIES = 4, OPERATIONS = 14, VALUES = CARRIES + 1 + OPERATIONS };

static int below(uint64_t *seed, int limit) {
  return (int)((*seed = swi_mix(*seed, 1)) % (uint64_t)limit);
}

static sw_value random_operation(uint64_t *seed, const sw_value *values, int count) {
  sw_value a = values[below(seed, count)], b = values[below(seed, count)];
  switch (below(seed, 6)) {
  case 0: return sw_mul(sw_add(a, b), 0.5);
  case 1: return sw_sub(sw_mul(a, 0.25), sw_mul(b, 0.5));
  case 2: return sw_div(a, sw_add(sw_mul(b, b), 1));
  case 3: return sw_ifelse(sw_lt(a, 0.1), b, sw_negate(a));
  case 4: return sw_sin(a);
  default: return sw_pmax(a, sw_mul(b, 0.5));
  }
}

/* The last two carries are sums, and the step may read one of them. */
static sw_value random_step(sw_value both, void *data) {
  uint64_t seed = *(uint64_t *)data;
  sw_value carry = sw_at(both, 0), values[VALUES] = {sw_at(both, 1)}, next[CARRIES];
  int count = 1;
  for (int i = 0, read = 2 + below(&seed, 2); i < read; i++) values[count++] = sw_at(carry, i);
  for (int i = 0; i < OPERATIONS; i++, count++)
    values[count] = random_operation(&seed, values, count);
  for (int i = 0; i < CARRIES; i++) {
    sw_value chosen = values[below(&seed, count)];
    next[i] = i < 2 ? chosen : sw_add(sw_at(carry, i), sw_mul(chosen, 0.001));
  }
  return SW_LIST(sw_list(CARRIES, next, NULL),
                 SW_LIST(values[below(&seed, count)], next[below(&seed, CARRIES)]));
}

static sw_value random_recurrence(sw_value y, void *seed) {
  sw_value start = sw_select(y, 0, 1);
  return sw_scan(SW_LIST(start, sw_negate(start), start, start), y, sw_closure(random_step, seed),
                 -1, *(uint64_t *)seed % 2);
}

static void count_nest(swi_instr *instr, void *count) {
  *(int *)count += instr->kind == SWI_INSTR_NEST;
}

/* Gives the number of nests too. */
static sw_value run_for(bool interpreter, sw_fn f, sw_value argument, int *nests) {
  lowered program;
  lower(&program, f, argument, false);
  program.unit.interpreted = interpreter;
  apply_passes(&program);
  SWI_EACH(instr, &program.unit.top) swi_visit(instr, count_nest, nests);
  sw_value result = interpret(&program);
  release_lowered(&program);
  return result;
}

static void random_recurrences_keep_their_bits(void **state) {
  assert_ok(sw_use_backend(SW_KERNELS));
  for (uint64_t seed = 0; seed < 150; seed++) {
    sw_scope scope = sw_open();
    sw_fn f = sw_closure(random_recurrence, &seed);
    sw_value y = scrambled_floats(SW_F64, SW_INTS(seed % 3 ? 300 : 20));
    assert_same(run_for(true, f, y, &(int){0}), sw_call(f, y), 0);
    assert_ok(sw_close(scope));
  }
}

static sw_value smooth(sw_value both, void *data) {
  sw_value level = sw_at(sw_at(both, 0), 0), y = sw_at(both, 1);
  sw_value error = sw_div(sw_abs(sw_sub(y, level)), sw_add(sw_abs(y), 1));
  return SW_LIST(SW_LIST(sw_add(sw_mul(level, 0.5), y), sw_add(sw_at(sw_at(both, 0), 1), error)),
                 sw_null());
}

static sw_value total_error(sw_value y, void *data) {
  return sw_scan(SW_LIST(0.0, 0.0), y, sw_closure(smooth, NULL), -1, false);
}

static void cheap_work_leaves_a_recurrence_for_the_interpreter_alone(void **state) {
  sw_fn f = sw_closure(total_error, NULL);
  sw_value y = scrambled_floats(SW_F64, SW_INTS(1000));
  int interpreted = 0, compiled = 0;
  assert_same(run_for(true, f, y, &interpreted), run_for(false, f, y, &compiled), 0);
  assert_int_equal(compiled, 0);
  assert_int_equal(interpreted, 3); /* before the recurrence, after it, and the total */
}

/* Two indices at once, updates that meet, running sums, and reductions. */
static sw_value indexed(sw_value all, void *data) {
  sw_value x = sw_at(all, 0), rows = sw_at(all, 1), picked = swi_gather(x, rows, 0);
  return SW_LIST(swi_gather(picked, sw_at(all, 2), 1), swi_scatter(x, rows, picked, 0, true, false),
                 swi_scatter(x, rows, picked, 0, false, false), sw_prim_cumsum(picked, 0),
                 sw_prim_cumsum(picked, 1), sw_prim_sum(picked, SW_INTS(0), 0),
                 sw_prim_sum(picked, SW_INTS(1), 0), sw_max(picked, SW_INTS(1), 0),
                 sw_min(picked, SW_ALL, 0));
}

static void strips_cover_their_edges(void **state) {
  static const int64_t shapes[][2] = {{701, 3}, {133, 9}, {50, 17}, {21, 64},
                                      {9, 65},  {5, 513}, {3, 1100}};
  for (int i = 0; i < 2 * SWI_COUNT_OF(shapes); i++) {
    const int64_t *shape = shapes[i / 2];
    sw_value argument = SW_LIST(scrambled_integers(i % 2 ? SW_I32 : SW_F64, (sw_ints){2, shape}),
                                scrambled_integers(SW_I32, SW_INTS(shape[0] + 1)),
                                scrambled_integers(SW_I64, SW_INTS(shape[1] + 2)));
    assert_same(run_for(true, sw_closure(indexed, NULL), argument, &(int){0}),
                indexed(argument, NULL), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(random_recurrences_keep_their_bits),
      TEST(cheap_work_leaves_a_recurrence_for_the_interpreter_alone),
      TEST(strips_cover_their_edges),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
