/* Expanding a macro once for each dtype of a set, as X(dtype, suffix, C type, arguments...).
 *
 * The sets are those of ir/type.h, and the suffixes those of backend/math. */
#ifndef SWI_KERNELS_DTYPES_H
#define SWI_KERNELS_DTYPES_H

#define SWI_EACH_BOOLS(X, ...) X(SW_BOOL, _bool, uint8_t, __VA_ARGS__)
#define SWI_EACH_WORDS(X, ...) X(SW_U64, _u64, uint64_t, __VA_ARGS__)
#define SWI_EACH_SIGNED_INTS(X, ...)                                                               \
  X(SW_I8, _i8, int8_t, __VA_ARGS__)                                                               \
  X(SW_I16, _i16, int16_t, __VA_ARGS__)                                                            \
  X(SW_I32, _i32, int32_t, __VA_ARGS__)                                                            \
  X(SW_I64, _i64, int64_t, __VA_ARGS__)
#define SWI_EACH_UNSIGNED_INTS(X, ...)                                                             \
  X(SW_U8, _u8, uint8_t, __VA_ARGS__)                                                              \
  X(SW_U16, _u16, uint16_t, __VA_ARGS__)                                                           \
  X(SW_U32, _u32, uint32_t, __VA_ARGS__)                                                           \
  X(SW_U64, _u64, uint64_t, __VA_ARGS__)
#define SWI_EACH_FLOATS(X, ...)                                                                    \
  X(SW_F32, _f32, float, __VA_ARGS__)                                                              \
  X(SW_F64, _f64, double, __VA_ARGS__)

#define SWI_EACH_INTEGERS(...) SWI_EACH_SIGNED_INTS(__VA_ARGS__) SWI_EACH_UNSIGNED_INTS(__VA_ARGS__)
#define SWI_EACH_INTEGERISH(...) SWI_EACH_BOOLS(__VA_ARGS__) SWI_EACH_INTEGERS(__VA_ARGS__)
#define SWI_EACH_SIGNED(...) SWI_EACH_SIGNED_INTS(__VA_ARGS__) SWI_EACH_FLOATS(__VA_ARGS__)
#define SWI_EACH_NUMERIC(...) SWI_EACH_INTEGERS(__VA_ARGS__) SWI_EACH_FLOATS(__VA_ARGS__)
#define SWI_EACH_ANY(...) SWI_EACH_BOOLS(__VA_ARGS__) SWI_EACH_NUMERIC(__VA_ARGS__)

#endif
