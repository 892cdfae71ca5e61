/* Moving elements to places that the caller has worked out. */
#include <swage/subset.h>

#include <math.h>

#include <swage/array.h>
#include <swage/shape.h>

#include "runtime/bind.h"
#include "runtime/promote.h"
#include "runtime/tree.h"

static sw_value rearrange(sw_value sources, const int32_t *positions, sw_ints shape) {
  swi_values pieces;
  SWI_NEED(swi_flatten(sources, &pieces));
  SWI_NEED(swi_apply_promotion((swi_promotion){.kind = SWI_PROMOTE_TO_FLOAT}, SWI_FLOATS,
                               pieces.count, pieces.items));
  swi_type type;
  SWI_NEED(swi_type_init(&type, sw_dtype_of(pieces.items[0]), shape));
  int64_t count = swi_element_count(&type), total = 0;
  sw_value *flat = swi_new_values(pieces.count + 2);
  int64_t *indices = swi_scratch((size_t)count, sizeof *indices);
  if (!flat || !indices) return swi_poison();
  for (int i = 0; i < pieces.count; i++) {
    flat[i] = sw_flatten(pieces.items[i]);
    total += sw_count(flat[i]);
  }
  bool fills = false;
  for (int64_t i = 0; i < count; i++) {
    fills |= positions[i] < 1;
    int64_t offset = positions[i] > 0 ? positions[i] - 1 : total + (positions[i] != 0);
    indices[i] = offset + swi_origin();
  }
  flat[pieces.count] = sw_real(0);
  flat[pieces.count + 1] = sw_real(NAN);
  sw_value pool = sw_concatenate(sw_list(pieces.count + 2 * fills, flat, NULL), SW_FLAT);
  return sw_reshape(sw_subset(pool, SW_LIST(sw_bare(indices, SW_I64, SW_INTS(count)))), shape);
}

sw_value sw_rearrange(sw_value sources, const int32_t *positions, sw_ints shape) {
  return SWI_OP("rearrange", rearrange(sources, positions, shape));
}
