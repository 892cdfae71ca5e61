/* Writing a task: a series of traces of the user's functions, with a step after each. */
#ifndef SWI_RUNTIME_TASK_H
#define SWI_RUNTIME_TASK_H

#include <swage/function.h>

#include "runtime/trace.h"

typedef struct swi_task swi_task;

/* Receives the sw_graph of the trace that the task asked for, or for a plain call its result; never
 * poison. Returns the task's result, or what swi_task_trace() returns. It runs in a scope of its
 * own, under the settings that the task began with. */
typedef sw_value (*swi_resume)(swi_task *task, sw_value answer);

/* A task embeds this as its first member. */
struct swi_task {
  swi_object object;
  struct swi_task_state *state;
};

/* A zeroed task of `size` bytes; on failure NULL, and poison in *handle. */
void *swi_task_new(size_t size, sw_value *handle);
/* Keeps `value` as long as the task, and returns it; poison on failure. */
sw_value swi_task_hold(swi_task *task, sw_value value);
/* A copy, or zeros if `items` is NULL, that lasts as long as the task; NULL on failure. */
void *swi_task_copy(swi_task *task, const void *items, size_t count, size_t size);
/* The same for a list, whose items are then NULL only on failure. */
static inline sw_ints swi_task_copy_ints(swi_task *task, sw_ints list) {
  size_t count = list.count > 0 ? (size_t)list.count : 0;
  return (sw_ints){list.count, swi_task_copy(task, list.items, count, sizeof *list.items)};
}

/* Asks for a trace of the task's function number `function`; see swi_trace_begin() for `argument`
 * and swi_trace_end() for `hint`. Gives a zeroed handle for "not finished", or poison. */
sw_value swi_task_trace(swi_task *task, int function, sw_value argument, sw_value hint,
                        swi_resume resume);
/* Asks for a plain call. With NULL `resume`, its result is the task's. */
sw_value swi_task_call(swi_task *task, int function, sw_value argument, swi_resume resume);
/* Ends the first step, which gave `outcome` as a swi_resume would, and returns `handle`. */
sw_value swi_task_start(sw_value handle, sw_value outcome);

/* The body of a sw_x_begin(); `expression` gives the task's handle or poison. */
#define SWI_BEGIN(name, expression) ((sw_task){SWI_OP(name, expression).id})

/* A function whose calls run the task that begin(argument, options) gives, over `f`: a
 * transformation of `f`. `options` is a value that the function holds, or a zeroed handle. */
sw_fn swi_transformed(sw_fn f, sw_task (*begin)(sw_value argument, sw_value options),
                      sw_value options);
/* The data of a function made over `callback`; NULL, with no error, for any other handle. */
void *swi_closure_data(sw_fn f, sw_callback callback);

#endif
