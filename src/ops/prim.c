/* Elementwise primitives as callers reach them: by name, and with nothing promoted or broadcast. */
#include <swage/prim.h>

#include "ops/arguments.h"
#include "runtime/bind.h"

enum { MOST_OPERANDS = 3 };

/* The others are the library's own, or have a function because they take a parameter. */
static bool is_offered(swi_prim prim) {
  switch (prim) {
  case SWI_PRIM_COUNT:
  case SWI_SCALE:
  case SWI_CONVERT:
  case SWI_BITCAST:
  case SWI_ROUND_EVEN:
  case SWI_ROUND_AWAY:
  case SWI_STOP_GRADIENT:
  case SWI_THREEFRY: return false;
  default: return swi_is_elementwise(prim);
  }
}

static sw_value scalar_to_shape_of(sw_value x, sw_value like) {
  return sw_rank(x) == 0 ? swi_broadcast(x, sw_shape(like), SW_NONE) : x;
}

static sw_value apply(swi_prim prim, sw_value list) {
  const swi_list *given = swi_object_of(list, SW_KIND_LIST);
  if (!given) return swi_poison();
  int count = swi_prims[prim].n_operands;
  if (given->count != count)
    return swi_invalid("the number of operands must be %d, not %d", count, given->count);
  sw_value operands[MOST_OPERANDS] = {{0}};
  for (int i = 0; i < count; i++) operands[i] = given->items[i];
  int first = prim == SWI_IFELSE ? 1 : 0;
  SWI_NEED(swi_apply_promotion(SWI_BARE_COMMON, swi_prims[prim].dtypes, count - first,
                               operands + first));
  if (prim == SWI_IFELSE) operands[0] = scalar_to_shape_of(operands[0], operands[1]);
  for (int i = 1; prim == SWI_CLAMP && i < count; i++)
    operands[i] = scalar_to_shape_of(operands[i], operands[0]);
  return swi_bind1(prim, NULL, count, operands);
}

sw_value sw_prim(const char *name, sw_value operands) {
  static const char *const callers[] = {
#define PRIM(ID, name, ...) "prim_" #name,
#include "ir/prims.def"
  };
  swi_prim prim = name ? swi_prim_named(name) : SWI_PRIM_COUNT;
  if (is_offered(prim)) return SWI_OP(callers[prim], apply(prim, operands));
  return SWI_OP("prim", swi_invalid("no elementwise primitive is named \"%s\"", name ? name : ""));
}

static sw_value convert(sw_value x, sw_dtype dtype) {
  SWI_NEED(swi_require_dtype("`dtype`", dtype, SWI_ANY));
  return swi_convert(x, dtype);
}

sw_value sw_prim_convert(sw_value x, sw_dtype dtype) {
  return SWI_OP("prim_convert", convert(x, dtype));
}

static sw_value stop_gradient(sw_value tree) {
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  for (int i = 0; i < leaves.count; i++)
    leaves.items[i] = swi_unary(SWI_STOP_GRADIENT, leaves.items[i]);
  return swi_unflatten(tree, leaves.items);
}

sw_value sw_stop_gradient(sw_value x) { return SWI_OP("stop_gradient", stop_gradient(x)); }
