/* Lines of C, and the scalar instructions. */
#include "backend/native/emit/listing.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/native/native.h"

static void put_float(swi_text *text, sw_dtype dtype, swi_scalar value) {
  double number = swi_scalar_to_double(value, dtype);
  if (isinf(number)) {
    swi_printf(text, "(%s(%s)SWI_INFINITY)", number < 0 ? "-" : "", swi_math_type(dtype));
  } else if (isnan(number)) { /* keeps its sign and payload */
    swi_printf(text, "swi_from_bits_%s(0x%" PRIx64 "u)", sw_dtype_name(dtype),
               dtype == SW_F32 ? value.u32 : value.u64);
  } else {
    swi_name digits = swi_scalar_name(value, dtype);
    swi_printf(text, signbit(number) ? "(-%s%s%s)" : "%s%s%s", digits.text + (*digits.text == '-'),
               strpbrk(digits.text, ".e") ? "" : ".0", dtype == SW_F32 ? "f" : "");
  }
}

void swi_put_c_constant(swi_text *text, sw_dtype dtype, swi_scalar value) {
  if (swi_is_float(dtype)) {
    put_float(text, dtype, value);
  } else if (swi_dtype_in(dtype, SWI_SIGNED_INTS)) {
    int64_t number = swi_scalar_convert(value, dtype, SW_I64).i64;
    if (number == INT64_MIN)
      swi_puts(text, "INT64_MIN");
    else
      swi_printf(text, "%" PRId64, number);
  } else {
    swi_printf(text, "%" PRIu64 "u", swi_scalar_convert(value, dtype, SW_U64).u64);
  }
}

static void put_value(swi_listing *w, const swi_instr *value) {
  if (value->kind == SWI_INSTR_CONSTANT)
    swi_put_c_constant(&w->text, value->dtype, value->constant);
  else
    swi_printf(&w->text, "%c%d", value->kind == SWI_INSTR_AXIS ? 'i' : 'v',
               w->in_nest ? w->in_nest->values[value->id] : value->id);
}

static void put_affine(swi_listing *w, swi_affine at) {
  for (int i = 0; i < at.n_terms; i++) {
    int64_t factor = at.terms[i].factor;
    swi_puts(&w->text, factor < 0 ? (i > 0 ? " - " : "-") : i > 0 ? " + " : "");
    if (factor != 1 && factor != -1) swi_printf(&w->text, "%" PRIdMAX " * ", imaxabs(factor));
    put_value(w, at.terms[i].value);
  }
  if (at.n_terms == 0)
    swi_printf(&w->text, "%" PRId64, at.constant);
  else if (at.constant != 0)
    swi_printf(&w->text, " %c %" PRIdMAX, at.constant < 0 ? '-' : '+', imaxabs(at.constant));
}

static void put_slab(swi_listing *w, const swi_slab *slab) {
  swi_printf(&w->text, "%c%d", slab->home == SWI_SLAB_VARIABLE ? 'c' : 'p',
             w->in_nest ? w->in_nest->slabs[slab->id] : slab->id);
}

static void put_element(swi_listing *w, const swi_slab *slab, swi_affine at) {
  put_slab(w, slab);
  if (slab->home == SWI_SLAB_VARIABLE) return;
  swi_puts(&w->text, "[");
  put_affine(w, at);
  swi_puts(&w->text, "]");
}

static void put_formatted(swi_listing *w, const char *format, va_list args) {
  for (const char *field; (field = strchr(format, '%')); format = field + 2) {
    swi_write(&w->text, format, (size_t)(field - format));
    switch (field[1]) {
    case 'd': swi_printf(&w->text, "%d", va_arg(args, int)); break;
    case 'L': swi_printf(&w->text, "%" PRId64, va_arg(args, int64_t)); break;
    case 's': swi_puts(&w->text, va_arg(args, const char *)); break;
    case 'T': swi_puts(&w->text, swi_math_type((sw_dtype)va_arg(args, int))); break;
    case 'V': put_value(w, va_arg(args, const swi_instr *)); break;
    case 'A': put_affine(w, va_arg(args, swi_affine)); break;
    case 'P': put_slab(w, va_arg(args, const swi_slab *)); break;
    default: {
      const swi_slab *slab = va_arg(args, const swi_slab *);
      put_element(w, slab, va_arg(args, swi_affine));
    }
    }
  }
  swi_puts(&w->text, format);
}

void swi_line(swi_listing *w, const char *format, ...) {
  w->depth -= *format == '}';
  swi_printf(&w->text, "%*s", 2 * w->depth, "");
  va_list args;
  va_start(args, format);
  put_formatted(w, format, args);
  va_end(args);
  swi_puts(&w->text, "\n");
  w->depth += format[strlen(format) - 1] == '{';
}

void swi_line_start(swi_listing *w, const char *format, ...) {
  swi_printf(&w->text, "%*s", 2 * w->depth, "");
  va_list args;
  va_start(args, format);
  put_formatted(w, format, args);
  va_end(args);
}

void swi_line_more(swi_listing *w, const char *format, ...) {
  va_list args;
  va_start(args, format);
  put_formatted(w, format, args);
  va_end(args);
}

/* C's own operator where it is the primitive, which spares the compiler a call to inline. */
static const char *operator_for(const swi_instr *op) {
  if (op->prim == SWI_STOP_GRADIENT) return "%V";
  if (op->prim == SWI_IFELSE) return "%V ? %V : %V";
  static const char *const logic[SWI_PRIM_COUNT] = {
      [SWI_AND] = "%V & %V", [SWI_OR] = "%V | %V", [SWI_XOR] = "%V ^ %V", [SWI_NOT] = "!%V"};
  if (op->dtype == SW_BOOL && logic[op->prim]) return logic[op->prim];
  if (!swi_is_float(op->arg[0]->dtype)) return NULL;
  switch (op->prim) {
  case SWI_EQ: return "%V == %V";
  case SWI_NE: return "%V != %V";
  case SWI_GT: return "%V > %V";
  case SWI_GE: return "%V >= %V";
  case SWI_LT: return "%V < %V";
  case SWI_LE: return "%V <= %V";
  case SWI_ADD: return "%V + %V";
  case SWI_SUB: return "%V - %V";
  case SWI_MUL: return "SWI_ROUNDED(%V * %V)";
  case SWI_DIV: return "%V / %V";
  case SWI_NEGATE: return "-%V";
  default: return NULL;
  }
}

bool swi_selects_in_nest(const swi_instr *op) {
  if (op->kind != SWI_INSTR_OP) return false;
  return op->prim == SWI_IFELSE ||
         (op->prim == SWI_CONVERT && op->arg[0]->dtype == SW_BOOL && swi_is_float(op->dtype));
}

static void put_op(swi_listing *w, const swi_instr *op) {
  if (w->in_nest && op->prim == SWI_CONVERT && swi_selects_in_nest(op)) {
    swi_line_more(w, "%V ? (%T)1 : (%T)0", op->arg[0], op->dtype, op->dtype);
    return;
  }
  const char *format = operator_for(op);
  if (format) {
    swi_line_more(w, format, op->arg[0], op->arg[1], op->arg[2]);
    return;
  }
  bool has_scalar_version = op->prim == SWI_SCALE || op->prim == SWI_PMAX || op->prim == SWI_PMIN;
  if (has_scalar_version && swi_is_float(op->dtype) && !w->in_nest) {
    swi_line_more(w, "swi_%s_alone_%s(%V, %V)", swi_prims[op->prim].name, sw_dtype_name(op->dtype),
                  op->arg[0], op->arg[1]);
    return;
  }
  int last = op->arg[2] ? 2 : op->arg[1] ? 1 : 0;
  swi_line_more(w, "%s%s(", swi_math_function(op->prim, op->arg[last]->dtype, op->dtype).text,
                swi_is_costly(op) ? SWI_WRAPPER_SUFFIX : "");
  for (int k = 0; k <= last; k++) swi_line_more(w, k < last ? "%V, " : "%V)", op->arg[k]);
}

void swi_write_scalar(swi_listing *w, const swi_instr *instr) {
  swi_instr *const *arg = instr->arg;
  if (instr->kind == SWI_INSTR_STORE) {
    if (arg[1])
      swi_line(w, "if (%V) %E = %V;", arg[1], instr->slab, instr->at, arg[0]);
    else
      swi_line(w, "%E = %V;", instr->slab, instr->at, arg[0]);
    return;
  }
  /* A _Bool can be a mask in a vector of any width. A byte would force 32 lanes on its loop. */
  swi_line_start(w, "%s %V = ", instr->dtype == SW_BOOL ? "_Bool" : swi_math_type(instr->dtype),
                 instr);
  switch (instr->kind) {
  case SWI_INSTR_AFFINE: swi_line_more(w, "%A", instr->at); break;
  case SWI_INSTR_LOAD: swi_line_more(w, "%E", instr->slab, instr->at); break;
  case SWI_INSTR_FMA:
    swi_line_more(w, "swi_fma_%s(%V, %V, %V)", sw_dtype_name(instr->dtype), arg[0], arg[1], arg[2]);
    break;
  default: put_op(w, instr);
  }
  swi_line_more(w, ";\n");
}

swi_affine swi_axis_end(const swi_instr *owner, const swi_instr *axis, swi_term *room) {
  if (axis != owner->limited) return swi_affine_constant(axis->extent);
  *room = (swi_term){owner->arg[0], 1};
  return (swi_affine){0, 1, room};
}

void swi_open_axis(swi_listing *w, const swi_instr *owner, const swi_instr *axis) {
  swi_term room;
  swi_line(w, "for (int64_t %V = 0; %V < %A; %V++) {", axis, axis, swi_axis_end(owner, axis, &room),
           axis);
}

void swi_close_blocks(swi_listing *w, int count) {
  while (count-- > 0) swi_line(w, "}");
}
