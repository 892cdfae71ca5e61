/* The methods of dense/blocks.h and the tiles under them, beside three plain loops. Each operand
 * ends where its allocation does, so that a sanitizer sees a read past it. */
#include <math.h>
#include <stdlib.h>

#include "backend/dense/blocks.h"
#include "backend/dense/copy.h"
#include "base/alloc.h"
#include "support/scrambled.h"

typedef struct {
  int64_t m, n, k;
} sizes;

enum { A_BY_COLUMNS = 1, B_BY_COLUMNS = 2, LAYOUTS = 4, GAP = 3 /* between the rows of c */ };

/* Whole numbers sum exactly in any order, and thirds do not. */
static void *elements(sw_dtype dtype, int64_t count, double unit) {
  void *data = malloc((size_t)count * sw_dtype_size(dtype) + !count);
  assert_non_null(data);
  for (int64_t i = 0; i < count; i++) {
    double value = unit * (double)(draw(7) - 3);
    if (dtype == SW_F32)
      ((float *)data)[i] = (float)value;
    else
      ((double *)data)[i] = value;
  }
  return data;
}

static int64_t result_count(const swi_product *p) { return (p->m - 1) * p->c_stride + p->n; }

static swi_product new_product(sw_dtype dtype, sizes s, int layouts, int64_t gap, double unit) {
  void *a = elements(dtype, s.m * s.k, unit), *b = elements(dtype, s.k * s.n, unit);
  swi_product p = {.dtype = dtype, .m = s.m, .n = s.n, .k = s.k, .alpha = 1, .c_stride = s.n + gap};
  p.a = layouts & A_BY_COLUMNS ? swi_column_major(a, s.m) : swi_row_major(a, s.k);
  p.b = layouts & B_BY_COLUMNS ? swi_column_major(b, s.k) : swi_row_major(b, s.n);
  p.c = elements(dtype, result_count(&p), unit);
  return p;
}

static void free_product(const swi_product *p) {
  free((void *)p->a.data);
  free((void *)p->b.data);
  free(p->c);
}

static double at(const swi_product *p, swi_matrix x, int64_t i, int64_t j) {
  return swi_real_at(p->dtype, x.data, i * x.row_stride + j * x.column_stride);
}

/* All of c as it should be afterwards, with its gaps as they are. */
static double *by_plain_loops(const swi_product *p) {
  double *expected = malloc((size_t)result_count(p) * sizeof *expected);
  assert_non_null(expected);
  for (int64_t e = 0; e < result_count(p); e++) {
    int64_t i = e / p->c_stride, j = e % p->c_stride;
    expected[e] = swi_real_at(p->dtype, p->c, e);
    if (j >= p->n) continue;
    double sum = 0;
    for (int64_t term = 0; term < p->k; term++) sum += at(p, p->a, i, term) * at(p, p->b, term, j);
    expected[e] = p->alpha * sum + p->beta * expected[e];
  }
  return expected;
}

/* In a block of exactly the size that the method asks for. */
static void multiply_in(const swi_product *p, size_t room) {
  swi_method method;
  swi_pick_method(p, room, &method);
  assert_true(method.scratch_size <= swi_most_scratch(p) && method.scratch_size <= room);
  if (draw(2)) swi_expect_in_cache(&method);
  void *scratch = malloc(method.scratch_size + !method.scratch_size);
  swi_multiply(&method, p->a.data, p->b.data, p->c, scratch);
  free(scratch);
}

static void check(sw_dtype dtype, sizes s, int layouts, size_t room) {
  bool blends = draw(2);
  swi_product p = new_product(dtype, s, layouts, blends ? GAP : 0, 1);
  if (blends) p.alpha = -2, p.beta = 0.5;
  double *expected = by_plain_loops(&p);
  if (!blends) swi_fill_nan(dtype, result_count(&p), p.c);
  multiply_in(&p, room);
  for (int64_t e = 0; e < result_count(&p); e++)
    if (swi_real_at(dtype, p.c, e) != expected[e])
      fail_msg("%s (%d, %d, %d) in layouts %d differs at %d", sw_dtype_name(dtype), (int)s.m,
               (int)s.n, (int)s.k, layouts, (int)e);
  free(expected);
  free_product(&p);
}

enum { ROOMY = 1 << 30 };

static void every_tile_covers_its_edges(void **state) {
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    int64_t lanes = swi_tiles_for(dtype)->lanes;
    for (int64_t m = 1; m <= 3 * SWI_TALLEST_TILE; m += m <= SWI_TALLEST_TILE ? 1 : 3) {
      for (int64_t n = 1; n <= SWI_WIDEST_STRIP * lanes + 1; n += n < lanes ? 1 : 1 + draw(3))
        check(dtype, (sizes){m, n, draw(6)}, (int)draw(LAYOUTS), ROOMY);
    }
  }
}

static void inner_products_cover_their_edges(void **state) {
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    for (int64_t rows = 1; rows <= 19; rows++) {
      for (int64_t k = 1; k <= 80; k += 1 + draw(5)) {
        check(dtype, (sizes){rows, 1, k}, 0, ROOMY);
        check(dtype, (sizes){1 + draw(3), rows, k}, B_BY_COLUMNS, ROOMY);
      }
    }
  }
}

/* Between them these pack each operand, stream it, and have several blocks each way. */
static void blocks_cover_the_product(void **state) {
  static const sizes all[] = {{27, 270, 130}, {140, 37, 261}, {512, 35, 40}, {2, 300, 150},
                              {514, 3, 50},   {5, 2, 2100},   {970, 9, 3},   {1, 4200, 9}};
  for (int s = 0; s < SWI_COUNT_OF(all); s++) {
    for (int layouts = 0; layouts < LAYOUTS; layouts++) {
      check(s % 2 ? SW_F32 : SW_F64, all[s], layouts, ROOMY);
      check(SW_F64, all[s], layouts, SWI_LEAST_SCRATCH);
    }
  }
}

static void assert_same_bits_on_any_threads(const swi_product *p) {
  size_t bytes = (size_t)result_count(p) * sw_dtype_size(p->dtype);
  void *first = malloc(bytes);
  assert_non_null(first);
  static const int counts[] = {1, 2, 7};
  for (int i = 0; i < SWI_COUNT_OF(counts); i++) {
    swi_fill_nan(p->dtype, result_count(p), p->c);
    assert_ok(sw_set_threads(counts[i]));
    assert_ok(swi_gemm(p));
    if (i == 0) memcpy(first, p->c, bytes);
    assert_true(memcmp(first, p->c, bytes) == 0);
  }
  for (int64_t e = 0; e < result_count(p); e++)
    assert_false(isnan(swi_real_at(p->dtype, first, e)));
  free(first);
}

static void threads_change_no_bit(void **state) {
  static const sizes all[] = {
      {150, 140, 300}, {1, 1002, 400}, {1002, 1, 400}, {514, 2, 600}, {9, 7, 40000}};
  for (int s = 0; s < SWI_COUNT_OF(all); s++) {
    for (int layouts = 0; layouts < LAYOUTS; layouts += 3) {
      swi_product p = new_product(s % 2 ? SW_F32 : SW_F64, all[s], layouts, 0, 1.0 / 3);
      assert_same_bits_on_any_threads(&p);
      free_product(&p);
    }
  }
}

static void a_gram_matrix_is_symmetric_on_any_threads(void **state) {
  swi_product p = new_product(SW_F64, (sizes){203, 203, 160}, A_BY_COLUMNS, 0, 1.0 / 3), gram = p;
  gram.b = swi_matrix_transposed(p.a);
  double *expected = by_plain_loops(&gram);
  const double *c = p.c;
  assert_same_bits_on_any_threads(&gram);
  for (int64_t e = 0; e < p.m * p.n; e++) {
    assert_true(fabs(c[e] - expected[e]) < 1e-12);
    assert_true(c[e] == c[e % p.n * p.n + e / p.n]);
  }
  free(expected);
  free_product(&p);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_tile_covers_its_edges),
      TEST(inner_products_cover_their_edges),
      TEST(blocks_cover_the_product),
      TEST(threads_change_no_bit),
      TEST(a_gram_matrix_is_symmetric_on_any_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
