/* Handles, the scopes that own them, errors as values, and literals.
 *
 * Arguments are borrowed. A result belongs to the innermost open scope of the calling thread, and
 * with none open, to the thread until it exits. A function that fails returns a poison value that
 * holds the error, and poison in gives poison out, so expressions nest unchecked. Using a handle
 * after its release is an error like any other. Only sw_close() disposes of poison, by reporting
 * it. Any thread may use a live handle, traced values and tasks aside. */
#ifndef SWAGE_VALUE_H
#define SWAGE_VALUE_H

#include "core.h"

/* A zeroed handle stands for nothing: an optional argument left out. */
typedef struct sw_value {
  uint64_t id;
} sw_value;

typedef struct sw_scope {
  uint64_t id;
} sw_scope;

typedef enum sw_kind {
  SW_KIND_POISON = 0, /* an error; a stale or zeroed handle counts as one */
  SW_KIND_ARRAY,      /* typed data on a device */
  SW_KIND_BARE,       /* host numbers that have no dtype until a use gives them one */
  SW_KIND_TRACED,     /* stands for an array or a bare value while a function is traced */
  SW_KIND_ABSTRACT,   /* a type without data */
  SW_KIND_LIST,       /* an inner node of a tree */
  SW_KIND_NULL,       /* an empty node of a tree */
  SW_KIND_STATIC,     /* a leaf that the library only compares and hands back */
  SW_KIND_FUNCTION,
  SW_KIND_GRAPH,
  SW_KIND_EXECUTABLE,
  SW_KIND_TASK,
  SW_KIND_RULE, /* of promotion */
  SW_KIND_PRIMITIVE,
  SW_KIND_TEXT,
  SW_KIND_MODEL
} sw_kind;

SW_API sw_kind sw_kind_of(sw_value value);

/* Scopes */

SW_API sw_scope sw_open(void);
/* Errors made inside this scope carry `name`, unless an enclosing scope has one already: they name
 * the function that the user called. `name` must outlive the scope. */
SW_API sw_scope sw_open_as(const char *name);
/* Closes `scope` and any left open inside it, and releases what they own. The status is that of the
 * first poison among it. */
SW_API sw_status sw_close(sw_scope scope);
/* Closes `scope`, and hands `result` and the first poison in it to the enclosing one. */
SW_API sw_value sw_close_with(sw_scope scope, sw_value result);
/* Releases all that `scope` owns but `survivor` and the first poison. The scope stays open. */
SW_API sw_value sw_sweep(sw_scope scope, sw_value survivor);

/* Holds a handle of any type past its scope, until a matching sw_release(). */
#define sw_keep(handle) sw_keep_id((handle).id)
#define sw_release(handle) sw_release_id((handle).id)
SW_API sw_status sw_keep_id(uint64_t id);
SW_API sw_status sw_release_id(uint64_t id);

/* What is alive in the process: handles, and bytes of array data on all devices. */
SW_API int64_t sw_live_handles(void);
SW_API int64_t sw_live_bytes(void);

/* Errors */

/* SW_OK for a live handle of any type that is not poison. Otherwise sets sw_last_error(). */
#define sw_check(handle) sw_check_id((handle).id)
SW_API sw_status sw_check_id(uint64_t id);
/* A poison value with status SW_ERR_USER, for a callback to return. */
SW_API sw_value sw_error(const char *format, ...) SW_PRINTF(1);

/* Literals: bare scalars. Most functions are wrapped in a macro that applies SW_VALUE() to their
 * operands, so that sw_mul(x, 0.1) works. What is neither a value nor a real number does not
 * compile. In C11 `true` is an int: write sw_bool(true). */

SW_API sw_value sw_real(double value);
SW_API sw_value sw_int(int64_t value);
SW_API sw_value sw_uint(uint64_t value);
SW_API sw_value sw_bool(bool value);

static inline sw_value sw_same(sw_value value) { return value; }

#ifdef __cplusplus
extern "C++" {
inline sw_value sw_lift(sw_value x) { return x; }
inline sw_value sw_lift(bool x) { return sw_bool(x); }
inline sw_value sw_lift(double x) { return sw_real(x); }
inline sw_value sw_lift(long double x) { return sw_real(static_cast<double>(x)); }
inline sw_value sw_lift(int x) { return sw_int(x); }
inline sw_value sw_lift(long x) { return sw_int(x); }
inline sw_value sw_lift(long long x) { return sw_int(x); }
inline sw_value sw_lift(unsigned x) { return sw_uint(x); }
inline sw_value sw_lift(unsigned long x) { return sw_uint(x); }
inline sw_value sw_lift(unsigned long long x) { return sw_uint(x); }
template <class T> sw_value sw_lift(T *) = delete; /* it would convert to bool */
}
#define SW_VALUE(x) sw_lift(x)
#else
/* clang-format off */
#define SW_LIFT(x)                                                                                 \
  _Generic((x), sw_value: sw_same, bool: sw_bool,                                                  \
           float: sw_real, double: sw_real, long double: sw_real,                                  \
           char: sw_int, signed char: sw_int, short: sw_int, int: sw_int, long: sw_int,            \
           long long: sw_int, unsigned char: sw_uint, unsigned short: sw_uint, unsigned: sw_uint,  \
           unsigned long: sw_uint, unsigned long long: sw_uint)(x)
/* clang-format on */
#if defined(__GNUC__)
/* Naming the operand keeps nested calls from doubling their expansion at each level. */
#define SW_LIFT_ONCE(x, n)                                                                         \
  __extension__({                                                                                  \
    __auto_type sw_operand_##n = (x);                                                              \
    SW_LIFT(sw_operand_##n);                                                                       \
  })
#define SW_LIFT_NUMBERED(x, n) SW_LIFT_ONCE(x, n)
#define SW_VALUE(x) SW_LIFT_NUMBERED(x, __COUNTER__)
#else
#define SW_VALUE(x) SW_LIFT(x)
#endif
#endif

#endif
