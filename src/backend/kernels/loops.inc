/* A table of loops, expanded from the rows of prims.def. The includer defines TABLE, its name, and
 * VECTOR_BYTES, which is 0 to leave the loops plain. */
#include "backend/kernels/dtypes.h"
#include "backend/math/scalar.h"

/* A vector holds this many of the narrowest values in a loop, which may compute in 32 bits. */
#define NARROWER(a, b) ((a) < (b) ? (a) : (b))
#define LANES(R, A) (int64_t)(VECTOR_BYTES / NARROWER(NARROWER(sizeof(R), sizeof(A)), 4))

/* R is the result's type, A that of the first operand and T that of the others. */
#define LOOP(function, operands, R, A, T)                                                          \
  static void loop_##function(int64_t count, void *out, const void *a, const void *b,              \
                              const void *c) {                                                     \
    R *r = out; /* NOLINT(bugprone-macro-parentheses) */                                           \
    const A *x = a;                                                                                \
    const T *y = b, *z = c;                                                                        \
    (void)y, (void)z;                                                                              \
    int64_t whole = count & -LANES(R, A);                                                          \
    SWI_INDEPENDENT                                                                                \
    for (int64_t i = 0; i < whole; i++) r[i] = swi_##function ARGUMENTS_##operands;                \
    SWI_SCALAR                                                                                     \
    for (int64_t i = whole; i < count; i++) r[i] = swi_##function ARGUMENTS_##operands;            \
  }
#define ARGUMENTS_1 (x[i])
#define ARGUMENTS_2 (x[i], y[i])
#define ARGUMENTS_3 (x[i], y[i], z[i])

#define FIRST_1(name, T) T
#define FIRST_2(name, T) T
#define FIRST_3(name, T) FIRST_##name(T)
#define FIRST_clamp(T) T
#define FIRST_ifelse(T) uint8_t
#define RESULT_ELEMENTWISE(T) T
#define RESULT_STEPWISE(T) T
#define RESULT_PREDICATE(T) uint8_t

/* Expands X for each dtype of a row, if the row is elementwise and no conversion. */
#define ROW(X, ID, name, cls, operands, dtypes, params, traits)                                    \
  ROW_##cls(ROW_##params, SWI_EACH_##dtypes, X, ID, name, cls, operands)
#define ROW_ELEMENTWISE(by_params, ...) by_params(__VA_ARGS__)
#define ROW_STEPWISE ROW_ELEMENTWISE
#define ROW_PREDICATE ROW_ELEMENTWISE
#define ROW_SOURCE(...)
#define ROW_LINEAR(...)
#define ROW_GENERAL(...)
#define ROW_none(each, ...) each(__VA_ARGS__)
#define ROW_convert(...)

#define DEFINE(dtype, S, T, ID, name, cls, operands)                                               \
  LOOP(name##S, operands, RESULT_##cls(T), FIRST_##operands(name, T), T)
#define PRIM(...) ROW(DEFINE, __VA_ARGS__)
#include "ir/prims.def"

/* A macro cannot expand within itself, so the targets of conversions are listed again. */
#define CONVERSIONS(X)                                                                             \
  SWI_EACH_ANY(X, SW_BOOL, _bool, uint8_t)                                                         \
  SWI_EACH_ANY(X, SW_I8, _i8, int8_t)                                                              \
  SWI_EACH_ANY(X, SW_I16, _i16, int16_t)                                                           \
  SWI_EACH_ANY(X, SW_I32, _i32, int32_t)                                                           \
  SWI_EACH_ANY(X, SW_I64, _i64, int64_t)                                                           \
  SWI_EACH_ANY(X, SW_U8, _u8, uint8_t)                                                             \
  SWI_EACH_ANY(X, SW_U16, _u16, uint16_t)                                                          \
  SWI_EACH_ANY(X, SW_U32, _u32, uint32_t)                                                          \
  SWI_EACH_ANY(X, SW_U64, _u64, uint64_t)                                                          \
  SWI_EACH_ANY(X, SW_F32, _f32, float)                                                             \
  SWI_EACH_ANY(X, SW_F64, _f64, double)

#define DEFINE_CONVERSION(from, F, A, to, S, T) LOOP(convert##F##S, 1, T, A, A)
CONVERSIONS(DEFINE_CONVERSION)

#define LIST(dtype, S, T, ID, name, cls, operands) .of[SWI_##ID][dtype] = loop_##name##S,
#define LIST_CONVERSION(from, F, A, to, S, T) .convert[from][to] = loop_convert##F##S,
#define PRIM(...) ROW(LIST, __VA_ARGS__)
const swi_loop_table TABLE = {
#include "ir/prims.def"
    CONVERSIONS(LIST_CONVERSION)};
