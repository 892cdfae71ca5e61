/* Runs bytecode. The includer defines MACHINE, the name of the swi_machine, and what loop.inc needs.
 *
 * Each instruction ends in a jump of its own to the next one's code (threaded code), which lets the
 * processor predict each of them apart. A run of equal instructions is a plain loop, whose branch
 * costs less than such a jump, and tells the predictor where in the program it is. */
#include "backend/kernels/loop.inc"

#define LEFT(outer, inner, c) outer(inner, c)
#define RIGHT(outer, inner, c) outer(c, inner)

static swi_register *load_presets(const swi_bytecode *code, const swi_frame *f) {
  swi_register *r = (void *)(f->own + code->registers);
  const void *const bases[] = {[SWI_FROM_ZERO] = NULL,
                               [SWI_FROM_SHARED] = f->shared,
                               [SWI_FROM_OWN] = f->own,
                               [SWI_FROM_STRIPS] = f->own + code->strips,
                               [SWI_FROM_REGISTERS] = r};
  for (int i = 0; i < code->n_presets; i++) {
    swi_preset p = code->presets[i];
    const void *base =
        p.base < SWI_FROM_ARGUMENT ? bases[p.base] : f->arrays[p.base - SWI_FROM_ARGUMENT];
    r[-1 - i].address = (uintptr_t)base + p.offset.address;
  }
  return r;
}

#define R(k) r[pc[k]]
#define NEXT(words) __extension__({ goto *handlers[*(pc += (words))]; })
#define JUMP_BY(k) NEXT((k) + pc[k])
#define ADDRESS() ((swi_register){R(2).address + R(3).address * R(4).address})

static int run(swi_frame *f, int64_t chunk) {
#define LABEL(name) [SWI_OP_##name] = __extension__ &&do_##name,
#define WIDTH(width, S, T) LABEL(MOVE##S) LABEL(SELECT##S) LABEL(LOAD##S) LABEL(STORE##S)
#define UNARY(prim, dtype, name, S, R) LABEL(prim##S)
#define BINARY UNARY
#define CONVERT(dtype, result, S, R) LABEL(CONVERT##S##R)
#define FMA(dtype, S) LABEL(FMA##S) LABEL(MUL_FMA##S) LABEL(FMA_FMA##S)
#define PAIR(inner, outer, side, dtype, first, second, S) LABEL(inner##_##outer##_##side##S)
  static const void *const handlers[SWI_OPCODE_COUNT] = {
      SWI_CONTROL_OPCODES(LABEL) SWI_EACH_WIDTH(WIDTH)
#include "backend/native/interpret/scalar_ops.def"
  };
#undef WIDTH

  swi_register *r = load_presets(f->bytecode, f);
  const int32_t *pc = f->bytecode->words;
  r[1].as_i64 = chunk;
  NEXT(0);

do_RETURN:
  return 0;
do_JUMP:
  JUMP_BY(1);
do_JUMP_UNLESS:
  if (R(1).as_bool) NEXT(3);
  JUMP_BY(2);
do_ENTER:
  R(1).as_i64 = 0;
  if (R(2).as_i64 > 0) NEXT(4);
  JUMP_BY(3);
do_REPEAT:
  if (!SWI_LIKELY((f->fuel -= R(4).as_i64) >= 0) && f->poll(f)) return 1;
  if ((R(1).as_i64 += R(2).as_i64) >= R(3).as_i64) NEXT(6);
  JUMP_BY(5);
do_ADVANCE:
  R(1) = ADDRESS();
  NEXT(5);
do_APPLY:
  R(5).loop(R(6).as_i64, R(1).pointer, R(2).pointer, R(3).pointer, R(4).pointer);
  NEXT(7);
do_STRIP:
  ((const swi_strip_op *)R(1).pointer)->run(R(1).pointer, r);
  NEXT(2);
do_KERNEL:
  if (f->kernel(f, (int)R(1).as_i64, R(2).pointer)) return 1;
  NEXT(3);
do_MULTIPLY:
  if (f->multiply(f, (int)R(1).as_i64, R(2).as_i64, R(3).pointer, R(4).pointer, R(5).pointer))
    return 1;
  NEXT(6);
do_PARALLEL:
  f->bytecode = R(2).pointer;
  if (f->parallel(f, R(1).as_i64, run)) return 1;
  NEXT(3);
do_SORT:
  swi_sort_rows(R(1).as_i64, R(2).as_i64, R(3).pointer, R(4).pointer, R(5).pointer);
  NEXT(6);

#define STEP(name, words, statement)                                                               \
  do_##name : do statement;                                                                        \
  while (*(pc += (words)) == SWI_OP_##name);                                                       \
  NEXT(0);
#define COMPUTE(name, S, operands, value) STEP(name, 2 + (operands), R(1).as##S = value)
#define WIDTH(width, S, T)                                                                         \
  STEP(MOVE##S, 3, R(1).as##S = R(2).as##S)                                                        \
  STEP(SELECT##S, 5, R(1).as##S = R(4 - R(2).as_bool).as##S)                                       \
  STEP(LOAD##S, 5, SWI_LIBC(memcpy)(&R(1), ADDRESS().pointer, width))                                        \
  STEP(STORE##S, 5, SWI_LIBC(memcpy)(ADDRESS().pointer, &R(1), width))
  SWI_EACH_WIDTH(WIDTH)

#define IN(k, S) R((k) + 2).as##S
#define UNARY(prim, dtype, name, S, O) COMPUTE(prim##S, O, 1, swi_##name##S(IN(0, S)))
#define BINARY(prim, dtype, name, S, O) COMPUTE(prim##S, O, 2, swi_##name##S(IN(0, S), IN(1, S)))
#define CONVERT(dtype, result, S, O) COMPUTE(CONVERT##S##O, O, 1, swi_convert##S##O(IN(0, S)))
#define FMA(dtype, S)                                                                              \
  COMPUTE(FMA##S, S, 3, swi_fma##S(IN(0, S), IN(1, S), IN(2, S)))                                  \
  COMPUTE(MUL_FMA##S, S, 4, swi_fma##S(IN(2, S), IN(3, S), IN(0, S) * IN(1, S)))                   \
  COMPUTE(FMA_FMA##S, S, 5,                                                                        \
          swi_fma##S(IN(3, S), IN(4, S), swi_fma##S(IN(0, S), IN(1, S), IN(2, S))))
#define PAIR(inner, outer, side, dtype, first, second, S)                                          \
  COMPUTE(inner##_##outer##_##side##S, S, 3,                                                       \
          side(swi_##second##S, swi_##first##S(IN(0, S), IN(1, S)), IN(2, S)))
#include "backend/native/interpret/scalar_ops.def"
#undef WIDTH
}

static int enter(swi_frame *f) { return run(f, 0); }

/* Vectors */

#define TYPE(S) __typeof__((swi_register){0}.as##S)
#define LOOP_OF_THREE(name, dtype, S) LOOP(name, true, false, dtype, 3, TYPE(S), TYPE(S), TYPE(S))
#define UNARY(...)
#define BINARY(...)
#define CONVERT(...)
#define FMA(dtype, S) LOOP_OF_THREE(fma##S, dtype, S)
#define PAIR(inner, outer, side, dtype, first, second, S)                                          \
  SWI_ALWAYS_INLINE TYPE(S) swi_##first##_##second##_##side##S(TYPE(S) a, TYPE(S) b, TYPE(S) c) {  \
    return side(swi_##second##S, swi_##first##S(a, b), c);                                         \
  }                                                                                                \
  LOOP_OF_THREE(first##_##second##_##side##S, dtype, S)
#include "backend/native/interpret/scalar_ops.def"

/* The lanes are taken two vectors at a time, which then stay in registers. There are at least 8,
 * which is also the most that two vectors may hold here. */
#define DEAL(dtype, S, T, name, operator)                                                          \
  static int64_t deal_##name##S(const swi_strip_op *op, void *lanes, const void *terms, int64_t count) { \
    enum { HALF = VECTOR_BYTES / sizeof(T) >= 4 ? 4 : 2 };                                         \
    typedef T vector __attribute__((vector_size(HALF * sizeof(T)), aligned(sizeof(T)), may_alias)); \
    const int64_t n = op->lanes, dealt = count & -n;                                               \
    for (int64_t l = 0; l < n; l += 2 * HALF) {                                                    \
      vector *kept = (vector *)((T *)lanes + l), first = kept[0], second = kept[1];                \
      for (int64_t i = l; i < dealt; i += n) {                                                     \
        const vector *next = (const vector *)((const T *)terms + i);                               \
        first = first operator next[0];                                                            \
        second = second operator next[1];                                                          \
      }                                                                                            \
      kept[0] = first, kept[1] = second;                                                           \
    }                                                                                              \
    return dealt;                                                                                  \
  }
SWI_EACH_FLOATS(DEAL, add, +)
SWI_EACH_FLOATS(DEAL, mul, *)

#define LIST_DEAL(dtype, S, T, number, name) .deal[number][dtype] = deal_##name##S,
#define UNARY(...)
#define BINARY(...)
#define CONVERT(...)
#define FMA(dtype, S) .loops[SWI_OP_FMA##S] = loop_fma##S,
#define PAIR(inner, outer, side, dtype, first, second, S)                                          \
  .loops[SWI_OP_##inner##_##outer##_##side##S] = loop_##first##_##second##_##side##S,
const swi_machine MACHINE = {.entry = enter,
                             SWI_EACH_FLOATS(LIST_DEAL, 0, add) SWI_EACH_FLOATS(LIST_DEAL, 1, mul)
#include "backend/native/interpret/scalar_ops.def"
};
