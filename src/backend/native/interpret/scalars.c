/* Translates what works on one element at a time: operations, addresses, loads and stores, and the
 * counting of loops. */
#include <math.h>

#include "backend/native/interpret/translator.h"

static swi_opcode opcode_to(swi_movement movement, const swi_instr *instr) {
  int by_width = __builtin_ctz((unsigned)swi_width_of(instr));
  return (swi_opcode)(SWI_OP_MOVE_u8 + by_width * SWI_MOVEMENTS + (int)movement);
}

/* Instruction selection */

enum { LEFT, RIGHT, PAIRED_PRIMS = SWI_MUL + 1 };

/* Opcodes are never 0 here, so that stands for none. */
#define UNARY(prim, dtype, name, S, R) .plain[SWI_##prim][dtype] = SWI_OP_##prim##S,
#define BINARY UNARY
#define CONVERT(dtype, result, S, R) .convert[dtype][result] = SWI_OP_CONVERT##S##R,
#define FMA(dtype, S) .fma[dtype] = {SWI_OP_FMA##S, SWI_OP_MUL_FMA##S, SWI_OP_FMA_FMA##S},
#define PAIR(inner, outer, side, dtype, first, second, S)                                          \
  .pair[SWI_##inner][SWI_##outer][side][dtype] = SWI_OP_##inner##_##outer##_##side##S,
static const struct {
  uint8_t plain[SWI_PRIM_COUNT][SWI_DTYPE_END], convert[SWI_DTYPE_END][SWI_DTYPE_END];
  uint8_t fma[SWI_DTYPE_END][3], pair[PAIRED_PRIMS][PAIRED_PRIMS][2][SWI_DTYPE_END];
} opcodes = {
#include "backend/native/interpret/scalar_ops.def"
};
_Static_assert(SWI_OPCODE_COUNT <= UINT8_MAX, "the table holds bytes");

static swi_opcode opcode_of(const swi_instr *op, const swi_instr *inner, sw_dtype last) {
  if (op->kind == SWI_INSTR_FMA)
    return opcodes.fma[op->dtype][!inner ? 0 : inner->kind == SWI_INSTR_OP ? 1 : 2];
  if (inner) {
    int side = op->prim == SWI_SUB && inner == op->arg[1] ? RIGHT : LEFT;
    return opcodes.pair[inner->prim][op->prim][side][op->dtype];
  }
  if (op->prim == SWI_STOP_GRADIENT || op->prim == SWI_BITCAST) return opcode_to(SWI_MOVE, op);
  if (op->prim == SWI_IFELSE) return opcode_to(SWI_SELECT, op);
  int own =
      op->prim == SWI_CONVERT ? opcodes.convert[last][op->dtype] : opcodes.plain[op->prim][last];
  return own ? (swi_opcode)own : SWI_OP_APPLY;
}

swi_selection swi_select_instruction(const swi_translator *t, const swi_instr *op) {
  const swi_instr *inner = swi_usage_of(t, op)->inner;
  swi_selection s = {0};
  for (int k = 0; k < 3 && inner && inner->arg[k]; k++) s.operands[s.count++] = inner->arg[k];
  for (int k = 0; k < 3 && op->arg[k]; k++)
    if (op->arg[k] != inner) s.operands[s.count++] = op->arg[k];
  sw_dtype last = s.operands[s.count - 1]->dtype;
  s.opcode = opcode_of(op, inner, last);
  if (inner || op->kind == SWI_INSTR_FMA)
    s.loop = t->machine->loops[s.opcode];
  else
    s.loop = swi_loop_for(op->prim == SWI_BITCAST ? SWI_STOP_GRADIENT : op->prim, last, op->dtype);
  return s;
}

static void translate_op(swi_translator *t, const swi_instr *op) {
  swi_selection s = swi_select_instruction(t, op);
  int32_t words[7] = {s.opcode, swi_register_of(t, op)};
  for (int k = 0; k < s.count; k++) words[2 + k] = swi_register_of(t, s.operands[k]);
  if (s.opcode != SWI_OP_APPLY) {
    swi_put_words(t, 2 + s.count, words);
    return;
  }
  for (int k = 1; k < 5; k++) words[k] = swi_address_preset(t, words[k]);
  words[5] = swi_loop_preset(t, s.loop);
  words[6] = swi_integer_preset(t, 1);
  swi_put_words(t, 7, words);
}

/* Addresses */

/* start + index * stride, as registers. */
typedef struct {
  int start, index, stride;
} address;

static int advance(swi_translator *t, int out, address a) {
  SWI_PUT(t, SWI_OP_ADVANCE, out, a.start, a.index, a.stride);
  return out;
}

/* Adds up all terms but the last, which a load or store adds itself. */
static address address_of(swi_translator *t, const swi_instr *instr, swi_affine at) {
  int zero = swi_integer_preset(t, 0);
  address a = {instr->slab ? swi_element_preset(t, instr->slab, at.constant)
                           : swi_integer_preset(t, at.constant),
               zero, zero};
  for (int k = 0; k < at.n_terms; k++) {
    int index = swi_register_of(t, at.terms[k].value);
    if (index == zero) continue;
    if (a.index != zero) a.start = advance(t, swi_lease(t, instr->position), a);
    a.index = index;
    a.stride = swi_integer_preset(t, at.terms[k].factor * (instr->slab ? swi_width_of(instr) : 1));
  }
  return a;
}

static int sum_of(swi_translator *t, address a, int position) {
  return a.index == a.stride && a.index == swi_integer_preset(t, 0)
             ? a.start
             : advance(t, swi_lease(t, position), a);
}

int swi_translate_affine(swi_translator *t, const swi_instr *instr, swi_affine at) {
  return sum_of(t, address_of(t, instr, at), instr->position);
}

void swi_put_strip_op(swi_translator *t, swi_strip_op op) {
  swi_strip_op *kept = SWI_UNIT_NEW(t->unit, swi_strip_op, 1);
  *kept = op;
  SWI_PUT(t, SWI_OP_STRIP, swi_pointer_preset(t, kept));
}

#ifdef SWI_VERIFY_GRAPHS
enum { CHECKS_BOUNDS = true };
#else
enum { CHECKS_BOUNDS = false };
#endif

void swi_put_bounds_check(swi_translator *t, swi_strip_op op, const swi_slab *slab) {
  if (!CHECKS_BOUNDS) return;
  op.run = swi_strip_check;
  op.in = swi_element_preset(t, slab, 0);
  op.out = swi_element_preset(t, slab, slab->count);
  swi_put_strip_op(t, op);
}

/* `value` is the register that is loaded or stored. */
static void translate_access(swi_translator *t, const swi_instr *access, int value) {
  bool loads = access->kind == SWI_INSTR_LOAD;
  if (access->slab->home == SWI_SLAB_VARIABLE) {
    int cell = swi_cell_register(t, access->slab);
    if (cell != value)
      SWI_PUT(t, opcode_to(SWI_MOVE, access), loads ? value : cell, loads ? cell : value);
    return;
  }
  address a = address_of(t, access, access->at);
  if (CHECKS_BOUNDS && access->at.n_terms > 0) {
    int one = swi_integer_preset(t, 1), start = sum_of(t, a, access->position);
    swi_put_bounds_check(t, (swi_strip_op){.rows = one, .columns = one, .at.start = start},
                         access->slab);
  }
  SWI_PUT(t, opcode_to(loads ? SWI_LOAD : SWI_STORE, access), value, a.start, a.index, a.stride);
}

static void translate_store(swi_translator *t, const swi_instr *store) {
  if (store->arg[1]) SWI_PUT(t, SWI_OP_JUMP_UNLESS, swi_register_of(t, store->arg[1]), 0);
  int guarded = swi_label(t);
  translate_access(t, store, swi_register_of(t, store->arg[0]));
  if (store->arg[1]) swi_land_jump(t, guarded);
}

void swi_translate_scalar(swi_translator *t, const swi_instr *instr) {
  if (swi_usage_of(t, instr)->is_inner) return;
  switch (instr->kind) {
  case SWI_INSTR_STORE: translate_store(t, instr); break;
  case SWI_INSTR_LOAD: translate_access(t, instr, swi_register_of(t, instr)); break;
  case SWI_INSTR_AFFINE: {
    address a = address_of(t, instr, instr->at);
    advance(t, swi_register_of(t, instr), a);
    break;
  }
  default: translate_op(t, instr);
  }
}

/* Loops */

swi_counted_loop swi_open_loop(swi_translator *t, const swi_instr *owner, const swi_instr *axis,
                               int64_t step) {
  swi_counted_loop loop = {.axis = swi_register_of(t, axis), .step = swi_integer_preset(t, step)};
  loop.end = axis == owner->limited ? swi_register_of(t, owner->arg[0])
                                    : swi_integer_preset(t, axis->extent);
  SWI_PUT(t, SWI_OP_ENTER, loop.axis, loop.end, 0);
  loop.start = swi_label(t);
  t->n_loops++;
  return loop;
}

void swi_close_loop(swi_translator *t, swi_counted_loop loop, double cost) {
  SWI_PUT(t, SWI_OP_REPEAT, loop.axis, loop.step, loop.end,
          swi_integer_preset(t, (int64_t)fmin(cost, 1e9)));
  SWI_PUT(t, loop.start - swi_label(t));
  swi_land_jump(t, loop.start);
  t->n_loops--;
}
