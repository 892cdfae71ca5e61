/* The primitives whose results are exact or correctly rounded: arithmetic, logic and comparisons.
 *
 * S is the suffix of a dtype and T its type. U is the unsigned type of that width, and W one that
 * is also safe from promotion to int, in which overflow would be undefined. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and literals */

#define ANY_DTYPE(S, T)                                                                            \
  SWI_MATH(uint8_t, eq##S, (T a, T b), { return a == b; })                                         \
  SWI_MATH(uint8_t, ne##S, (T a, T b), { return a != b; })                                         \
  SWI_MATH(uint8_t, gt##S, (T a, T b), { return a > b; })                                          \
  SWI_MATH(uint8_t, ge##S, (T a, T b), { return a >= b; })                                         \
  SWI_MATH(uint8_t, lt##S, (T a, T b), { return a < b; })                                          \
  SWI_MATH(uint8_t, le##S, (T a, T b), { return a <= b; })                                         \
  SWI_MATH(T, stop_gradient##S, (T x), { return x; })                                              \
  SWI_MATH(T, ifelse##S, (uint8_t test, T yes, T no), { return test ? yes : no; })                 \
  SWI_MATH(T, clamp##S, (T x, T low, T high), { return swi_pmin##S(swi_pmax##S(x, low), high); })

#define INTEGERISH(S, T)                                                                           \
  SWI_MATH(T, pmax##S, (T a, T b), { return a > b ? a : b; })                                      \
  SWI_MATH(T, pmin##S, (T a, T b), { return a < b ? a : b; })                                      \
  SWI_MATH(T, and##S, (T a, T b), { return (T)(a & b); })                                          \
  SWI_MATH(T, or ##S, (T a, T b), { return (T)(a | b); })                                          \
  SWI_MATH(T, xor##S, (T a, T b), {                                                                \
    return (T)(a ^ b);                                                                             \
  })                                                                                               \
  ANY_DTYPE(S, T)

#define INTEGER(S, T, BITS, U, W)                                                                  \
  INTEGERISH(S, T)                                                                                 \
  SWI_MATH(T, add##S, (T a, T b), { return (T)((W)a + (W)b); })                                    \
  SWI_MATH(T, sub##S, (T a, T b), { return (T)((W)a - (W)b); })                                    \
  SWI_MATH(T, mul##S, (T a, T b), { return (T)((W)a * (W)b); })                                    \
  SWI_MATH(T, negate##S, (T x), { return (T)(0 - (W)x); })                                         \
  SWI_MATH(T, not ##S, (T x), { return (T)~x; })                                                   \
  SWI_MATH(T, popcnt##S, (T x), { return (T)swi_count_bits((U)x); })                         \
  SWI_MATH(T, shift_left##S, (T x, T by), { return (U)by < BITS ? (T)((W)x << by) : 0; })          \
  SWI_MATH(T, shift_right_logical##S, (T x, T by), { return (U)by < BITS ? (T)((U)x >> by) : 0; }) \
  SWI_MATH(T, shift_right_arithmetic##S, (T x, T by),                                              \
           { return (T)((int##BITS##_t)x >> ((U)by < BITS ? by : BITS - 1)); })                    \
  SWI_ROUTINE(T, natural_power##S, (T x, U exponent), {                                            \
    W power = 1;                                                                                   \
    for (W square = (W)x; exponent > 0; exponent >>= 1, square *= square) {                        \
      if (exponent & 1) power *= square;                                                           \
    }                                                                                              \
    return (T)power;                                                                               \
  })

#define SIGNED_INTEGER(S, T, BITS, U, W)                                                           \
  INTEGER(S, T, BITS, U, W)                                                                        \
  SWI_MATH(T, abs##S, (T x), { return x < 0 ? swi_negate##S(x) : x; })                             \
  SWI_MATH(T, sign##S, (T x), { return (T)((x > 0) - (x < 0)); })                                  \
  SWI_MATH(T, div##S, (T a, T b), {                                                                \
    return (T)(b == 0 ? -1 : b == -1 ? swi_negate##S(a) : a / b);                                  \
  })                                                                                               \
  SWI_MATH(T, remainder##S, (T a, T b), { return (T)(b == 0 ? a : b == -1 ? 0 : a % b); })         \
  SWI_MATH(T, pow##S, (T a, T b),                                                                  \
           { return b < 0 && a != 1 && a != -1 ? 0 : swi_natural_power##S(a, (U)b); })

#define UNSIGNED_INTEGER(S, T, BITS, W)                                                            \
  INTEGER(S, T, BITS, T, W)                                                                        \
  SWI_MATH(T, div##S, (T a, T b), { return b == 0 ? (T)-1 : (T)(a / b); })                         \
  SWI_MATH(T, remainder##S, (T a, T b), { return b == 0 ? a : (T)(a % b); })                       \
  SWI_MATH(T, pow##S, (T a, T b), { return swi_natural_power##S(a, b); })

#define FLOAT(S, T, f)                                                                             \
  SWI_MATH(T, add##S, (T a, T b), { return a + b; })                                               \
  SWI_MATH(T, sub##S, (T a, T b), { return a - b; })                                               \
  SWI_MATH(T, mul##S, (T a, T b), { return a * b; })                                               \
  SWI_MATH(T, div##S, (T a, T b), { return a / b; })                                               \
  SWI_MATH(T, remainder##S, (T a, T b), { return SWI_LIBC(fmod##f)(a, b); })                       \
  SWI_MATH(T, negate##S, (T x), { return -x; })                                                    \
  SWI_MATH(T, abs##S, (T x), { return SWI_LIBC(fabs##f)(x); })                                     \
  SWI_MATH(T, sign##S, (T x), { return swi_abs##S(x) > 0 ? swi_copysign##S(1, x) : x; })           \
  SWI_MATH(T, scale##S, (T t, T s), {                                                              \
    T product = t * s;                                                                             \
    return ((t == 0) | (s == 0)) ? 0 : product;                                                    \
  })                                                                                               \
  /* The same. Outside vectors, a rare branch is faster than selects. */                           \
  SWI_MATH(T, scale_alone##S, (T t, T s), {                                                        \
    T product = t * s;                                                                             \
    return SWI_LIKELY(SWI_LIBC(islessgreater)(product, 0)) ? product : swi_scale##S(t, s);         \
  })                                                                                               \
  /* The two choices differ only at a NaN or at zeros of both signs, and "or" keeps NaN and -0. */ \
  SWI_MATH(T, pmin##S, (T a, T b),                                                                 \
           { return swi_from_bits##S(swi_bits##S(a < b ? a : b) | swi_bits##S(b < a ? b : a)); })  \
  SWI_MATH(T, pmax##S, (T a, T b), {                                                               \
    T either = swi_from_bits##S(swi_bits##S(a > b ? a : b) & swi_bits##S(b > a ? b : a));          \
    return SWI_LIBC(isunordered)(a, b) ? a + b : either;                                           \
  })                                                                                               \
  /* The same outside vectors, where the bits would travel to an integer register and back. */     \
  SWI_MATH(T, pmin_alone##S, (T a, T b), {                                                         \
    T less = a < b ? a : b;                                                                        \
    return SWI_LIKELY(swi_abs##S(a) + swi_abs##S(b) > 0) ? less : swi_pmin##S(a, b);               \
  })                                                                                               \
  SWI_MATH(T, pmax_alone##S, (T a, T b), {                                                         \
    T more = a > b ? a : b;                                                                        \
    return SWI_LIKELY(swi_abs##S(a) + swi_abs##S(b) > 0) ? more : swi_pmax##S(a, b);               \
  })                                                                                               \
  SWI_MATH(T, sqrt##S, (T x), { return SWI_LIBC(sqrt##f)(x); })                                    \
  SWI_MATH(T, rsqrt##S, (T x), { return 1 / SWI_LIBC(sqrt##f)(x); })                               \
  SWI_MATH(T, floor##S, (T x), { return SWI_LIBC(floor##f)(x); })                                  \
  SWI_MATH(T, ceiling##S, (T x), { return SWI_LIBC(ceil##f)(x); })                                 \
  SWI_MATH(T, round_even##S, (T x), { return SWI_LIBC(rint##f)(x); })                              \
  SWI_MATH(T, round_away##S, (T x), {                                                              \
    T whole = SWI_LIBC(trunc##f)(x);                                                               \
    return swi_abs##S(x - whole) >= 0.5f ? whole + swi_copysign##S(1, x) : whole;                  \
  })                                                                                               \
  SWI_MATH(uint8_t, is_finite##S, (T x), { return swi_abs##S(x) < SWI_INFINITY; })           \
  ANY_DTYPE(S, T)

INTEGERISH(_bool, uint8_t)
SWI_MATH(uint8_t, add_bool, (uint8_t a, uint8_t b), { return a | b; })
SWI_MATH(uint8_t, mul_bool, (uint8_t a, uint8_t b), { return a & b; })
SWI_MATH(uint8_t, not_bool, (uint8_t x), { return x ^ 1; })

SIGNED_INTEGER(_i8, int8_t, 8, uint8_t, uint32_t)
SIGNED_INTEGER(_i16, int16_t, 16, uint16_t, uint32_t)
SIGNED_INTEGER(_i32, int32_t, 32, uint32_t, uint32_t)
SIGNED_INTEGER(_i64, int64_t, 64, uint64_t, uint64_t)
UNSIGNED_INTEGER(_u8, uint8_t, 8, uint32_t)
UNSIGNED_INTEGER(_u16, uint16_t, 16, uint32_t)
UNSIGNED_INTEGER(_u32, uint32_t, 32, uint32_t)
UNSIGNED_INTEGER(_u64, uint64_t, 64, uint64_t)
FLOAT(_f32, float, f)
FLOAT(_f64, double, )

#undef ANY_DTYPE
#undef INTEGERISH
#undef INTEGER
#undef SIGNED_INTEGER
#undef UNSIGNED_INTEGER
#undef FLOAT
/* NOLINTEND(bugprone-macro-parentheses) */
