/* Arrays that are put together from pieces at known places, by joins and updates. A loop that was
 * unrolled makes them a piece at a time, and each join would copy all that came before:
 *
 *   u = concatenate(a, b); v = concatenate(u, c); w = v[1]
 *   ==>  v = concatenate(a, b, c); w = b
 */
#ifndef SWI_SIMPLIFY_PIECES_H
#define SWI_SIMPLIFY_PIECES_H

#include "ir/graph.h"

/* Store-to-load forwarding. `read` is a slice or a dynamic slice, on the operands `in`. Gives the
 * piece that holds all that it reads, or else in[0], and sets where it starts there. NULL unless it
 * reads one block at a known place. */
const swi_node *swi_source_of_read(const swi_stmt *read, const swi_node *const *in,
                                   swi_axes *start);

/* Flags, by id, the joins whose only use is as a piece of another along the same axis. NULL on
 * failure. */
const bool *swi_find_absorbed(const swi_graph *graph, swi_arena *arena);
/* Appends the operands of a join, with their own pieces for those that it absorbs. False on
 * failure.
 */
bool swi_list_pieces(const swi_stmt *join, const bool *absorbed, swi_nodes *pieces);

#endif
