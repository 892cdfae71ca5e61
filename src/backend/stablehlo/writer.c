/* Writing StableHLO operations as text. */
#include "backend/stablehlo/writer.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* Deeper regions are not indented further, which keeps the text linear in the graph. */
enum { MAX_INDENT = 16, MAX_OPERAND_GROUPS = 4 };

static const char *const element_types[SWI_DTYPE_END] = {
    [SW_BOOL] = "i1",  [SW_I8] = "i8",   [SW_I16] = "i16",  [SW_I32] = "i32",
    [SW_I64] = "i64",  [SW_U8] = "ui8",  [SW_U16] = "ui16", [SW_U32] = "ui32",
    [SW_U64] = "ui64", [SW_F32] = "f32", [SW_F64] = "f64"};

/* Most of the text is small integers, and printf would take most of the time. */
static void put_integer(swi_text *text, int64_t value) {
  char digits[20], *first = digits + sizeof digits;
  uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do *--first = (char)('0' + rest % 10);
  while (rest /= 10);
  if (value < 0) *--first = '-';
  swi_write(text, first, (size_t)(digits + sizeof digits - first));
}

static void put_integers(swi_text *text, sw_ints list) {
  for (int i = 0; i < list.count; i++) {
    if (i) swi_puts(text, ", ");
    put_integer(text, list.items[i]);
  }
}

static void put_type(swi_text *text, swi_hlo_value value) {
  if (value.dtype == SW_NO_DTYPE) {
    swi_puts(text, "!stablehlo.token");
    return;
  }
  swi_puts(text, "tensor<");
  for (int axis = 0; axis < value.shape.count; axis++) {
    put_integer(text, value.shape.items[axis]);
    swi_puts(text, "x");
  }
  swi_puts(text, element_types[value.dtype]);
  swi_puts(text, ">");
}

enum { NAMES = 1, TYPES = 2 };

static void put_values(swi_text *text, swi_hlo_values values, int shown) {
  for (int i = 0; i < values.count; i++) {
    if (i) swi_puts(text, ", ");
    if (shown & NAMES) {
      swi_puts(text, "%");
      put_integer(text, values.items[i].id);
    }
    if (shown == (NAMES | TYPES)) swi_puts(text, ": ");
    if (shown & TYPES) put_type(text, values.items[i]);
  }
}

static void put_operand_types(swi_text *text, const swi_hlo_values *groups, int n_groups) {
  const char *separator = "";
  for (int i = 0; i < n_groups; i++) {
    if (!groups[i].count) continue;
    swi_puts(text, separator);
    put_values(text, groups[i], TYPES);
    separator = ", ";
  }
}

static void put_formatted(swi_hlo *hlo, swi_hlo_value result, const char *format, va_list args) {
  swi_text *text = &hlo->text;
  swi_hlo_value singles[MAX_OPERAND_GROUPS];
  swi_hlo_values operands[MAX_OPERAND_GROUPS];
  int n = 0;
  for (;;) {
    size_t plain = strcspn(format, "$\n");
    swi_write(text, format, plain);
    format += plain;
    if (!*format) return;
    if (*format++ == '\n') {
      swi_puts(text, "\n");
      for (int i = 0; i < hlo->indent && i < MAX_INDENT; i++) swi_puts(text, "  ");
      continue;
    }
    switch (*format++) {
    case 'v':
      assert(n < MAX_OPERAND_GROUPS);
      singles[n] = va_arg(args, swi_hlo_value);
      operands[n] = swi_hlo_one(&singles[n]);
      put_values(text, operands[n++], NAMES);
      break;
    case 'V':
      assert(n < MAX_OPERAND_GROUPS);
      operands[n] = va_arg(args, swi_hlo_values);
      put_values(text, operands[n++], NAMES);
      break;
    case 't': put_type(text, va_arg(args, swi_hlo_value)); break;
    case 'T': put_values(text, va_arg(args, swi_hlo_values), TYPES); break;
    case 'A': put_values(text, va_arg(args, swi_hlo_values), NAMES | TYPES); break;
    case 's': swi_puts(text, va_arg(args, const char *)); break;
    case 'd': put_integer(text, va_arg(args, int)); break;
    case 'z': put_integer(text, va_arg(args, int64_t)); break;
    case 'l': put_integers(text, va_arg(args, sw_ints)); break;
    case 'a': {
      sw_ints list = va_arg(args, sw_ints);
      swi_puts(text, list.count ? "array<i64: " : "array<i64");
      put_integers(text, list);
      swi_puts(text, ">");
      break;
    }
    case 'f':
      swi_puts(text, "(");
      put_operand_types(text, operands, n);
      swi_puts(text, ") -> ");
      put_type(text, result);
      break;
    case 'r': put_type(text, result); break;
    default: assert(!"a known directive"); return;
    }
  }
}

void swi_hlo_put(swi_hlo *hlo, const char *format, ...) {
  if (hlo->failed) return;
  va_list args;
  va_start(args, format);
  put_formatted(hlo, swi_hlo_scalar(SW_BOOL), format, args);
  va_end(args);
}

swi_hlo_value swi_hlo_op(swi_hlo *hlo, swi_hlo_value like, const char *format, ...) {
  swi_hlo_define(hlo, swi_hlo_one(&like));
  if (hlo->failed) return like;
  va_list args;
  va_start(args, format);
  put_formatted(hlo, like, format, args);
  va_end(args);
  return like;
}

void swi_hlo_name(swi_hlo *hlo, swi_hlo_values values) {
  for (int i = 0; i < values.count; i++) values.items[i].id = hlo->next_id++;
}

void swi_hlo_define(swi_hlo *hlo, swi_hlo_values results) {
  swi_hlo_name(hlo, results);
  swi_hlo_put(hlo, results.count ? "\n$V = " : "\n", results);
}

void swi_hlo_begin(swi_hlo *hlo) {
  swi_hlo_put(hlo, "{");
  hlo->indent++;
}

void swi_hlo_end(swi_hlo *hlo, swi_hlo_values results) {
  swi_hlo_put(hlo, results.count ? "\nstablehlo.return $V : $T" : "\nstablehlo.return", results,
              results);
  hlo->indent--;
  swi_hlo_put(hlo, "\n}");
}

swi_hlo_values swi_hlo_list(swi_hlo *hlo, int count) {
  swi_hlo_value *items = swi_arena_alloc(&hlo->arena, (size_t)count, sizeof *items);
  if (!items) hlo->failed = true;
  return (swi_hlo_values){items ? count : 0, items};
}

sw_ints swi_hlo_keep(swi_hlo *hlo, sw_ints list) {
  const int64_t *items = swi_arena_copy(&hlo->arena, list.items, (size_t)list.count, sizeof *items);
  if (!items) hlo->failed = true;
  return (sw_ints){items ? list.count : 0, items};
}

/* Floats are written as their bits, which is exact and has room for NaN and the infinities. */
static void put_element(swi_text *text, swi_scalar value, sw_dtype dtype) {
  switch (dtype) {
  case SW_BOOL: swi_puts(text, value.b ? "true" : "false"); break;
  case SW_F32: swi_printf(text, "0x%08" PRIX32, value.u32); break;
  case SW_F64: swi_printf(text, "0x%016" PRIX64, value.u64); break;
  case SW_U64: swi_printf(text, "%" PRIu64, value.u64); break;
  default: put_integer(text, swi_scalar_convert(value, dtype, SW_I64).i64);
  }
}

swi_hlo_value swi_hlo_splat(swi_hlo *hlo, swi_hlo_value like, swi_scalar value) {
  swi_hlo_value result = swi_hlo_op(hlo, like, "stablehlo.constant dense<");
  if (!swi_hlo_is_empty(like)) put_element(&hlo->text, value, like.dtype);
  swi_hlo_put(hlo, "> : $t", like);
  return result;
}

swi_hlo_value swi_hlo_integer(swi_hlo *hlo, swi_hlo_value like, int64_t value) {
  swi_scalar wide = {.i64 = value};
  return swi_hlo_splat(hlo, like, swi_scalar_convert(wide, SW_I64, like.dtype));
}

swi_hlo_value swi_hlo_binary(swi_hlo *hlo, const char *op, swi_hlo_value a, swi_hlo_value b) {
  return swi_hlo_op(hlo, a, "stablehlo.$s $v, $v : $r", op, a, b);
}

swi_hlo_value swi_hlo_compare(swi_hlo *hlo, const char *direction, swi_hlo_value a,
                              swi_hlo_value b) {
  return swi_hlo_op(hlo, swi_hlo_as(a, SW_BOOL), "stablehlo.compare $s, $v, $v : $f", direction, a,
                    b);
}

swi_hlo_value swi_hlo_select(swi_hlo *hlo, swi_hlo_value test, swi_hlo_value yes,
                             swi_hlo_value no) {
  return swi_hlo_op(hlo, yes, "stablehlo.select $v, $v, $v : $f", test, yes, no);
}

swi_hlo_value swi_hlo_convert(swi_hlo *hlo, swi_hlo_value x, sw_dtype dtype) {
  if (x.dtype == dtype) return x;
  if (dtype == SW_BOOL) return swi_hlo_compare(hlo, "NE", x, swi_hlo_integer(hlo, x, 0));
  return swi_hlo_op(hlo, swi_hlo_as(x, dtype), "stablehlo.convert $v : $f", x);
}

swi_hlo_value swi_hlo_reshape(swi_hlo *hlo, swi_hlo_value x, sw_ints shape) {
  swi_hlo_value like = {.dtype = x.dtype, .shape = shape};
  return swi_hlo_op(hlo, like, "stablehlo.reshape $v : $f", x);
}

void swi_hlo_combiner(swi_hlo *hlo, const char *op, sw_dtype dtype) {
  swi_hlo_value pair[] = {swi_hlo_scalar(dtype), swi_hlo_scalar(dtype)};
  swi_hlo_values arguments = {2, pair};
  swi_hlo_name(hlo, arguments);
  swi_hlo_begin(hlo);
  swi_hlo_put(hlo, "\n^bb0($A):", arguments);
  swi_hlo_value result = op ? swi_hlo_binary(hlo, op, pair[0], pair[1]) : pair[1];
  swi_hlo_end(hlo, swi_hlo_one(&result));
}
