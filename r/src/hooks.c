/* What the library calls in the midst of its work: the check for Ctrl-C, the printer, and the
 * ordering of sparse matrices. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "glue.h"

/* Any thread may print, so text waits here for R's. The list has the latest first, and needs no
 * lock, which a child of fork() might find taken. */
typedef struct print {
  struct print *next;
  char text[];
} print;

static _Atomic(print *) latest;
/* What R's thread has taken from there, in order. It outlasts an interrupt in mid-output. */
static print *earliest;
static bool in_hook;

static void queue_print(const char *text, void *data) {
  (void)data;
  size_t size = strlen(text) + 1;
  print *added = malloc(sizeof *added + size);
  if (!added) return;
  memcpy(added->text, text, size);
  added->next = atomic_load(&latest);
  while (!atomic_compare_exchange_weak(&latest, &added->next, added)) continue;
}

static print *reversed(print *list) {
  print *result = NULL;
  while (list) {
    print *rest = list->next;
    list->next = result;
    result = list;
    list = rest;
  }
  return result;
}

static void drop_earliest(void) {
  print *shown = earliest;
  earliest = shown->next;
  free(shown);
}

void swr_flush_prints(void) {
  while (earliest || atomic_load(&latest)) {
    if (!earliest) earliest = reversed(atomic_exchange(&latest, NULL));
    Rprintf("%s", earliest->text);
    drop_earliest();
  }
}

/* The parent shows what is waiting. */
static void forget_prints(void) {
  earliest = NULL;
  atomic_store(&latest, NULL);
}

static SEXP attend_to_r(void *data) {
  (void)data;
  swr_flush_prints();
  R_CheckUserInterrupt();
  return R_NilValue;
}

/* The guard holds up the interrupt, or the error of a time limit, until the library has stopped. */
static bool should_cancel(void *data) {
  in_hook = true;
  bool undisturbed = swr_guard(attend_to_r, data);
  in_hook = false;
  return !undisturbed;
}

bool swr_in_hook(void) { return in_hook; }

typedef struct {
  int32_t size;
  const int64_t *starts;
  const int32_t *rows;
  int32_t *order;
} ordering;

static SEXP ask_for_order(void *data) {
  const ordering *o = data;
  SEXP starts = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)o->size + 1));
  SEXP rows = PROTECT(Rf_allocVector(INTSXP, o->starts[o->size]));
  for (int32_t j = 0; j <= o->size; j++) REAL(starts)[j] = (double)o->starts[j];
  memcpy(INTEGER(rows), o->rows, (size_t)XLENGTH(rows) * sizeof *o->rows);
  SEXP order = PROTECT(swr_call_r("fill_reducing_order", Rf_list2(starts, rows)));
  INTEGER_GET_REGION(order, 0, o->size, o->order);
  UNPROTECT(3);
  return R_NilValue;
}

static sw_status order_columns(void *data, int32_t size, const int64_t *starts, const int32_t *rows,
                               int32_t *order) {
  (void)data;
  if (swr_guard(ask_for_order, &(ordering){size, starts, rows, order})) return SW_OK;
  return sw_check(sw_error("the columns of a sparse matrix could not be ordered"));
}

void swr_init_hooks(void) {
  sw_set_sparse_ordering(order_columns, NULL);
  sw_set_cancel_hook(should_cancel, NULL);
  sw_set_printer(queue_print, NULL);
  pthread_atfork(NULL, NULL, forget_prints);
}
