/* The error of a check that has failed. */
#include "ir/failure.h"

#include <string.h>

#include "base/context.h"
#include "base/error.h"

sw_status swi_fail_check(const swi_params *check, int n_values, const double *values) {
  swi_text text = {0};
  if (*check->check.caller) swi_printf(&text, "%s: ", check->check.caller);
  const char *rest = check->check.message, *gap;
  for (int i = 0; i < n_values && (gap = strstr(rest, "{}")); i++) {
    swi_write(&text, rest, (size_t)(gap - rest));
    swi_puts(&text, swi_scalar_name((swi_scalar){.f64 = values[i]}, SW_F64).text);
    rest = gap + strlen("{}");
  }
  swi_puts(&text, rest);
  if (!text.failed) swi_restore_error(SW_ERR_ARGUMENT, text.data);
  swi_locate_error(swi_current.location);
  swi_text_free(&text);
  return swi_failure();
}
