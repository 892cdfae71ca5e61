/* Operands: arrays, bare values, traced values and abstract values. */
#ifndef SWI_RUNTIME_ARRAY_H
#define SWI_RUNTIME_ARRAY_H

#include <swage/array.h>

#include "backend/buffer.h"
#include "base/context.h"
#include "ir/graph.h"
#include "runtime/handle.h"

typedef struct swi_trace swi_trace;

/* What has become of any NaN among the floats that a bool was computed from. Where R would have NA,
 * a bool has true or false, and can no longer skip it. */
typedef enum { SWI_NAN_UNKNOWN, SWI_NAN_IS_FALSE, SWI_NO_NAN } swi_nan_trace;

/* One struct serves all four kinds. */
typedef struct {
  swi_object object;
  const swi_type *type; /* of a bare value, the dtype is its storage type */
  bool bare;
  swi_nan_trace nan; /* of a bool */
  bool placed;       /* false for an array made during a trace, on no device in particular */
  uint64_t call;     /* the call that made an array from no placed one; see swi_names_device() */
  uint64_t maker;    /* under checks, the operation that made it; see runtime/watch.h */
  _Atomic(swi_buffer *) buffer; /* of an array until it is donated, and of a bare array */
  swi_scalar scalar;            /* of a bare scalar */
  swi_trace *trace;             /* of a traced value: a reference to its trace, */
  const swi_node *node; /* and its node, whose dtype need not be the storage of a bare one, */
  int input;            /* or if it is a bare input, which one */
} swi_operand;

/* An array, or a bare or traced value, that can be used now. Otherwise NULL, and the error says
 * why. */
const swi_operand *swi_operand_of(sw_value x);
/* The same for an array alone. */
const swi_operand *swi_array_of(sw_value x);
/* The type of an operand, valid as long as `x` and its trace; NULL as above. */
const swi_type *swi_type_of(sw_value x);
/* As swi_operand_of(), for an abstract value or a donated array too. */
const swi_operand *swi_typed_of(sw_value x);
/* f32[2,3], or double[2,3] for a bare value, or the kind of anything else. */
swi_name swi_value_name(sw_value x);

/* Gives `x`, which must be new, with the note that no comparison lies behind it. */
static inline sw_value swi_note_no_nan(sw_value x) {
  if (!swi_failed(x)) ((swi_operand *)swi_peek(x))->nan = SWI_NO_NAN;
  return x;
}

/* Whether an array decides where work on it runs. One that a function makes for itself, such as a
 * literal or an iota, follows the user's arrays until that function returns. */
static inline bool swi_names_device(const swi_operand *array) {
  return array->placed && !(array->call && array->call == swi_current.call);
}

/* The device of the arrays among some values; zeroed while there is none. */
typedef struct {
  sw_device device;
  bool named; /* by an array that decides */
} swi_placement;
/* Takes note of one more operand. Two devices that both decide are an error. */
sw_status swi_place(swi_placement *placement, const swi_operand *operand);

/* An operand of `type` with all else zeroed; on failure NULL, and poison in *handle. */
swi_operand *swi_operand_new(sw_kind kind, const swi_type *type, sw_value *handle);
/* Takes over the reference to `buffer`. NULL gives the last error as poison. */
sw_value swi_array_new(const swi_type *type, swi_buffer *buffer);
/* The same for an array that follows others; see swi_names_device(). */
sw_value swi_following_array(const swi_type *type, swi_buffer *buffer);
sw_value swi_abstract_new(const swi_type *type, bool bare);
/* Row-major elements on the host, whatever the convention. In a trace, a constant. */
sw_value swi_constant(const swi_type *type, const void *data);
/* A typed scalar: a literal in a trace. Otherwise an array that follows other operands to their
 * device. */
sw_value swi_scalar_value(sw_dtype dtype, swi_scalar value);

/* A new reference to the elements of an array or a bare value on `device`, which is no view. */
swi_buffer *swi_buffer_on(sw_value x, sw_device device);
/* Whether a bare value may take `dtype` unasked: its category is not higher, or nothing is lost. */
bool swi_bare_suits(const swi_operand *bare, sw_dtype dtype);
/* A static integer, or a bare scalar that is whole. */
sw_status swi_integer_of(sw_value x, int64_t *value);
/* A known bare value at `dtype`. */
sw_value swi_bare_at(sw_value x, sw_dtype dtype);
/* Spends an array: takes its reference to its buffer. */
swi_buffer *swi_array_spend(sw_value array);

/* Checks that a caller's device exists. */
sw_status swi_device_check(sw_device device);

#endif
