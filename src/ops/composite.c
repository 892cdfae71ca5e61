/* Operations that are made of many primitives, run outside a trace in little memory. */
#include "ops/composite.h"

#include <math.h>

#include <swage/tree.h>

enum { FEWEST_RECORDED = 1 << 16 };

swi_trace *swi_open_composite(const char *name, double size) {
  swi_open_operation(name);
  sw_value no_argument;
  return size < FEWEST_RECORDED || sw_tracing() ? NULL : swi_trace_begin(sw_null(), &no_argument);
}

sw_value swi_leave_composite(swi_trace *recording, sw_value result) {
  if (!recording) return swi_leave(result);
  sw_graph graph = {swi_trace_end(recording, result, SWI_NOTHING).id};
  return swi_leave(sw_graph_call(graph, sw_null()));
}

double swi_most_elements(int count, const sw_value *operands) {
  double most = 0;
  for (int i = 0; i < count; i++) {
    const swi_object *object = swi_peek(operands[i]);
    if (object && (object->kind == SW_KIND_ARRAY || object->kind == SW_KIND_BARE))
      most = fmax(most, (double)swi_element_count(((const swi_operand *)object)->type));
  }
  return most;
}

double swi_elements_in(sw_ints shape) {
  double count = 1;
  for (int axis = 0; shape.items && axis < shape.count; axis++) count *= (double)shape.items[axis];
  return count;
}
