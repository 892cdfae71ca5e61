/* The calling thread's last error. A function that fails records why here and says so in its
 * result: a status, NULL, false or poison. */
#ifndef SWI_BASE_ERROR_H
#define SWI_BASE_ERROR_H

#include <stdarg.h>

#include <swage/core.h>

enum { SWI_MESSAGE_SIZE = 2048 };

/* Records a failure under the name of the function that the user called, at the location in force.
 */
void swi_record(sw_status status, const char *format, ...) SW_PRINTF(2);
void swi_record_va(sw_status status, const char *format, va_list args);
/* The same as an expression worth `status`; a macro, so that analysers see that it is not SW_OK. */
#define swi_fail(status, ...) (swi_record(status, __VA_ARGS__), (status))
#define swi_refuse(...) swi_fail(SW_ERR_ARGUMENT, __VA_ARGS__)

/* Makes a finished message, from a poison value or another thread, the last error. */
void swi_restore_error(sw_status status, const char *message);
/* Puts "context: " before the last error's text, after the function's name. */
sw_status swi_add_context(const char *format, ...) SW_PRINTF(1);
/* Ends the last error's text in `location`, in place of any other. NULL changes nothing. */
void swi_locate_error(const char *location);

sw_status swi_last_status(void);
/* The status of the failure just recorded, which is never SW_OK. */
static inline sw_status swi_failure(void) {
  sw_status status = swi_last_status();
  return status == SW_OK ? SW_ERR_ARGUMENT : status;
}

/* Returns from the enclosing function unless `call` gives SW_OK. */
#define SWI_TRY(call)                                                                              \
  do {                                                                                             \
    sw_status tried_ = (call);                                                                     \
    if (tried_ != SW_OK) return tried_;                                                            \
  } while (0)

#endif
