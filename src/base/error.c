/* The calling thread's last error. */
#include "base/error.h"

#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/utf8.h"

#define BEFORE_LOCATION "\n  at "

static _Thread_local struct {
  sw_status status;
  char message[SWI_MESSAGE_SIZE];
} last;

const char *sw_last_error(void) { return last.message; }
sw_status swi_last_status(void) { return last.status; }

void swi_restore_error(sw_status status, const char *message) {
  size_t length = strnlen(message, SWI_MESSAGE_SIZE - 1);
  memmove(last.message, message, length);
  last.message[length] = '\0';
  swi_utf8_mend(last.message);
  last.status = status;
}

void swi_locate_error(const char *location) {
  if (!location) return;
  const char *old = strstr(last.message, BEFORE_LOCATION);
  size_t used = old ? (size_t)(old - last.message) : strlen(last.message);
  (void)snprintf(last.message + used, sizeof last.message - used, BEFORE_LOCATION "%s", location);
  swi_utf8_mend(last.message);
}

void swi_record_va(sw_status status, const char *format, va_list args) {
  /* Built apart, since an argument may be the last message itself. */
  char message[SWI_MESSAGE_SIZE] = "";
  if (swi_current.caller) (void)snprintf(message, sizeof message, "%.200s: ", swi_current.caller);
  size_t used = strlen(message);
  (void)vsnprintf(message + used, sizeof message - used, format, args);
  swi_restore_error(status, message);
  /* An error that quotes an earlier one keeps that one's location, which is nearer the cause. */
  if (!strstr(message, BEFORE_LOCATION)) swi_locate_error(swi_current.location);
}

void swi_record(sw_status status, const char *format, ...) {
  va_list args;
  va_start(args, format);
  swi_record_va(status, format, args);
  va_end(args);
}

sw_status swi_add_context(const char *format, ...) {
  char context[SWI_MESSAGE_SIZE / 2];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(context, sizeof context, format, args);
  va_end(args);

  const char *text = last.message, *caller = swi_current.caller;
  size_t length = caller ? strlen(caller) : 0;
  if (caller && strncmp(text, caller, length) == 0 && strncmp(text + length, ": ", 2) == 0)
    text += length + 2;
  swi_record(last.status, "%s: %s", context, text);
  return swi_failure();
}
