/* Small files and folders as wholes. These record no error, and leave errno to say why they fail.
 */
#ifndef SWI_BASE_CONTENTS_H
#define SWI_BASE_CONTENTS_H

#include "base/system/files.h"
#include "base/text.h"

typedef struct {
  char text[SWI_PATH_SIZE];
} swi_path;

/* "folder/name" and the suffix. Empty, which names no file, if that is too long. */
swi_path swi_join_path(const char *folder, const char *name, const char *suffix);

/* Appends all of a file to `contents`. */
bool swi_read_contents(const char *path, swi_text *contents);
/* Creates a file of `size` bytes, followed by the text `ending`. */
bool swi_write_contents(const char *path, const char *bytes, size_t size, const char *ending);
/* Removes a folder and the files in it, as far as it can. */
void swi_remove_folder(const char *path);

#endif
