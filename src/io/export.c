/* Writes a graph as a C header and source that stand alone. */
#include <swage/export.h>

#include <math.h>
#include <string.h>

#include "backend/math/source.h"
#include "backend/native/native.h"
#include "io/elements.h"
#include "io/names.h"
#include "transform/checks.h"
#include "transform/decompose.h"

enum { LONGEST_NAME = 63, ELEMENTS_PER_LINE = 4 };

/* Keywords of C and C++, and the functions that generated code may call. */
static const char reserved_words[] =
    " alignas alignof and asm auto bool break case catch char class const constexpr continue"
    " default delete do double else enum explicit export extern false float for friend goto if"
    " inline int linux long main memcmp memcpy memmove memset mutable namespace new not nullptr"
    " operator or private protected public register restrict return short signed sizeof static"
    " static_assert struct switch template this thread_local throw true try typedef typename"
    " typeof union unix unsigned using virtual void volatile while xor ";
/* Those of libm, which are reserved with a final f or l too. */
static const char maths_words[] =
    " abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2"
    " expm1 fabs floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 nearbyint pow"
    " remainder rint round sin sinh sqrt tan tanh tgamma trunc ";
/* Those of the types and macros of <stdint.h>. */
static const char reserved_endings[] = " _t _C _MAX _MIN _WIDTH ";

static bool is_listed(const char *words, const char *name, size_t length) {
  for (const char *word = words + 1; *word; word = strchr(word, ' ') + 1)
    if (strncmp(word, name, length) == 0 && word[length] == ' ') return true;
  return false;
}

static sw_status check_name(const char *name) {
  static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  size_t length = strlen(name);
  if (length == 0 || length > LONGEST_NAME || strspn(name, letters) < length || *name <= '9')
    return swi_refuse("`name` must be a C identifier of at most %d characters, not \"%.80s\"",
                      LONGEST_NAME, name);
  const char *ending = strrchr(name, '_') ? strrchr(name, '_') : "";
  if (*name == '_' || strncmp(name, "swi_", 4) == 0 || strncmp(name, "SWI_", 4) == 0 ||
      is_listed(reserved_endings, ending, strlen(ending)) ||
      is_listed(reserved_words, name, length) || is_listed(maths_words, name, length) ||
      (strchr("fl", name[length - 1]) && is_listed(maths_words, name, length - 1)))
    return swi_refuse("the name \"%s\" is reserved in C", name);
  return SW_OK;
}

/* Calls put(text, type, role, number) for each parameter of the exported function. */
static void each_array(swi_text *text, const swi_graph *graph,
                       void (*put)(swi_text *, const swi_type *, const char *role, int number)) {
  for (int i = 0; i < swi_own_inputs(graph); i++) put(text, graph->inputs.items[i]->type, "in", i);
  for (int i = 0; i < graph->outputs.count; i++) put(text, graph->outputs.items[i]->type, "out", i);
}

static void put_parameter(swi_text *text, const swi_type *type, const char *role, int number) {
  swi_printf(text, "%s%s *%s%d, ", *role == 'i' ? "const " : "", swi_math_type(type->dtype), role,
             number);
}

static void put_shape(swi_text *text, const swi_type *type, const char *role, int number) {
  swi_printf(text, " *   %s%d: %s[", role, number, sw_dtype_name(type->dtype));
  for (int axis = 0; axis < type->rank; axis++)
    swi_printf(text, "%s%lld", axis > 0 ? "," : "", (long long)type->shape[axis]);
  swi_puts(text, "]\n");
}

static void put_signature(swi_text *text, const swi_graph *graph, const char *name) {
  swi_printf(text, "int %s(", name);
  each_array(text, graph, put_parameter);
  swi_puts(text, "void *work)");
}

/* With nothing that could end the comment, open another or join its lines. */
static void put_comment_text(swi_text *text, const char *words) {
  for (const char *c = words; *c; c++) {
    bool delimits = *c == '*' && (c[1] == '/' || (c > words && c[-1] == '/'));
    swi_write(text, delimits || *c < ' ' || *c > '~' || strchr("?\\", *c) ? "_" : c, 1);
  }
}

static void put_statuses(swi_text *text, const swi_checks *checks) {
  swi_puts(text, checks->count
                     ? " * Returns 0 on success. After any other status the outputs mean nothing:\n"
                     : " * Returns 0.\n");
  for (int i = 0; i < checks->count; i++) {
    swi_printf(text, " *   %d: ", i + 1);
    const swi_stmt *check = checks->items[i];
    put_comment_text(text, check->params->check.message);
    if (check->location) {
      swi_puts(text, "\n *     at ");
      put_comment_text(text, check->location);
    }
    swi_puts(text, "\n");
  }
}

static void put_header(swi_text *text, const swi_graph *graph, const char *name, size_t work_bytes,
                       const swi_checks *checks) {
  char capitals[LONGEST_NAME + 1] = "";
  for (int i = 0; name[i]; i++)
    capitals[i] = (char)(name[i] >= 'a' ? name[i] - 'a' + 'A' : name[i]);
  swi_printf(
      text,
      "/* Written by swage " SW_VERSION ". */\n"
      "#ifndef SWAGE_EXPORTED_%s_H\n#define SWAGE_EXPORTED_%s_H\n\n"
      "#include <stdint.h>\n\n"
      "#define %s_WORK_BYTES %zu\n\n"
      "/* Arrays are row-major and must not overlap. A bool is a byte that holds 0 or 1.\n *\n",
      capitals, capitals, capitals, work_bytes);
  each_array(text, graph, put_shape);
  swi_printf(text, " *\n * `work` is %s_WORK_BYTES of scratch memory, aligned for a double.\n",
             capitals);
  put_statuses(text, checks);
  swi_puts(text, " */\n#ifdef __cplusplus\nextern \"C\"\n#endif\n");
  put_signature(text, graph, name);
  swi_puts(text, ";\n\n#endif\n");
}

static bool has_nan(const swi_type *type, const char *element) {
  for (int64_t i = swi_element_count(type); i > 0; i--, element += sw_dtype_size(type->dtype))
    if (isnan(swi_scalar_to_double(swi_scalar_load(type->dtype, element), type->dtype)))
      return true;
  return false;
}

/* ISO C has no constant for a given NaN, such as R's NA. An array with one is written as its bits.
 */
static sw_status put_constant(swi_text *text, int number, sw_value array) {
  const swi_type *type = swi_array_type(array);
  swi_buffer *elements = type ? swi_host_elements(array) : NULL;
  if (!elements) return swi_add_context("a value that the function closes over");
  int64_t count = swi_element_count(type);
  const char *element = elements->data;
  sw_dtype written = type->dtype;
  if (has_nan(type, element)) {
    written = type->dtype == SW_F32 ? SW_U32 : SW_U64;
    swi_printf(text, "static const union { %s bits[%lld]; %s values[%lld]; } swi_constant%d = {{",
               swi_math_type(written), (long long)count, swi_math_type(type->dtype),
               (long long)count, number);
  } else {
    swi_printf(text, "static const %s swi_constant%d[] = {%s", swi_math_type(written), number,
               count == 0 ? "0" : "");
  }
  for (int64_t i = 0; i < count; i++, element += sw_dtype_size(type->dtype)) {
    swi_puts(text, i % ELEMENTS_PER_LINE == 0 ? "\n  " : " ");
    swi_put_c_constant(text, written, swi_scalar_load(written, element));
    swi_puts(text, ",");
  }
  swi_puts(text, written == type->dtype ? "\n};\n\n" : "\n}};\n\n");
  swi_buffer_release(elements);
  return SW_OK;
}

static sw_status put_source(swi_text *text, const swi_closed *closed, const char *name,
                            size_t *work_bytes, swi_checks *checks) {
  const swi_graph *graph = closed->graph;
  swi_printf(text,
             "/* Written by swage " SW_VERSION ". Link with -lm. */\n"
             "#include \"%s.h\"\n\n"
             "/* A product is rounded before it is added, unless the code says otherwise. */\n"
             "#if defined(__clang__)\n#pragma STDC FP_CONTRACT OFF\n"
             "#elif defined(__GNUC__)\n#pragma GCC optimize(\"fp-contract=off\")\n#endif\n\n",
             name);
  swi_graph *threaded = swi_thread_checks(closed->graph, checks);
  sw_status status = threaded ? swi_native_standalone(threaded, text, work_bytes) : swi_failure();
  swi_graph_release(threaded);
  SWI_TRY(status);
  for (int i = 0; i < graph->n_captures; i++) SWI_TRY(put_constant(text, i, closed->captures[i]));

  put_signature(text, graph, name);
  swi_printf(text, " {\n  double failure[%d] = {0};\n  void *const arrays[] = {", SWI_FAILURE_SIZE);
  for (int i = 0; i < swi_own_inputs(graph); i++) swi_printf(text, "(void *)in%d, ", i);
  for (int i = 0; i < graph->n_captures; i++) swi_printf(text, "(void *)&swi_constant%d, ", i);
  for (int i = 0; i < graph->outputs.count; i++) swi_printf(text, "out%d, ", i);
  swi_puts(text,
           "failure};\n  swi_run(&(swi_frame){arrays, work});\n  return (int)failure[0];\n}\n");
  return SW_OK;
}

static sw_status write_text(swi_sink *sink, const void *text) {
  return swi_sink_write(sink, ((const swi_text *)text)->data, ((const swi_text *)text)->length);
}

/* With NULL `text`, only checks that the file may be replaced. */
static sw_status save(const swi_text *text, const char *dir, const char *name, char extension) {
  swi_text built = {0};
  swi_printf(&built, "%s/%s.%c", dir, name, extension);
  const char *path = swi_scratch_text(&built);
  if (!path) return swi_failure();
  sw_status status = text ? swi_write_file(path, write_text, text) : swi_require_replaceable(path);
  return status == SW_OK ? SW_OK : swi_add_context("%s", path);
}

static sw_status export_c(sw_graph graph, const char *name, const char *dir) {
  if (!name || !dir || !*dir) return swi_refuse("needs a name and a folder");
  SWI_TRY(check_name(name));
  sw_value plain = swi_decompose(sw_graph_value(graph), SWI_KEEP_NO_FACTORISATIONS);
  const swi_closed *closed =
      swi_closed_of(sw_graph_value(sw_graph_simplify(sw_as_graph(plain), SW_PASS_ALL)));
  if (!closed) return swi_failure();

  swi_text source = {0}, header = {0};
  size_t work_bytes = 0;
  swi_checks checks = {0};
  sw_status status = put_source(&source, closed, name, &work_bytes, &checks);
  put_header(&header, closed->graph, name, work_bytes, &checks);
  swi_free(checks.items);
  if (status == SW_OK && (source.failed || header.failed)) status = swi_failure();
  /* A new source must not end up beside an old header. */
  if (status == SW_OK) status = save(NULL, dir, name, 'h');
  if (status == SW_OK) status = save(&source, dir, name, 'c');
  if (status == SW_OK) status = save(&header, dir, name, 'h');
  swi_text_free(&source);
  swi_text_free(&header);
  return status;
}

sw_status sw_export_c(sw_graph graph, const char *name, const char *dir) {
  return SWI_ACT("export_c", export_c(graph, name, dir));
}
