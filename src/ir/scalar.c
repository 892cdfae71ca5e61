/* Single elements: converting, bounding and naming them. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "ir/type.h"

swi_scalar swi_scalar_load(sw_dtype dtype, const void *element) {
  swi_scalar value = {0};
  memcpy(&value, element, sw_dtype_size(dtype));
  return value;
}

static bool is_signed(sw_dtype dtype) { return swi_dtype_in(dtype, SWI_SIGNED_INTS); }

/* An integer or bool, extended to 64 bits by its own sign. */
static uint64_t widen(swi_scalar value, sw_dtype dtype) {
  switch (dtype) {
  case SW_I8: return (uint64_t)(int64_t)value.i8;
  case SW_I16: return (uint64_t)(int64_t)value.i16;
  case SW_I32: return (uint64_t)(int64_t)value.i32;
  case SW_BOOL:
  case SW_U8: return value.u8;
  case SW_U16: return value.u16;
  case SW_U32: return value.u32;
  default: return value.u64;
  }
}

static swi_scalar narrow(uint64_t bits, sw_dtype dtype) {
  swi_scalar value = {0};
  switch (sw_dtype_size(dtype)) {
  case 1: value.u8 = dtype == SW_BOOL ? bits != 0 : (uint8_t)bits; break;
  case 2: value.u16 = (uint16_t)bits; break;
  case 4: value.u32 = (uint32_t)bits; break;
  default: value.u64 = bits;
  }
  return value;
}

/* An integer dtype holds [0, 2^n) or, if signed, [-2^n, 2^n). */
static int magnitude_bits(sw_dtype dtype) {
  return dtype == SW_BOOL ? 1 : 8 * (int)sw_dtype_size(dtype) - is_signed(dtype);
}

swi_scalar swi_lowest(sw_dtype dtype) {
  if (swi_is_float(dtype)) return swi_scalar_of(-INFINITY, dtype);
  return narrow(is_signed(dtype) ? UINT64_MAX << magnitude_bits(dtype) : 0, dtype);
}

swi_scalar swi_highest(sw_dtype dtype) {
  if (swi_is_float(dtype)) return swi_scalar_of(INFINITY, dtype);
  return narrow(UINT64_MAX >> (64 - magnitude_bits(dtype)), dtype);
}

static bool truncation_fits(double value, sw_dtype dtype) {
  double limit = ldexp(1, magnitude_bits(dtype));
  return trunc(value) >= (is_signed(dtype) ? -limit : 0) && value < limit;
}

swi_scalar swi_scalar_of(double value, sw_dtype dtype) {
  swi_scalar result = {0};
  if (dtype == SW_F64)
    result.f64 = value;
  else if (dtype == SW_F32)
    result.f32 = (float)value;
  else if (dtype == SW_BOOL)
    result.b = value != 0;
  else if (truncation_fits(value, dtype))
    result = narrow(value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value, dtype);
  else if (!isnan(value))
    result = narrow(value < 0 ? swi_lowest(dtype).bits : swi_highest(dtype).bits, dtype);
  return result;
}

double swi_scalar_to_double(swi_scalar value, sw_dtype dtype) {
  if (swi_is_float(dtype)) return dtype == SW_F32 ? value.f32 : value.f64;
  uint64_t bits = widen(value, dtype);
  return is_signed(dtype) ? (double)(int64_t)bits : (double)bits;
}

swi_scalar swi_scalar_convert(swi_scalar value, sw_dtype from, sw_dtype to) {
  if (from == to) return value;
  if (swi_is_float(from) || to == SW_F64)
    return swi_scalar_of(swi_scalar_to_double(value, from), to);
  uint64_t bits = widen(value, from);
  if (to != SW_F32) return narrow(bits, to);
  /* Directly: by way of a double it would round twice. */
  swi_scalar result = {0};
  result.f32 = is_signed(from) ? (float)(int64_t)bits : (float)bits;
  return result;
}

bool swi_scalar_fits(swi_scalar value, sw_dtype from, sw_dtype to) {
  if (swi_is_float(to)) return true;
  if (to == SW_BOOL) return !isnan(swi_scalar_to_double(value, from));
  if (swi_is_float(from)) return truncation_fits(swi_scalar_to_double(value, from), to);
  uint64_t bits = widen(value, from);
  if (is_signed(from) && (int64_t)bits < 0)
    return is_signed(to) && (int64_t)bits >= (int64_t)widen(swi_lowest(to), to);
  return bits <= widen(swi_highest(to), to);
}

static swi_name float_name(double value, sw_dtype dtype) {
  swi_name name;
  /* Fewer than 6 digits would write 100 as 1e+02, and %g drops trailing zeros anyway. */
  for (int digits = 6; digits <= 17; digits++) {
    (void)snprintf(name.text, sizeof name.text, "%.*g", digits, value);
    double back = dtype == SW_F32 ? strtof(name.text, NULL) : strtod(name.text, NULL);
    if (back == value) break;
  }
  swi_fix_decimal_point(name.text);
  return name;
}

swi_name swi_scalar_name(swi_scalar value, sw_dtype dtype) {
  double real = swi_scalar_to_double(value, dtype);
  if (isnan(real)) return (swi_name){"NaN"};
  if (isinf(real)) return real < 0 ? (swi_name){"-Inf"} : (swi_name){"Inf"};
  if (swi_is_float(dtype)) return float_name(real, dtype);
  if (dtype == SW_BOOL) return value.u8 ? (swi_name){"TRUE"} : (swi_name){"FALSE"};
  swi_name name;
  uint64_t bits = widen(value, dtype);
  (void)snprintf(name.text, sizeof name.text, "%s%" PRIu64, real < 0 ? "-" : "",
                 real < 0 ? 0 - bits : bits);
  return name;
}
