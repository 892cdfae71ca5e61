/* A graph as Graphviz source: a box per statement, and a cluster per sub-graph. */
#include "base/context.h"
#include "ir/print.h"

typedef struct {
  swi_text *text;
  int graphs; /* numbered so far */
} drawing;

/* The name of a user's primitive may hold anything. */
static void put_escaped(swi_text *text, const char *label) {
  for (; *label; label++) {
    if (*label == '"' || *label == '\\') swi_puts(text, "\\");
    swi_write(text, (unsigned char)*label < ' ' ? " " : label, 1);
  }
}

/* An edge from `source` to the vertex with the number `target` among those called `sort`. */
static void draw_edge(drawing *d, int graph, const swi_node *source, char sort, int target,
                      int operand) {
  if (source->kind == SWI_NODE_LITERAL) {
    swi_printf(d->text, "  g%d%c%d_%d [shape=plain, label=\"%s\"];\n  g%d%c%d_%d", graph, sort,
               target, operand, swi_scalar_name(source->literal, source->type->dtype).text, graph,
               sort, target, operand);
  } else {
    const swi_node *first = source->kind == SWI_NODE_RESULT ? source->stmt->out : source;
    swi_printf(d->text, "  g%dn%d", graph, first->id);
  }
  swi_printf(d->text, " -> g%d%c%d [label=\" %s\"];\n", graph, sort, target,
             swi_type_name(source->type).text);
}

static int draw_graph(drawing *d, const swi_graph *graph, bool top);

static void draw_stmt(drawing *d, int graph, const swi_stmt *stmt, int position) {
  char sort = stmt->n_out ? 'n' : 's';
  int vertex = stmt->n_out ? stmt->out->id : position;
  const swi_field *fields = swi_prims[stmt->prim].fields;
  swi_printf(d->text, "  g%d%c%d [label=\"", graph, sort, vertex);
  put_escaped(d->text, swi_stmt_name(stmt));
  bool brief = swi_has_trait(stmt->prim, SWI_TRAIT_EFFECT | SWI_TRAIT_NESTS);
  for (const swi_field *field = fields; !brief && field->name; field++) {
    swi_printf(d->text, "\\n%s = ", field->name);
    swi_print_field(d->text, field, stmt->params);
  }
  swi_puts(d->text, "\"];\n");
  for (int i = 0; i < stmt->n_in; i++) draw_edge(d, graph, stmt->in[i], sort, vertex, i);

  for (const swi_field *field = fields; field->name; field++) {
    if (field->kind != SWI_FIELD_GRAPH) continue;
    swi_printf(d->text, "  subgraph cluster%d {\n  label=\"%s\";\n", d->graphs, field->name);
    int inner = draw_graph(d, SWI_FIELD(swi_graph *, stmt->params, field), false);
    swi_printf(d->text, "  }\n  g%dr0 -> g%d%c%d [style=dashed];\n", inner, graph, sort, vertex);
  }
}

static int draw_graph(drawing *d, const swi_graph *graph, bool top) {
  int number = d->graphs++, own = graph->inputs.count - (top ? graph->n_captures : 0);
  for (int i = 0; i < graph->inputs.count; i++)
    swi_printf(d->text, "  g%dn%d [shape=ellipse, label=\"%s %d\"];\n", number,
               graph->inputs.items[i]->id, i < own ? "input" : "constant",
               (i < own ? i : i - own) + swi_origin());
  for (int i = 0; i < graph->stmts.count; i++) draw_stmt(d, number, graph->stmts.items[i], i);
  swi_printf(d->text, "  g%dr0 [shape=ellipse, label=\"return\"];\n", number);
  for (int i = 0; i < graph->outputs.count; i++)
    draw_edge(d, number, graph->outputs.items[i], 'r', 0, i);
  return number;
}

void swi_draw_graph(swi_text *text, const swi_graph *graph) {
  swi_puts(text, "digraph swage {\n  node [shape=box];\n");
  draw_graph(&(drawing){text, 0}, graph, true);
  swi_puts(text, "}");
}
