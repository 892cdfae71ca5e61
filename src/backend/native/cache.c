/* Keeps compiled code in a folder that only the user can write.
 *
 * An entry is named by a hash of all that shaped it. It is written in a folder of its own and then
 * renamed, so processes need no lock and a killed one leaves no entry. It ends in a hash of its own
 * bytes, because the loader would crash on a file that a failing disk has cut short.
 *
 * Code is compiled and loaded in a temporary folder, and an entry is only ever copied. On NFS, a
 * process that had mapped the entry itself would crash once another machine replaced or removed it.
 * The copy also leaves out the hash, which would break the signature of a library on macOS. */
#include "backend/native/cache.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "backend/native/compiler.h"
#include "base/alloc.h"
#include "base/contents.h"
#include "base/error.h"
#include "base/host.h"
#include "base/paths.h"
#include "base/sha256.h"
#include "base/system/environment.h"
#include "base/system/library.h"
#include "base/system/machine.h"
#include "base/text.h"

enum { CACHE_BYTES = 64 << 20, ABANDONED_SECONDS = 3600 };

#define BUILD_PREFIX "swage-build-"
#define ENTRY_SUFFIX ".so"

/* What -march=native looks at. Machines of several kinds may share one home folder. */
static void describe_processor(swi_text *text) {
  swi_name_system(text);
  swi_puts(text, "\n");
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
  swi_file_facts program = {0};
  (void)swi_describe_path(compiler->path, &program);
  swi_printf(&text, "%s %lld %lld\n", compiler->path, (long long)program.size,
             (long long)program.modified);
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
  for (char *end = folder + 1; *end; end++) {
    char separator = *end;
    if (!strchr(swi_separators, separator)) continue;
    *end = '\0';
    (void)swi_make_private_folder(folder);
    *end = separator;
  }
  (void)swi_make_private_folder(folder);
  return swi_is_private_folder(folder);
}

/* Leaves `object` empty unless the entry is there and whole. */
static void read_entry(const char *entry, swi_text *object) {
  if (swi_read_contents(entry, object) && object->length > SWI_DIGEST_LENGTH) {
    object->length -= SWI_DIGEST_LENGTH;
    if (strcmp(swi_sha256(object->data, object->length).hex, object->data + object->length) == 0)
      return;
  }
  swi_text_free(object);
}

void swi_unload_compiled(void *library) { swi_unload_temporary(library); }

/* A failure only costs a later compilation. */
static void write_entry(const char *folder, const char *entry, const swi_text *object) {
  swi_path build = swi_join_path(folder, BUILD_PREFIX, "XXXXXX");
  if (!object->length || !swi_make_unique_folder(build.text)) return;
  swi_path draft = swi_join_path(build.text, "entry", "");
  if (swi_write_contents(draft.text, object->data, object->length,
                         swi_sha256(object->data, object->length).hex))
    (void)swi_rename(draft.text, entry);
  swi_remove_folder(build.text);
}

typedef struct {
  char name[SWI_DIGEST_LENGTH + sizeof ENTRY_SUFFIX];
  int64_t used, size;
} listed_entry;

static int newest_first(const void *a, const void *b) {
  int64_t first = ((const listed_entry *)a)->used, second = ((const listed_entry *)b)->used;
  return (first < second) - (first > second);
}

typedef struct {
  const char *folder;
  SWI_VEC(listed_entry) entries;
} listing;

static void remove_if_abandoned(const char *name, const swi_file_facts *facts, void *folder) {
  if (facts->kind == SWI_FOLDER && strncmp(name, BUILD_PREFIX, strlen(BUILD_PREFIX)) == 0 &&
      time(NULL) - facts->modified > ABANDONED_SECONDS)
    swi_remove_folder(swi_join_path(folder, name, "").text);
}

static void list_entry(const char *name, const swi_file_facts *facts, void *data) {
  listing *l = data;
  remove_if_abandoned(name, facts, (void *)l->folder);
  listed_entry entry = {.used = facts->modified, .size = facts->size};
  if (strlen(name) + 1 != sizeof entry.name || strcmp(name + SWI_DIGEST_LENGTH, ENTRY_SUFFIX) != 0)
    return;
  memcpy(entry.name, name, sizeof entry.name);
  (void)SWI_PUSH(&l->entries, entry);
}

void swi_trim_compiled(const char *folder, int64_t limit) {
  listing l = {.folder = folder};
  swi_list_folder(folder, list_entry, &l);
  listed_entry *entries = l.entries.items;
  if (entries) qsort(entries, (size_t)l.entries.count, sizeof *entries, newest_first);
  for (int i = 0; i < l.entries.count; i++) {
    limit -= entries[i].size;
    if (limit < 0) (void)swi_remove(swi_join_path(folder, entries[i].name, "").text);
  }
  swi_free(entries);
}

struct swi_build {
  const char *source;
  swi_compiler compiler;
  swi_digest key;
  char *cache;        /* its folder; NULL if there is none that is the user's alone */
  swi_path temporary; /* the folder for such files */
  swi_environment *environment;
  swi_text object; /* the compiled bytes; empty until they are read or made */
  void *library;
};

static swi_path entry_of(const swi_build *b) {
  return swi_join_path(b->cache, b->key.hex, ENTRY_SUFFIX);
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
  const char *temporary = swi_hosts_choice(SWI_HOST_TEMPORARY);
  b->temporary = swi_join_path(temporary ? temporary : swi_temporary_folder(), ".", "");
  b->cache = swi_cache_path("native");
  if (b->cache && !prepare_folder(b->cache)) {
    swi_free(b->cache);
    b->cache = NULL;
  }
  b->environment = swi_copy_environment();
  return b->environment && make_key(&b->compiler, b->source, &b->key);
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
  swi_free(build->environment);
  swi_text_free(&build->object);
  swi_free(build);
}

/* Work in a folder, which blames that folder with SW_ERR_IO. */
typedef sw_status folder_work(swi_build *b, const char *folder);

static sw_status work_below(const char *parent, folder_work *work, swi_build *b) {
  swi_path folder = swi_join_path(parent, BUILD_PREFIX, "XXXXXX");
  if (!swi_make_unique_folder(folder.text))
    return swi_fail(SW_ERR_IO, "cannot make a folder in %s: %s", parent, strerror(errno));
  sw_status status = work(b, folder.text);
  swi_remove_folder(folder.text);
  return status;
}

/* The cache stands in for a temporary folder that is full, or from which the system runs no code.
 */
static sw_status work_privately(folder_work *work, swi_build *b) {
  sw_status status = work_below(b->temporary.text, work, b);
  return status == SW_ERR_IO && b->cache ? work_below(b->cache, work, b) : status;
}

static sw_status put_file(const char *name, const char *bytes, size_t size) {
  return swi_write_contents(name, bytes, size, "")
             ? SW_OK
             : swi_fail(SW_ERR_IO, "cannot write %s: %s", name, strerror(errno));
}

static sw_status compile_in(swi_build *b, const char *folder) {
  swi_path source = swi_join_path(folder, "program", ".c"),
           object = swi_join_path(folder, "program", ENTRY_SUFFIX);
  SWI_TRY(put_file(source.text, b->source, strlen(b->source)));
  SWI_TRY(swi_compiler_run(
      &b->compiler,
      (swi_compiler_files){folder, source.text, object.text, swi_join_path(folder, "log", "").text},
      b->environment));
  swi_text_free(&b->object);
  if (swi_read_contents(object.text, &b->object) && b->object.length > 0) return SW_OK;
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
  swi_path object = swi_join_path(folder, b->key.hex, ENTRY_SUFFIX);
  SWI_TRY(put_file(object.text, b->object.data, b->object.length));
  b->library = swi_load_library(object.text);
  return b->library ? SW_OK
                    : swi_fail(SW_ERR_IO, "cannot load the compiled code: %s", swi_loader_error());
}

/* Where loading locks a file, a process that exits leaves its code behind for a later one to
 * remove. */
static void remove_leftovers(swi_build *b) {
  static atomic_bool done;
  if (swi_loading_locks_files && !atomic_exchange(&done, true))
    swi_list_folder(b->temporary.text, remove_if_abandoned, b->temporary.text);
}

void *swi_load_build(swi_build *build) {
  remove_leftovers(build);
  if (work_privately(load_in, build) == SW_OK) return build->library;
  if (build->cache) (void)swi_remove(entry_of(build).text);
  return NULL;
}

void *swi_load_cached(swi_build *build) {
  if (!build->cache) return NULL;
  swi_path entry = entry_of(build);
  read_entry(entry.text, &build->object);
  if (!build->object.length) return NULL;
  (void)swi_touch(entry.text);
  return swi_load_build(build);
}

void *swi_load_compiled(const char *source) {
  swi_build *build = swi_build_new(source);
  void *library = build ? swi_load_cached(build) : NULL;
  if (build && !library && swi_compile_build(build) == SW_OK) library = swi_load_build(build);
  swi_build_free(build);
  return library;
}
