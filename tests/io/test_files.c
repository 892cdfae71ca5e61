/* Files on disk: sharded checkpoints, and what a writer may replace. */

#include "base/alloc.h"
#include "base/system/files.h"
#include "support/folders.h"

#if HAS_POSIX
#include <sys/stat.h>
#include <unistd.h>
#endif

static sw_value named(const char *name, sw_value x) { return sw_list(1, &x, &name); }

static void write_shards(void) {
  sw_value first = sw_list(2, (sw_value[]){SCALAR(SW_I8, 1), SCALAR(SW_I8, 2)},
                           (const char *[]){"h.0.w", "h.0.b"});
  sw_value second = sw_list(2, (sw_value[]){SCALAR(SW_I8, 3), SCALAR(SW_I8, 4)},
                            (const char *[]){"head", "unlisted"});
  sw_value metadata = named("format", sw_text("pt"));
  assert_true(swi_make_private_folder(in_folder("model")));
  assert_ok(sw_save(sw_with_metadata(first, metadata), in_folder("model/1.safetensors")));
#if HAS_POSIX
  /* Hugging Face's cache keeps links to files elsewhere. */
  assert_ok(sw_save(sw_with_metadata(second, metadata), in_folder("blob")));
  assert_int_equal(symlink("../blob", in_folder("model/2.safetensors")), 0);
#else
  assert_ok(sw_save(sw_with_metadata(second, metadata), in_folder("model/2.safetensors")));
#endif
}

static sw_value load_index(const char *text) {
  return sw_load(write_text("model/model.safetensors.index.json", text));
}

static const char whole_index[] =
    "{\n  \"metadata\": {\"total_size\": 4},\n  \"weight_map\": {\"h.0.b\": \"1.safetensors\", "
    "\"head\": \"2.safetensors\", \"h.0.w\": \"1.safetensors\"}\n}\n";

static void an_index_gives_the_tensors_of_all_shards(void **state) {
  write_shards();
  sw_value all = load_index(whole_index);
  sw_value items[] = {SCALAR(SW_I8, 2), SCALAR(SW_I8, 3), SCALAR(SW_I8, 1), SCALAR(SW_I8, 4)};
  assert_same(all, sw_list(4, items, (const char *[]){"h.0.b", "head", "h.0.w", "unlisted"}), 0);
  assert_int_equal(sw_length(sw_metadata(all)), 1);
  assert_string_equal(sw_text_of(sw_get(sw_metadata(all), "format")), "pt");
}

#define INDEX(shard) "{\"weight_map\":{\"h.0.w\":\"1.safetensors\",\"head\":\"" shard "\"}}"

static void a_bad_index_is_refused(void **state) {
  write_shards();
  write_text("model/pointer", "version https://git-lfs.github.com/spec/v1\n");
  static const char *const rows[][2] = {
      {INDEX("../blob"), "inside the index's folder"},
      {INDEX("sub/../../blob"), "inside the index's folder"},
      {INDEX("/blob"), "inside the index's folder"},
#ifdef _WIN32
      {INDEX("..\\\\blob"), "inside the index's folder"},
      {INDEX("Z:blob"), "inside the index's folder"},
#endif
      {INDEX(""), "inside the index's folder"},
      {INDEX("2.safetensors\\u0000"), "null character"},
      {INDEX("3.safetensors"), "shard 3.safetensors: cannot open"},
      {INDEX("pointer"), "shard pointer: not safetensors: it is a git-lfs pointer"},
      {INDEX("model.safetensors.index.json"), "it is JSON text"},
      {INDEX("1.safetensors"), "tensor `head`: it is not in its shard 1.safetensors"},
      {INDEX("2.safetensors\",\"head\":\"2.safetensors"), "tensor `head`: its name occurs twice"},
      {"{\"n_layer\": 6}", "has no \"weight_map\""}};
  for (int i = 0; i < SWI_COUNT_OF(rows); i++) {
    sw_value result = load_index(rows[i][0]);
    assert_error(result, rows[i][1]);
    assert_int_equal(sw_check(result), SW_ERR_IO);
  }
  assert_error(sw_load(in_folder("model")), "a folder");
}

static void any_allocation_may_fail(void **state) {
  write_shards();
  sw_value all = load_index(whole_index);
  const char *index = in_folder("model/model.safetensors.index.json"), *copy = in_folder("copy");
  sw_value expected = named("model", SW_LIST(all, sw_null()));
  bool failed = true;
  for (int64_t countdown = 0; failed; countdown++) {
    sw_scope scope = sw_open();
    swi_fail_allocation(countdown, false);
    sw_value loaded = sw_load(index), tree = named("model", SW_LIST(loaded, sw_null()));
    sw_status status = sw_save(sw_with_metadata(tree, sw_metadata(loaded)), copy);
    sw_value back = status == SW_OK ? sw_load(copy) : sw_null();
    failed = swi_fail_allocation(-1, false);
    if (status == SW_OK) status = sw_check(back);
    if (status == SW_OK)
      assert_same(back, expected, 0);
    else
      assert_true(failed && status == SW_ERR_MEMORY);
    sw_close(scope);
  }
}

static sw_value negated(sw_value x, void *data) { return sw_negate(x); }

static void a_write_protected_file_stays(void **state) {
  sw_value old = named("old", SCALAR(SW_I8, 1));
  const char *path = in_folder("weights"), *header = write_text("f.h", "");
  assert_ok(sw_save(old, path));
  protect(path, true);
  protect(header, true);
  assert_fails(sw_save(named("new", SCALAR(SW_I8, 2)), path), "write-protected");
#if HAS_POSIX
  assert_int_equal(symlink("weights", in_folder("link")), 0);
  assert_fails(sw_save(named("new", SCALAR(SW_I8, 2)), in_folder("link")), "write-protected");
#endif
  assert_same(sw_load(path), old, 0);

  /* The source must not change without its header. */
  sw_graph graph = sw_trace(sw_closure(negated, NULL), SCALAR(SW_F32, 1));
  assert_fails(sw_export_c(graph, "f", in_folder(".")), "f.h: cannot write");
  assert_int_equal(count_files(in_folder("."), "f.c", NULL), 0);
}

#if HAS_POSIX
static void a_dangling_link_is_followed(void **state) {
  sw_value arrays = named("x", SCALAR(SW_I8, 1));
  assert_true(swi_make_private_folder(in_folder("sub")));
  assert_int_equal(symlink(in_folder("sub/second"), in_folder("first")), 0);
  assert_int_equal(symlink("../target", in_folder("sub/second")), 0);
  assert_ok(sw_save(arrays, in_folder("first")));
  assert_same(sw_load(in_folder("target")), arrays, 0);

  assert_int_equal(symlink("loop", in_folder("loop")), 0);
  assert_int_equal(symlink("none/target", in_folder("astray")), 0);
  assert_fails(sw_save(arrays, in_folder("loop")), "cannot create");
  assert_fails(sw_save(arrays, in_folder("astray")), "cannot create");
  const char *const links[] = {"first", "sub/second", "loop", "astray"};
  for (int i = 0; i < SWI_COUNT_OF(links); i++) {
    struct stat file;
    assert_true(lstat(in_folder(links[i]), &file) == 0 && S_ISLNK(file.st_mode));
  }
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST_IN_FOLDER(an_index_gives_the_tensors_of_all_shards),
    TEST_IN_FOLDER(a_bad_index_is_refused),
    TEST_IN_FOLDER(any_allocation_may_fail),
    TEST_IN_FOLDER(a_write_protected_file_stays),
#if HAS_POSIX
    TEST_IN_FOLDER(a_dangling_link_is_followed),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
