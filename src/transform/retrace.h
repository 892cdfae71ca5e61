/* Tracing a graph again, with a visitor that binds something in place of each statement. */
#ifndef SWI_TRANSFORM_RETRACE_H
#define SWI_TRANSFORM_RETRACE_H

#include "runtime/bind.h"

/* A sw_graph with the same inputs, trees and pins as `graph`. */
sw_value swi_retrace(sw_value graph, swi_visitor visit, void *context);
/* Binds a branch or loop on `in`, which may have other types than its operands had. The visitor
 * gets the statements of its sub-graphs. */
sw_status swi_retrace_nested(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                             swi_visitor visit, void *context);

#endif
