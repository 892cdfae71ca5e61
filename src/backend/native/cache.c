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
#include "base/arena.h"
#include "base/error.h"
#include "base/locks.h"
#include "base/paths.h"
#include "base/sha256.h"
#include "base/text.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): not every libc declares it */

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

struct swi_build {
  const char *source;
  swi_compiler compiler;
  swi_digest key;
  char *cache;        /* its folder; NULL if there is none that is the user's alone */
  path temporary;     /* the system's folder for such files */
  char **environment; /* the first is left for TMPDIR */
  swi_arena arena;    /* holds that */
  swi_text object;    /* the compiled bytes; empty until they are read or made */
  void *library;
};

static path entry_of(const swi_build *b) { return join(b->cache, b->key.hex, ENTRY_SUFFIX); }

static bool copy_environment(swi_build *b) {
  size_t count = 0, kept = 1;
  while (environ && environ[count]) count++;
  b->environment = swi_arena_alloc(&b->arena, count + 2, sizeof(char *));
  for (size_t i = 0; b->environment && i < count; i++) {
    if (strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) == 0) continue;
    b->environment[kept] = swi_arena_copy(&b->arena, environ[i], strlen(environ[i]) + 1, 1);
    if (!b->environment[kept++]) return false;
  }
  return b->environment;
}

static bool prepare(swi_build *b) {
  if (!swi_compiler_find(&b->compiler)) {
    const char *command = swi_getenv("CC");
    swi_record(SW_ERR_UNAVAILABLE,
               "the native back end needs a C compiler, and `%s` was not found; install one, or "
               "name one in CC",
               command ? command : "cc");
    return false;
  }
  const char *temporary = swi_getenv("TMPDIR");
  b->temporary = join(temporary ? temporary : "/tmp", ".", "");
  b->cache = swi_cache_path("native");
  if (b->cache && !prepare_folder(b->cache)) {
    swi_free(b->cache);
    b->cache = NULL;
  }
  return make_key(&b->compiler, b->source, &b->key) && copy_environment(b);
}

swi_build *swi_build_new(const char *source) {
  swi_build *b = swi_calloc(1, sizeof *b);
  if (!b) return NULL;
  b->source = source;
  if (prepare(b)) return b;
  swi_build_free(b);
  return NULL;
}

void swi_build_free(swi_build *build) {
  if (!build) return;
  swi_free(build->cache);
  swi_arena_free(&build->arena);
  swi_text_free(&build->object);
  swi_free(build);
}

/* Work in a folder, which blames that folder with SW_ERR_IO. */
typedef sw_status folder_work(swi_build *b, const char *folder);

static sw_status work_below(const char *parent, folder_work *work, swi_build *b) {
  path folder = join(parent, BUILD_PREFIX, "XXXXXX");
  if (!mkdtemp(folder.text))
    return swi_fail(SW_ERR_IO, "cannot make a folder in %s: %s", parent, strerror(errno));
  sw_status status = work(b, folder.text);
  remove_build(folder.text);
  return status;
}

/* The cache stands in for a temporary folder that is full, or from which the system runs no code.
 */
static sw_status work_privately(folder_work *work, swi_build *b) {
  sw_status status = work_below(b->temporary.text, work, b);
  return status == SW_ERR_IO && b->cache ? work_below(b->cache, work, b) : status;
}

static sw_status put_file(const char *name, const char *bytes, size_t size) {
  return write_file(name, bytes, size, "")
             ? SW_OK
             : swi_fail(SW_ERR_IO, "cannot write %s: %s", name, strerror(errno));
}

/* The compiler's own temporary files go in the folder too, so that none outlives a kill. */
static sw_status compile_in(swi_build *b, const char *folder) {
  path source = join(folder, "program", ".c"), object = join(folder, "program", ENTRY_SUFFIX);
  char setting[SWI_PATH_SIZE + sizeof "TMPDIR="];
  (void)snprintf(setting, sizeof setting, "TMPDIR=%s", folder);
  b->environment[0] = setting;
  SWI_TRY(put_file(source.text, b->source, strlen(b->source)));
  SWI_TRY(swi_compiler_run(
      &b->compiler,
      (swi_compiler_files){folder, source.text, object.text, join(folder, "log", "").text},
      b->environment));
  swi_text_free(&b->object);
  if (read_file(object.text, &b->object)) return SW_OK;
  return b->object.failed ? swi_failure() : swi_fail(SW_ERR_IO, "cannot read %s", object.text);
}

sw_status swi_compile_build(swi_build *build) {
  SWI_TRY(work_privately(compile_in, build));
  /* Someone may have deleted the cache in the meantime. */
  if (build->cache && prepare_folder(build->cache)) {
    write_entry(build->cache, entry_of(build).text, &build->object);
    swi_trim_compiled(build->cache, CACHE_BYTES);
  }
  return SW_OK;
}

/* The loader knows libraries by their paths, so the key is part of this one too. */
static sw_status load_in(swi_build *b, const char *folder) {
  path object = join(folder, b->key.hex, ENTRY_SUFFIX);
  SWI_TRY(put_file(object.text, b->object.data, b->object.length));
  b->library = load(object.text);
  return b->library ? SW_OK : swi_fail(SW_ERR_IO, "cannot load the compiled code: %s", dlerror());
}

void *swi_load_build(swi_build *build) {
  if (work_privately(load_in, build) == SW_OK) return build->library;
  if (build->cache) (void)unlink(entry_of(build).text);
  return NULL;
}

void *swi_load_cached(swi_build *build) {
  if (!build->cache) return NULL;
  path entry = entry_of(build);
  read_entry(entry.text, &build->object);
  if (!build->object.length) return NULL;
  (void)utimensat(AT_FDCWD, entry.text, NULL, 0);
  return swi_load_build(build);
}

void *swi_load_compiled(const char *source) {
  swi_build *build = swi_build_new(source);
  void *library = build ? swi_load_cached(build) : NULL;
  if (build && !library && swi_compile_build(build) == SW_OK) library = swi_load_build(build);
  swi_build_free(build);
  return library;
}
