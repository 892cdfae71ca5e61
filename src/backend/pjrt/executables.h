/* Compiling StableHLO, behind a bounded cache: an eager operation on a plugin's device compiles the
 * same small module at each call. */
#ifndef SWI_PJRT_EXECUTABLES_H
#define SWI_PJRT_EXECUTABLES_H

#include "backend/pjrt/plugin.h"

enum { SWI_CACHED_EXECUTABLES = 512 };

typedef struct {
  atomic_int references;
  const swi_plugin *plugin;
  sw_device device;
  pjrt_executable *handle;
  char *text;
} swi_xla_executable;

/* Takes over `text`, also on failure. Gives a new reference, or NULL. */
swi_xla_executable *swi_xla_compile(const swi_plugin *plugin, sw_device device, char *text);
/* Takes NULL too. */
void swi_xla_release(swi_xla_executable *executable);

#endif
