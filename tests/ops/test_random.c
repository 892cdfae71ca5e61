/* Random bits against Random123's known answers and XLA's generator, and the samplers' draws. */
#include "support/derivatives.h"

#define WORDS(...)                                                                                 \
  sw_array((uint64_t[]){__VA_ARGS__}, SW_U64,                                                      \
           SW_INTS(sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)))

static sw_value values_of(sw_value draw) { return sw_get(draw, "values"); }
static sw_value state_of(sw_value draw) { return sw_get(draw, "state"); }
static double mean_of(sw_value x) { return sw_item(sw_mean(sw_convert(x, SW_F64), SW_ALL, 0)); }

/* Doubles would round these. */
static void assert_words(sw_value got, sw_value expected) {
  assert_values(sw_all(sw_eq(sw_flatten(got), expected), SW_ALL, 0), 1);
}

static void philox_gives_the_known_answers(void **state) {
  sw_value digits_of_pi = WORDS(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e);
  assert_values(values_of(sw_prim_rng_bit_generator(digits_of_pi, "PHILOX", SW_U32, SW_INTS(4))),
                0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1);
  assert_values(values_of(sw_prim_rng_bit_generator(WORDS(0, 0), "DEFAULT", SW_U32, SW_INTS(4))),
                0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8);
  sw_value ones = WORDS(UINT64_MAX, UINT64_MAX, UINT64_MAX);
  sw_value draw = sw_prim_rng_bit_generator(ones, "PHILOX", SW_U32, SW_INTS(4));
  assert_values(values_of(draw), 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd);
  assert_words(state_of(draw), WORDS(UINT64_MAX, 0, 0));
}

/* From jax.lax.rng_bit_generator(), with a counter about to wrap. */
static void bits_lie_as_in_xla(void **state) {
  sw_value wrapping = WORDS(42, UINT64_MAX);
  const struct {
    const char *algorithm;
    sw_dtype dtype;
    sw_ints shape;
    uint64_t counter;
    sw_value bits;
  } rows[] = {{"THREE_FRY", SW_U32, SW_NONE, 0, WORDS(0xc9ef714a)},
              {"THREE_FRY", SW_U32, SW_INTS(3), 1, WORDS(0xc9ef714a, 0x5ab67f20, 0xde79f4b9)},
              {"THREE_FRY", SW_U32, SW_INTS(1, 3, 2), 2,
               WORDS(0xc9ef714a, 0x5ab67f20, 0xde79f4b9, 0x4f6cc618, 0x268fd86c, 0xfe251627)},
              {"THREE_FRY", SW_U16, SW_INTS(1, 3, 3), 5,
               WORDS(0x714a, 0xf4b9, 0xd86c, 0x7f20, 0xc618, 0x1627, 0xbc2a, 0xe4ea, 0x1b71)},
              {"THREE_FRY", SW_U8, SW_INTS(5), 2, WORDS(0x4a, 0x20, 0xb9, 0x18, 0x6c)},
              {"THREE_FRY", SW_U64, SW_INTS(3, 1), 2,
               WORDS(0x5ab67f20c9ef714a, 0x4f6cc618de79f4b9, 0xfe251627268fd86c)},
              {"PHILOX", SW_U32, SW_NONE, 0, WORDS(0x65983a1c)},
              {"PHILOX", SW_U16, SW_INTS(1, 3, 3), 2,
               WORDS(0x3a1c, 0xb6b3, 0xdbc3, 0xf074, 0xb199, 0x66f8, 0x4053, 0xf741, 0xc003)},
              {"PHILOX", SW_U64, SW_INTS(3, 1), 1,
               WORDS(0xf01cb6b365983a1c, 0x004af0744fe3dbc3, 0xfb5366f8781bb199)}};
  for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
    sw_value draw =
        sw_prim_rng_bit_generator(wrapping, rows[i].algorithm, rows[i].dtype, rows[i].shape);
    assert_int_equal(sw_dtype_of(values_of(draw)), rows[i].dtype);
    assert_int_equal(sw_rank(values_of(draw)), rows[i].shape.count);
    assert_words(values_of(draw), rows[i].bits);
    assert_words(state_of(draw), WORDS(42, rows[i].counter));
  }
  assert_values(values_of(sw_prim_rng_bit_generator(wrapping, NULL, SW_I8, SW_INTS(3))), 0x4a, 0x20,
                0xb9 - 256);
  assert_values(values_of(sw_prim_rng_bit_generator(wrapping, NULL, SW_F32, SW_NONE)),
                (float)0xc9ef714a);
  for (int philox = 0; philox < 2; philox++) {
    sw_value none =
        sw_prim_rng_bit_generator(wrapping, philox ? "PHILOX" : NULL, SW_U8, SW_INTS(3, 4, 0));
    assert_type(values_of(none), "ui8[3,4,0]");
    assert_words(state_of(none), wrapping);
  }
}

static void seeds_become_states(void **state) {
  assert_type(sw_rng_state(42), "ui64[2]");
  assert_values(sw_rng_state(42.0), 42, 0);
  assert_values(sw_rng_state(0x30005), 5, 3);
  assert_values(sw_rng_state(-2), 0xfffe, 0xffff);
  assert_values(sw_rng_state(SCALAR(SW_I64, 0x1p32 + 7)), 7, 0);
  assert_error(sw_rng_state(1.5), "whole number");
  assert_error(sw_rng_state(1e10), "fits i32");
  assert_error(sw_rng_state(SCALAR(SW_F32, 1)), "scalar integer");
  assert_error(sw_rng_state(VECTOR(SW_I32, 1, 2)), "scalar integer");
}

static sw_value draw_from_each(sw_value s, void *data) {
  sw_ints shape = SW_INTS(2, 3);
  return SW_LIST(sw_runif(shape, s, 0, 1, SW_NO_DTYPE), sw_rnorm(shape, s, 0, 1, SW_NO_DTYPE),
                 sw_rbinom(shape, s, 1, 0.5, SW_NO_DTYPE), sw_sample_int(SW_INTS(6), s, 6, SW_I8),
                 sw_prim_rng_bit_generator(s, "PHILOX", SW_U32, shape));
}

static void a_seed_gives_anvls_numbers(void **state) {
  use_f32();
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  sw_value draws = draw_from_each(sw_rng_state(42), NULL);
  assert_type(values_of(sw_at(draws, 0)), "f32[2,3]");
  assert_near(values_of(sw_at(draws, 0)), 1e-4, 0.8690, 0.3103, 0.1506, 0.9928, 0.5203, 0.1065);
  assert_near(values_of(sw_at(draws, 1)), 1e-4, -0.0675, 0.9489, 1.9457, -0.5255, 1.2002, 0.0008);
  assert_type(values_of(sw_at(draws, 2)), "i32[2,3]");
  assert_values(values_of(sw_at(draws, 2)), 0, 0, 1, 0, 1, 1);
  assert_values(values_of(sw_at(draws, 3)), 4, 6, 2, 5, 1, 2);
  const double counters[] = {3, 4, 6, 6};
  for (int i = 0; i < 4; i++) assert_values(state_of(sw_at(draws, i)), 42, counters[i]);
}

static void every_back_end_draws_the_same(void **state) {
  sw_value s = sw_rng_state(42), draws = draw_from_each(s, NULL);
  for (EACH_BACKEND(backend, SW_KERNELS)) {
    assert_ok(sw_use_backend(backend));
    sw_value compiled = sw_call(sw_jit(sw_closure(draw_from_each, NULL)), s);
    /* Only the normal draws go through functions that may round otherwise. */
    for (int i = 0; i < sw_length(draws); i++)
      assert_same(sw_at(compiled, i), sw_at(draws, i), i == 1 ? 1e-6 : 0);
  }
}

static void indices_count_from_zero_in_c(void **state) {
  sw_value s = sw_rng_state(42), x = VECTOR(SW_I16, 10, 20, 30, 40, 50, 60);
  assert_values(values_of(sw_sample_int(SW_INTS(6), s, 6, SW_NO_DTYPE)), 3, 5, 1, 4, 0, 1);
  assert_same(values_of(sw_sample(SW_INTS(2, 3), s, x)),
              ARRAY(SW_I16, SW_INTS(2, 3), 40, 60, 20, 50, 10, 20), 0);
}

static void parameters_scale_and_may_be_invalid(void **state) {
  sw_value s = sw_rng_state(1);
  sw_value u = values_of(sw_runif(SW_INTS(4), s, 0, 1, SW_F64));
  sw_value scaled = values_of(sw_runif(SW_INTS(4), s, SCALAR(SW_F64, -1), 3, SW_NO_DTYPE));
  assert_same(scaled, sw_sub(sw_mul(u, 4), 1), 1e-15);
  sw_value draw = sw_runif(SW_INTS(4), s, VECTOR(SW_F32, 2, 3, -INFINITY, NAN), 2, SW_NO_DTYPE);
  assert_values(values_of(draw), 2, NAN, NAN, NAN);
  assert_values(state_of(draw), 1, 2);
  assert_values(values_of(sw_rnorm(SW_INTS(4), s, VECTOR(SW_F64, 5, 5, 5, NAN),
                                   VECTOR(SW_F64, 0, -1, INFINITY, 1), SW_NO_DTYPE)),
                5, NAN, NAN, NAN);
  assert_values(values_of(sw_rnorm(SW_INTS(2, 2), s, VECTOR(SW_F32, 1, 2), 0, SW_F32)), 1, 2, 1, 2);
  assert_values(values_of(sw_rbinom(SW_INTS(2), s, 0, 0.5, SW_U8)), 0, 0);
  assert_values(values_of(sw_rbinom(SW_NONE, s, 7, 1, SW_F32)), 7);
  assert_type(values_of(sw_rnorm(SW_INTS(0, 2), s, 0, 1, SW_F64)), "f64[0,2]");
  assert_type(values_of(sw_rnorm(SW_NONE, s, 0, 1, SW_F64)), "f64[]");
}

/* At this counter, the 23 bits that an f32 draw uses are all zero. */
static void a_zero_draw_gives_no_infinity(void **state) {
  sw_value s = WORDS(42, 11090595);
  assert_true(sw_item(values_of(sw_prim_rng_bit_generator(s, NULL, SW_U32, SW_NONE))) < 512);
  assert_values(values_of(sw_runif(SW_NONE, s, 0, 1, SW_F32)), 0x1p-24);
  assert_true(isfinite(sw_item(values_of(sw_rnorm(SW_NONE, s, 0, 1, SW_F32)))));
}

/* Each bound is about five standard errors. */
static void draws_have_their_moments(void **state) {
  sw_ints shape = SW_INTS(40001);
  for (sw_dtype dtype = SW_F32; dtype <= SW_F64; dtype++) {
    sw_value u = values_of(sw_runif(shape, sw_rng_state(7), 0, 1, dtype));
    assert_true(fabs(mean_of(u) - 0.5) < 0.008 && fabs(mean_of(sw_mul(u, u)) - 1.0 / 3) < 0.008);
    sw_value z = values_of(sw_rnorm(shape, sw_rng_state(8), 0, 1, dtype));
    assert_true(fabs(mean_of(z)) < 0.025 && fabs(mean_of(sw_mul(z, z)) - 1) < 0.035);
    assert_true(fabs(mean_of(sw_gt(z, 1.959964)) - 0.025) < 0.004);
  }
  sw_value k = values_of(sw_rbinom(SW_INTS(5000), sw_rng_state(9), 10, 0.3, SW_NO_DTYPE));
  assert_true(fabs(mean_of(k) - 3) < 0.1 && fabs(mean_of(sw_mul(k, k)) - 11.1) < 0.7);
}

static void split_states_share_nothing(void **state) {
  sw_value s = sw_rng_state(3), draw = sw_prim_rng_bit_generator(s, NULL, SW_U64, SW_INTS(2));
  sw_value states = sw_rng_split(s, 50), later = sw_rng_split(state_of(draw), 50);
  assert_type(states, "ui64[50,2]");
  sw_value all =
      sw_concatenate(SW_LIST(sw_flatten(states), sw_flatten(later), values_of(draw), s), 0);
  sw_value equal = sw_eq(sw_reshape(all, SW_INTS(-1, 1)), all);
  assert_values(sw_sum(equal, SW_ALL, 0), 204);
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  assert_same(sw_rng_split(s, 50), sw_t(states), 0);
  assert_type(sw_rng_split(s, 0), "ui64[2,0]");
}

static void wrong_arguments_are_named(void **state) {
  sw_value s = sw_rng_state(1);
  assert_error(sw_runif(SW_NONE, VECTOR(SW_I32, 1, 2), 0, 1, SW_F32), "runif: `state` must be");
  assert_error(sw_runif(SW_NONE, s, 0, 1, SW_I32), "`dtype`");
  assert_error(sw_runif(SW_INTS(-1), s, 0, 1, SW_F32), "negative");
  assert_error(sw_rnorm(SW_INTS(2), s, VECTOR(SW_F32, 1, 2, 3), 1, SW_F32), "sample's shape");
  assert_error(sw_rbinom(SW_NONE, s, -1, 0.5, SW_I32), "`size`");
  assert_error(sw_rbinom(SW_NONE, s, 1, NAN, SW_I32), "`prob`");
  assert_error(sw_sample_int(SW_NONE, s, 0, SW_I32), "`n`");
  assert_error(sw_sample_int(SW_NONE, s, 300, SW_U8), "cannot hold");
  assert_error(sw_sample(SW_NONE, s, SCALAR(SW_F32, 3)), "`x`");
  assert_error(sw_rng_split(s, -1), "`n`");
  assert_error(sw_prim_rng_bit_generator(s, "MERSENNE", SW_U32, SW_NONE), "MERSENNE");
  assert_error(sw_prim_rng_bit_generator(WORDS(1, 2, 3), NULL, SW_U32, SW_NONE), "ui64[3]");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(philox_gives_the_known_answers),
      TEST(bits_lie_as_in_xla),
      TEST(seeds_become_states),
      TEST(a_seed_gives_anvls_numbers),
      TEST(every_back_end_draws_the_same),
      TEST(indices_count_from_zero_in_c),
      TEST(parameters_scale_and_may_be_invalid),
      TEST(a_zero_draw_gives_no_infinity),
      TEST(draws_have_their_moments),
      TEST(split_states_share_nothing),
      TEST(wrong_arguments_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
