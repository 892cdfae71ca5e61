/* What the library calls while a program runs: the check for Ctrl-C, and the printer. */
#include <stdatomic.h>
#include <stdlib.h>

#include "glue.h"
#include "platform.h"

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

void swr_init_hooks(void) {
  sw_set_sparse_ordering(swr_order_columns, NULL);
  sw_set_cancel_hook(should_cancel, NULL);
  sw_set_printer(queue_print, NULL);
  swr_after_fork(forget_prints);
}
