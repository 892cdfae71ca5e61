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
 * that, and bools are copied at once if a byte is neither 0 nor 1. */
SW_API sw_value sw_wrap(const void *data, sw_dtype dtype, sw_ints shape,
                        void (*release)(void *owner), void *owner);

/* A type without data, to trace or compile a function for. */
SW_API sw_value sw_abstract(sw_dtype dtype, sw_ints shape);
SW_API sw_value sw_abstract_bare(sw_dtype storage, sw_ints shape);
/* The type of an array, or of a bare, traced or abstract value. */
SW_API sw_value sw_abstract_of(sw_value x);

/* These take an array, or a bare, traced or abstract value. For anything else they set
 * sw_last_error() and give SW_NO_DTYPE, -1, or a shape whose count is -1. Since a size of -1 can
 * pass for a number, the four that give sizes then leave poison in the scope too. */
SW_API sw_dtype sw_dtype_of(sw_value x);   /* a bare value has none, unless it was computed */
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

/* Reading. A read that fails also leaves poison in the scope, so a function that goes on without
 * the number fails. A traced value has nothing to read. */

/* Copies the elements out. `size` must be exactly their size in bytes. If `out` points to numbers
 * or to rows of them, their type must be the array's; a `void *` or `unsigned char *` takes any. */
SW_API sw_status sw_read(sw_value array, void *out, size_t size);
/* The same, converted to `dtype` on the way. Floats are truncated at an integer dtype, which must
 * hold every element. */
SW_API sw_status sw_read_as(sw_value array, sw_dtype dtype, void *out, size_t size);
/* The only element as a double; NaN on failure. */
SW_API double sw_item(sw_value array);
/* The row-major elements of an array on cpu:0, valid until it is released or donated; NULL on
 * failure. */
SW_API const void *sw_data(sw_value array);

/* What the first two expand to: sw_read_as() into memory declared to hold `element`. */
SW_API sw_status sw_read_typed(sw_value array, sw_dtype dtype, void *out, size_t size,
                               sw_dtype element);
#define sw_read(array, out, size) sw_read_as(array, SW_NO_DTYPE, out, size)
#define sw_read_as(array, dtype, out, size) sw_read_typed(array, dtype, out, size, SW_ELEMENT(out))

/* SW_ELEMENT() is the dtype of what a pointer points to; SW_NO_DTYPE if that is bytes or unknown.
 */
/* clang-format off */
#define SW_EACH_ELEMENT(X)                                                                         \
  X(bool, SW_BOOL) X(float, SW_F32) X(double, SW_F64)                                              \
  X(signed char, SW_I8) X(short, SW_I16) X(int, SW_I32) X(long long, SW_I64)                       \
  X(unsigned short, SW_U16) X(unsigned, SW_U32) X(unsigned long long, SW_U64)                      \
  X(long, (sizeof(long) == 8 ? SW_I64 : SW_I32))                                                   \
  X(unsigned long, (sizeof(long) == 8 ? SW_U64 : SW_U32))
#ifdef __cplusplus
#define SW_ELEMENT_CASE(T, dtype)                                                                  \
  template <> struct sw_element<T *> { static constexpr sw_dtype value = dtype; };
extern "C++" {
#include <type_traits>
template <class P> struct sw_element { static constexpr sw_dtype value = SW_NO_DTYPE; };
template <class T, size_t N> struct sw_element<T (*)[N]> : sw_element<T *> {};
SW_EACH_ELEMENT(SW_ELEMENT_CASE)
}
#define SW_ELEMENT(pointer) sw_element<typename std::decay<decltype(pointer)>::type>::value
#else
#define SW_ELEMENT_CASE(T, dtype) T *: dtype, T (*)[]: dtype,
#define SW_ELEMENT(pointer)                                                                        \
  _Generic((pointer), SW_EACH_ELEMENT(SW_ELEMENT_CASE) default: SW_NO_DTYPE)
#endif
/* clang-format on */

#endif
