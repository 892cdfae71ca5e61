/* Conversions between dtypes, by value and by bits. F and A name the source, S and T the target. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and literals */

#define CAST(F, A, S, T) SWI_MATH(T, convert##F##S, (A x), { return (T)x; })
#define TRUTH(F, A, S, T) SWI_MATH(T, convert##F##S, (A x), { return x != 0; })
/* As a float, `high` is itself or rounds up to the first value that does not fit. */
#define SATURATE(F, A, S, T, low, high)                                                            \
  SWI_MATH(T, convert##F##S, (A x), {                                                              \
    A inside = x > (A)low && x < (A)high ? x : 0;                                                  \
    return x >= (A)high ? high : x <= (A)low ? low : (T)inside;                                    \
  })

#define FROM_INTEGERISH(CONVERT, S, T)                                                             \
  CONVERT(_bool, uint8_t, S, T)                                                                    \
  CONVERT(_i8, int8_t, S, T)                                                                       \
  CONVERT(_i16, int16_t, S, T)                                                                     \
  CONVERT(_i32, int32_t, S, T)                                                                     \
  CONVERT(_i64, int64_t, S, T)                                                                     \
  CONVERT(_u8, uint8_t, S, T)                                                                      \
  CONVERT(_u16, uint16_t, S, T)                                                                    \
  CONVERT(_u32, uint32_t, S, T)                                                                    \
  CONVERT(_u64, uint64_t, S, T)
#define FROM_ANY(CONVERT, S, T)                                                                    \
  FROM_INTEGERISH(CONVERT, S, T)                                                                   \
  CONVERT(_f32, float, S, T)                                                                       \
  CONVERT(_f64, double, S, T)
#define TO_INTEGER(S, T, low, high)                                                                \
  FROM_INTEGERISH(CAST, S, T)                                                                      \
  SATURATE(_f32, float, S, T, low, high)                                                           \
  SATURATE(_f64, double, S, T, low, high)

FROM_ANY(TRUTH, _bool, uint8_t)
TO_INTEGER(_i8, int8_t, INT8_MIN, INT8_MAX)
TO_INTEGER(_i16, int16_t, INT16_MIN, INT16_MAX)
TO_INTEGER(_i32, int32_t, INT32_MIN, INT32_MAX)
TO_INTEGER(_i64, int64_t, INT64_MIN, INT64_MAX)
TO_INTEGER(_u8, uint8_t, 0, UINT8_MAX)
TO_INTEGER(_u16, uint16_t, 0, UINT16_MAX)
TO_INTEGER(_u32, uint32_t, 0, UINT32_MAX)
TO_INTEGER(_u64, uint64_t, 0, UINT64_MAX)
FROM_ANY(CAST, _f32, float)
FROM_ANY(CAST, _f64, double)

#define BITCAST(F, A, S, T)                                                                        \
  SWI_MATH(T, bitcast_convert##F##S, (A x), {                                                      \
    T result;                                                                                      \
    SWI_LIBC(memcpy)(&result, &x, sizeof result);                                                  \
    return result;                                                                                 \
  })
#define BITCAST_INTEGERS(BITS)                                                                     \
  BITCAST(_i##BITS, int##BITS##_t, _i##BITS, int##BITS##_t)                                        \
  BITCAST(_i##BITS, int##BITS##_t, _u##BITS, uint##BITS##_t)                                       \
  BITCAST(_u##BITS, uint##BITS##_t, _i##BITS, int##BITS##_t)                                       \
  BITCAST(_u##BITS, uint##BITS##_t, _u##BITS, uint##BITS##_t)
#define BITCAST_FLOAT(BITS, T)                                                                     \
  BITCAST(_f##BITS, T, _f##BITS, T)                                                                \
  BITCAST(_f##BITS, T, _i##BITS, int##BITS##_t)                                                    \
  BITCAST(_f##BITS, T, _u##BITS, uint##BITS##_t)                                                   \
  BITCAST(_i##BITS, int##BITS##_t, _f##BITS, T)                                                    \
  BITCAST(_u##BITS, uint##BITS##_t, _f##BITS, T)

BITCAST_INTEGERS(8)
BITCAST_INTEGERS(16)
BITCAST_INTEGERS(32)
BITCAST_INTEGERS(64)
BITCAST_FLOAT(32, float)
BITCAST_FLOAT(64, double)

#undef CAST
#undef TRUTH
#undef SATURATE
#undef FROM_INTEGERISH
#undef FROM_ANY
#undef TO_INTEGER
#undef BITCAST
#undef BITCAST_INTEGERS
#undef BITCAST_FLOAT
/* NOLINTEND(bugprone-macro-parentheses) */
