/* What a host, such as R, may ask of the library for the whole process. */
#include "base/host.h"

#include <stdatomic.h>
#include <string.h>

#include <swage/settings.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/lasting.h"
#include "base/system/library.h"

static const char *const names[SWI_HOST_COUNT] = {"compiler", "cache", "temporary"};
static _Atomic(const char *) choices[SWI_HOST_COUNT];

const char *swi_hosts_choice(swi_host_choice which) { return atomic_load(&choices[which]); }

static sw_status choose(swi_host_choice which, const char *value) {
  const char *kept = value ? swi_lasting_text(value) : NULL;
  if (value && !kept) return swi_out_of_memory(strlen(value)), SW_ERR_MEMORY;
  atomic_store(&choices[which], kept);
  return SW_OK;
}

sw_status sw_configure(const char *name, const char *value) {
  for (swi_host_choice which = 0; name && which < SWI_HOST_COUNT; which++)
    if (strcmp(name, names[which]) == 0) return choose(which, value && *value ? value : NULL);
  return swi_refuse(
      "configure: the name must be \"compiler\", \"cache\" or \"temporary\", not \"%.40s\"",
      name ? name : "");
}

void sw_stay_loaded(void) { swi_pin_own_code(); }
