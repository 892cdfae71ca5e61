/* An elementwise primitive gives the same bits however it is run: at any position and count of a
 * loop, under every instruction set with an FMA, and as the text that generated C is made of. */
#include <stdio.h>

#include "backend/kernels/loops.h"
#include "backend/math/source.h"
#include "base/alloc.h"
#include "base/system/library.h"
#include "support/folders.h"
#include "support/scrambled.h"

/* Past a block of a shortcut, and every count up to past two of the longest steps. */
enum { COUNT = 600, SHORT_COUNTS = 140, UNTOUCHED = 0x5A };

typedef struct {
  swi_prim prim;
  sw_dtype dtype, result; /* as for swi_loop_for() */
  uint64_t in[3][COUNT], expected[COUNT];
} trial;

static swi_loop *loop_of(const trial *t, swi_isa isa) {
  const swi_loop_table *table = swi_loops_of(isa);
  return t->prim == SWI_CONVERT ? table->convert[t->dtype][t->result]
                                : table->of[t->prim][t->dtype];
}

static sw_dtype operand_dtype(const trial *t, int k) {
  return t->prim == SWI_IFELSE && k == 0 ? SW_BOOL : t->dtype;
}

static const void *element(const void *elements, sw_dtype dtype, int i) {
  return (const char *)elements + (size_t)i * sw_dtype_size(dtype);
}

/* The first half is positive and moderate, so that shortcuts are taken. The second has random bits,
 * special values, and small numbers so that shifts, powers and ties are not all trivial. */
static swi_scalar any_element(sw_dtype dtype, int i) {
  static const double special[] = {0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, 1e-310, 1e-40};
  if (dtype == SW_BOOL) return swi_scalar_of((double)draw(2), dtype);
  if (i < COUNT / 2)
    return swi_scalar_of(ldexp((double)(1 + draw(1 << 30)), -24 - (int)draw(8)), dtype);
  if (swi_is_float(dtype) && draw(4) == 0)
    return swi_scalar_of(special[draw(SWI_COUNT_OF(special))], dtype);
  swi_scalar value = swi_scalar_of((double)(draw(80) - 8) / 2, dtype);
  for (int byte = draw(2) ? 8 : 0; byte < 8; byte++)
    value.bits = value.bits << 8 | (uint64_t)draw(256);
  return value;
}

/* Draws operands, and has the loop of `isa` take them one at a time. */
static void prepare(trial *t, swi_isa isa) {
  for (int i = 0; i < COUNT; i++) {
    swi_scalar in[3];
    for (int k = 0; k < 3; k++) {
      size_t width = sw_dtype_size(operand_dtype(t, k));
      in[k] = any_element(operand_dtype(t, k), i);
      memcpy((char *)t->in[k] + (size_t)i * width, &in[k], width);
    }
    loop_of(t, isa)(1, (char *)t->expected + (size_t)i * sw_dtype_size(t->result), &in[0], &in[1],
                    &in[2]);
  }
}

static bool is_nan(swi_scalar x, sw_dtype dtype) { return isnan(swi_scalar_to_double(x, dtype)); }

static void expect_results(const trial *t, const void *out, int first, int count) {
  if (memcmp(out, element(t->expected, t->result, first),
             (size_t)count * sw_dtype_size(t->result)) == 0)
    return;
  for (int i = 0; i < count; i++) {
    swi_scalar actual = swi_scalar_load(t->result, element(out, t->result, i));
    swi_scalar expected = swi_scalar_load(t->result, element(t->expected, t->result, first + i));
    if (actual.bits != expected.bits && !(is_nan(actual, t->result) && is_nan(expected, t->result)))
      fail_msg("%s gives %a and not %a, at %d of %d",
               swi_math_function(t->prim, t->dtype, t->result).text,
               swi_scalar_to_double(actual, t->result), swi_scalar_to_double(expected, t->result),
               i, count);
  }
}

/* Also checks that nothing is written after the results. */
static void expect_run(const trial *t, swi_loop *loop, int first, int count, bool in_place) {
  uint64_t out[COUNT + 1];
  size_t bytes = (size_t)count * sw_dtype_size(t->result);
  const void *in[3] = {NULL};
  for (int k = 0; k < swi_prims[t->prim].n_operands; k++)
    in[k] = element(t->in[k], operand_dtype(t, k), first);
  memset(out, UNTOUCHED, bytes + 1);
  if (in_place && sw_dtype_size(operand_dtype(t, 0)) == sw_dtype_size(t->result))
    in[0] = memcpy(out, in[0], bytes);
  loop(count, out, in[0], in[1], in[2]);
  expect_results(t, out, first, count);
  assert_int_equal(((const uint8_t *)out)[bytes], UNTOUCHED);
}

/* Without an FMA, costly functions of floats round differently. */
static void expect_equal_loops(trial *t) {
  bool rounds = swi_has_trait(t->prim, SWI_TRAIT_COSTLY) && swi_is_float(t->dtype);
  for (swi_isa isa = SWI_BASELINE; isa <= swi_best_isa(); isa++) {
    if (isa == SWI_BASELINE || (isa == SWI_AVX2 && rounds)) prepare(t, isa);
    expect_run(t, loop_of(t, isa), 0, COUNT, false);
    expect_run(t, loop_of(t, isa), 0, COUNT, true);
    for (int count = 0; count < SHORT_COUNTS; count += count < 34 ? 1 : 5)
      expect_run(t, loop_of(t, isa), (int)draw(COUNT - count), count, draw(2));
  }
}

static void loops_give_the_bits_of_single_elements(void **state) {
  static trial t;
  for (t.dtype = SW_BOOL; t.dtype <= SW_F64; t.dtype++) {
    for (t.prim = 0; swi_is_elementwise(t.prim); t.prim++) {
      t.result = swi_prims[t.prim].cls == SWI_CLASS_PREDICATE ? SW_BOOL : t.dtype;
      if (swi_loops()->of[t.prim][t.dtype]) expect_equal_loops(&t);
    }
    t.prim = SWI_CONVERT;
    for (t.result = SW_BOOL; t.result <= SW_F64; t.result++) expect_equal_loops(&t);
  }
}

/* Steps through the costly functions of floats, from a trial of zeros. */
static bool next_costly(trial *t) {
  do {
    if (t->dtype == SW_F64) t->prim++;
    t->dtype = t->result = t->dtype == SW_F32 ? SW_F64 : SW_F32;
  } while (swi_is_elementwise(t->prim) &&
           !(swi_has_trait(t->prim, SWI_TRAIT_COSTLY) && swi_loops()->of[t->prim][t->dtype]));
  return swi_is_elementwise(t->prim);
}

/* Defines run_swi_exp_f32() and so on, as loops that a compiler must leave scalar. */
static const char *write_scalar_loops(void) {
  swi_text code = {0}, source = {0};
  for (trial t = {0}; next_costly(&t);) {
    swi_name function = swi_math_function(t.prim, t.dtype, t.result);
    swi_printf(&code,
               "void run_%s(int64_t n, void *r, const void *x, const void *y, const void *z) {\n"
               "  %s *out = r;\n  const %s *a = x, *b = y;\n"
               "  for (volatile int i = 0; i < n; i++) out[i] = %s(%s);\n}\n",
               function.text, swi_math_type(t.dtype), swi_math_type(t.dtype), function.text,
               swi_prims[t.prim].n_operands == 1 ? "a[i]" : "a[i], b[i]");
  }
  swi_math_define(&source, code.data);
  swi_puts(&source, code.data);
  const char *path = write_text("loops.c", source.data);
  swi_text_free(&code);
  swi_text_free(&source);
  return path;
}

static void expect_equal_text(const char *compiler) {
  const char *object = in_folder("loops.so");
  const char *fma = swi_best_isa() >= SWI_AVX2 ? "-mfma" : NULL;
  assert_int_equal(
      run_program((const char *[]){compiler, "-O2", "-ffp-contract=off", "-fno-math-errno",
                                   "-fno-trapping-math", "-shared", "-fPIC", "-o", object,
                                   write_scalar_loops(), "-lm", fma, NULL}),
      0);
  void *library = swi_load_library(object);
  assert_non_null(library);
  for (trial t = {0}; next_costly(&t);) {
    char name[sizeof(swi_name) + 4];
    snprintf(name, sizeof name, "run_%s", swi_math_function(t.prim, t.dtype, t.result).text);
    void *symbol = swi_find_symbol(library, name);
    assert_non_null(symbol);
    swi_loop *loop;
    memcpy((void *)&loop, (const void *)&symbol, sizeof symbol);
    prepare(&t, swi_best_isa());
    expect_run(&t, loop, 0, COUNT, false);
  }
  swi_unload_library(library);
}

static void the_text_gives_the_bits_of_the_loops_with_gcc(void **state) {
  expect_equal_text("gcc");
}
static void the_text_gives_the_bits_of_the_loops_with_clang(void **state) {
  expect_equal_text("clang");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(loops_give_the_bits_of_single_elements),
      TEST_IN_FOLDER(the_text_gives_the_bits_of_the_loops_with_gcc),
      TEST_IN_FOLDER(the_text_gives_the_bits_of_the_loops_with_clang),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
