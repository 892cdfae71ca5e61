/* The user's cache folder, and the search for programs. */
#include "base/paths.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/host.h"
#include "base/system/environment.h"
#include "base/system/process.h"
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

/* Empty entries of PATH, which stand for the working folder, are passed over. */
bool swi_find_program(const char *name, char path[SWI_PATH_SIZE]) {
  if (swi_folder_length(name) > 0)
    return snprintf(path, SWI_PATH_SIZE, "%s", name) < SWI_PATH_SIZE && swi_is_program(path);
  const char *folders = swi_getenv("PATH");
  if (!folders) folders = "/usr/bin:/bin";
  while (*folders) {
    size_t length = strcspn(folders, swi_path_list_separator);
    if (length > 0 && length < SWI_PATH_SIZE &&
        snprintf(path, SWI_PATH_SIZE, "%.*s/%s", (int)length, folders, name) < SWI_PATH_SIZE &&
        swi_is_program(path))
      return true;
    folders += length + (folders[length] != '\0');
  }
  return false;
}
