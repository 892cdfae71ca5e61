/* Keeps compiled code in a folder that only the user can write.
 *
 * An entry is named by a hash of all that shaped it. It is written in a folder of its own and then
 * renamed, so processes need no lock and a killed one leaves no entry. It ends in a hash of its own
 * bytes, because the loader would crash on a file that a failing disk has cut short.
 *
 * Code is compiled and loaded in a temporary folder, and an entry is only ever copied. On NFS, a
 * process that had mapped the entry itself would crash once another machine replaced or removed it.
 */
#include "backend/native/cache.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "backend/native/compiler.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/locks.h"
#include "base/paths.h"
#include "base/sha256.h"
#include "base/text.h"

enum { CACHE_BYTES = 64 << 20, ABANDONED_SECONDS = 3600 };

#define BUILD_PREFIX "swage-build-"
#define ENTRY_SUFFIX ".so"

typedef struct {
  char text[SWI_PATH_SIZE];
} path;

/* Empty, which names no file, if it is too long. */
static path join(const char *folder, const char *name, const char *suffix) {
  path p;
  if (snprintf(p.text, sizeof p.text, "%s/%s%s", folder, name, suffix) >= SWI_PATH_SIZE)
    p.text[0] = '\0';
  return p;
}

/* What -march=native looks at. Machines of several kinds may share one home folder. */
static void describe_processor(swi_text *text) {
  struct utsname system;
  if (uname(&system) >= 0) swi_printf(text, "%s %s\n", system.sysname, system.machine);
#if defined(__x86_64__)
  static const unsigned leaves[][2] = {{0, 0}, {1, 0}, {7, 0}, {7, 1}, {0x80000001, 0}};
  for (int i = 0; i < SWI_COUNT_OF(leaves); i++) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(leaves[i][0], leaves[i][1], &a, &b, &c, &d);
    swi_printf(text, "%x %x %x %x\n", a, leaves[i][0] == 1 ? 0 : b, c, d); /* that b names a core */
  }
#endif
}

static bool make_key(const swi_compiler *compiler, const char *source, swi_digest *key) {
  swi_text text = {0};
  struct stat program = {0};
  (void)stat(compiler->path, &program);
  swi_printf(&text, "%s %lld %lld\n", compiler->path, (long long)program.st_size,
             (long long)program.st_mtime);
  for (int i = 0; i < compiler->n_words; i++) swi_printf(&text, "%s\n", compiler->words[i]);
  for (int i = 0; swi_compiler_flags[i]; i++) swi_printf(&text, "%s\n", swi_compiler_flags[i]);
  describe_processor(&text);
  swi_puts(&text, source);
  bool whole = !text.failed;
  if (whole) *key = swi_sha256(text.data, text.length);
  swi_text_free(&text);
  return whole;
}

/* Creates the folder and its parents. False unless it is then the user's alone. */
static bool prepare_folder(char *folder) {
  for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    (void)mkdir(folder, 0700);
    *slash = '/';
  }
  (void)mkdir(folder, 0700);
  struct stat status;
  return stat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static bool read_file(const char *name, swi_text *contents) {
  FILE *file = fopen(name, "rbe");
  if (!file) return false;
  char block[4096];
  for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
    swi_write(contents, block, size);
  bool whole = !ferror(file) && !contents->failed && contents->length > 0;
  (void)fclose(file);
  return whole;
}

/* Creates a file of `size` bytes, followed by the text `ending`. */
static bool write_file(const char *name, const char *bytes, size_t size, const char *ending) {
  FILE *file = fopen(name, "wbe");
  if (!file) return false;
  bool written = fwrite(bytes, 1, size, file) == size && fputs(ending, file) >= 0;
  return fclose(file) == 0 && written;
}

/* Leaves `object` empty unless the entry is there and whole. */
static void read_entry(const char *entry, swi_text *object) {
  if (read_file(entry, object) && object->length > SWI_DIGEST_LENGTH) {
    object->length -= SWI_DIGEST_LENGTH;
    if (strcmp(swi_sha256(object->data, object->length).hex, object->data + object->length) == 0)
      return;
  }
  swi_text_free(object);
}

/* Removes a folder and the files in it. */
static void remove_build(const char *build) {
  DIR *listing = opendir(build);
  if (!listing) return;
  for (const struct dirent *file; (file = readdir(listing));)
    (void)unlinkat(dirfd(listing), file->d_name, 0);
  (void)closedir(listing);
  (void)rmdir(build);
}

static void *load(const char *object) {
  swi_hold_forks();
  void *library = dlopen(object, RTLD_NOW | RTLD_LOCAL);
  swi_allow_forks();
  return library;
}

void swi_unload_compiled(void *library) {
  swi_hold_forks();
  (void)dlclose(library);
  swi_allow_forks();
}

/* The code for one source. */
typedef struct {
  swi_compiler compiler;
  const char *source;
  swi_digest key;
  swi_text object; /* its compiled bytes; empty until they are read or made */
} job;

/* Creates the shared object `output`, in the folder `build`. */
static sw_status make_object(job *j, const char *build, const char *output) {
  path input = join(build, "program", ".c");
  bool known = j->object.length > 0;
  if (!(known ? write_file(output, j->object.data, j->object.length, "")
              : write_file(input.text, j->source, strlen(j->source), "")))
    return swi_fail(SW_ERR_IO, "cannot write in %s: %s", build, strerror(errno));
  if (known) return SW_OK;
  SWI_TRY(swi_compiler_run(&j->compiler, input.text, output, join(build, "log", "").text));
  if (!read_file(output, &j->object)) swi_text_free(&j->object);
  return SW_OK;
}

/* Works in a new folder below `parent`. A fault of the folder is SW_ERR_IO. */
static void *load_below(const char *parent, job *j) {
  path build = join(parent, BUILD_PREFIX, "XXXXXX");
  if (!mkdtemp(build.text)) {
    swi_record(SW_ERR_IO, "cannot make a folder in %s: %s", parent, strerror(errno));
    return NULL;
  }
  /* The loader knows libraries by their paths, so the key is part of this one too. */
  path output = join(build.text, j->key.hex, ENTRY_SUFFIX);
  void *library = NULL;
  if (make_object(j, build.text, output.text) == SW_OK) {
    library = load(output.text);
    if (!library) swi_record(SW_ERR_IO, "cannot load the compiled code: %s", dlerror());
  }
  remove_build(build.text);
  return library;
}

/* A failure only costs a later compilation. */
static void write_entry(const char *folder, const char *entry, const swi_text *object) {
  path build = join(folder, BUILD_PREFIX, "XXXXXX");
  if (!object->length || !mkdtemp(build.text)) return;
  path draft = join(build.text, "entry", "");
  if (write_file(draft.text, object->data, object->length,
                 swi_sha256(object->data, object->length).hex))
    (void)rename(draft.text, entry);
  remove_build(build.text);
}

typedef struct {
  char name[SWI_DIGEST_LENGTH + sizeof ENTRY_SUFFIX];
  time_t used;
  int64_t size;
} listed_entry;

static int newest_first(const void *a, const void *b) {
  time_t first = ((const listed_entry *)a)->used, second = ((const listed_entry *)b)->used;
  return (first < second) - (first > second);
}

void swi_trim_compiled(const char *folder, int64_t limit) {
  DIR *listing = opendir(folder);
  if (!listing) return;
  SWI_VEC(listed_entry) entries = {0};
  for (const struct dirent *file; (file = readdir(listing));) {
    const char *name = file->d_name;
    struct stat status;
    if (fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (S_ISDIR(status.st_mode) && strncmp(name, BUILD_PREFIX, strlen(BUILD_PREFIX)) == 0 &&
        time(NULL) - status.st_mtime > ABANDONED_SECONDS)
      remove_build(join(folder, name, "").text);

    listed_entry entry = {.used = status.st_mtime, .size = status.st_size};
    if (strlen(name) + 1 != sizeof entry.name ||
        strcmp(name + SWI_DIGEST_LENGTH, ENTRY_SUFFIX) != 0)
      continue;
    memcpy(entry.name, name, sizeof entry.name);
    if (!SWI_PUSH(&entries, entry)) break;
  }
  if (entries.count > 0)
    qsort(entries.items, (size_t)entries.count, sizeof *entries.items, newest_first);
  for (int i = 0; i < entries.count; i++) {
    limit -= entries.items[i].size;
    if (limit < 0) (void)unlinkat(dirfd(listing), entries.items[i].name, 0);
  }
  swi_free(entries.items);
  (void)closedir(listing);
}

/* `folder` is the cache, or NULL. It stands in for a temporary folder that is full, or from which
 * the system runs no code. */
static void *load_privately(const char *folder, job *j) {
  const char *temporary = swi_getenv("TMPDIR");
  void *library = load_below(temporary ? temporary : "/tmp", j);
  return library || !folder || swi_last_status() != SW_ERR_IO ? library : load_below(folder, j);
}

static void *load_through(char *folder, job *j) {
  path entry = join(folder, j->key.hex, ENTRY_SUFFIX);
  read_entry(entry.text, &j->object);
  void *library = j->object.length ? load_privately(folder, j) : NULL;
  if (library) {
    (void)utimensat(AT_FDCWD, entry.text, NULL, 0);
    return library;
  }
  swi_text_free(&j->object);
  library = load_privately(folder, j);
  /* Someone may have deleted the cache in the meantime. */
  if (library && prepare_folder(folder)) {
    write_entry(folder, entry.text, &j->object);
    swi_trim_compiled(folder, CACHE_BYTES);
  }
  return library;
}

void *swi_load_compiled(const char *source) {
  job j = {.source = source};
  if (!swi_compiler_find(&j.compiler)) {
    const char *command = swi_getenv("CC");
    swi_record(SW_ERR_UNAVAILABLE,
               "the native back end needs a C compiler, and `%s` was not found; install one, or "
               "name one in CC",
               command ? command : "cc");
    return NULL;
  }
  if (!make_key(&j.compiler, source, &j.key)) return NULL;

  char *folder = swi_cache_path("native");
  void *library =
      folder && prepare_folder(folder) ? load_through(folder, &j) : load_privately(NULL, &j);
  swi_free(folder);
  swi_text_free(&j.object);
  return library;
}
