/* Transposes of elementwise primitives. */
#include "runtime/promote.h"
#include "transform/transpose/rules.h"

static sw_value transpose_add(const swi_transposition *t, int operand) {
  (void)operand;
  return t->ct;
}

static sw_value transpose_sub(const swi_transposition *t, int operand) {
  return operand == 0 ? t->ct : swi_unary(SWI_NEGATE, t->ct);
}

static sw_value transpose_negate(const swi_transposition *t, int operand) {
  (void)operand;
  return swi_unary(SWI_NEGATE, t->ct);
}

static sw_value transpose_scale(const swi_transposition *t, int operand) {
  return swi_binary(SWI_SCALE, t->ct, t->in[1 - operand]);
}

/* Linear in the dividend. */
static sw_value transpose_div(const swi_transposition *t, int operand) {
  (void)operand;
  return swi_binary(SWI_SCALE, t->ct, swi_binary(SWI_DIV, swi_full_like(t->ct, 1), t->in[1]));
}

static sw_value transpose_ifelse(const swi_transposition *t, int operand) {
  sw_value zeros = swi_zeros(swi_operand_type(t, operand));
  return operand == 1 ? swi_ternary(SWI_IFELSE, t->in[0], t->ct, zeros)
                      : swi_ternary(SWI_IFELSE, t->in[0], zeros, t->ct);
}

static sw_value transpose_convert(const swi_transposition *t, int operand) {
  return swi_convert(t->ct, swi_operand_type(t, operand)->dtype);
}

const swi_transpose_rule swi_transpose_elementwise[SWI_PRIM_COUNT] = {
    [SWI_ADD] = {.each = transpose_add},       [SWI_SUB] = {.each = transpose_sub},
    [SWI_NEGATE] = {.each = transpose_negate}, [SWI_SCALE] = {.each = transpose_scale},
    [SWI_MUL] = {.each = transpose_scale},     [SWI_DIV] = {.each = transpose_div},
    [SWI_IFELSE] = {.each = transpose_ifelse}, [SWI_CONVERT] = {.each = transpose_convert},
};
