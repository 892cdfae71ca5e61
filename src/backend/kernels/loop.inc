/* The shape of an elementwise loop: plain C, in a form that compilers vectorise. It runs over whole
 * vectors, and then the tail, which short counts spend most of their time in. The includer defines:
 *
 *   VECTOR_BYTES   0 to leave loops plain
 *   MASKS          whether it is cheap to load and store a part of a vector */

/* At -O2, gcc vectorises nothing before version 12, and little for Arm. Work that it moved into the
 * arms of a select would take more masks, and a short loop across two cache lines twice the time.
 */
#ifndef __clang__
#pragma GCC optimize("tree-vectorize", "vect-cost-model=cheap")
#pragma GCC optimize("no-tree-sink", "no-thread-jumps", "align-loops=32")
#pragma GCC optimize("fp-contract=off", "no-math-errno", "no-trapping-math")
#endif

#include "backend/kernels/dtypes.h"
#include "backend/math/scalar.h"

/* A loop that becomes one step on vectors, and one that stays scalar, since no compiler vectorises
 * assembly. */
#define EACH_LANE(i, lanes)                                                                        \
  SWI_INDEPENDENT SWI_PRAGMA(GCC unroll 1) for (int i = 0; i < (lanes); i++)
#define EACH_SCALAR(i, first, end)                                                                 \
  SWI_SCALAR for (int64_t i = first; i < (end); __extension__({ __asm__(""); }), i++)

typedef uint32_t word __attribute__((may_alias));
enum { WORDS = VECTOR_BYTES > 0 ? VECTOR_BYTES / sizeof(word) : 1 };

/* Runs `loop` on a part of a vector, by way of whole ones. A costly function's code is long, and
 * this spares it another copy. */
__attribute__((noinline, unused)) static void run_padded(swi_loop *loop, int64_t lanes, int words,
                                                         word *out, const word *a, const word *b) {
  _Alignas(64) word x[WORDS], y[WORDS];
  EACH_LANE(i, WORDS) {
    x[i] = i < words ? a[i] : 0;
    y[i] = i < words ? b[i] : 0;
  }
  loop(lanes, x, x, y, NULL);
  EACH_LANE(i, WORDS) {
    if (i < words) out[i] = x[i];
  }
}

/* The longest tails that are quickest as scalars. The next loop would have to wait for what was
 * stored under a mask. */
enum { FEW_CHEAP = 7, FEW_COSTLY = MASKS ? 1 : 3 };

#define IS_FLOAT(dtype) ((dtype) == SW_F32 || (dtype) == SW_F64)
#define NARROWER(a, b) ((a) < (b) ? (a) : (b))

/* R is the result's type, A that of the first operand and T that of the others. A step takes a
 * vector of the narrowest values in the loop, which for Threefry are half words. */
#define LOOP(function, vectors, costly, dtype, operands, R, A, T)                                  \
  static void loop_##function(int64_t count, void *out, const void *a, const void *b,              \
                              const void *c) {                                                     \
    enum {                                                                                         \
      NARROWEST = (costly) && !IS_FLOAT(dtype) ? 4 : NARROWER(sizeof(R), sizeof(A)),               \
      LANES = (vectors) ? VECTOR_BYTES / NARROWEST : 0,                                            \
      FEW = (costly) ? FEW_COSTLY : FEW_CHEAP,                                                     \
      PADDED = LANES > FEW + 1 && (costly) && IS_FLOAT(dtype),                                     \
      MASKED = LANES > FEW + 1 && MASKS && !PADDED                                                 \
    };                                                                                             \
    R *r = out; /* NOLINT(bugprone-macro-parentheses) */                                           \
    const A *x = a;                                                                                \
    const T *y = (operands) > 1 ? b : a, *z = (operands) > 2 ? c : a;                              \
    int64_t whole = count & -LANES, tail = count - whole;                                          \
    SWI_INDEPENDENT                                                                                \
    for (int64_t i = 0; i < whole; i++) r[i] = swi_##function ARGUMENTS_##operands;                \
    if (tail == 0) return;                                                                         \
    r += whole, x += whole, y += whole, z += whole;                                                \
    (void)z;                                                                                       \
    if (PADDED && tail > FEW) {                                                                    \
      run_padded(loop_##function, LANES, (int)((size_t)tail * sizeof(R) / sizeof(word)),           \
                 (word *)r, (const word *)x, (const word *)y);                                     \
    } else if (MASKED && tail > FEW) {                                                             \
      EACH_LANE(i, LANES) {                                                                        \
        if (i < (int)tail) r[i] = swi_##function ARGUMENTS_##operands;                             \
      }                                                                                            \
    } else {                                                                                       \
      EACH_SCALAR(i, 0, tail) r[i] = swi_##function ARGUMENTS_##operands;                          \
    }                                                                                              \
  }
#define ARGUMENTS_1 (x[i])
#define ARGUMENTS_2 (x[i], y[i])
#define ARGUMENTS_3 (x[i], y[i], z[i])
