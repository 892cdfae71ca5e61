/* The scalar functions of entries.def, as text for generated C. */
#include "backend/math/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/system/toolchain.h"

typedef struct {
  const char *name;
  const char *definition;
} entry;

/* Passing through a second macro expands those within an entry before it becomes text. */
#define ENTRY(linkage, result, name, parameters, ...)                                              \
  {"swi_" #name, linkage " " #result " swi_" #name #parameters " " #__VA_ARGS__},
#define SWI_MATH(...) ENTRY("SWI_INLINE", __VA_ARGS__)
#define SWI_ROUTINE(...) ENTRY("static inline", __VA_ARGS__)

static const entry entries[] = {
#include "backend/math/entries.def"
};

enum { N_ENTRIES = SWI_COUNT_OF(entries), N_SLOTS = 4 * N_ENTRIES };

/* With gcc and clang, builtins spare the compiler the reading of headers. Any other gets ISO C. */
static const char preamble[] =
    "#include <stdint.h>\n\n"
    "#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)\n"
    "#error \"This code needs IEEE arithmetic: compile it without -ffast-math or -Ofast.\"\n"
    "#endif\n"
    "#ifdef SWI_FAST_FMA\n"
    "#elif defined(__FMA__) || defined(__aarch64__) || defined(__FP_FAST_FMA)\n"
    "#define SWI_FAST_FMA 1\n"
    "#else\n"
    "#define SWI_FAST_FMA 0\n"
    "#endif\n"
    "#ifdef __GNUC__\n"
    "#define SWI_INLINE static inline __attribute__((always_inline))\n"
    "#define SWI_FUNCTION static __attribute__((noinline))\n"
    "#define SWI_LIBC(name) __builtin_##name\n"
    "#define SWI_LIKELY(test) __builtin_expect(test, 1)\n"
    "#define SWI_INFINITY __builtin_inff()\n"
    "#else\n"
    "#include <math.h>\n"
    "#include <string.h>\n"
    "#define SWI_INLINE static inline\n"
    "#define SWI_FUNCTION static\n"
    "#define SWI_LIBC(name) name\n"
    "#define SWI_LIKELY(test) (test)\n"
    "#define SWI_INFINITY INFINITY\n"
    "#endif\n" SWI_LGAMMA_SOURCE "\n";

static const struct {
  const char *suffix, *type;
} dtypes[SWI_DTYPE_END] = {
    [SW_BOOL] = {"bool", "uint8_t"}, [SW_I8] = {"i8", "int8_t"},     [SW_I16] = {"i16", "int16_t"},
    [SW_I32] = {"i32", "int32_t"},   [SW_I64] = {"i64", "int64_t"},  [SW_U8] = {"u8", "uint8_t"},
    [SW_U16] = {"u16", "uint16_t"},  [SW_U32] = {"u32", "uint32_t"}, [SW_U64] = {"u64", "uint64_t"},
    [SW_F32] = {"f32", "float"},     [SW_F64] = {"f64", "double"}};

const char *swi_math_type(sw_dtype dtype) { return dtypes[dtype].type; }

swi_name swi_math_function(swi_prim prim, sw_dtype dtype, sw_dtype result) {
  bool converts = prim == SWI_CONVERT || prim == SWI_BITCAST;
  swi_name name;
  snprintf(name.text, sizeof name.text, "swi_%s_%s%s%s", swi_prims[prim].name, dtypes[dtype].suffix,
           converts ? "_" : "", converts ? dtypes[result].suffix : "");
  return name;
}

/* The entries by name, with linear probing, and which of them some code calls. */
typedef struct {
  const entry *slots[N_SLOTS];
  bool needed[N_ENTRIES];
} selection;

/* The slot that holds a name, or the empty one where it belongs. */
static const entry **slot_for(selection *s, const char *name, size_t length) {
  uint32_t hash = 0;
  for (size_t i = 0; i < length; i++) hash = (hash + (unsigned char)name[i]) * 0x9E3779B1U;
  for (size_t slot = hash % N_SLOTS;; slot = (slot + 1) % N_SLOTS) {
    const entry *found = s->slots[slot];
    if (!found || (strncmp(found->name, name, length) == 0 && found->name[length] == '\0'))
      return &s->slots[slot];
  }
}

static void select_callees(selection *s, const char *code) {
  while ((code = strstr(code, "swi_"))) {
    size_t length = strspn(code, "abcdefghijklmnopqrstuvwxyz0123456789_");
    const entry *callee = *slot_for(s, code, length);
    if (callee) s->needed[callee - entries] = true;
    code += length;
  }
}

/* The preprocessor has put a definition on one line. This gives each statement its own again. */
static void put_definition(swi_text *text, const char *definition) {
  int braces = 0, parentheses = 0;
  const char *line = definition;
  for (const char *at = definition; *at; at++) {
    parentheses += (*at == '(') - (*at == ')');
    braces += (*at == '{') - (*at == '}');
    if (parentheses > 0 || at[1] != ' ' || !strchr("{;}", *at)) continue;
    swi_write(text, line, (size_t)(at + 1 - line));
    line = at + 2;
    swi_printf(text, "\n%*s", 2 * (braces - (*line == '}')), "");
  }
  swi_printf(text, "%s\n\n", line);
}

void swi_math_define(swi_text *text, const char *code) {
  selection s = {0};
  for (int i = 0; i < N_ENTRIES; i++)
    *slot_for(&s, entries[i].name, strlen(entries[i].name)) = &entries[i];
  select_callees(&s, code);
  for (int i = N_ENTRIES - 1; i >= 0; i--)
    if (s.needed[i]) select_callees(&s, entries[i].definition);

  swi_puts(text, preamble);
  for (int i = 0; i < N_ENTRIES; i++)
    if (s.needed[i]) put_definition(text, entries[i].definition);
}
