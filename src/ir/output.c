/* Where the print primitive writes: one printer for the process. */
#include <pthread.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/error.h"
#include "ir/format.h"

/* The lock is held across the printer's call, so that prints do not interleave. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sw_printer printer;
static void *printer_data;
static sw_format_options limits;

static void acquire(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }
static void hold_across_forks(void) { pthread_atfork(acquire, unlock, unlock); }

static void lock(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, hold_across_forks);
  acquire();
}

void sw_set_printer(sw_printer new_printer, void *data) {
  lock();
  printer = new_printer;
  printer_data = data;
  unlock();
}

void swi_set_print_options(const sw_format_options *options) {
  lock();
  limits = *options;
  unlock();
}

static sw_status emit(const char *text) {
  if (printer) {
    printer(text, printer_data);
    return SW_OK;
  }
#ifndef SWI_NO_STDIO
  if (fputs(text, stdout) == EOF) return swi_fail(SW_ERR_IO, "cannot write to standard output");
#endif
  return SW_OK;
}

sw_status swi_print_array(const swi_type *type, const void *data, const swi_params *params) {
  swi_print_style style = {.convention = (sw_convention)params->print.convention,
                           .bare = params->print.bare};
  lock();
  style.options = limits;
  unlock();

  swi_text text = {0};
  swi_format_array(&text, type, data, &style);
  char *lines = swi_text_take(&text);
  if (!lines) return swi_failure();
  lock();
  sw_status status = emit(lines);
  unlock();
  swi_free(lines);
  return status;
}
