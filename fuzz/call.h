/* One call of the array language, decoded from a record of bytes.
 *
 * Most bytes stand for an argument that suits the call, and the highest for a hostile one. Each
 * argument has a slot of its own in the record, so the order in which C evaluates them is moot. */
#ifndef FUZZ_CALL_H
#define FUZZ_CALL_H

#include "target.h"

enum { N_OPERANDS = 3, N_CHOICES = 4, N_LISTS = 6, LIST_ROOM = 40 };
/* Bytes from here on ask for a hostile argument. */
enum { HOSTILE = 232 };

typedef struct {
  uint8_t function, operands[N_OPERANDS], choices[N_CHOICES], lists[N_LISTS][4];
} record;

/* How closely two back ends must agree on a float result. */
typedef enum {
  EXACT,
  ROUNDED, /* to rounding error */
  SWAMPED, /* not at all: an operand is so large or small that it may cancel or overflow */
  UNSTABLE /* not at all, nor on integers: rounding may decide a sign, a pivot or a rank */
} fidelity;

typedef struct call {
  const record *record, *end; /* a call of a function takes that from the next record */
  const sw_value *pool;       /* the values so far, */
  int n_pool;                 /* of which there is at least one */
  fidelity *fidelity;         /* rises to that of the least faithful function called */
  int depth;
  sw_value x, y, z; /* the operands */
  int64_t lists[N_LISTS][LIST_ROOM];
} call;

/* functions.c */

extern const int n_functions;
/* Makes the call, with `first` as its first operand unless that is a zeroed handle. */
sw_value make_call(call *c, sw_value first);
const char *function_name(const record *r);

/* nested.c: calls that take a function. */

sw_value call_if(call *c);
sw_value call_while(call *c);
sw_value call_scan(call *c);
sw_value call_vectorized(call *c);
sw_value call_derivative(call *c);
sw_value call_reduce(call *c);

/* arguments.c */

/* The first index under the convention in force. */
int origin(void);
/* An array of ordinary and extreme values, or for a hostile shape one repeated. */
sw_value filled(sw_dtype dtype, sw_ints shape, uint64_t seed);
/* A copy of the elements of an array, at `dtype`, which belongs to the scope. */
const void *elements(sw_value x, sw_dtype dtype);
/* False for an array with an element that is huge, tiny or not finite. */
bool is_moderate(sw_value x);
/* Mostly a value of the pool; else a literal, an array like `peer`, or what is no array. */
sw_value operand(const call *c, int slot, sw_value peer);

/* These read one of the choices. */
bool flag(const call *c, int slot, int bit);
int among(const call *c, int slot, int count); /* an enumerator below `count` */
int64_t integer(const call *c, int slot);
double real(const call *c, int slot);
int axis(const call *c, int slot); /* of `x` */
sw_dtype dtype(const call *c, int slot);
unsigned flags(const call *c, int slot, unsigned known);

/* These read one of the lists. */
sw_ints list_or_hostile(call *c, int slot, sw_ints suitable);
sw_ints shape(call *c, int slot);
sw_ints reshaped(call *c, int slot); /* a shape with as many elements as `x` */
sw_ints widened(call *c, int slot);  /* one that `x` broadcasts to */
sw_ints axes(call *c, int slot);     /* some of `x` */
sw_ints permutation(call *c, int slot);
sw_ints amounts(call *c, int slot, int count, int least); /* small numbers */
sw_ints within(call *c, int slot);                        /* the sizes of `x`, or a little less */
sw_value indices(call *c, int slot, sw_ints shape);
sw_value starts(call *c, int slot); /* a scalar index for each axis of `x` */
sw_value subscripts(call *c);       /* of `x`, from all lists */

#endif
