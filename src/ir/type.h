/* The type of an array, sets of dtypes, and single elements. */
#ifndef SWI_IR_TYPE_H
#define SWI_IR_TYPE_H

#include <swage/core.h>

enum { SWI_MAX_RANK = 32, SWI_DTYPE_END = SW_F64 + 1 };
/* The product of a shape's nonzero sizes stays within this, so counts of bytes cannot overflow. */
#define SWI_MAX_ELEMENTS ((int64_t)1 << 48)

typedef struct {
  sw_dtype dtype;
  int rank;
  int64_t shape[SWI_MAX_RANK];
} swi_type;

/* Sets of dtypes. */
enum {
  SWI_BOOLS = 1 << SW_BOOL,
  SWI_SIGNED_INTS = 1 << SW_I8 | 1 << SW_I16 | 1 << SW_I32 | 1 << SW_I64,
  SWI_UNSIGNED_INTS = 1 << SW_U8 | 1 << SW_U16 | 1 << SW_U32 | 1 << SW_U64,
  SWI_FLOATS = 1 << SW_F32 | 1 << SW_F64,
  SWI_DOUBLES = 1 << SW_F64,
  SWI_WORDS = 1 << SW_U64,
  SWI_INTEGERS = SWI_SIGNED_INTS | SWI_UNSIGNED_INTS,
  SWI_INTEGERISH = SWI_INTEGERS | SWI_BOOLS,
  SWI_SIGNED = SWI_SIGNED_INTS | SWI_FLOATS,
  SWI_NUMERIC = SWI_INTEGERS | SWI_FLOATS,
  SWI_ANY = SWI_NUMERIC | SWI_BOOLS
};

static inline bool swi_dtype_in(sw_dtype dtype, unsigned set) {
  return (unsigned)dtype < SWI_DTYPE_END && (set >> dtype & 1);
}
static inline bool swi_is_float(sw_dtype dtype) { return dtype == SW_F32 || dtype == SW_F64; }
/* An error such as "`x` must be a float, not i32" unless `dtype` is in `set`. */
sw_status swi_require_dtype(const char *what, sw_dtype dtype, unsigned set);
/* As sw_common_dtype(), with SW_NO_DTYPE and no error where there is none. */
sw_dtype swi_join_dtypes(sw_dtype a, sw_dtype b);
/* What a bare value held in `storage` is called: "logical", "integer" or "double". */
const char *swi_storage_name(sw_dtype storage);
/* The default of a category under the thread's settings. */
sw_dtype swi_default_dtype(sw_category category);

/* Checks a caller's dtype and shape against the limits. */
sw_status swi_type_init(swi_type *type, sw_dtype dtype, sw_ints shape);
/* The items of the shape of poison. swi_type_init() keeps the error that sw_shape() has set. */
extern const int64_t swi_poison_sizes[1];
sw_status swi_type_check(const swi_type *type);
const swi_type *swi_scalar_type(sw_dtype dtype);

static inline sw_ints swi_shape_of(const swi_type *type) {
  return (sw_ints){type->rank, type->shape};
}
static inline int64_t swi_element_count(const swi_type *type) {
  int64_t count = 1;
  for (int axis = 0; axis < type->rank; axis++) count *= type->shape[axis];
  return count;
}
static inline size_t swi_byte_size(const swi_type *type) {
  return (size_t)swi_element_count(type) * sw_dtype_size(type->dtype);
}
static inline bool swi_ints_equal(sw_ints a, sw_ints b) {
  if (a.count != b.count) return false;
  for (int i = 0; i < a.count; i++)
    if (a.items[i] != b.items[i]) return false;
  return true;
}
static inline bool swi_same_shape(const swi_type *a, const swi_type *b) {
  return swi_ints_equal(swi_shape_of(a), swi_shape_of(b));
}
static inline bool swi_same_type(const swi_type *a, const swi_type *b) {
  return a->dtype == b->dtype && swi_same_shape(a, b);
}
uint64_t swi_type_hash(uint64_t hash, const swi_type *type);

/* Room for one integer per axis. */
typedef struct {
  int count;
  int64_t items[SWI_MAX_RANK];
} swi_axes;

static inline sw_ints swi_ints(const swi_axes *axes) { return (sw_ints){axes->count, axes->items}; }
/* The position of `value` in `list`, or -1. */
int swi_ints_find(sw_ints list, int64_t value);
/* 0, 1, ..., count - 1. */
swi_axes swi_axis_range(int count);
/* The axes below `rank` that are in neither list, ascending. */
swi_axes swi_other_axes(int rank, sw_ints a, sw_ints b);
/* Resolves a caller's axis, which may count from the end. */
sw_status swi_resolve_axis(int64_t axis, int rank, int *resolved);
/* The same for a list, in its order, or SW_ALL. An axis named twice is an error. */
sw_status swi_resolve_axes(sw_ints axes, int rank, swi_axes *resolved);

/* Short texts for messages, which last for the full expression: "%s", swi_type_name(t).text. */
typedef struct {
  char text[160];
} swi_name;
swi_name swi_type_name(const swi_type *type);                         /* f32[2,3] */
swi_name swi_type_name_as(const char *element, const swi_type *type); /* double[2,3] */
swi_name swi_shape_name(sw_ints shape);                               /* (2,3) */
swi_name swi_device_name(sw_device device);                           /* cpu:0 */

/* One element, laid out as in an array. The bytes past its size are zero, so `bits` compares it. */
typedef union {
  uint64_t bits;
  bool b;
  int8_t i8;
  int16_t i16;
  int32_t i32;
  int64_t i64;
  uint8_t u8;
  uint16_t u16;
  uint32_t u32;
  uint64_t u64;
  float f32;
  double f64;
} swi_scalar;

swi_scalar swi_scalar_load(sw_dtype dtype, const void *element);
/* As the convert primitive. */
swi_scalar swi_scalar_convert(swi_scalar value, sw_dtype from, sw_dtype to);
swi_scalar swi_scalar_of(double value, sw_dtype dtype);
double swi_scalar_to_double(swi_scalar value, sw_dtype dtype);
/* The least and greatest values: infinite for floats. */
swi_scalar swi_lowest(sw_dtype dtype);
swi_scalar swi_highest(sw_dtype dtype);
/* Whether `to` holds the value, after truncation if it is a float. Floats hold everything. */
bool swi_scalar_fits(swi_scalar value, sw_dtype from, sw_dtype to);
/* The shortest digits that read back to the same value. */
swi_name swi_scalar_name(swi_scalar value, sw_dtype dtype);

#endif
