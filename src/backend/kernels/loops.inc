/* The loops of one instruction set, expanded from the rows of prims.def. The includer defines what
 * loop.inc needs, and:
 *
 *   ROWS                          the name of their list
 *   WANTED(prim, dtype, result)   which of them to compile */
#include "backend/kernels/loop.inc"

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
  ROW_##cls(ROW_##params, SWI_EACH_##dtypes, X, ID, name, cls, operands, traits)
#define ROW_ELEMENTWISE(by_params, ...) by_params(__VA_ARGS__)
#define ROW_STEPWISE ROW_ELEMENTWISE
#define ROW_PREDICATE ROW_ELEMENTWISE
#define ROW_SOURCE(...)
#define ROW_LINEAR(...)
#define ROW_GENERAL(...)
#define ROW_none(each, ...) each(__VA_ARGS__)
#define ROW_convert(...)

/* These have a branch for unusual arguments, and get their vectors from a shortcut, below. */
#define BRANCHES(prim)                                                                             \
  ((prim) == SWI_SIN || (prim) == SWI_COS || (prim) == SWI_TAN || (prim) == SWI_LGAMMA ||          \
   (prim) == SWI_DIGAMMA)

#define DEFINE(dtype, S, T, ID, name, cls, operands, traits)                                       \
  LOOP(name##S, SWI_HAS_VECTORS(SWI_##ID, dtype) && !BRANCHES(SWI_##ID),                           \
       (traits)&SWI_TRAIT_COSTLY, dtype, operands, RESULT_##cls(T), FIRST_##operands(name, T), T)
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

#define DEFINE_CONVERSION(from, F, A, to, S, T) LOOP(convert##F##S, 1, 0, to, 1, T, A, A)
CONVERSIONS(DEFINE_CONVERSION)

/* Runs `usual` on each block whose elements all allow it, and `any` on the others. */
__attribute__((unused)) static void take_shortcut(bool (*allows)(int64_t, const void *),
                                                  swi_loop *usual, swi_loop *any, size_t width,
                                                  int64_t count, char *out, const char *x) {
  enum { BLOCK = 256 };
  for (int64_t done = 0; done < count; done += BLOCK) {
    int64_t n = NARROWER(BLOCK, count - done);
    size_t at = (size_t)done * width;
    (n > 1 && allows(n, x + at) ? usual : any)(n, out + at, x + at, NULL, NULL);
  }
}

/* The functions for which BRANCHES() holds, and the test of their argument. */
#define SHORTCUTS(X)                                                                               \
  SWI_EACH_FLOATS(X, SIN, sin, angle)                                                              \
  SWI_EACH_FLOATS(X, COS, cos, angle)                                                              \
  SWI_EACH_FLOATS(X, TAN, tan, angle)                                                              \
  SWI_EACH_FLOATS(X, LGAMMA, lgamma, lgamma)                                                       \
  SWI_EACH_FLOATS(X, DIGAMMA, digamma, digamma)

#define DEFINE_SHORTCUT(dtype, S, T, ID, name, test)                                               \
  LOOP(usual_##name##S, 1, 1, dtype, 1, T, T, T)                                                   \
  static bool allows_##name##S(int64_t count, const void *a) {                                     \
    const T *x = a;                                                                                \
    int64_t whole = count & -(int64_t)WORDS;                                                       \
    int all = 1;                                                                                   \
    for (int64_t i = 0; i < whole; i++) all &= swi_is_usual_##test##S(x[i]);                       \
    EACH_SCALAR(i, whole, count) all &= swi_is_usual_##test##S(x[i]);                              \
    return all;                                                                                    \
  }                                                                                                \
  static void shortcut_##name##S(int64_t count, void *out, const void *a, const void *b,           \
                                 const void *c) {                                                  \
    (void)b, (void)c;                                                                              \
    take_shortcut(allows_##name##S, loop_usual_##name##S, loop_##name##S, sizeof(T), count, out,   \
                  a);                                                                              \
  }
SHORTCUTS(DEFINE_SHORTCUT)

/* A loop that no row names is not compiled. */
#define LISTED(prim, dtype, result, loop)                                                          \
  {prim, dtype, result, WANTED(prim, dtype, result) ? (loop) : NULL},
#define LIST(dtype, S, T, ID, name, ...) LISTED(SWI_##ID, dtype, dtype, loop_##name##S)
#define LIST_CONVERSION(from, F, A, to, S, T) LISTED(SWI_CONVERT, from, to, loop_convert##F##S)
#define LIST_SHORTCUT(dtype, S, T, ID, name, test)                                                 \
  LISTED(SWI_##ID, dtype, dtype, VECTOR_BYTES > 0 ? shortcut_##name##S : NULL)
#define PRIM(...) ROW(LIST, __VA_ARGS__)
const swi_loop_row ROWS[] = {
#include "ir/prims.def"
    CONVERSIONS(LIST_CONVERSION) SHORTCUTS(LIST_SHORTCUT){.prim = SWI_PRIM_COUNT}};
