/* Graphs as text. Axes count from the origin of the convention in force. */
#ifndef SWI_IR_PRINT_H
#define SWI_IR_PRINT_H

#include "ir/graph.h"

/* `bare` is NULL, or has per input the storage type of a bare one. Lists break to fit `width`. */
void swi_print_graph(swi_text *text, const swi_graph *graph, const sw_dtype *bare, int width);
/* Graphviz source. */
void swi_draw_graph(swi_text *text, const swi_graph *graph);

/* A statement's primitive, or the name of what it calls. */
const char *swi_stmt_name(const swi_stmt *stmt);
/* The value of a parameter that is no graph, in R's syntax. */
void swi_print_field(swi_text *text, const swi_field *field, const swi_params *params);

#endif
