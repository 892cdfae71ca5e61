/* Type promotion: choosing the dtype that operands share, and converting them to it, since
 * primitives take operands of one dtype. Arrays decide, by the join of their dtypes. A bare
 * value is weakly typed: it counts only if its category (bool, integer, float) is higher than
 * theirs.
 *
 *   i32 + f32   ==>   f32
 *   f32 + 2.5   ==>   f32
 *   i32 + 2.5   ==>   the default float
 *
 * The common dtype depends on a census of the operands, and so not on their order. */
#include "runtime/promote.h"

#include "runtime/ensure.h"
#include "runtime/trace.h"

/* What matters of some operands, whatever their order. */
typedef struct {
  sw_dtype floats, signed_ints, others; /* the widest array of each sort */
  sw_category bare;                     /* the highest */
} census;

static sw_status take_census(int count, const sw_value *operands, census *found) {
  *found = (census){0};
  for (int i = 0; i < count; i++) {
    const swi_operand *operand = swi_typed_of(operands[i]);
    if (!operand) return swi_failure();
    sw_dtype dtype = operand->type->dtype;
    sw_dtype *widest = swi_is_float(dtype)                    ? &found->floats
                       : swi_dtype_in(dtype, SWI_SIGNED_INTS) ? &found->signed_ints
                                                              : &found->others;
    if (!operand->bare && dtype > *widest) *widest = dtype;
    if (operand->bare && sw_dtype_category(dtype) > found->bare)
      found->bare = sw_dtype_category(dtype);
  }
  return SW_OK;
}

static sw_status common_target(sw_dtype fallback, int count, const sw_value *operands,
                               sw_dtype *target) {
  census found;
  SWI_TRY(take_census(count, operands, &found));
  *target = found.floats ? found.floats : swi_join_dtypes(found.signed_ints, found.others);
  if (!*target && found.signed_ints && found.bare != SW_FLOAT)
    return sw_common_dtype(found.signed_ints, found.others, target);
  if (!found.floats && !found.signed_ints && !found.others) *target = fallback;
  if (found.bare > sw_dtype_category(*target)) *target = swi_default_dtype(found.bare);
  return SW_OK;
}

static sw_status bare_common_target(int count, const sw_value *operands, sw_dtype *target) {
  sw_value model = operands[0];
  for (int i = count; i--;) {
    const swi_operand *operand = swi_typed_of(operands[i]);
    if (!operand) return swi_failure();
    if (!operand->bare) model = operands[i];
  }
  *target = sw_peek_dtype(model);
  for (int i = 0; i < count; i++) {
    sw_dtype dtype = sw_peek_dtype(operands[i]);
    bool bare = sw_bare_storage(operands[i]) != SW_NO_DTYPE;
    if (bare ? sw_dtype_category(dtype) != sw_dtype_category(*target) : dtype != *target)
      return swi_refuse("the operands must have the same dtype, but got %s and %s: convert one",
                        swi_value_name(model).text, swi_value_name(operands[i]).text);
  }
  return SW_OK;
}

static sw_status check_promotable(int count, const sw_value *operands, sw_dtype target) {
  for (int i = 0; i < count; i++) {
    const swi_operand *operand = swi_typed_of(operands[i]);
    if (!operand) return swi_failure();
    sw_dtype dtype = operand->type->dtype;
    if (operand->bare ? sw_dtype_category(dtype) > sw_dtype_category(target)
                      : swi_join_dtypes(dtype, target) != target)
      return swi_refuse("cannot promote %s to %s: convert it explicitly",
                        swi_value_name(operands[i]).text, sw_dtype_name(target));
  }
  return SW_OK;
}

sw_status swi_promotion_target(swi_promotion promotion, int count, const sw_value *operands,
                               sw_dtype *target) {
  if (count < 1) return swi_refuse("needs at least one operand");
  switch (promotion.kind) {
  case SWI_PROMOTE_COMMON: return common_target(promotion.dtype, count, operands, target);
  case SWI_PROMOTE_TO_FLOAT:
    SWI_TRY(common_target(promotion.dtype, count, operands, target));
    if (!swi_is_float(*target)) *target = swi_current.default_float;
    return SW_OK;
  case SWI_PROMOTE_BARE_COMMON: return bare_common_target(count, operands, target);
  case SWI_PROMOTE_LIKE_FIRST: *target = sw_peek_dtype(operands[0]); break;
  case SWI_PROMOTE_DTYPE: *target = promotion.dtype; break;
  }
  if (promotion.kind == SWI_PROMOTE_LIKE_FIRST && !*target) return swi_failure();
  SWI_TRY(swi_require_dtype("the target", *target, SWI_ANY));
  return promotion.coerce ? SW_OK : check_promotable(count, operands, *target);
}

sw_status swi_apply_promotion(swi_promotion promotion, unsigned allowed, int count,
                              sw_value *operands) {
  sw_dtype target = SW_NO_DTYPE;
  SWI_TRY(swi_promotion_target(promotion, count, operands, &target));
  SWI_TRY(swi_require_dtype(count == 1 ? "the operand" : "the operands", target, allowed));
  for (int i = 0; i < count; i++) {
    operands[i] = swi_convert(operands[i], target);
    SWI_TRY(sw_check(operands[i]));
  }
  return SW_OK;
}

static sw_value convert_typed(sw_value x, sw_dtype dtype) {
  if (sw_dtype_of(x) == dtype) return x;
  return swi_bind1(SWI_CONVERT, &(swi_params){.convert = {dtype}}, 1, &x);
}

/* The result of arithmetic on bare values, which the program checks as we do a known one.
 */
static sw_value convert_computed(const swi_operand *bare, sw_dtype dtype) {
  sw_value x = swi_trace_as_typed(bare);
  sw_dtype storage = bare->type->dtype, held = bare->node->type->dtype;
  if (swi_is_float(storage) || swi_is_float(dtype)) return convert_typed(x, dtype);
  if (swi_is_float(held))
    SWI_NEED(swi_ensure(swi_binary(SWI_EQ, x, x), 0, NULL, "%s cannot hold NA, which %s",
                        sw_dtype_name(dtype),
                        storage == SW_BOOL ? "a comparison with NA or NaN gives"
                                           : "R's integers also give where they overflow"));
  if (dtype != SW_BOOL && swi_join_dtypes(storage, dtype) != dtype)
    SWI_NEED(swi_ensure_fits(x, dtype));
  return convert_typed(x, dtype);
}

static sw_value convert_input(const swi_operand *input, sw_dtype dtype) {
  sw_dtype storage = input->type->dtype;
  bool direct = sw_dtype_category(storage) == sw_dtype_category(dtype) ||
                (swi_r_convention() && storage == SW_I32 && swi_is_float(dtype));
  return convert_typed(swi_trace_use_bare(input, direct ? dtype : storage), dtype);
}

sw_value swi_convert(sw_value x, sw_dtype dtype) {
  const swi_operand *operand = swi_operand_of(x);
  if (!operand) return swi_poison();
  if (!dtype) dtype = sw_peek_dtype(x);
  SWI_NEED(swi_require_dtype("the result", dtype, SWI_ANY));
  if (!operand->bare) return operand->type->dtype == dtype ? x : convert_typed(x, dtype);
  sw_value typed = operand->object.kind == SW_KIND_BARE ? swi_bare_at(x, dtype)
                   : operand->node                      ? convert_computed(operand, dtype)
                                                        : convert_input(operand, dtype);
  return dtype == SW_BOOL ? swi_note_no_nan(typed) : typed;
}

sw_value(sw_convert)(sw_value x, sw_dtype dtype) {
  return SWI_OP("convert", swi_convert_checked(x, dtype));
}
