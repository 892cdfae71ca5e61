/* The table of primitives, and the fields of their parameters. */
#include "ir/prim.h"

#include <string.h>

#include "base/map.h"

#define NAMED(name, kind, member)                                                                  \
  { name, SWI_FIELD_##kind, offsetof(swi_params, member) }
#define FIELDS(params, ...) static const swi_field params##_fields[] = {__VA_ARGS__, {0}}

static const swi_field none_fields[] = {{0}};
FIELDS(convert, NAMED("dtype", DTYPE, convert.dtype));
FIELDS(fill, NAMED("value", SCALAR, fill.value), NAMED("shape", INTS, fill.shape),
       NAMED("dtype", DTYPE, fill.dtype));
FIELDS(iota, NAMED("axis", AXIS, iota.axis), NAMED("shape", INTS, iota.shape),
       NAMED("dtype", DTYPE, iota.dtype));
FIELDS(broadcast, NAMED("shape", INTS, broadcast.shape),
       NAMED("broadcast_axes", AXES, broadcast.axes));
FIELDS(reshape, NAMED("shape", INTS, reshape.shape));
FIELDS(transpose, NAMED("perm", AXES, transpose.perm));
FIELDS(axis, NAMED("axis", AXIS, axis.axis));
FIELDS(axes, NAMED("axes", AXES, axes.axes));
FIELDS(pad, NAMED("low", INTS, pad.low), NAMED("high", INTS, pad.high),
       NAMED("interior", INTS, pad.interior));
/* Counted from 1, the start moves up and the limit is the last index, as R has it. */
FIELDS(slice, NAMED("start_indices", AXES, slice.start), NAMED("end_indices", INTS, slice.limit),
       NAMED("strides", INTS, slice.strides));
FIELDS(dynamic_slice, NAMED("slice_sizes", INTS, dynamic_slice.sizes));
FIELDS(scatter, NAMED("axis", AXIS, scatter.axis), NAMED("add", BOOL, scatter.add),
       NAMED("unique", BOOL, scatter.unique));
FIELDS(sort, NAMED("axis", AXIS, sort.axis), NAMED("decreasing", BOOL, sort.decreasing));
FIELDS(dot, NAMED("lhs_contracting", AXES, dot.lhs_contracting),
       NAMED("rhs_contracting", AXES, dot.rhs_contracting), NAMED("lhs_batch", AXES, dot.lhs_batch),
       NAMED("rhs_batch", AXES, dot.rhs_batch), NAMED("precision", INT, dot.precision));
FIELDS(convolution, NAMED("strides", INTS, convolution.strides),
       NAMED("low", INTS, convolution.low), NAMED("high", INTS, convolution.high),
       NAMED("x_dilation", INTS, convolution.x_dilation),
       NAMED("kernel_dilation", INTS, convolution.kernel_dilation),
       NAMED("feature_groups", INT, convolution.feature_groups),
       NAMED("batch_groups", INT, convolution.batch_groups),
       NAMED("precision", INT, convolution.precision));
FIELDS(triangular_solve, NAMED("left", BOOL, triangular_solve.left),
       NAMED("lower", BOOL, triangular_solve.lower),
       NAMED("unit_diagonal", BOOL, triangular_solve.unit_diagonal),
       NAMED("transpose", BOOL, triangular_solve.transpose));
FIELDS(sparse, NAMED("size", SIZE, sparse.size), NAMED("count", SIZE, sparse.count),
       NAMED("pattern", TEXT, sparse.pattern), NAMED("definite", BOOL, sparse.definite),
       NAMED("transpose", BOOL, sparse.transpose));
FIELDS(check, NAMED("caller", TEXT, check.caller), NAMED("message", TEXT, check.message));
FIELDS(branch, NAMED("true", GRAPH, branch.on_true), NAMED("false", GRAPH, branch.on_false),
       NAMED("n_captures", INT, branch.n_captures));
FIELDS(loop, NAMED("cond", GRAPH, loop.cond), NAMED("body", GRAPH, loop.body),
       NAMED("n_captures", INT, loop.n_captures));
FIELDS(scan, NAMED("body", GRAPH, scan.body), NAMED("steps", SIZE, scan.steps),
       NAMED("reverse", BOOL, scan.reverse), NAMED("n_carry", INT, scan.n_carry),
       NAMED("n_captures", INT, scan.n_captures));
FIELDS(print, NAMED("bare", DTYPE, print.bare), NAMED("convention", INT, print.convention));
FIELDS(call, NAMED("name", TEXT, call.name), NAMED("graph", GRAPH, call.graph),
       NAMED("n_captures", INT, call.n_captures));
FIELDS(missing, NAMED("shape", INTS, missing.shape), NAMED("dtype", DTYPE, missing.dtype),
       NAMED("message", TEXT, missing.message));

const swi_prim_info swi_prims[SWI_PRIM_COUNT] = {
#define PRIM(ID, name, cls, operands, dtypes, params, traits)                                      \
  [SWI_##ID] = {#name, SWI_CLASS_##cls, operands, SWI_##dtypes, params##_fields, traits},
#include "ir/prims.def"
};

swi_prim swi_prim_named(const char *name) {
  swi_prim prim = 0;
  while (prim < SWI_PRIM_COUNT && strcmp(swi_prims[prim].name, name) != 0) prim++;
  return prim;
}

void swi_attachment_release(swi_attachment *attachment) {
  if (atomic_fetch_sub(&attachment->references, 1) == 1) attachment->destroy(attachment);
}

/* The memory that holds a field's value. */
static const void *field_bytes(const swi_field *field, const swi_params *params, size_t *size) {
  switch (field->kind) {
  case SWI_FIELD_INTS:
  case SWI_FIELD_AXES: {
    sw_ints list = SWI_FIELD(sw_ints, params, field);
    *size = (size_t)list.count * sizeof *list.items;
    return list.items;
  }
  case SWI_FIELD_TEXT: {
    const char *text = SWI_FIELD(char *, params, field);
    *size = strlen(text);
    return text;
  }
  case SWI_FIELD_BOOL: *size = sizeof(bool); break;
  case SWI_FIELD_INT:
  case SWI_FIELD_AXIS: *size = sizeof(int); break;
  case SWI_FIELD_SIZE: *size = sizeof(int64_t); break;
  case SWI_FIELD_DTYPE: *size = sizeof(sw_dtype); break;
  case SWI_FIELD_SCALAR: *size = sw_dtype_size(params->fill.dtype); break;
  case SWI_FIELD_GRAPH: *size = sizeof(void *); break;
  }
  return (const char *)params + field->offset;
}

uint64_t swi_params_hash(uint64_t hash, const swi_field *fields, const swi_params *params) {
  for (const swi_field *field = fields; field->name; field++) {
    size_t size = 0;
    const void *bytes = field_bytes(field, params, &size);
    hash = swi_mix_bytes(hash, bytes, size);
  }
  return hash;
}

bool swi_params_equal(const swi_field *fields, const swi_params *a, const swi_params *b) {
  for (const swi_field *field = fields; field->name; field++) {
    size_t a_size = 0, b_size = 0;
    const void *a_bytes = field_bytes(field, a, &a_size), *b_bytes = field_bytes(field, b, &b_size);
    if (a_size != b_size || (a_size && memcmp(a_bytes, b_bytes, a_size) != 0)) return false;
  }
  return true;
}
