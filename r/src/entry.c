/* Entering the library from R, and leaving it with a result, an error or a jump. */
#include <setjmp.h>
#include <stdio.h>

#include "glue.h"
#include "platform.h"

enum { MESSAGE_SIZE = 2048 };

typedef struct entry {
  struct entry *outer;
  const char *name, *warning;
  const char *location; /* of the user's call, once the library has asked */
  sw_scope scope;       /* zeroed once closed, and in a guard */
  swr_body body;
  void *data;
  int task_depth;
  bool may_retry;   /* false in a guard, and on the second try */
  sigjmp_buf retry; /* on macOS, setjmp() would make a system call for the signal mask */
} entry;

/* Only R's thread comes here. */
static entry *current;
static SEXP continuation;
static bool jump_pending;

static void renew_continuation(void) {
  SEXP fresh = R_MakeUnwindCont();
  R_PreserveObject(fresh);
  if (continuation) R_ReleaseObject(continuation);
  continuation = fresh;
}

void swr_init_entries(void) { renew_continuation(); }

SEXP swr_call_r(const char *function, SEXP arguments) {
  PROTECT(arguments);
  SEXP call = PROTECT(Rf_lcons(Rf_install(function), arguments));
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("swage"))));
  SEXP result = Rf_eval(call, package);
  UNPROTECT(4);
  return result;
}

static void close_scope(entry *self) {
  if (self->scope.id) sw_close(self->scope);
  self->scope.id = 0;
}

/* Carries on with a jump that a guard has held up, or else shows what was printed. */
static void catch_up(void) {
  if (jump_pending) {
    jump_pending = false;
    /* The old one would keep what the jump carries from being collected. */
    SEXP held = PROTECT(continuation);
    renew_continuation();
    R_ContinueUnwind(held);
  }
  swr_flush_prints();
}

static int protected_count(void) {
  PROTECT_INDEX top;
  PROTECT_WITH_INDEX(R_NilValue, &top);
  UNPROTECT(1);
  return top;
}

static SEXP find_location(void *location) {
  SEXP found = PROTECT(swr_call_r("current_location", R_NilValue));
  if (Rf_length(found)) {
    const char *text = swr_text(STRING_ELT(found, 0));
    *(char **)location = memcpy(SWR_SCRATCH(char, strlen(text)), text, strlen(text) + 1);
  }
  UNPROTECT(1);
  return R_NilValue;
}

static const char *locate(void *unused) {
  (void)unused;
  char *found = NULL;
  if (!current->location && swr_guard(find_location, (void *)&found)) current->location = found;
  return current->location;
}

static SEXP run(void *data) {
  entry *self = current = data;
  int protected = protected_count();
  self->may_retry = true;
  if (sigsetjmp(self->retry, 0)) {
    self->may_retry = false;
    UNPROTECT(protected_count() - protected);
  }
  self->scope = sw_open_as(self->name);
  swr_use_options();
  if (sw_tracing()) sw_use_locator(locate, NULL);
  return self->body(self->data);
}

/* R cannot see the data of arrays, so garbage may hold the memory that the library lacked. A task
 * that has ended cannot run again from here; run_task() in R sees to that. */
static void retry_after_collecting(void) {
  if (!current->may_retry || jump_pending || swr_task_depth() != current->task_depth) return;
  close_scope(current);
  if (swr_reclaim()) siglongjmp(current->retry, 1);
}

static void leave(void *data) {
  entry *self = data;
  close_scope(self);
  current = self->outer;
  swr_end_loans_if_idle();
}

SEXP swr_enter(const char *name, swr_body body, void *data) {
  if (swr_in_hook()) Rf_errorcall(R_NilValue, "swage cannot be called while it runs a program");
  swr_freeze_if_due();
  swr_collect_if_due();

  entry self = {
      .outer = current, .name = name, .body = body, .data = data, .task_depth = swr_task_depth()};
  SEXP result = PROTECT(R_ExecWithCleanup(run, &self, leave, &self));
  catch_up();
  if (self.warning) Rf_warningcall(R_NilValue, "%s: %s", self.name, self.warning);
  UNPROTECT(1);
  return result;
}

bool swr_is_idle(void) { return !current && swr_task_depth() == 0; }

SEXP swr_tracing(void) { return Rf_ScalarLogical(sw_tracing()); }

void swr_name(const char *name) {
  current->name = name;
  sw_open_as(name); /* closes with the entry's scope */
}

void swr_warn(const char *message) { current->warning = message; }

SWR_NORETURN static void raise_error(sw_status status, const char *message) {
  close_scope(current);
  catch_up();
  SEXP text = PROTECT(swr_string_result(message));
  swr_call_r("raise_error", Rf_list2(text, PROTECT(Rf_ScalarInteger((int)status))));
  Rf_error("%s", message); /* not reached */
}

void swr_raise(sw_status status) {
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message, "%s", sw_last_error());
  if (status == SW_ERR_MEMORY) retry_after_collecting();
  raise_error(status, message);
}

void swr_fail(const char *format, ...) {
  char message[MESSAGE_SIZE];
  int used = current->name ? snprintf(message, sizeof message, "%.200s: ", current->name) : 0;
  va_list args;
  va_start(args, format);
  vsnprintf(message + used, sizeof message - (size_t)used, format, args);
  va_end(args);
  raise_error(SW_ERR_ARGUMENT, message);
}

static void land(void *landing, Rboolean jumping) {
  if (jumping) longjmp(*(jmp_buf *)landing, 1);
}

bool swr_guard(swr_body body, void *data) {
  if (jump_pending) return false;
  /* An entry without a scope: what `body` makes, or leaves behind, is in the library's. */
  entry self = {.outer = current, .name = current ? current->name : NULL};
  current = &self;
  jmp_buf landing;
  if (setjmp(landing)) {
    jump_pending = true;
  } else {
    R_UnwindProtect(body, data, land, &landing, continuation);
    SETCAR(continuation, R_NilValue);
  }
  current = self.outer;
  return !jump_pending;
}
