/* The objects behind handles, and who owns them.
 *
 * Everything here that gives a sw_value leaves it with the innermost scope. An object that outlives
 * the call holds its handles with swi_retain() and swi_release(). */
#ifndef SWI_RUNTIME_HANDLE_H
#define SWI_RUNTIME_HANDLE_H

#include <swage/value.h>

#include "base/error.h"

#define SWI_NOTHING ((sw_value){0})
/* Any handle as a value. */
#define SWI_VALUE_OF(handle) ((sw_value){(handle).id})

/* Every object embeds this as its first member. */
typedef struct swi_object {
  sw_kind kind;
  void (*finalize)(struct swi_object *); /* releases what it holds, not its own memory; or NULL */
} swi_object;

/* A zeroed object of `size` bytes. On failure gives NULL, and poison in *handle. */
void *swi_object_new(sw_kind kind, size_t size, void (*finalize)(swi_object *), sw_value *handle);
/* The object, valid as long as the handle; NULL if that is stale or zeroed. Records nothing. */
swi_object *swi_peek(sw_value value);
/* The object if it is of `kind`. Otherwise NULL, with the poison's error or one that names both. */
void *swi_object_of(sw_value value, sw_kind kind);
/* "an array", "a list", ... */
const char *swi_kind_name(sw_kind kind);

/* Both ignore a stale or zeroed handle. */
sw_value swi_retain(sw_value value);
void swi_release(sw_value value);
/* Gives the innermost scope a reference of its own to a handle that something else holds. */
sw_value swi_share(sw_value value);
/* Replaces what *place holds. */
void swi_assign(sw_value *place, sw_value value);

/* The last error as a value. */
sw_value swi_poison(void);
#define swi_error(status, ...) (swi_record(status, __VA_ARGS__), swi_poison())
#define swi_invalid(...) swi_error(SW_ERR_ARGUMENT, __VA_ARGS__)
/* Whether `value` is poison, stale or zeroed; if so that becomes the last error. */
static inline bool swi_failed(sw_value value) { return sw_check_id(value.id) != SW_OK; }
/* Stores the last error in each of `out`. */
void swi_poison_all(int count, sw_value *out);
/* Returns poison from the enclosing function unless `call` gives SW_OK. */
#define SWI_NEED(call)                                                                             \
  do {                                                                                             \
    if ((call) != SW_OK) return swi_poison();                                                      \
  } while (0)

/* Zeroed memory that the innermost scope frees; NULL on failure. */
void *swi_scratch(size_t count, size_t size);

/* The body of a public function: evaluates `expression` in a scope named `name`, and keeps only its
 * result. `return SWI_OP("matmul", matmul(a, b));` */
#define SWI_OP(name, expression) (swi_open_operation(name), swi_leave(expression))
void swi_open_operation(const char *name);
/* Arrays in the result are the caller's alone: see twins.c. */
sw_value swi_leave(sw_value result);
/* The same for a function that hands out values from a tree as they are. */
#define SWI_PICK(name, expression) (swi_open_operation(name), swi_leave_with(expression))
sw_value swi_leave_with(sw_value result);
/* The same for a function that gives a status. */
#define SWI_ACT(name, expression) (swi_open_operation(name), swi_leave_status(expression))
sw_status swi_leave_status(sw_status status);
/* The same for one whose failure a caller could overlook: it leaves poison in the caller's scope.
 */
#define SWI_READ(name, expression) swi_leave_poison(SWI_ACT(name, expression))
static inline sw_status swi_leave_poison(sw_status status) {
  if (status != SW_OK) (void)swi_poison();
  return status;
}
/* The first poison that `scope` or one inside it owns, borrowed; a zeroed handle for none. */
sw_value swi_first_poison(sw_scope scope);
/* Closes `scope`, and hands `count` results to the enclosing one. Zeroed handles stay so. */
void swi_close_with_all(sw_scope scope, int count, sw_value *results);

/* An error if the innermost scope could not be opened, so that a setting would outlast it. */
sw_status swi_scope_check(void);
/* Gives the innermost scope the text of its location, to free, in place of any earlier one. */
void swi_own_location(char *location);

/* Copies a caller's size-prefixed options over `size` zeroed bytes. NULL gives the defaults. */
sw_status swi_read_options(const void *options, void *copy, size_t size);

#endif
