/* The user's cache folder. */
#include "base/paths.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"

const char *swi_getenv(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

char *swi_cache_path(const char *child) {
  static const struct {
    const char *variable, *below;
  } roots[] = {{"SWAGE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/swage"}, {"HOME", "/.cache/swage"}};

  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    const char *root = swi_getenv(roots[i].variable);
    if (!root) continue;
    swi_text path = {0};
    swi_printf(&path, "%s%s", root, roots[i].below);
    if (child) swi_printf(&path, "/%s", child);
    return swi_text_take(&path);
  }
  swi_record(SW_ERR_UNAVAILABLE, "there is no cache folder: set SWAGE_CACHE_DIR or HOME");
  return NULL;
}
