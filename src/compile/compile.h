/* Executables: a graph compiled for one device by one back end. */
#ifndef SWI_COMPILE_COMPILE_H
#define SWI_COMPILE_COMPILE_H

#include <swage/jit.h>

#include "backend/backend.h"
#include "runtime/trace.h"

typedef struct {
  swi_object object;
  sw_value closed; /* the graph that the back end received, over constants of its own on `device` */
  swi_program *program;
  sw_device device;
  bool device_named; /* by an option, an array or a pin, and not by default */
  sw_backend backend;
  const char *reason; /* for that back end */
  int *aliases;       /* see swi_target */
} swi_executable;

/* What an executable is for, which decides what becomes of its constants. */
typedef enum {
  SWI_FOR_JIT,       /* no one else supplies them, so work on them alone is done now */
  SWI_FOR_ANY_DATA,  /* the same, and scalars stay out of the code, so other data can share it */
  SWI_FOR_MANY_RUNS, /* the same again, and it will run so often that compiling is sure to pay */
  SWI_FOR_CALLER,    /* sw_execute() is handed the arrays that the function closed over */
  SWI_FOR_ONE_RUN    /* on a device scalars stay operands, so other values find the same program */
} swi_purpose;

/* Compiles a sw_graph, fresh from its trace. Ignores the options' dtypes. */
sw_value swi_compile_graph(sw_value graph, const sw_compile_options *options, swi_purpose purpose);
/* Compiles a sw_graph that has no inputs, and runs it. */
sw_status swi_evaluate_graph(sw_value graph, const sw_compile_options *options, swi_purpose purpose,
                             sw_value *out);
/* Runs on one value per input, bare or an array of its type, on any device. `constants` is NULL for
 * the executable's own. */
sw_status swi_run_executable(const swi_executable *executable, const sw_value *inputs,
                             const sw_value *constants, sw_value *out);

#endif
