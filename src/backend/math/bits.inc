/* What the other entries are built from: the bits of floats, and the fused multiply-add. */

#define FLOAT_PARTS(S, T, U, f)                                                                    \
  SWI_MATH(U, bits##S, (T x), {                                                                    \
    U bits;                                                                                        \
    __builtin_memcpy(&bits, &x, sizeof bits);                                                      \
    return bits;                                                                                   \
  })                                                                                               \
  SWI_MATH(T, from_bits##S, (U bits), {                                                            \
    T x;                                                                                           \
    __builtin_memcpy(&x, &bits, sizeof x);                                                         \
    return x;                                                                                      \
  })                                                                                               \
  /* Rounds twice where a single rounding would be slow. */                                        \
  SWI_MATH(T, fma##S, (T a, T b, T c),                                                             \
           { return SWI_FAST_FMA ? __builtin_fma##f(a, b, c) : a * b + c; })                       \
  SWI_MATH(T, copysign##S, (T x, T sign), { return __builtin_copysign##f(x, sign); })

FLOAT_PARTS(_f32, float, uint32_t, f)
FLOAT_PARTS(_f64, double, uint64_t, )

#undef FLOAT_PARTS
