/* Functions: closures over callbacks, and transformations of other functions. */
#include "runtime/task.h"

/* Calls recurse on the C stack. */
enum { MAX_CALL_DEPTH = 1000 };

typedef struct {
  swi_object object;
  sw_callback callback;
  void *data;
  void (*destroy)(void *data);
} closure;

static void finalize(swi_object *object) {
  closure *f = (closure *)object;
  if (f->destroy) f->destroy(f->data);
}

sw_fn sw_closure_owning(sw_callback callback, void *data, void (*destroy)(void *data)) {
  sw_value handle = callback ? SWI_NOTHING : SWI_OP("closure", swi_invalid("the callback is NULL"));
  closure *f = callback ? swi_object_new(SW_KIND_FUNCTION, sizeof *f, finalize, &handle) : NULL;
  if (f) *f = (closure){f->object, callback, data, destroy};
  if (!f && destroy) destroy(data);
  return (sw_fn){handle.id};
}

sw_fn sw_closure(sw_callback callback, void *data) {
  return sw_closure_owning(callback, data, NULL);
}

void *swi_closure_data(sw_fn f, sw_callback callback) {
  const closure *found = (const closure *)swi_peek(SWI_VALUE_OF(f));
  bool fits = found && found->object.kind == SW_KIND_FUNCTION && found->callback == callback;
  return fits ? found->data : NULL;
}

static sw_value call(sw_scope scope, sw_value handle, sw_value argument) {
  static _Thread_local int depth;
  const closure *f = swi_object_of(handle, SW_KIND_FUNCTION);
  if (!f || swi_failed(argument) || swi_scope_check() != SW_OK) return swi_poison();
  if (depth == MAX_CALL_DEPTH)
    return swi_error(SW_ERR_LIMIT, "calls nest deeper than the limit of %d", MAX_CALL_DEPTH);

  /* Errors inside name the functions that the user's own code calls. */
  const swi_settings outer = swi_current;
  swi_current.caller = NULL;
  swi_current.call = 0;
  swi_current.in_operation = false;
  swi_current.watch = NULL;
  swi_retain(handle);
  depth++;
  sw_value result = f->callback(argument, f->data);
  depth--;
  swi_current = outer;
  result = swi_peek(result)
               ? swi_share(result)
               : swi_error(SW_ERR_STALE, "the function returned a stale or zeroed handle");
  swi_release(handle);
  /* A result that was reached past an error cannot be trusted, least of all in a cached program. */
  sw_value ignored = sw_kind_of(result) == SW_KIND_POISON ? SWI_NOTHING : swi_first_poison(scope);
  return ignored.id ? ignored : result;
}

sw_value(sw_call)(sw_fn f, sw_value argument) {
  /* By its handle, since the callback may leave scopes open. */
  sw_scope scope = sw_open_as("call");
  return sw_close_with(scope, call(scope, SWI_VALUE_OF(f), argument));
}

sw_value sw_fn_value(sw_fn f) { return SWI_VALUE_OF(f); }

sw_fn sw_as_fn(sw_value value) {
  return (sw_fn){SWI_OP("as_fn", swi_object_of(value, SW_KIND_FUNCTION) ? value : swi_poison()).id};
}

typedef struct {
  sw_fn f;
  sw_task (*begin)(sw_value argument, sw_value options);
  sw_value options;
} transformation;

static sw_value run_transformation(sw_value argument, void *data) {
  const transformation *t = data;
  return sw_task_run(t->begin(argument, t->options), 1, &t->f);
}

static void free_transformation(void *data) {
  transformation *t = data;
  swi_release(SWI_VALUE_OF(t->f));
  swi_release(t->options);
  swi_free(t);
}

sw_fn swi_transformed(sw_fn f, sw_task (*begin)(sw_value argument, sw_value options),
                      sw_value options) {
  bool valid =
      swi_object_of(SWI_VALUE_OF(f), SW_KIND_FUNCTION) && !(options.id && swi_failed(options));
  transformation *t = valid ? swi_malloc(sizeof *t) : NULL;
  if (!t) return (sw_fn){swi_poison().id};
  *t = (transformation){f, begin, swi_retain(options)};
  swi_retain(SWI_VALUE_OF(f));
  return sw_closure_owning(run_transformation, t, free_transformation);
}
