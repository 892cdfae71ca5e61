/* Writing a graph as standalone C. */
#ifndef SWAGE_EXPORT_H
#define SWAGE_EXPORT_H

#include "graph.h"

/* Writes `name`.h and `name`.c into the existing folder `dir`. They need only a C11 compiler and
 * libm, hold the graph's constants, and define
 *
 *   int name(const T *in..., T *out..., void *work);
 *
 * with one pointer per input, then one per output, all row-major and none overlapping. `work` is
 * scratch memory of NAME_WORK_BYTES, aligned as malloc() aligns. The function allocates nothing,
 * prints nothing, and returns 0 on success, or else the number of the first check that failed, such
 * as that of an index; the header lists them. `name` must be a C identifier that C does not
 * reserve. */
SW_API sw_status sw_export_c(sw_graph graph, const char *name, const char *dir);

#endif
