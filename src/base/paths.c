/* The user's cache folder. */
#include "base/paths.h"

#include <string.h>

#include "base/error.h"
#include "base/host.h"
#include "base/system/environment.h"
#include "base/system/files.h"
#include "base/text.h"

static sw_status put_expanded(swi_text *text, const char *path) {
  if (*path == '~') {
    const char *home = swi_home_folder();
    if (path[1] && !strchr(swi_separators, path[1]))
      return swi_fail(SW_ERR_UNAVAILABLE, "cannot expand %s: write that user's folder out", path);
    if (!home) return swi_fail(SW_ERR_UNAVAILABLE, "cannot expand %s: HOME is not set", path);
    swi_puts(text, home);
    path++;
  }
  swi_puts(text, path);
  return SW_OK;
}

char *swi_expand_path(const char *path) {
  swi_text text = {0};
  return put_expanded(&text, path) == SW_OK ? swi_text_take(&text) : NULL;
}

char *swi_cache_path(const char *child) {
  const char *chosen = swi_getenv("SWAGE_CACHE_DIR"), *shared = swi_caches_folder();
  if (!chosen) chosen = swi_hosts_choice(SWI_HOST_CACHE);
  swi_text path = {0};
  if (!chosen && shared)
    swi_printf(&path, "%s/swage", shared);
  else if (put_expanded(&path, chosen ? chosen : "~/.cache/swage") != SW_OK)
    return swi_add_context("there is no cache folder; set SWAGE_CACHE_DIR"), NULL;
  if (child) swi_printf(&path, "/%s", child);
  return swi_text_take(&path);
}
