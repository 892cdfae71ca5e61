/* The text that generated functions rely on. Each piece is written only if they use it. */
#include <stdio.h>
#include <string.h>

#include "backend/kernels/isa.h"
#include "backend/native/emit/listing.h"
#include "backend/native/frame.h"

#define QUOTE(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTE(__VA_ARGS__)

/* After the passes, most of gcc's second level gains nothing and costs a third of its time. Moving
 * work into the arms of a select would keep a loop from being vectorised. */
static const char gcc_options[] =
    "#ifndef __clang__\n"
    "#pragma GCC optimize(\"O1\", \"tree-vectorize\", \"expensive-optimizations\", "
    "\"align-loops\")\n"
    "#pragma GCC optimize(\"schedule-insns2\", \"caller-saves\", \"peephole2\")\n"
    "#pragma GCC optimize(\"no-tree-sink\", \"no-thread-jumps\", \"fp-contract=off\")\n"
    "#endif\n";

static const char full_frame[] = "typedef struct swi_frame swi_frame;\n"
                                 "struct swi_frame { " TEXT_OF(SWI_FRAME_MEMBERS) " };\n\n";

static const char standalone_frame[] = "typedef struct {\n"
                                       "  void *const *arrays;\n"
                                       "  char *shared;\n"
                                       "} swi_frame;\n\n";

static const struct {
  const char *use, *definition;
} pieces[] = {
    /* Where lanes alternately subtract and add, as in a complex product, gcc 12's vectoriser fuses
     * the multiplication whatever the options say (its bug 107647). */
    {"SWI_ROUNDED", "#if defined(__GNUC__) && __GNUC__ == 12 && !defined(__clang__)\n"
                    "#define SWI_ROUNDED(product) __builtin_assoc_barrier(product)\n"
                    "#else\n"
                    "#define SWI_ROUNDED(product) (product)\n"
                    "#endif\n\n"},
    /* Without it gcc keeps the lanes of a sum in memory. Given all of them, it unrolls the loop
     * before it can vectorise that. */
    {"SWI_UNROLLED", "#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__)\n"
                     "#define SWI_PRAGMA(text) _Pragma(#text)\n"
                     "#define SWI_UNROLLED(n) SWI_PRAGMA(GCC unroll n)\n"
                     "#else\n"
                     "#define SWI_UNROLLED(n)\n"
                     "#endif\n\n"},
    {"SWI_INDEPENDENT", "#if defined(__GNUC__) && !defined(__clang__)\n"
                        "#define SWI_INDEPENDENT _Pragma(\"GCC ivdep\")\n"
                        "#else\n"
                        "#define SWI_INDEPENDENT\n"
                        "#endif\n\n"},
};

/* The scalar source is always inlined. These wrappers leave the choice to the compiler. */
static void write_wrappers(swi_text *source, const char *code) {
  if (!strstr(code, SWI_WRAPPER_SUFFIX)) return;
  for (swi_prim prim = 0; swi_is_elementwise(prim); prim++)
    for (sw_dtype dtype = SW_U64; dtype <= SW_F64; dtype++) {
      swi_name function = swi_math_function(prim, dtype, dtype);
      char use[sizeof function.text + 8];
      snprintf(use, sizeof use, "%s" SWI_WRAPPER_SUFFIX "(", function.text);
      if (!strstr(code, use)) continue;
      const char *type = swi_math_type(dtype);
      if (swi_prims[prim].n_operands == 1)
        swi_printf(source, "static %s %s%s a) { return %s(a); }\n\n", type, use, type,
                   function.text);
      else
        swi_printf(source, "static %s %s%s a, %s b) { return %s(a, b); }\n\n", type, use, type,
                   type, function.text);
    }
}

void swi_write_prelude(swi_text *source, const char *code, bool standalone) {
  if (!standalone)
    swi_printf(source, "%s#define SWI_FAST_FMA %d\n%s\n", gcc_options, swi_isa_has_fma(),
               TEXT_OF(SWI_UNALIGNED_MOVES));
  swi_math_define(source, code);
  swi_puts(source, standalone ? standalone_frame : full_frame);
  for (int i = 0; i < SWI_COUNT_OF(pieces); i++)
    if (strstr(code, pieces[i].use)) swi_puts(source, pieces[i].definition);
  write_wrappers(source, code);
}
