/* The interpreter's machine: its registers and its instructions.
 *
 * An instruction is a run of 32-bit words: an opcode, then the numbers of registers. A register
 * holds one scalar or one address. Those numbered from 1 up are variables. Those from -1 down are
 * presets, which are filled before the first instruction: constants, and addresses in the run's
 * memory. So no instruction has an immediate operand, but for the distance of a jump.
 *
 *   loop i1 < 9 {                 enter i1, 9, done
 *     v2: f64 = p0[i1]            again: load8 r2, &p0, i1, 8
 *     v3: f64 = c4                       mul_add_f64 c4, c4, 0.5, r2
 *     v5: f64 = mul(v3, 0.5)             repeat i1, 1, 9, cost, again
 *     v6: f64 = add(v5, v2)       done:
 *     c4 = v6
 *   }
 */
#ifndef SWI_NATIVE_BYTECODE_H
#define SWI_NATIVE_BYTECODE_H

#include "backend/native/frame.h"
#include "backend/native/interpret/strip_ops.h"

/* The operands of each. A jump comes last, and counts words from itself.
 *
 *   RETURN
 *   JUMP         jump
 *   JUMP_UNLESS  test, jump
 *   ENTER        axis, end, jump                  zeroes the axis; jumps unless it is below `end`
 *   REPEAT       axis, step, end, cost, jump      advances it; jumps if it is still below
 *   ADVANCE      out, start, index, stride        out = start + index * stride
 *   APPLY        out, a, b, c, loop, count        a loop of the kernels, on addresses
 *   STRIP        operation                        a swi_strip_op
 *   KERNEL       number, arrays                   as the services of frame.h
 *   MULTIPLY     number, limit, a, b, c
 *   PARALLEL     chunks, bytecode
 *   SORT         rows, length, keys, order, spare */
/* clang-format off */
#define SWI_CONTROL_OPCODES(X)                                                                     \
  X(RETURN) X(JUMP) X(JUMP_UNLESS) X(ENTER) X(REPEAT) X(ADVANCE) X(APPLY) X(STRIP) X(KERNEL)       \
  X(MULTIPLY) X(PARALLEL) X(SORT)
/* clang-format on */

/* For each width of an element, in this order:
 *
 *   MOVE         out, value
 *   SELECT       out, test, yes, no
 *   LOAD         out, start, index, stride        from the address that ADVANCE would give
 *   STORE        value, start, index, stride */
typedef enum { SWI_MOVE, SWI_SELECT, SWI_LOAD, SWI_STORE, SWI_MOVEMENTS } swi_movement;

/* The rest take their result, then their operands. */
#define SWI_NAME(name) SWI_OP_##name,
#define SWI_WIDTH(width, S, T) SWI_OP_MOVE##S, SWI_OP_SELECT##S, SWI_OP_LOAD##S, SWI_OP_STORE##S,
#define UNARY(prim, dtype, name, S, R) SWI_OP_##prim##S,
#define BINARY UNARY
#define CONVERT(dtype, result, S, R) SWI_OP_CONVERT##S##R,
#define FMA(dtype, S) SWI_OP_FMA##S, SWI_OP_MUL_FMA##S, SWI_OP_FMA_FMA##S,
#define PAIR(inner, outer, side, dtype, first, second, S) SWI_OP_##inner##_##outer##_##side##S,
typedef enum {
  SWI_CONTROL_OPCODES(SWI_NAME) SWI_EACH_WIDTH(SWI_WIDTH)
#include "backend/native/interpret/scalar_ops.def"
      SWI_OPCODE_COUNT
} swi_opcode;
#undef SWI_NAME
#undef SWI_WIDTH

/* What a preset counts from. Argument number i is SWI_FROM_ARGUMENT + i. */
enum {
  SWI_FROM_ZERO,
  SWI_FROM_SHARED,
  SWI_FROM_OWN,
  SWI_FROM_STRIPS,
  SWI_FROM_REGISTERS,
  SWI_FROM_ARGUMENT
};

typedef struct {
  int base;
  swi_register offset;
} swi_preset;

/* The entry, or the body of a parallel loop, which finds its chunk in register 1. */
typedef struct swi_bytecode {
  const int32_t *words;
  const swi_preset *presets; /* of registers -1, -2 and so on */
  int n_presets;
  size_t strips, registers; /* where those start in a thread's own memory; the second is number 0 */
} swi_bytecode;

/* The machine, as compiled for one instruction set. */
typedef struct {
  swi_entry *entry;                   /* runs frame->bytecode */
  swi_loop *loops[SWI_OPCODE_COUNT];  /* the fmas and the pairs, for APPLY */
  swi_dealer *deal[2][SWI_DTYPE_END]; /* for add and mul of floats, by swi_combiner() */
} swi_machine;

extern const swi_machine swi_baseline_machine, swi_avx2_machine, swi_avx512_machine;

#endif
