/* Custom calls, by which a running XLA program hands a statement back to the library: a
 * factorisation or a large product to its kernel, and a print to the printer.
 *
 *   q, r = qr(a)   ==>   stablehlo.custom_call @swage_kernel(a) {params = [...], primitive = "qr"}
 *
 * The statement travels as attributes, which pjrt/handlers.c reads back. So its parameters must
 * be integers or lists of them. It may have any number of operands and results. */
#include <assert.h>

#include "backend/stablehlo/rules.h"
#include "backend/stablehlo/stablehlo.h"

static void put_field(swi_hlo *hlo, const swi_params *params, const swi_field *field) {
  switch (field->kind) {
  case SWI_FIELD_BOOL: swi_hlo_put(hlo, "$d", (int)SWI_FIELD(bool, params, field)); break;
  case SWI_FIELD_DTYPE: swi_hlo_put(hlo, "$d", (int)SWI_FIELD(sw_dtype, params, field)); break;
  case SWI_FIELD_INT:
  case SWI_FIELD_AXIS: swi_hlo_put(hlo, "$d", SWI_FIELD(int, params, field)); break;
  case SWI_FIELD_INTS:
  case SWI_FIELD_AXES: {
    sw_ints list = SWI_FIELD(sw_ints, params, field);
    swi_hlo_put(hlo, list.count ? "$d, $l" : "$d", list.count, list);
    break;
  }
  default: assert(!"a field that a custom call can carry");
  }
}

/* Leaves the attributes open. */
static void begin_call(swi_hlo *hlo, const char *target, const swi_stmt *stmt,
                       swi_hlo_values operands, swi_hlo_values results) {
  swi_hlo_define(hlo, results);
  swi_hlo_put(hlo,
              "stablehlo.custom_call @$s($V) {api_version = 4 : i32, "
              "backend_config = {params = array<i64",
              target, operands);
  const swi_field *fields = swi_prims[stmt->prim].fields;
  for (int i = 0; fields && fields[i].name; i++) {
    swi_hlo_put(hlo, i ? ", " : ": ");
    put_field(hlo, stmt->params, &fields[i]);
  }
  swi_hlo_put(hlo, ">, primitive = \"$s\"}", swi_prims[stmt->prim].name);
}

/* Without this XLA may choose any layout. */
static void put_row_major(swi_hlo *hlo, const char *attribute, swi_hlo_values values) {
  swi_hlo_put(hlo, ", $s = [", attribute);
  for (int i = 0; i < values.count; i++) {
    swi_axes order = {.count = values.items[i].shape.count};
    for (int axis = 0; axis < order.count; axis++) order.items[axis] = order.count - 1 - axis;
    swi_hlo_put(hlo, order.count ? "$sdense<[$l]>" : "$sdense<>", i ? ", " : "", swi_ints(&order));
    swi_hlo_put(hlo, " : tensor<$dxindex>", order.count);
  }
  swi_hlo_put(hlo, "]");
}

static void end_call(swi_hlo *hlo, swi_hlo_values operands, swi_hlo_values results) {
  put_row_major(hlo, "operand_layouts", operands);
  put_row_major(hlo, "result_layouts", results);
  swi_hlo_put(hlo, "} : ($T) -> ($T)", operands, results);
}

void swi_hlo_call_kernel(swi_hlo *hlo, const swi_hlo_use *use) {
  begin_call(hlo, SWI_KERNEL_CALL, use->stmt, swi_hlo_operands(use), swi_hlo_results(use));
  end_call(hlo, swi_hlo_operands(use), swi_hlo_results(use));
}

/* A side effect keeps the call, but only the token keeps its place. */
void swi_hlo_lower_print(swi_hlo *hlo, const swi_hlo_use *use) {
  if (hlo->standalone) return;
  swi_hlo_value pair[] = {hlo->token, use->in[0]};
  swi_hlo_values operands = {2, pair}, result = swi_hlo_one(&hlo->token);
  begin_call(hlo, SWI_PRINT_CALL, use->stmt, operands, result);
  swi_hlo_put(hlo, ", has_side_effect = true");
  end_call(hlo, operands, result);
}
