/* Vectors of T: loading and storing them in whole or in part, and transposing four by four. */

typedef T NAME(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));
typedef T NAME(quad) __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T)), may_alias));

#define VECTOR NAME(vector)
#define QUAD NAME(quad)
#define LANES ((int)(VECTOR_BYTES / sizeof(T)))
#define LOAD(from) (*(const VECTOR *)(from))
#define STORE(to, x) (*(VECTOR *)(to) = (x))
/* Subtracting zero changes no value, not even -0, so this compiles to a broadcast. */
#define SPLAT(x) ((x) - (VECTOR){0})

#ifndef MULADD
#define MULADD(a, b, c) ((a) * (b) + (c))
#endif

#ifndef MASK
#define MASK int
#define FIRST_LANES(count) (int)(count)
#define LOAD_SOME NAME(load_some)

SWI_ALWAYS_INLINE VECTOR NAME(load_some)(const T *from, int count) {
  if (count == LANES) return LOAD(from);
  VECTOR x = {from[0]};
  UNROLLED for (int lane = 1; lane < LANES - 1; lane++) x[lane] = lane < count ? from[lane] : 0;
  return x;
}
#endif

/* Stores the first `count` lanes of x[i] at to[i * stride], for each of some rows. */
SWI_ALWAYS_INLINE void NAME(store_first)(int rows, int64_t count, const VECTOR *x, T *to,
                                         int64_t stride) {
#ifdef STORE_SOME
  UNROLLED for (int i = 0; i < rows; i++) STORE_SOME(to + i * stride, FIRST_LANES(count), x[i]);
#else
  if (count == LANES) {
    UNROLLED for (int i = 0; i < rows; i++) STORE(to + i * stride, x[i]);
    return;
  }
  VECTOR spilt[SWI_TALLEST_TILE];
  UNROLLED for (int i = 0; i < rows; i++) spilt[i] = x[i];
  /* A piece for each binary digit of the count. */
  UNROLLED for (int piece = LANES / 2; piece > 0; piece /= 2) {
    if (!(count & piece)) continue;
    int64_t done = count & -2 * piece;
    UNROLLED for (int i = 0; i < rows; i++) {
      memcpy(to + i * stride + done, (const T *)&spilt[i] + done, piece * sizeof(T));
    }
  }
#endif
}

SWI_ALWAYS_INLINE VECTOR NAME(load)(const T *from, bool masked, MASK mask) {
  if (masked) return LOAD_SOME(from, mask);
  return LOAD(from);
}

SWI_ALWAYS_INLINE void NAME(transpose)(QUAD x[4]) {
  /* The first step interleaves pairs of rows, in the way that takes one instruction on x86-64. */
  enum { SECOND = sizeof(T) == 4 ? 1 : 2, THIRD = 3 - SECOND };
  QUAD ab = SHUFFLE(x[0], x[1], 0, 4, SECOND, 4 + SECOND);
  QUAD cd = SHUFFLE(x[2], x[3], 0, 4, SECOND, 4 + SECOND);
  QUAD other_ab = SHUFFLE(x[0], x[1], THIRD, 4 + THIRD, 3, 7);
  QUAD other_cd = SHUFFLE(x[2], x[3], THIRD, 4 + THIRD, 3, 7);
  x[0] = SHUFFLE(ab, cd, 0, 1, 4, 5);
  x[SECOND] = SHUFFLE(ab, cd, 2, 3, 6, 7);
  x[THIRD] = SHUFFLE(other_ab, other_cd, 0, 1, 4, 5);
  x[3] = SHUFFLE(other_ab, other_cd, 2, 3, 6, 7);
}
