/* The native back end, as the rest of the library sees it. See docs/native.md. */
#ifndef SWI_NATIVE_NATIVE_H
#define SWI_NATIVE_NATIVE_H

#include "backend/backend.h"

/* The path of the C compiler: CC, else cc, looked up in PATH. NULL if there is none. Starts no
 * process. The text lasts until this thread's next call. */
const char *swi_native_compiler(void);

/* Whether lowering the graph should save more than it costs, against running kernel by kernel, if
 * it runs `once` or else many times.
 * The reason is a static text. */
bool swi_native_pays(const swi_graph *graph, bool once, const char **reason);

/* Appends to `code` standalone C11 for a graph whose factorisations and calls are decomposed:
 *
 *   typedef struct { void *const *arrays; char *shared; } swi_frame;
 *   static int swi_run(swi_frame *frame);
 *
 * `arrays` holds the graph's inputs, then its outputs. `shared` is scratch memory of *work_bytes,
 * aligned for a double. Prints are left out. Its other names start with swi_ or SWI_. */
sw_status swi_native_standalone(const swi_graph *graph, swi_text *code, size_t *work_bytes);

/* Appends a C expression for exactly this element. */
void swi_put_c_constant(swi_text *text, sw_dtype dtype, swi_scalar value);

#endif
