/* A loaded plugin with its client, and calling it. */
#ifndef SWI_PJRT_PLUGIN_H
#define SWI_PJRT_PLUGIN_H

#include "backend/pjrt/abi.h"
#include "backend/pjrt/pjrt.h"

/* It lasts as long as the process: XLA cannot be unloaded. */
typedef struct {
  sw_platform platform;
  const pjrt_api *api;
  pjrt_client *client;
  pjrt_device *const *devices;
  int n_devices;
} swi_plugin;

/* The plugin that has `device`, loaded at the first call. NULL on failure. */
const swi_plugin *swi_plugin_for(sw_device device);
/* Whether this is a child of a process that has used XLA, which hangs or crashes if it calls one.
 */
bool swi_plugin_forked(void);
/* The same, as an error. */
sw_status swi_plugin_refuse_fork(void);
/* Whether we can speak to a plugin with this interface. The error names `path`. */
sw_status swi_plugin_check_version(const pjrt_api *api, const char *path);

/* Records and frees `error`, if there is one. `action` follows "XLA could not". */
sw_status swi_plugin_status(const swi_plugin *plugin, pjrt_error *error, const char *action);
static inline sw_status swi_plugin_call(const swi_plugin *plugin, pjrt_function function,
                                        void *args, const char *action) {
  return swi_plugin_status(plugin, plugin->api->functions[function](args), action);
}
/* Calls one of the functions that destroy or let go. Does nothing to NULL, or after a fork. */
void swi_plugin_destroy(const swi_plugin *plugin, pjrt_function function, void *object);
/* Waits for `event`, and destroys it. */
sw_status swi_plugin_await(const swi_plugin *plugin, pjrt_event *event, const char *action);

/* What a failed custom call puts before its message, since XLA drops its code. */
#define SWI_MEMORY_MARK "[memory] "

/* Registers the handlers of our custom calls. */
sw_status swi_register_custom_calls(const swi_plugin *plugin);

#endif
