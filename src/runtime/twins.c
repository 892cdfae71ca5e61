/* Keeping the result of an operation apart from its operands.
 *
 * An operation with nothing to do, such as a reshape to the same shape, returns its operand.
 * Donation spends a handle, so donating that result would spend the operand too. The caller gets a
 * twin instead: a new handle to the same buffer. */
#include <swage/function.h>

#include "runtime/array.h"
#include "runtime/registry.h"
#include "runtime/tree.h"
#include "runtime/watch.h"

/* Whether an array in `tree` can be reached other than through the caller's reference to it. */
static bool has_shared_array(sw_value tree, bool in_shared_list) {
  sw_kind kind = sw_kind_of(tree);
  if (kind != SW_KIND_ARRAY && kind != SW_KIND_LIST) return false;
  bool shared = in_shared_list || swi_is_shared(tree);
  if (kind == SW_KIND_ARRAY) return shared;
  const swi_list *list = swi_as_list(tree);
  for (int i = 0; i < list->count; i++)
    if (has_shared_array(list->items[i], shared)) return true;
  return false;
}

static sw_value twin(sw_value leaf) {
  const swi_operand *array = (const swi_operand *)swi_peek(leaf);
  if (array->object.kind != SW_KIND_ARRAY || !array->buffer) return leaf;
  sw_value handle;
  swi_operand *copy = swi_operand_new(SW_KIND_ARRAY, array->type, &handle);
  if (copy) {
    copy->placed = array->placed;
    copy->call = array->call;
    copy->nan = array->nan;
    copy->buffer = swi_buffer_retain(array->buffer);
  }
  return handle;
}

static sw_value twins(sw_value tree) {
  if (!swi_as_list(tree)) return twin(tree);
  swi_values leaves;
  SWI_NEED(swi_flatten(tree, &leaves));
  for (int i = 0; i < leaves.count; i++) leaves.items[i] = twin(leaves.items[i]);
  return swi_unflatten(tree, leaves.items);
}

sw_value swi_leave(sw_value result) {
  result = swi_current.watch ? swi_leave_watched(result) : swi_leave_with(result);
  /* A trace donates nothing, and tells the arrays that it captures apart by their handles. */
  return has_shared_array(result, false) && !sw_tracing() ? SWI_PICK(NULL, twins(result)) : result;
}
