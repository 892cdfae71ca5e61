/* The pool of CPU threads. It starts at its first use, and again in the child of a fork. */
#ifndef SWI_BASE_PARALLEL_H
#define SWI_BASE_PARALLEL_H

#include <swage/core.h>

enum { SWI_MAX_THREADS = 1024 };

/* Calls work(context, chunk, worker) for each chunk in [0, chunks), and returns when all are done.
 * `worker` is below `max_workers`, and no two calls under way share one, so it can pick scratch
 * memory. The caller takes part as worker 0, and does it all if the pool is busy or cannot start.
 * While the cores are taken, helpers come late or not at all.
 *
 * Each worker starts on a run of neighbouring chunks, the same in every loop of that length.
 * For results that do not depend on the threads, cut the work by its size alone. */
void swi_parallel_for(int64_t chunks, int max_workers,
                      void (*work)(void *context, int64_t chunk, int worker), void *context);
/* The same for chunks that may be long. While the caller waits for the last of them it calls
 * watch(context) every few milliseconds, which may tell them to stop. */
void swi_parallel_for_watched(int64_t chunks, int max_workers,
                              void (*work)(void *context, int64_t chunk, int worker),
                              void (*watch)(void *context), void *context);

#endif
