/* All of the library's heap memory. A failure gives NULL and records SW_ERR_MEMORY. */
#ifndef SWI_BASE_ALLOC_H
#define SWI_BASE_ALLOC_H

#include <swage/core.h>

#define SWI_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

void *swi_malloc(size_t size);
void *swi_calloc(size_t count, size_t size);
/* On failure `memory` stays as it was. */
void *swi_realloc(void *memory, size_t count, size_t size);
char *swi_strdup(const char *text);
void swi_free(void *memory);

/* For tests of failure: the allocation `countdown` from now fails, and with `persist` all later
 * ones too. A negative countdown ends it. Returns whether the failure last asked for has happened.
 */
bool swi_fail_allocation(int64_t countdown, bool persist);
/* Whether an allocator outside this file must pretend to have failed. */
bool swi_allocation_denied(void);
/* Records that `size` bytes could not be had. */
void swi_out_of_memory(size_t size);

/* A growing array. A zeroed one is empty; free its `items` with swi_free(). */
#define SWI_VEC(T)                                                                                 \
  struct {                                                                                         \
    T *items; /* NOLINT(bugprone-macro-parentheses) */                                             \
    int count, capacity;                                                                           \
  }
/* Appends a value. False if there was no memory. */
#define SWI_PUSH(vec, ...)                                                                         \
  (((vec)->count < (vec)->capacity ||                                                              \
    swi_grow(&(vec)->items, &(vec)->capacity, sizeof(*(vec)->items))) &&                           \
   ((vec)->items[(vec)->count] = (__VA_ARGS__), ++(vec)->count))
bool swi_grow(void *items_pointer, int *capacity, size_t item_size);

/* Moves the first `by` of `count` items to the end. */
void swi_rotate(void *items, int count, int by, size_t item_size);

#endif
