/* Reading, writing and removing things whole. */
#include "base/contents.h"

#include <stdio.h>
#include <string.h>

swi_path swi_join_path(const char *folder, const char *name, const char *suffix) {
  swi_path path;
  if (snprintf(path.text, sizeof path.text, "%s/%s%s", folder, name, suffix) >= SWI_PATH_SIZE)
    path.text[0] = '\0';
  return path;
}

bool swi_read_contents(const char *path, swi_text *contents) {
  swi_file file;
  if (!swi_open_file(path, &file)) return false;
  char block[4096];
  int64_t size;
  for (int64_t done = 0; (size = swi_read_some(file, done, block, sizeof block)) > 0; done += size)
    swi_write(contents, block, (size_t)size);
  return swi_close_file(file) && size == 0 && !contents->failed;
}

static bool write_all(swi_file file, const char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    int64_t count = swi_write_some(file, bytes + done, size - done);
    if (count < 0) return false;
    done += (size_t)count;
  }
  return true;
}

bool swi_write_contents(const char *path, const char *bytes, size_t size, const char *ending) {
  swi_file file;
  if (!swi_create_file(path, &file)) return false;
  bool written = write_all(file, bytes, size) && write_all(file, ending, strlen(ending));
  return swi_close_file(file) && written;
}

static void remove_file(const char *name, const swi_file_facts *facts, void *folder) {
  (void)facts;
  (void)swi_remove(swi_join_path(folder, name, "").text);
}

void swi_remove_folder(const char *path) {
  swi_list_folder(path, remove_file, (void *)path);
  (void)swi_remove(path);
}
