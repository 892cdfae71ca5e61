/* What the other entries are built from: the bits of numbers, and the fused multiply-add. */

#define FLOAT_BITS(S, T, U, f)                                                                     \
  SWI_MATH(U, bits##S, (T x), {                                                                    \
    U bits;                                                                                        \
    SWI_LIBC(memcpy)(&bits, &x, sizeof bits);                                                      \
    return bits;                                                                                   \
  })                                                                                               \
  SWI_MATH(T, from_bits##S, (U bits), {                                                            \
    T x;                                                                                           \
    SWI_LIBC(memcpy)(&x, &bits, sizeof x);                                                         \
    return x;                                                                                      \
  })                                                                                               \
  /* Rounds twice where a single rounding would be slow. */                                        \
  SWI_MATH(T, fma##S, (T a, T b, T c),                                                             \
           { return SWI_FAST_FMA ? SWI_LIBC(fma##f)(a, b, c) : a * b + c; })                       \
  /* p x^4 + c3 x^3 + c2 x^2 + c1 x + c0, with half the latency of Horner's rule. */               \
  SWI_MATH(T, horner##S, (T x, T p, T c3, T c2, T c1, T c0), {                                     \
    T upper = swi_fma##S(x * x, p, swi_fma##S(x, c3, c2));                                         \
    return swi_fma##S(x * x, upper, swi_fma##S(x, c1, c0));                                        \
  })                                                                                               \
  SWI_MATH(T, copysign##S, (T x, T sign), { return SWI_LIBC(copysign##f)(x, sign); })              \
  /* -x where `sign` is negative, else x. */                                                       \
  SWI_MATH(T, with_sign##S, (T x, T sign), {                                                       \
    return swi_from_bits##S(swi_bits##S(x) ^ (swi_bits##S(sign) & swi_bits##S(-0.0f)));            \
  })

FLOAT_BITS(_f32, float, uint32_t, f)
FLOAT_BITS(_f64, double, uint64_t, )

#undef FLOAT_BITS

/* Sums of neighbouring bits, then of pairs and so on. Compilers know the idiom. */
SWI_MATH(uint64_t, count_bits, (uint64_t x), {
  x -= x >> 1 & 0x5555555555555555U;
  x = (x & 0x3333333333333333U) + (x >> 2 & 0x3333333333333333U);
  return ((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56;
})
