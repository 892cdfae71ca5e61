/* Where the print primitive writes: one printer for the process. */
#include <stdio.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/locks.h"
#include "ir/format.h"

/* The lock is held across the printer's call, so that prints do not interleave. */
static sw_printer printer;
static void *printer_data;
static sw_format_options limits;

void sw_set_printer(sw_printer new_printer, void *data) {
  swi_lock(SWI_LOCK_PRINTER);
  printer = new_printer;
  printer_data = data;
  swi_unlock(SWI_LOCK_PRINTER);
}

void swi_set_print_options(const sw_format_options *options) {
  swi_lock(SWI_LOCK_PRINTER);
  limits = *options;
  swi_unlock(SWI_LOCK_PRINTER);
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
  swi_lock(SWI_LOCK_PRINTER);
  style.options = limits;
  swi_unlock(SWI_LOCK_PRINTER);

  swi_text text = {0};
  swi_format_array(&text, type, data, &style);
  return swi_print_text(&text);
}

sw_status swi_print_text(swi_text *text) {
  char *lines = swi_text_take(text);
  if (!lines) return swi_failure();
  swi_lock(SWI_LOCK_PRINTER);
  sw_status status = emit(lines);
  swi_unlock(SWI_LOCK_PRINTER);
  swi_free(lines);
  return status;
}
