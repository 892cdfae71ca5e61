/* Defaults, devices and back ends.
 *
 * Each sw_use_*() setting belongs to the calling thread and lasts until its innermost scope closes.
 * A thread starts with f64, i32, cpu:0, SW_AUTO, SW_C_CONVENTION and SW_NO_CHECKS. */
#ifndef SWAGE_SETTINGS_H
#define SWAGE_SETTINGS_H

#include "value.h"

/* The dtypes taken where nothing else decides. SW_NO_DTYPE leaves one as it is. */
SW_API sw_status sw_use_dtypes(sw_dtype default_float, sw_dtype default_int);
SW_API sw_dtype sw_default_float(void);
SW_API sw_dtype sw_default_int(void);

SW_API sw_status sw_use_convention(sw_convention convention);

/* Says where in the caller's code the operations that follow come from, as in "model.c:12" or
 * "layer 3". The text is copied, and NULL stands for none. Their errors end in "\n  at <location>",
 * also those that come later, from a derivative or when the program runs. A location is no part of
 * a cache's key, so a program keeps those of the call that traced it. */
SW_API sw_status sw_use_location(const char *location);
/* The same for a binding that has to work to find its location. It is asked only when a statement
 * is recorded that may cause an error later, and adds its location to other errors itself. `locate`
 * gives NULL for none, or text that lasts until the library returns. */
SW_API sw_status sw_use_locator(const char *(*locate)(void *data), void *data);

typedef enum sw_checks {
  SW_NO_CHECKS = 0,
  SW_CHECK_NAN,   /* a NaN from operands that have none, and any index out of range */
  SW_CHECK_FINITE /* those, and an infinity from finite operands */
} sw_checks;

/* For finding a fault: the first operation to make such a number fails with SW_ERR_ARGUMENT, under
 * its own name and location, at once or when its program runs. So does one whose derivative makes
 * it. What an operation only passes on from its operands, or does not return, is no fault. The
 * setting is part of a jitted function's key; a graph keeps the checks that it was traced with. */
SW_API sw_status sw_use_checks(sw_checks checks);

/* What runs jitted functions. */
SW_API sw_status sw_use_backend(sw_backend backend);
SW_API sw_backend sw_active_backend(void);
/* "auto", "kernels", "pjrt" or "native". */
SW_API const char *sw_backend_name(sw_backend backend);
SW_API sw_status sw_backend_parse(const char *name, sw_backend *backend);

/* Where new arrays go, and where a program runs when nothing else decides. */
SW_API sw_status sw_use_device(sw_device device);
/* The same, as an explicit choice: a program being traced must then run on `device`. */
SW_API sw_status sw_pin_device(sw_device device);
SW_API sw_device sw_default_device(void);

/* Reads "cpu", "cuda" or "cuda:1", and checks that the device exists. All but cpu:0 need a plugin.
 */
SW_API sw_status sw_device_parse(const char *name, sw_device *device);
SW_API const char *sw_platform_name(sw_platform platform);
SW_API sw_status sw_device_count(sw_platform platform, int *count);

/* The CPU threads of `kernels` and `native`, for the whole process. The start value comes from
 * SWAGE_NUM_THREADS, else from the cores that the process may use. */
SW_API int sw_threads(void);
SW_API sw_status sw_set_threads(int count);

/* Stops the C compiler, if `auto` has one at work in the background, and waits until it is gone.
 * Programs go on in the interpreter, and may start it again. It is also stopped at exit. */
SW_API void sw_stop_compiler(void);

/* For a host that has a compiler and folders of its own, as R does. It sets one of these for the
 * whole process, at any time. The value is copied, and NULL or "" takes the setting back.
 *   "compiler"   the command to use while CC is unset. If it is not found, cc and gcc are tried.
 *   "cache"      the folder for plugins and compiled code while SWAGE_CACHE_DIR is unset
 *   "temporary"  the folder below which code is compiled and loaded, in place of the system's */
SW_API sw_status sw_configure(const char *name, const char *value);
/* Keeps the library in memory until the process ends, with any module that it is linked into. It is
 * for a binding that its host may unload while arrays or threads still point into its code. */
SW_API void sw_stay_loaded(void);

/* Long work started by this thread calls `hook`, on this thread, several times a second. When it
 * returns true the work ends with SW_ERR_CANCELLED. XLA's programs run to their end. NULL removes
 * it. */
SW_API void sw_set_cancel_hook(bool (*hook)(void *data), void *data);

#endif
