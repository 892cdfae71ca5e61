/* Making arrays from host data, asking for their types, and reading them back.
 *
 * Arrays are immutable. Host data is in the element order of the convention in force, and new
 * arrays go to the default device. */
#ifndef SWAGE_ARRAY_H
#define SWAGE_ARRAY_H

#include "value.h"

/* Copies elements of `dtype`. */
SW_API sw_value sw_array(const void *data, sw_dtype dtype, sw_ints shape);
/* Copies elements of type `storage` into an array of `dtype`, by default that of their category.
 * Floats are truncated at an integer dtype. A value that `dtype` cannot hold is an error. */
SW_API sw_value sw_array_from(const void *data, sw_dtype storage, sw_ints shape, sw_dtype dtype);
/* Copies elements of type `storage` into a bare value of their category. */
SW_API sw_value sw_bare(const void *data, sw_dtype storage, sw_ints shape);
/* An array on cpu:0 over the caller's row-major memory, which must not change until the library
 * calls release(owner): once, from any thread, also when this call fails. `release` may be NULL.
 * The library never writes there. Memory not aligned to 64 bytes is copied when a back end needs
 * that. */
SW_API sw_value sw_wrap(const void *data, sw_dtype dtype, sw_ints shape,
                        void (*release)(void *owner), void *owner);

/* A type without data, to trace or compile a function for. */
SW_API sw_value sw_abstract(sw_dtype dtype, sw_ints shape);
SW_API sw_value sw_abstract_bare(sw_dtype storage, sw_ints shape);
/* The type of an array, or of a bare, traced or abstract value. */
SW_API sw_value sw_abstract_of(sw_value x);

/* These take an array, or a bare, traced or abstract value. For anything else they set
 * sw_last_error() and give SW_NO_DTYPE, -1, or a shape whose count is -1. */
SW_API sw_dtype sw_dtype_of(sw_value x);   /* a bare value has none */
SW_API sw_dtype sw_peek_dtype(sw_value x); /* for a bare value, the default of its category */
SW_API sw_ints sw_shape(sw_value x);       /* valid as long as `x` */
SW_API int sw_rank(sw_value x);
SW_API int64_t sw_size(sw_value x, int axis);
SW_API int64_t sw_count(sw_value x); /* of elements */
/* The type in which a bare value is held; SW_NO_DTYPE for what is not bare. */
SW_API sw_dtype sw_bare_storage(sw_value x);

SW_API sw_status sw_device_of(sw_value array, sw_device *device);
/* `x` on `device`: itself, or a copy. */
SW_API sw_value sw_to_device(sw_value x, sw_device device);
/* Waits until the array has been computed. */
SW_API sw_status sw_await(sw_value array);

/* Copies the elements out. `size` must be exactly their size in bytes. */
SW_API sw_status sw_read(sw_value array, void *out, size_t size);
/* The same, converted to `dtype` on the way, unchecked. */
SW_API sw_status sw_read_as(sw_value array, sw_dtype dtype, void *out, size_t size);
/* The only element as a double; NaN on failure. */
SW_API double sw_item(sw_value array);
/* The row-major elements of an array on cpu:0, valid until it is released or donated; NULL on
 * failure. */
SW_API const void *sw_data(sw_value array);

#endif
