/* Safetensors: round trips, malformed input, and files that appear whole or not at all.
 * With two paths as arguments, this is instead the C side of test_python.sh. */
#include <stdio.h>
#include <stdlib.h>

#include "runtime/handle.h"
#include "support/check.h"

#if HAS_POSIX
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

static sw_value named(const char *name, sw_value x) { return sw_list(1, &x, &name); }

static sw_value two_arrays(void) {
  return sw_list(2, (sw_value[]){VECTOR(SW_U8, 1, 2, 3), ARRAY(SW_F32, SW_INTS(1, 2), 1, -2)},
                 (const char *[]){"b", "a"});
}

static char *serialized(sw_value arrays, size_t *size) {
  assert_ok(sw_serialize(arrays, NULL, 0, size));
  char *bytes = swi_scratch(*size, 1);
  assert_ok(sw_serialize(arrays, bytes, *size, size));
  return bytes;
}

/* Reads `header` followed by `size` bytes of data, from memory of just that size. */
static sw_value parse(const char *header, const void *data, size_t size) {
  uint64_t length = strlen(header);
  unsigned char *bytes = malloc(sizeof length + length + size);
  memcpy(bytes, &length, sizeof length);
  for (size_t i = 0; i < length; i++) bytes[sizeof length + i] = header[i];
  memcpy(bytes + sizeof length + length, data, size);
  sw_value arrays = sw_unserialize(bytes, sizeof length + length + size);
  free(bytes);
  return arrays;
}

static void the_bytes_are_row_major_and_aligned(void **state) {
  static const char expected[] =
      "\x70\0\0\0\0\0\0\0"
      "{\"b\":{\"dtype\":\"U8\",\"shape\":[3],\"data_offsets\":[8,11]},"
      "\"a\":{\"dtype\":\"F32\",\"shape\":[1,2],\"data_offsets\":[0,8]}}   "
      "\0\0\x80\x3f\0\0\0\xc0\1\2\3";
  size_t size;
  char *bytes = serialized(two_arrays(), &size);
  assert_int_equal(size, sizeof expected - 1);
  assert_memory_equal(bytes, expected, size);
  assert_fails(sw_serialize(two_arrays(), bytes, size - 1, &size), "has room for");

  sw_value square = named("m", ARRAY(SW_U8, SW_INTS(2, 2), 1, 2, 3, 4));
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  bytes = serialized(square, &size);
  assert_memory_equal(bytes + size - 4, "\1\2\3\4", 4);
  assert_same(sw_unserialize(bytes, size), square, 0);
}

static void every_dtype_and_name_comes_back(void **state) {
  const char *names[] = {"\"",   "\\", "a\nb", "\xc3\xa9", "\xf0\x9f\x98\x80", "%s%n", "../x",
                         "\"}}", " ",  "",     "dtype"};
  sw_value arrays[SW_F64];
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++)
    arrays[dtype - 1] = dtype == SW_I16   ? sw_array(NULL, dtype, SW_INTS(2, 0))
                        : dtype == SW_U32 ? SCALAR(dtype, 9)
                                          : sw_t(ARRAY(dtype, SW_INTS(2, 2), 1, 0, 1, 1));
  sw_value lists[] = {sw_list(SW_F64, arrays, names), sw_list(0, NULL, names)};
  for (int i = 0; i < 2; i++) {
    size_t size;
    const char *bytes = serialized(lists[i], &size);
    assert_same(sw_unserialize(bytes, size), lists[i], 0);
  }
}

#define ONE(dtype, shape, offsets)                                                                 \
  "{\"dtype\":\"" dtype "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"
#define BYTE ONE("U8", "", "0,1")

static void other_writers_are_understood(void **state) {
  sw_value arrays =
      parse("{ \"__metadata__\" : {\"a\":[1.5e-3,true,null,{}]},\n"
            "\"\\u00e9\\ud83d\\ude00\\t\\/\": {\"extra\":-0, \"data_offsets\": [ 0 , 2 ],"
            "\"shape\":[2],\"dtype\":\"BOOL\"}}  ",
            "\0\7", 2);
  assert_values(sw_get(arrays, "\xc3\xa9\xf0\x9f\x98\x80\t/"), 0, 1);
  const uint16_t halves[] = {0x3C00, 0xC100, 0x0001, 0x7BFF, 0xFC00, 0x7E00};
  sw_value x = sw_at(parse("{\"x\":" ONE("F16", "6", "0,12") "}", halves, sizeof halves), 0);
  assert_type(x, "f32[6]");
  assert_values(x, 1, -2.5, 0x1p-24, 65504, -INFINITY, NAN);
  assert_values(sw_at(parse("{\"x\":" ONE("BF16", "2", "0,4") "}", halves, 4), 0), 0x1p-7, -8);
  const uint8_t eighths[] = {0x38, 0x01, 0x7E, 0xFC, 0xFF};
  x = sw_at(parse("{\"x\":" ONE("F8_E4M3", "5", "0,5") "}", eighths, 5), 0);
  assert_values(x, 1, 0x1p-9, 448, -384, NAN);
  x = sw_at(parse("{\"x\":" ONE("F8_E5M2", "5", "0,5") "}", eighths, 5), 0);
  assert_values(x, 0.5, 0x1p-16, NAN, -INFINITY, NAN);
}

static void malformed_headers_are_refused(void **state) {
  static const char *const rows[][2] = {
      {"{\"w\":" ONE("C64", "", "0,8") "}", "tensor `w`: unsupported dtype \"C64\""},
      {"{\"w\":" ONE("U8", "2", "0,1") "}", "tensor `w`: shape (2) needs 2 bytes"},
      {"{\"w\":" ONE("U8", "1", "1,0") "}", "tensor `w`: shape (1) needs 1 bytes"},
      {"{\"w\":" ONE("U8", "1099511627776", "0,1099511627776") "}", "tensor `w`: cut short"},
      {"{\"w\":" ONE("U8", "4294967296,4294967296", "0,0") "}", "limit"},
      {"{\"w\":" ONE("U8", "9223372036854775808", "0,1") "}", "below 2^63"},
      {"{\"w\":" ONE("U8", "-1", "0,1") "}", "not negative"},
      {"{\"w\":" ONE("U8", "1.0", "0,1") "}", "',' or ']'"},
      {"{\"w\":" ONE("U8", "01", "0,1") "}", "',' or ']'"},
      {"{\"w\":" ONE("U8", "", "0,1,2") "}", "two numbers"},
      {"{\"w\":" ONE("U8", "0", "0,0") "}", "tensor `w`: 1 bytes are left over"},
      {"{\"w\":" ONE("U8", "0", "1,1") "}", "tensor `w`: it begins at byte 1"},
      {"{\"v\":" BYTE ",\"w\":" BYTE "}", "it begins at byte 0"},
      {"{\"w\":" BYTE ",\"\\u0077\":" BYTE "}", "tensor `w`: its name occurs twice"},
      {"{\"w\":{\"dtype\":\"U8\",\"dtype\":\"U8\"}}", "\"dtype\" occurs twice"},
      {"{\"w\":{\"dtype\":\"U8\"}}", "tensor `w`: \"shape\" is missing"},
      {"{\"w\\u0000x\":" BYTE "}", "null character"},
      {"{\"\\ud800\":" BYTE "}", "surrogate"},
      {"{\"\\udc00\\udc00\":" BYTE "}", "surrogate"},
      {"{\"\\x\":" BYTE "}", "escape"},
      {"{\"\xc0\xaf\":" BYTE "}", "UTF-8"},
      {"{\"\n\":" BYTE "}", "end of a string"},
      {"{\"w\":" BYTE ",}", "a string"},
      {"{\"w\":" BYTE "}x", "the end"},
      {"[]", "an object"},
      {"", "an object"}};
  for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++)
    assert_error(parse(rows[i][0], "", 1), rows[i][1]);

  char deep[4096] = "{\"__metadata__\":";
  memset(deep + strlen(deep), '[', 4000);
  assert_error(parse(deep, "", 0), "nests more than");
  assert_error(sw_unserialize("\xff\xff\xff\xff\xff\xff\xff\xff{}", 10), "not safetensors");
  assert_error(sw_unserialize(NULL, 0), "cut short");
}

static void any_cut_is_an_error(void **state) {
  size_t size;
  const char *bytes = serialized(two_arrays(), &size);
  for (size_t cut = 0; cut < size; cut++)
    assert_int_equal(sw_check(sw_unserialize(bytes, cut)), SW_ERR_IO);
  assert_error(sw_unserialize(bytes, size - 1), "tensor `b`: cut short");

  char header[] = "{\"\\ud83d\\ude00\xc3\xa9\":{\"x\":[-1.0e+1,false],\"shape\":[10]}}";
  for (size_t cut = sizeof header - 1; cut-- > 0;) {
    header[cut] = '\0';
    assert_int_equal(sw_check(parse(header, "", 0)), SW_ERR_IO);
  }
}

static void only_named_lists_of_arrays_are_written(void **state) {
  sw_value x = SCALAR(SW_F32, 1);
  size_t size;
  assert_fails(sw_serialize(x, NULL, 0, &size), "list");
  assert_fails(sw_serialize(SW_LIST(x), NULL, 0, &size), "needs a name");
  assert_fails(sw_serialize(named("a", named("b", sw_text("x"))), NULL, 0, &size), "tensor `a.b`");
  assert_fails(sw_serialize(named("a", sw_real(1)), NULL, 0, &size), "tensor `a`");
  assert_fails(sw_serialize(named("__metadata__", x), NULL, 0, &size), "reserved");
  assert_fails(sw_serialize(named("\xff", x), NULL, 0, &size), "UTF-8");
  sw_value twins = sw_list(2, (sw_value[]){x, x}, (const char *[]){"a", "a"});
  assert_fails(sw_serialize(twins, NULL, 0, &size), "occurs twice");
  twins = sw_list(2, (sw_value[]){x, named("b", x)}, (const char *[]){"a.b", "a"});
  assert_fails(sw_serialize(twins, NULL, 0, &size), "tensor `a.b`: its name occurs twice");
  sw_value labelled = sw_with_label(SW_LIST(x), sw_text("fit"));
  assert_fails(sw_serialize(named("a", labelled), NULL, 0, &size), "the label of the list `a`");
}

static sw_value stored_again(sw_value arrays) {
  size_t size;
  const char *bytes = serialized(arrays, &size);
  return sw_unserialize(bytes, size);
}

static void metadata_goes_from_file_to_file(void **state) {
  sw_value arrays = stored_again(parse("{\"\":" BYTE ",\"__metadata__\":{\"format\":\"pt\","
                                       "\"\":\"\\\"\\u00e9\",\"step\": [1, 2],\"format\":\"\"}}",
                                       "\7", 1));
  assert_same(arrays, named("", SCALAR(SW_U8, 7)), 0);
  const char *const expected[][2] = {{"format", "pt"}, {"", "\"\xc3\xa9"}, {"step", "[1, 2]"}};
  sw_value metadata = sw_metadata(arrays);
  assert_int_equal(sw_length(metadata), 3);
  for (int i = 0; i < 3; i++) {
    assert_string_equal(sw_name_at(metadata, i), expected[i][0]);
    assert_string_equal(sw_text_of(sw_at(metadata, i)), expected[i][1]);
  }
  assert_int_equal(sw_length(sw_metadata(parse("{\"__metadata__\":null}", "", 0))), 0);

  sw_value text = sw_text("x");
  assert_error(sw_with_metadata(arrays, SW_LIST(text)), "needs names");
  assert_error(sw_with_metadata(arrays, named("a", sw_real(1))), "`a` in the metadata: needs text");
  assert_error(sw_with_metadata(arrays, named("swage.tree", text)), "reserved");
  metadata = sw_list(2, (sw_value[]){text, text}, (const char *[]){"a", "a"});
  assert_error(sw_with_metadata(arrays, metadata), "occurs twice");
}

static void nested_lists_come_back_nested(void **state) {
  sw_value partly =
      sw_list(2, (sw_value[]){SCALAR(SW_U8, 1), SCALAR(SW_U8, 2)}, (const char *[]){"a.\"", ""});
  sw_value layers = SW_LIST(two_arrays(), sw_null(), partly, sw_list(0, NULL, NULL));
  sw_value tree = sw_list(3, (sw_value[]){layers, SCALAR(SW_I32, 5), sw_null()},
                          (const char *[]){"layers", "x.y", "none"});
  tree = sw_with_metadata(tree, named("epoch", sw_text("3")));
  sw_value back = stored_again(tree);
  assert_same(back, tree, 0);
  assert_ok(sw_tree_match(sw_metadata(back), sw_metadata(tree)));

  size_t size;
  const char *bytes = serialized(tree, &size) + 8;
  char *header = swi_scratch(size, 1);
  memcpy(header, bytes, size - 8);
  header[size - 8] = '\0';
  const char *names[] = {"\"layers.0.b\":", "\"layers.2.a.\\\"\":", "\"layers.2.1\":"};
  for (int i = 0; i < 3; i++) assert_non_null(strstr(header, names[i]));

  sw_value deep = SCALAR(SW_U8, 1);
  for (int i = 0; i < 500; i++) deep = named("d", deep);
  assert_same(stored_again(deep), deep, 0);
}

#define OUTLINED(outline) "{\"__metadata__\":{\"swage.tree\":\"" outline "\"},\"p.w\":" BYTE "}"
#define P "\\\"p\\\":"
#define W "\\\"w\\\":"

static void an_outline_that_does_not_fit_leaves_tensors_flat(void **state) {
  sw_value seven = SCALAR(SW_U8, 7);
  assert_same(parse(OUTLINED("{" P "{" W "0}}"), "\7", 1), named("p", named("w", seven)), 0);
  const char *const headers[] = {"{\"p.w\":" BYTE "}",
                                 OUTLINED("{}"),
                                 OUTLINED("{" P "[0]}"),
                                 OUTLINED("{" P "{" W "0," P "0}}"),
                                 OUTLINED("{" P "{" W "0," W "0}}"),
                                 OUTLINED("{" P "{" W "0"),
                                 OUTLINED("[0]")};
  for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
    assert_same(stored_again(parse(headers[i], "\7", 1)), named("p.w", seven), 0);
}

#define UNSERIALIZE(literal) sw_unserialize(literal, sizeof(literal) - 1)

static void other_formats_are_named(void **state) {
  assert_error(UNSERIALIZE("version https://git-lfs.github.com/spec/v1\noid sha256:e3b0\nsize 9\n"),
               "a git-lfs pointer");
  assert_error(UNSERIALIZE("PK\3\4\0\0\b\b\0\0\0\0"), "a zip archive");
  assert_error(UNSERIALIZE("\x80\2\x8a\nl\xfc\x9c\x46\xf9 j"), "pickle");
  assert_error(UNSERIALIZE("\x1f\x8b\b\0\0\0\0\0\0\3"), "gzip");
  assert_error(UNSERIALIZE("<!DOCTYPE html>"), "failed download");
  assert_error(UNSERIALIZE("{\n  \"weight_map\": {}\n}"), "it is JSON text");
  assert_error(UNSERIALIZE("Entry not found"), "not safetensors");
  assert_error(UNSERIALIZE("\x70\0\0\0\0\0\0\0{\"b\":"), "a download that did not finish");

  /* The lengths of these headers begin with the bytes of other formats. */
  const int lengths[] = {'<', '{', 0x280, 0x8B1F};
  for (int i = 0; i < 4; i++) {
    char *header = swi_scratch((size_t)lengths[i] + 1, 1);
    (void)snprintf(header, (size_t)lengths[i] + 1, "%-*s", lengths[i], "{\"w\":" BYTE "}");
    assert_values(sw_get(parse(header, "\7", 1), "w"), 7);
  }
}

#if HAS_POSIX
static void a_failed_save_leaves_the_old_file(void **state) {
  char folder[] = "/tmp/swage-test-XXXXXX", path[64], link[64];
  assert_non_null(mkdtemp(folder));
  (void)snprintf(path, sizeof path, "%s/%%s 'x'", folder);
  (void)snprintf(link, sizeof link, "%s/link", folder);
  assert_error(sw_load(path), "%s 'x': cannot open");
  assert_error(sw_load(folder), "not a regular file");
  assert_fails(sw_save(two_arrays(), folder), "not a regular file");

  assert_ok(sw_save(named("old", SCALAR(SW_I8, 1)), path));
  assert_int_equal(chmod(path, 0600) || symlink(path, link), 0);
  assert_ok(sw_save(two_arrays(), link));
  struct stat file;
  assert_int_equal(stat(path, &file), 0);
  assert_int_equal(file.st_mode & 0777, 0600);

  /* A limit on the size of files stands in for a full disk. */
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
  (void)signal(SIGXFSZ, SIG_IGN);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max}), 0);
  sw_status status = sw_save(named("big", sw_broadcast_to(SCALAR(SW_F64, 1), SW_INTS(99))), path);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
  assert_fails(status, "tensor `big`: cannot write");

  assert_same(sw_load(path), two_arrays(), 0);
  assert_int_equal(unlink(path) || unlink(link), 0);
  assert_int_equal(rmdir(folder), 0); /* no temporary file is left */
}
#endif

/* Saves each tensor with its axes reversed, which takes understanding its shape and dtype. */
static int transpose_file(const char *from, const char *to) {
  sw_scope scope = sw_open();
  sw_value arrays = sw_load(from);
  int count = sw_length(arrays);
  sw_value *transposed = swi_scratch(count < 0 ? 0 : (size_t)count, sizeof *transposed);
  for (int i = 0; i < count; i++) transposed[i] = sw_transpose(sw_at(arrays, i), SW_ALL);
  sw_value result = sw_tree_fill(arrays, sw_list(count, transposed, NULL));
  sw_status status = sw_save(sw_with_metadata(result, sw_metadata(arrays)), to);
  if (status != SW_OK) puts(sw_last_error());
  return sw_close(scope) != SW_OK || status != SW_OK;
}

int main(int argc, char **argv) {
  if (argc == 3) return transpose_file(argv[1], argv[2]);
  const struct CMUnitTest tests[] = {
    TEST(the_bytes_are_row_major_and_aligned),
    TEST(every_dtype_and_name_comes_back),
    TEST(other_writers_are_understood),
    TEST(malformed_headers_are_refused),
    TEST(any_cut_is_an_error),
    TEST(only_named_lists_of_arrays_are_written),
    TEST(metadata_goes_from_file_to_file),
    TEST(nested_lists_come_back_nested),
    TEST(an_outline_that_does_not_fit_leaves_tensors_flat),
    TEST(other_formats_are_named),
#if HAS_POSIX
    TEST(a_failed_save_leaves_the_old_file),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
