/* Reading a caller's linear system, and solving a triangular one. */
#include "ops/systems.h"

#include <swage/linalg.h>

#include "ops/elementwise.h"

sw_status swi_read_system(sw_value a, sw_value b, bool left, swi_system *system) {
  sw_value operands[] = {a, b};
  SWI_TRY(swi_apply_promotion(SWI_COMMON, SWI_NUMERIC, 2, operands));
  *system = (swi_system){swi_to_float(operands[0]), swi_to_float(operands[1]), -1};
  SWI_TRY(swi_require_square(system->a));
  int rank = sw_rank(a), free_axis = left ? rank - 1 : rank - 2;
  if (sw_rank(b) == rank - 1) {
    system->b = swi_insert_axis(system->b, free_axis, 1);
    system->added_axis = free_axis;
  }
  if (swi_failed(system->b)) return swi_failure();
  bool fits = sw_rank(system->b) == rank;
  for (int axis = 0; fits && axis < rank; axis++)
    fits = axis == free_axis || sw_size(a, axis) == sw_size(system->b, axis);
  if (fits) return SW_OK;
  return swi_refuse("the matrix and the right-hand side do not match: %s and %s",
                    swi_value_name(a).text, swi_value_name(b).text);
}

sw_value swi_shaped_as_given(const swi_system *system, sw_value solution) {
  return system->added_axis < 0 ? solution : swi_remove_axis(solution, system->added_axis);
}

static sw_value triangular_solve(sw_value a, sw_value b, const swi_params *params) {
  swi_system system;
  SWI_NEED(swi_read_system(a, b, params->triangular_solve.left, &system));
  const sw_value operands[] = {system.a, system.b};
  return swi_shaped_as_given(&system, swi_bind1(SWI_TRIANGULAR_SOLVE, params, 2, operands));
}

sw_value sw_triangular_solve(sw_value a, sw_value b, bool left, bool lower, bool unit_diag,
                             bool transpose) {
  swi_params params = {.triangular_solve = {left, lower, unit_diag, transpose}};
  return SWI_OP("triangular_solve", triangular_solve(a, b, &params));
}

static sw_value prim_triangular_solve(sw_value a, sw_value b, const swi_params *params) {
  sw_value operands[] = {a, b};
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, SWI_FLOATS, 2, operands));
  return swi_bind1(SWI_TRIANGULAR_SOLVE, params, 2, operands);
}

sw_value sw_prim_triangular_solve(sw_value a, sw_value b, bool left_side, bool lower,
                                  bool unit_diagonal, bool transpose_a) {
  swi_params params = {.triangular_solve = {left_side, lower, unit_diagonal, transpose_a}};
  return SWI_OP("prim_triangular_solve", prim_triangular_solve(a, b, &params));
}
