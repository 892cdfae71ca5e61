/* What generated code receives from the library: its memory, and the services that it may use. */
#ifndef SWI_NATIVE_FRAME_H
#define SWI_NATIVE_FRAME_H

#include <stdint.h>

typedef struct swi_frame swi_frame;

/* A macro, so that the library and the generated text share one declaration. Each function gives 0,
 * or else the generated code returns at once.
 *
 *   arrays    the inputs, then the outputs
 *   shared    the work memory, and `own` that of this thread
 *   fuel      the work left until the next poll, which refills it
 *   bytecode  what the interpreter is to run
 *   loops     the kernels' elementwise loops, by primitive and dtype
 *   kernel    runs the unit's kernel of that number
 *   multiply  runs its product of that number, as swi_run_product() does
 *   parallel  runs task(frame, chunk) for each chunk, with a frame per thread */
#define SWI_FRAME_MEMBERS                                                                          \
  void *const *arrays;                                                                             \
  char *shared, *own;                                                                              \
  int64_t fuel;                                                                                    \
  const struct swi_bytecode *bytecode;                                                             \
  void (*const *loops)(int64_t count, void *out, const void *a, const void *b, const void *c);     \
  int (*poll)(swi_frame *);                                                                        \
  int (*kernel)(swi_frame *, int number, void *const *arrays);                                     \
  int (*multiply)(swi_frame *, int number, int64_t limit, const void *a, const void *b, void *c);  \
  int (*parallel)(swi_frame *, int64_t chunks, int (*task)(swi_frame *, int64_t chunk));

struct swi_frame {
  SWI_FRAME_MEMBERS
};

/* The one symbol of generated code. */
#define SWI_ENTRY_NAME "swi_run"
typedef int swi_entry(swi_frame *frame);

#endif
