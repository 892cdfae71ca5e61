/* What the files of precompute/ share. All that they allocate is scratch memory, and NULL on
 * failure. */
#ifndef SWI_PRECOMPUTE_DATA_H
#define SWI_PRECOMPUTE_DATA_H

#include "transform/part.h"

/* What is known of a node. A zeroed one depends on the program's arguments. */
typedef struct {
  bool is_data;   /* it depends on data alone; if not, the rest means nothing */
  bool per_step;  /* it changes with the steps of the scan whose body it is in */
  bool stored;    /* it is worth computing ahead, and keeping */
  int work;       /* per element, in additions, from arrays that are in memory anyway */
  double copies;  /* how many values it takes in the scans around it */
  double largest; /* the elements of the largest constant that it comes from */
} swi_provenance;

/* The facts of each node, by id, from those of each input. None is stored yet. */
swi_provenance *swi_find_data(const swi_graph *graph, const swi_provenance *inputs, bool in_loop);
/* Marks the nodes to be stored, takes their bytes from `budget`, and gives their number; -1 on
 * failure. */
int swi_choose_stored(const swi_graph *graph, swi_provenance *facts, double *budget);
/* Adds to the results of `part` the stored nodes that are, or are not, `per_step`. */
void swi_part_gives_stored(swi_part *part, const swi_provenance *facts, bool per_step);

/* The graph with the work that is worth storing moved out of its loops, or else itself. It takes
 * the same inputs, and lasts as long as the innermost scope. */
const swi_graph *swi_lift_data_work(const swi_graph *graph, const swi_provenance *inputs,
                                    bool in_loop, double *budget);

#endif
