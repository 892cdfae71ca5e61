/* The printed form of a graph. */
#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

#include "base/context.h"

typedef struct {
  swi_text *text;
  int width;
  size_t line_start;
  int inputs, results; /* numbered so far, in all graphs */
} printer;

/* The graph being printed. */
typedef struct {
  int *numbers; /* by node id; negative for a constant */
  int indent;
} frame;

const char *swi_stmt_name(const swi_stmt *stmt) {
  return stmt->prim == SWI_CALL ? stmt->params->call.name : swi_prims[stmt->prim].name;
}

static void print_ints(swi_text *text, sw_ints list, int origin) {
  swi_puts(text, list.count == 0 ? "integer(0" : list.count > 1 ? "c(" : "");
  for (int i = 0; i < list.count; i++)
    swi_printf(text, "%s%" PRId64, i ? ", " : "", list.items[i] + origin);
  swi_puts(text, list.count == 1 ? "" : ")");
}

void swi_print_field(swi_text *text, const swi_field *field, const swi_params *params) {
  switch (field->kind) {
  case SWI_FIELD_BOOL: swi_puts(text, SWI_FIELD(bool, params, field) ? "TRUE" : "FALSE"); break;
  case SWI_FIELD_INT: swi_printf(text, "%d", SWI_FIELD(int, params, field)); break;
  case SWI_FIELD_AXIS: swi_printf(text, "%d", SWI_FIELD(int, params, field) + swi_origin()); break;
  case SWI_FIELD_SIZE: swi_printf(text, "%" PRId64, SWI_FIELD(int64_t, params, field)); break;
  case SWI_FIELD_INTS: print_ints(text, SWI_FIELD(sw_ints, params, field), 0); break;
  case SWI_FIELD_AXES: print_ints(text, SWI_FIELD(sw_ints, params, field), swi_origin()); break;
  case SWI_FIELD_DTYPE: swi_puts(text, sw_dtype_name(SWI_FIELD(sw_dtype, params, field))); break;
  case SWI_FIELD_SCALAR:
    swi_puts(text, swi_scalar_name(params->fill.value, params->fill.dtype).text);
    break;
  case SWI_FIELD_TEXT: swi_printf(text, "\"%s\"", SWI_FIELD(char *, params, field)); break;
  case SWI_FIELD_GRAPH: break;
  }
}

static void new_line(printer *p, int indent) {
  swi_puts(p->text, "\n");
  p->line_start = p->text->length;
  swi_printf(p->text, "%*s", indent, "");
}

/* A list, with a NUL after each item. */
typedef struct {
  swi_text items;
  int count;
} list;

static void end_item(list *l) {
  swi_write(&l->items, "", 1);
  l->count++;
}

/* Prints and frees a list: on this line if it fits, else in filled rows. */
static void flush_list(printer *p, list *l, const char brackets[2], int indent) {
  p->text->failed |= l->items.failed;
  size_t flat = p->text->length - p->line_start + l->items.length + (size_t)l->count;
  bool wrap = l->count > 0 && flat > (size_t)p->width;
  swi_write(p->text, brackets, 1);
  const char *item = l->items.data;
  for (int i = 0; !l->items.failed && i < l->count; i++, item += strlen(item) + 1) {
    if (i) swi_puts(p->text, ",");
    bool full = p->text->length - p->line_start + strlen(item) + 2 > (size_t)p->width;
    if (wrap && (i == 0 || full))
      new_line(p, indent + 2);
    else if (i)
      swi_puts(p->text, " ");
    swi_puts(p->text, item);
  }
  if (wrap) new_line(p, indent);
  swi_write(p->text, brackets + 1, 1);
  swi_text_free(&l->items);
  l->count = 0;
}

static void print_node(swi_text *text, const frame *f, const swi_node *node) {
  int number = f->numbers[node->id];
  sw_dtype dtype = node->type->dtype;
  if (node->kind == SWI_NODE_LITERAL)
    swi_printf(text, "%s:%s", swi_scalar_name(node->literal, dtype).text, sw_dtype_name(dtype));
  else if (node->kind == SWI_NODE_RESULT)
    swi_printf(text, "%%%d", number);
  else
    swi_printf(text, "%%%c%d", number < 0 ? 'c' : 'x', number < 0 ? -number : number);
}

static void print_nodes(printer *p, const frame *f, const swi_node *const *nodes, int count) {
  list l = {0};
  for (int i = 0; i < count; i++, end_item(&l)) print_node(&l.items, f, nodes[i]);
  flush_list(p, &l, "()", f->indent);
}

static void print_inputs(printer *p, const frame *f, const swi_node *const *inputs, int count,
                         const sw_dtype *bare, const char brackets[2]) {
  list l = {0};
  for (int i = 0; i < count; i++, end_item(&l)) {
    print_node(&l.items, f, inputs[i]);
    swi_printf(&l.items, ": %s", swi_type_name(inputs[i]->type).text);
    if (bare && bare[i]) swi_printf(&l.items, " <- %s", swi_storage_name(bare[i]));
  }
  flush_list(p, &l, brackets, f->indent - 2);
}

static void print_graph(printer *p, const swi_graph *graph, int n_constants, const sw_dtype *bare,
                        int indent);

static void print_params(printer *p, const frame *f, const swi_stmt *stmt) {
  const swi_field *fields = swi_prims[stmt->prim].fields;
  bool nested = swi_has_trait(stmt->prim, SWI_TRAIT_NESTS);
  list l = {0};
  swi_puts(p->text, nested ? " [" : " ");
  for (const swi_field *field = fields; field->name; field++) {
    swi_text *text = nested ? p->text : &l.items;
    if (nested && field != fields) swi_puts(text, ",");
    if (nested) new_line(p, f->indent + 2);
    swi_printf(text, "%s = ", field->name);
    if (field->kind == SWI_FIELD_GRAPH)
      print_graph(p, SWI_FIELD(swi_graph *, stmt->params, field), 0, NULL, f->indent + 2);
    swi_print_field(text, field, stmt->params);
    if (!nested) end_item(&l);
  }
  if (nested) new_line(p, f->indent);
  if (!nested) flush_list(p, &l, "[]", f->indent);
  swi_puts(p->text, nested ? "] " : " ");
}

static void print_results(printer *p, const frame *f, const swi_stmt *stmt) {
  if (stmt->n_out == 1) {
    print_node(p->text, f, stmt->out);
    swi_printf(p->text, ": %s", swi_type_name(stmt->out->type).text);
    return;
  }
  list l = {0};
  for (int i = 0; i < stmt->n_out; i++, end_item(&l)) print_node(&l.items, f, &stmt->out[i]);
  flush_list(p, &l, "()", f->indent);
  swi_puts(p->text, ": ");
  for (int i = 0; i < stmt->n_out; i++, end_item(&l))
    swi_puts(&l.items, swi_type_name(stmt->out[i].type).text);
  flush_list(p, &l, "()", f->indent);
}

static void print_stmt(printer *p, const frame *f, const swi_stmt *stmt) {
  new_line(p, f->indent);
  if (stmt->n_out) print_results(p, f, stmt);
  swi_printf(p->text, "%s%s", stmt->n_out ? " = " : "", swi_stmt_name(stmt));
  bool hidden = stmt->prim == SWI_CALL || stmt->prim == SWI_PRINT;
  if (swi_prims[stmt->prim].fields->name && !hidden) print_params(p, f, stmt);
  print_nodes(p, f, stmt->in, stmt->n_in);
}

static void print_graph(printer *p, const swi_graph *graph, int n_constants, const sw_dtype *bare,
                        int indent) {
  frame f = {swi_calloc((size_t)graph->n_nodes, sizeof(int)), indent + 2};
  if (!f.numbers) {
    p->text->failed = true;
    return;
  }
  /* All at once, so that the numbers of sub-graphs come after. */
  int own = graph->inputs.count - n_constants;
  for (int i = 0; i < graph->inputs.count; i++)
    f.numbers[graph->inputs.items[i]->id] = i < own ? ++p->inputs : own - i - 1;
  for (int i = 0; i < graph->stmts.count; i++)
    for (int j = 0; j < graph->stmts.items[i]->n_out; j++)
      f.numbers[graph->stmts.items[i]->out[j].id] = ++p->results;

  if (n_constants) {
    print_inputs(p, &f, graph->inputs.items + own, n_constants, NULL, "[]");
    swi_puts(p->text, " ");
  }
  print_inputs(p, &f, graph->inputs.items, own, bare, "()");
  swi_puts(p->text, " {");
  for (int i = 0; i < graph->stmts.count; i++) print_stmt(p, &f, graph->stmts.items[i]);
  new_line(p, f.indent);
  swi_puts(p->text, "return ");
  if (graph->outputs.count == 1)
    print_node(p->text, &f, graph->outputs.items[0]);
  else
    print_nodes(p, &f, graph->outputs.items, graph->outputs.count);
  new_line(p, indent);
  swi_puts(p->text, "}");
  swi_free(f.numbers);
}

void swi_print_graph(swi_text *text, const swi_graph *graph, const sw_dtype *bare, int width) {
  printer p = {.text = text, .width = width, .line_start = text->length};
  swi_puts(text, swi_r_convention() ? "<AnvlGraph> " : "graph ");
  print_graph(&p, graph, graph->n_captures, bare, 0);
}
