/* Files and folders. Paths are UTF-8, and "/" separates their parts on every system. Bytes are
 * never translated, and no child process inherits a file.
 *
 * A function that fails gives false or -1 and sets errno. It records no error. */
#ifndef SWI_SYSTEM_FILES_H
#define SWI_SYSTEM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SWI_PATH_SIZE = 4096 };

/* Paths as text */

/* Each character that can separate the parts of a path. */
extern const char swi_separators[];
/* Whether it names its own starting point: the root, or on Windows a drive. */
bool swi_is_rooted(const char *path);
/* The length of all that comes before its last part: 4 for "a/b/c", and 0 for "c". */
int swi_folder_length(const char *path);

/* Open files */

typedef struct {
  intptr_t handle;
} swi_file;

/* For reading. It does not wait for the other end of a named pipe. */
bool swi_open_file(const char *path, swi_file *file);
/* For writing. Fails with EEXIST if the name is taken. */
bool swi_create_file(const char *path, swi_file *file);
bool swi_close_file(swi_file file);
/* These give the number of bytes moved, which may be fewer than `size`. A read gives 0 at the end.
 */
int64_t swi_read_some(swi_file file, int64_t offset, void *out, size_t size);
int64_t swi_write_some(swi_file file, const void *bytes, size_t size);
/* Waits until what was written is on disk, if the file system can tell. */
bool swi_sync_file(swi_file file);
/* Gives a new file the owner and permissions of the one at `path`, as far as the system allows. */
void swi_take_after(swi_file file, const char *path);

/* What is there */

typedef struct {
  enum { SWI_REGULAR_FILE, SWI_FOLDER, SWI_OTHER_FILE } kind;
  bool write_protected; /* against everyone */
  int64_t size;
  int64_t modified; /* in the seconds of time() */
} swi_file_facts;

bool swi_describe_file(swi_file file, swi_file_facts *facts);
/* It follows symbolic links. */
bool swi_describe_path(const char *path, swi_file_facts *facts);
bool swi_may_read(const char *path);
bool swi_may_write(const char *path);
/* Where symbolic links lead from `path`. On POSIX systems there need be no file at their end. */
bool swi_follow_links(const char *path, char end[SWI_PATH_SIZE]);
/* Visits each name in a folder but "." and "..", which `visit` may remove. A link is of the kind
 * SWI_OTHER_FILE. A folder that cannot be read counts as empty. */
typedef void swi_file_visitor(const char *name, const swi_file_facts *facts, void *data);
void swi_list_folder(const char *path, swi_file_visitor *visit, void *data);

/* Changes */

/* Replaces any file at `to`, in one step. Windows refuses while a program has that open. */
bool swi_rename(const char *from, const char *to);
/* A file, or an empty folder. */
bool swi_remove(const char *path);
/* Makes this moment its time of modification. */
bool swi_touch(const char *path);

/* Private folders, which belong to the user, and which nobody else but the system's administrators
 * can change. Code may be loaded from them. */

bool swi_make_private_folder(const char *path);
/* The same under a new name, which it writes over the "XXXXXX" that ends `pattern`. */
bool swi_make_unique_folder(char *pattern);
bool swi_is_private_folder(const char *path);

#endif
