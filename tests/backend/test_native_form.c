/* The tools around the loop form: its printer, verifier, annotations and dependence query. Most
 * tests start from one small program that is built by hand. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/native/dependence.h"
#include "backend/native/emit/emit.h"
#include "base/system/environment.h"
#include "support/folders.h"
#include "support/loops.h"

static swi_unit unit;

/* The pieces of the program. See its printout below. */
static struct {
  swi_slab *x, *y, *cell, *total;
  swi_instr *start, *loop, *carried, *test, *exit, *nest, *element, *product, *store, *next;
  swi_instr *advance, *branch, *sum, *term, *map;
} p;

static swi_slab *argument(int position) {
  swi_slab *slab = swi_slab_new(&unit, SW_F64, 12);
  slab->home = SWI_SLAB_ARGUMENT;
  slab->argument = position;
  return slab;
}

static swi_affine along(int64_t constant, int64_t stride, swi_instr *axis) {
  return swi_affine_step(&unit, swi_affine_constant(constant), stride, axis);
}

static void build_loop(void) {
  const swi_affine first = swi_affine_constant(0);
  swi_instr *two = swi_make_constant(&unit, SW_F64, (swi_scalar){.f64 = 2});
  p.start = swi_make_store(&unit, p.cell, first, two);
  p.loop = swi_begin_instr(&unit, SWI_INSTR_LOOP, 1, (int64_t[]){SWI_UNBOUNDED});
  p.carried = swi_make_load(&unit, p.cell, first);
  p.test = swi_make_binary(&unit, SWI_LE, p.carried, two);
  swi_make_exit(&unit, p.test);
  p.exit = p.loop->body->last;

  p.nest = swi_begin_instr(&unit, SWI_INSTR_NEST, 2, (int64_t[]){3, 4});
  swi_instr *i = p.nest->axes[0], *j = p.nest->axes[1];
  p.element = swi_make_load(&unit, p.x, swi_affine_step(&unit, along(11, -4, i), -1, j));
  p.product = swi_make_binary(&unit, SWI_MUL, p.element, p.carried);
  p.store = swi_make_store(&unit, p.y, swi_affine_step(&unit, along(0, 4, i), 1, j), p.product);
  p.store->arg[1] = p.test;
  swi_end_instr(&unit, p.nest);

  p.next = swi_make_fma(&unit, p.carried, two, two);
  p.advance = swi_make_store(&unit, p.cell, first, p.next);
  swi_end_instr(&unit, p.loop);
}

static void build_branch(void) {
  swi_instr *count = swi_make_convert(&unit, swi_make_load(&unit, p.cell, p.start->at), SW_I64);
  swi_instr *test = swi_make_convert(&unit, count, SW_BOOL);
  p.branch = swi_begin_instr(&unit, SWI_INSTR_IF, 0, NULL);
  p.branch->arg[0] = test;

  p.sum = swi_begin_instr(&unit, SWI_INSTR_NEST, 1, (int64_t[]){12});
  p.sum->form = SWI_NEST_REDUCE;
  p.sum->prim = SWI_ADD;
  swi_limit(p.sum, p.sum->axes[0], count);
  p.term = swi_make_load(&unit, p.y, along(0, 1, p.sum->axes[0]));
  swi_make_store(&unit, p.total, swi_affine_constant(0), p.term);
  swi_end_instr(&unit, p.sum);

  unit.here = p.branch->otherwise;
  p.map = swi_begin_instr(&unit, SWI_INSTR_NEST, 1, (int64_t[]){6});
  p.map->form = SWI_NEST_MAP;
  swi_affine at = along(0, 1, p.map->axes[0]);
  swi_instr *operand = swi_make_load(&unit, p.x, at);
  swi_make_store(&unit, p.y, at, swi_make_op(&unit, SWI_EXP, SW_F64, operand, NULL, NULL));
  swi_end_instr(&unit, p.map);
  swi_end_instr(&unit, p.branch);
}

static void build(swi_unit *empty, void *unused) {
  unit.n_inputs = 1;
  p.x = argument(0);
  p.y = argument(1);
  p.cell = swi_slab_new(&unit, SW_F64, 1);
  p.total = swi_slab_new(&unit, SW_F64, 1);
  build_loop();
  build_branch();
}

static int close_unit(void **state) {
  swi_unit_free(&unit);
  unit = (swi_unit){0};
  return 0;
}

static int open_unit(void **state) { return swi_unit_try(&unit, build, NULL) != SW_OK; }
#define TEST_UNIT(function) cmocka_unit_test_setup_teardown(function, open_unit, close_unit)

/* The printer */

static void every_piece_is_printed(void **state) {
  swi_text text = {0};
  swi_print_unit(&unit, &text);
  assert_string_equal(text.data, "p0: f64[12] input 0\n"
                                 "p1: f64[12] output 0\n"
                                 "p2: f64[1]\n"
                                 "p3: f64[1]\n"
                                 "p2[0] = 2.0  #1\n"
                                 "loop i3 {  #2\n"
                                 "  v4: f64 = p2[0]\n"
                                 "  v5: bool = le(v4, 2.0)\n"
                                 "  exit unless v5  #6\n"
                                 "  nest i8 < 3, i9 < 4 {  #7\n"
                                 "    v10: f64 = p0[-4 * i8 - i9 + 11]\n"
                                 "    v11: f64 = mul(v10, v4)\n"
                                 "    p1[4 * i8 + i9] = v11 if v5  #12\n"
                                 "  }\n"
                                 "  v13: f64 = fma(v4, 2.0, 2.0)\n"
                                 "  p2[0] = v13  #14\n"
                                 "}\n"
                                 "v15: f64 = p2[0]\n"
                                 "v16: i64 = convert(v15)\n"
                                 "v17: bool = convert(v16)\n"
                                 "if v17 {  #18\n"
                                 "  reduce add i20 < v16 <= 12 {  #19\n"
                                 "    v21: f64 = p1[i20]\n"
                                 "    p3[0] = v21  #22\n"
                                 "  }\n"
                                 "} else {\n"
                                 "  map i24 < 6 {  #23\n"
                                 "    v25: f64 = p0[i24]\n"
                                 "    v26: f64 = exp(v25)\n"
                                 "    p1[i24] = v26  #27\n"
                                 "  }\n"
                                 "}\n");
  swi_text_free(&text);
}

static void compile(swi_unit *empty, void *graph) { swi_compile_to_loops(empty, graph); }

static char printout[1 << 14];

static void add_to_printout(const char *more, void *unused) {
  size_t used = strlen(printout);
  (void)snprintf(printout + used, sizeof printout - used, "%s", more);
}

/* What compiling `f` on 300 doubles prints. */
static const char *printed(sw_callback f, const char *wanted) {
  lowered program;
  lower(&program, sw_closure(f, NULL), sw_ones(SW_INTS(300), SW_F64), false);
  *printout = '\0';
  swi_setenv("SWAGE_PRINT_LOOPS", wanted);
  sw_set_printer(add_to_printout, NULL);
  sw_status status = swi_unit_try(&unit, compile, program.threaded);
  sw_set_printer(NULL, NULL);
  swi_setenv("SWAGE_PRINT_LOOPS", NULL);
  close_unit(NULL);
  release_lowered(&program);
  assert_ok(status);
  return printout;
}

static sw_value doubled(sw_value x, void *data) { return sw_mul(x, 2); }
static sw_value doubled_and_sorted(sw_value x, void *data) {
  return sw_sort(doubled(x, NULL), 0, false);
}

static void the_form_is_printed_after_the_passes_that_are_named(void **state) {
  assert_string_equal(printed(doubled, ""), "");
  assert_string_equal(printed(doubled, "lower"), "# after lower\n"
                                                 "p0: f64[300] input 0\n"
                                                 "p1: f64[300] output 0\n"
                                                 "nest i2 < 300 {  #1\n"
                                                 "  v3: f64 = p0[i2]\n"
                                                 "  v4: f64 = mul(v3, 2.0)\n"
                                                 "  p1[i2] = v4  #5\n"
                                                 "}\n\n");
  const char *text = printed(doubled_and_sorted, "fuse,memory");
  assert_non_null(strstr(text, "# after fuse\n"));
  assert_null(strstr(text, "# after tile\n"));
  assert_non_null(strstr(text, "p1: f64[300] shared at 0\n"));
  assert_non_null(strstr(text, "kernel sort {"));
  assert_non_null(strstr(printed(doubled, "all"), "# after tile\n"));
}

/* The verifier */

static void verify(swi_unit *same, void *unused) { swi_verify_unit(same, "a test"); }

static void expect_malformed(const char *complaint) {
  assert_fails(swi_unit_try(&unit, verify, NULL), complaint);
  close_unit(NULL);
  assert_int_equal(open_unit(NULL), 0);
  assert_ok(swi_unit_try(&unit, verify, NULL));
}

/* Makes a change, expects the verifier's complaint, and starts again from a sound program. */
#define CORRUPT(change, complaint) ((void)(change), expect_malformed(complaint))

static void a_value_must_be_visible(void **state) {
  CORRUPT(p.next->arg[0] = p.element, "after a test: instruction 13 uses a value that is not vis");
  CORRUPT(p.product->arg[1] = p.next, "instruction 11 uses a value that is not visible");
  CORRUPT(p.product->arg[1] = p.product, "instruction 11 uses a value that is not visible");
  CORRUPT(p.advance->arg[0] = p.start, "instruction 14 uses a value that is not visible");
  CORRUPT(p.map->body->last->arg[0] = p.term, "instruction 27 uses a value that is not visible");
  CORRUPT(p.term->at = along(0, 1, p.loop->axes[0]), "21 uses a value that is not visible");
  CORRUPT(p.product->arg[1] = p.nest->axes[0], "uses an axis outside an affine form");
}

static void dtypes_must_agree(void **state) {
  CORRUPT(p.product->arg[1] = p.test, "instruction 11 has operands that do not give its dtype");
  CORRUPT(p.product->arg[1] = NULL, "instruction 11 has operands that do not give its dtype");
  CORRUPT(p.test->dtype = SW_F64, "instruction 5 has operands that do not give its dtype");
  CORRUPT(p.product->prim = SWI_SUM, "is not elementwise");
  CORRUPT(p.next->arg[2] = p.test, "needs three floats");
  CORRUPT(p.x->dtype = SW_F32, "instruction 10 has another dtype than its slab");
  CORRUPT(p.advance->arg[0] = p.test, "stores no value of its slab's dtype");
  CORRUPT(p.store->arg[1] = p.carried, "has a guard that is no bool");
  CORRUPT(p.exit->arg[0] = p.carried, "tests no bool");
  CORRUPT(p.branch->arg[0] = p.sum->arg[0], "needs a bool");
}

static void addresses_must_be_sound(void **state) {
  CORRUPT(p.store->at.constant = 1, "instruction 12 reaches outside its slab");
  CORRUPT(p.element->at.constant = 10, "instruction 10 reaches outside its slab");
  CORRUPT(p.store->at.terms[0].value = p.carried, "has a term that is no index");
  CORRUPT(p.store->at.terms[0].value = p.nest->axes[1], "has a term twice");
  CORRUPT(p.store->slab = p.x, "stores to an input");
  CORRUPT(unit.planned = true, "has its slab outside the work memory");
}

static void the_structure_must_be_sound(void **state) {
  CORRUPT(p.next->block = &unit.top, "names another block");
  CORRUPT(p.loop->body->last = p.next, "disagrees with its block on the last");
  CORRUPT(p.sum->axes[0] = p.nest->axes[0], "is in the program twice");
  CORRUPT(p.loop->kind = SWI_INSTR_NEST, "has no loop to leave");
  CORRUPT(p.branch->kind = SWI_INSTR_EXIT, "has a body against its kind");
  CORRUPT(p.sum->limited = NULL, "has a limit without an axis");
  CORRUPT(p.nest->kind = SWI_INSTR_LOOP, "is a loop, which has one axis");
  CORRUPT(p.branch->kind = SWI_INSTR_FUNCTION, "is a function before outlining");
  CORRUPT((p.nest->kind = SWI_INSTR_FUNCTION, unit.outlined = true), "another function's value");
  CORRUPT((p.sum->kind = SWI_INSTR_LOOP, p.sum->parallel = true), "parallel with unknown steps");
  CORRUPT(unit.standalone = true, "instruction 23 cannot be in standalone code");
}

static void a_nest_must_keep_to_its_form(void **state) {
  CORRUPT(p.nest->form = SWI_NEST_REDUCE, "must end in its one store, with no guard");
  CORRUPT(p.sum->prim = SWI_SUB, "reduces by a primitive with no identity");
  CORRUPT(p.sum->form = SWI_NEST_PRODUCT, "is no sum of products");
  CORRUPT(p.sum->form = SWI_NEST_MAP, "maps no costly primitive");
  CORRUPT(p.map->body->first->at.terms->factor = 2, "maps an array that is not contiguous");
}

/* Annotations and dependence */

static void annotations_start_as_zero_and_stay_in_place(void **state) {
  SWI_ANNOTATIONS(swi_slab, int64_t) sizes = {0};
  int64_t *of_x = &SWI_ANNOTATION(&unit, sizes, p.x);
  *of_x = 12;
  for (int i = 0; i < 1000; i++) {
    const swi_slab *later = swi_slab_new(&unit, SW_F64, 1);
    assert_int_equal(SWI_ANNOTATION(&unit, sizes, later)++, 0);
  }
  assert_ptr_equal(&SWI_ANNOTATION(&unit, sizes, p.x), of_x);
  assert_int_equal(*of_x, 12);
  SWI_FORGET(sizes);
  for (const swi_slab *slab = unit.slabs; slab; slab = slab->next)
    assert_int_equal(SWI_ANNOTATION(&unit, sizes, slab), 0);
}

static unsigned dependence(swi_instr *earlier, swi_instr *later) {
  swi_region region = {.unit = &unit};
  swi_region_add(&region, earlier);
  return swi_dependence(&region, later);
}

static void each_kind_of_dependence_is_found(void **state) {
  assert_int_equal(dependence(p.carried, p.nest), SWI_OPERAND);
  assert_int_equal(dependence(p.nest, p.sum), SWI_FLOW);
  assert_int_equal(dependence(p.carried, p.advance), SWI_ANTI);
  assert_int_equal(dependence(p.nest, p.map), SWI_OUTPUT);
  assert_int_equal(dependence(p.exit, p.next), SWI_CONTROL);
  assert_int_equal(dependence(p.loop, p.branch), SWI_FLOW | SWI_OUTPUT);
  assert_int_equal(dependence(p.element, p.map), 0);
  assert_int_equal(dependence(p.nest, p.advance), 0);
}

static void a_step_knows_its_carries(void **state) {
  swi_region step = {.unit = &unit};
  swi_region_of_step(&step, p.loop);
  assert_true(swi_is_carry(&step, p.cell));
  assert_false(swi_is_carry(&step, p.total));
  assert_true(swi_dependence(&step, p.carried) & SWI_FLOW);
  swi_region_remove(&step, p.advance);
  assert_false(swi_dependence(&step, p.carried) & SWI_FLOW);
}

static void addresses_alias_unless_a_constant_parts_them(void **state) {
  swi_instr *i = p.sum->axes[0];
  assert_int_equal(swi_alias_of(p.term, p.y, along(0, 1, i)), SWI_MUST_ALIAS);
  assert_int_equal(swi_alias_of(p.term, p.y, along(0, 2, i)), SWI_MAY_ALIAS);
  assert_int_equal(swi_alias_of(p.term, p.y, along(1, 1, i)), SWI_NO_ALIAS);
  assert_int_equal(swi_alias_of(p.term, p.x, along(0, 1, i)), SWI_NO_ALIAS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_UNIT(every_piece_is_printed),
      TEST_IN_FOLDER(the_form_is_printed_after_the_passes_that_are_named),
      TEST_UNIT(a_value_must_be_visible),
      TEST_UNIT(dtypes_must_agree),
      TEST_UNIT(addresses_must_be_sound),
      TEST_UNIT(the_structure_must_be_sound),
      TEST_UNIT(a_nest_must_keep_to_its_form),
      TEST_UNIT(annotations_start_as_zero_and_stay_in_place),
      TEST_UNIT(each_kind_of_dependence_is_found),
      TEST_UNIT(a_step_knows_its_carries),
      TEST_UNIT(addresses_alias_unless_a_constant_parts_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
