/* Statuses, data types and the small value types that every other header uses. */
#ifndef SWAGE_CORE_H
#define SWAGE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SW_VERSION "0.2.0"

#if defined(__GNUC__)
#define SW_VISIBLE __attribute__((visibility("default")))
#else
#define SW_VISIBLE
#endif

/* To gcc, `printf` may mean the system's own dialect. */
#if defined(__clang__)
#define SW_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define SW_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#else
#define SW_PRINTF(at)
#endif

#ifdef __cplusplus
#define SW_API extern "C" SW_VISIBLE
#else
#define SW_API extern SW_VISIBLE
#endif

/* The version of the library in use, which may be later than SW_VERSION. */
SW_API const char *sw_version(void);

typedef enum sw_status {
  SW_OK = 0,
  SW_ERR_ARGUMENT,    /* a wrong shape, dtype, axis, tree or option */
  SW_ERR_DEVICE,      /* operands on different devices, or no such device */
  SW_ERR_STALE,       /* a released handle, a donated array, a value that outlived its trace */
  SW_ERR_DERIVATIVE,  /* an operation that cannot be differentiated */
  SW_ERR_MEMORY,      /* an allocation failed */
  SW_ERR_LIMIT,       /* past one of the limits in docs/limits.md */
  SW_ERR_IO,          /* a file cannot be read or written, or is malformed */
  SW_ERR_UNAVAILABLE, /* a plugin or compiler is missing or unusable */
  SW_ERR_BACKEND,     /* a plugin or compiler reported a failure */
  SW_ERR_CANCELLED,   /* the cancel hook asked to stop */
  SW_ERR_USER         /* raised with sw_error() */
} sw_status;

/* The message behind the last failure that this thread met, in UTF-8. Valid until its next call. */
SW_API const char *sw_last_error(void);

typedef enum sw_dtype {
  SW_NO_DTYPE = 0, /* as an argument: let the function choose */
  SW_BOOL,         /* one byte, 0 or 1 */
  SW_I8,
  SW_I16,
  SW_I32,
  SW_I64,
  SW_U8,
  SW_U16,
  SW_U32,
  SW_U64,
  SW_F32,
  SW_F64
} sw_dtype;

/* In ascending order: promotion never moves a value down. */
typedef enum sw_category { SW_NO_CATEGORY = 0, SW_BOOLEAN, SW_INTEGER, SW_FLOAT } sw_category;

/* "bool", "i8", ..., "ui8", ..., "f64"; "?" for anything else. */
SW_API const char *sw_dtype_name(sw_dtype dtype);
/* The inverse, which also takes "pred" and "i1". SW_NO_DTYPE for an unknown name. */
SW_API sw_dtype sw_dtype_parse(const char *name);
/* Bytes per element; 0 for what is no dtype. */
SW_API size_t sw_dtype_size(sw_dtype dtype);
SW_API sw_category sw_dtype_category(sw_dtype dtype);
/* The dtype that both promote to. There is none for ui64 with a signed integer. */
SW_API sw_status sw_common_dtype(sw_dtype a, sw_dtype b, sw_dtype *common);

/* A borrowed list of integers: a shape, axes or positions. A negative axis counts from the end. */
typedef struct sw_ints {
  int count; /* -1 stands for "all", where a function allows it */
  const int64_t *items;
} sw_ints;

#ifdef __cplusplus
#define SW_NONE (sw_ints{0, nullptr})
#define SW_ALL (sw_ints{-1, nullptr})
extern "C++" {
#include <array>
#include <set>
/* A temporary would end with its statement, so each thread keeps one copy of each distinct list. */
template <class... T> sw_ints sw_make_ints(T... items) {
  static thread_local std::set<std::array<int64_t, sizeof...(T)>> lists;
  const std::array<int64_t, sizeof...(T)> list = {{static_cast<int64_t>(items)...}};
  return {static_cast<int>(list.size()), lists.insert(list).first->data()};
}
}
#define SW_INTS(...) sw_make_ints(__VA_ARGS__)
#else
/* No integers: the shape of a scalar, or no axes. */
#define SW_NONE ((sw_ints){0, NULL})
/* Every axis or position. */
#define SW_ALL ((sw_ints){-1, NULL})
/* A list written in place, as in SW_INTS(2, 3). It lasts until the end of the enclosing block. */
#define SW_INTS(...)                                                                               \
  ((sw_ints){(int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), (int64_t[]){__VA_ARGS__}})
#endif

/* Where a function takes one axis or, with this, the flattened array. */
#define SW_FLAT INT32_MIN

/* The habits of the calling language. Static axes count from 0 under both. */
typedef enum sw_convention {
  /* Elements in row-major order, indices from 0, broadcasting lines up the last axes. */
  SW_C_CONVENTION = 0,
  /* Elements in column-major order, indices from 1, broadcasting lines up the first axes. The least
   * i32 or i64 is NA in host data, and messages count axes from 1. */
  SW_R_CONVENTION
} sw_convention;

typedef enum sw_platform { SW_NO_PLATFORM = 0, SW_CPU, SW_CUDA } sw_platform;

/* A zeroed device is "none": as an argument, let the function choose. */
typedef struct sw_device {
  sw_platform platform;
  int index;
} sw_device;

typedef enum sw_backend { SW_AUTO = 0, SW_KERNELS, SW_PJRT, SW_NATIVE } sw_backend;

#endif
