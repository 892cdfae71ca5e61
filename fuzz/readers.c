/* The readers of safetensors and of single stored arrays. Each must refuse its input as malformed,
 * or give arrays no larger than it, which then survive being written and read again. */
#include <string.h>

#include "runtime/handle.h"
#include "target.h"

typedef struct {
  sw_value (*read)(const void *bytes, size_t size);
  sw_status (*write)(sw_value value, void *out, size_t capacity, size_t *size);
} format;

typedef struct {
  void *bytes;
  size_t size;
} stored;

static stored store(format f, sw_value value) {
  stored s = {0};
  if (f.write(value, NULL, 0, &s.size) == SW_OK) s.bytes = swi_scratch(s.size, 1);
  if (!s.bytes || f.write(value, s.bytes, s.size, &s.size) != SW_OK)
    fuzz_fail("what was read cannot be written");
  return s;
}

static bool read_and_store(format f, const uint8_t *bytes, size_t size) {
  int64_t before = sw_live_bytes();
  sw_value value = f.read(bytes, size);
  sw_status status = sw_check(value);
  if (status == SW_ERR_IO || status == SW_ERR_LIMIT) return false;
  if (status != SW_OK) fuzz_fail("malformed input has status %d", status);
  /* 8-bit floats grow fourfold. */
  if (sw_live_bytes() - before > 4 * (int64_t)size) fuzz_fail("the arrays outgrow their source");

  stored first = store(f, value), second = store(f, f.read(first.bytes, first.size));
  if (first.size != second.size || memcmp(first.bytes, second.bytes, first.size) != 0)
    fuzz_fail("the arrays changed on their way through the format");
  sw_value leaves = sw_tree_leaves(value);
  for (int i = 0; i < sw_length(leaves); i++)
    if (sw_check(sw_format(sw_at(leaves, i), NULL)) != SW_OK) fuzz_fail("an array does not print");
  return true;
}

static bool run_safetensors(const uint8_t *bytes, size_t size) {
  return read_and_store((format){sw_unserialize, sw_serialize}, bytes, size);
}

static bool run_unpack(const uint8_t *bytes, size_t size) {
  return read_and_store((format){sw_unpack, sw_pack}, bytes, size);
}

enum { N_SHAPES = 4, N_SAMPLES = SW_F64 * N_SHAPES };

static sw_value sample_array(int index) {
  const sw_ints shapes[N_SHAPES] = {SW_NONE, SW_INTS(3), SW_INTS(2, 0, 1 << 30), SW_INTS(2, 1, 2)};
  return sw_ones(shapes[index % N_SHAPES], (sw_dtype)(SW_BOOL + index / N_SHAPES % SW_F64));
}

static size_t seed_unpack(int index, uint8_t bytes[FUZZ_INPUT_BYTES]) {
  size_t size;
  if (sw_pack(sample_array(index), bytes, FUZZ_INPUT_BYTES, &size) != SW_OK) fuzz_fail("no seed");
  return size;
}

/* What only other writers produce: metadata, escapes, spaces, unknown fields and 16-bit floats. */
static size_t foreign_file(uint8_t *bytes) {
  static const char header[] =
      "{\"__metadata__\": {\"a\": [1.5e-3, true, null, {\"b\": false}]},\n"
      "\"\\u00e9\\ud83d\\ude00\\n\": {\"dtype\":\"F16\",\"shape\":[2],\"data_offsets\":[2,6]},"
      "\"w\": {\"shape\":[],\"more\":-1,\"dtype\":\"BF16\",\"data_offsets\":[0,2]}}  ";
  static const uint8_t data[] = {0x80, 0x3f, 0x01, 0x00, 0x00, 0xfc};
  uint64_t length = sizeof header - 1;
  memcpy(bytes, &length, sizeof length);
  memcpy(bytes + sizeof length, header, length);
  memcpy(bytes + sizeof length + length, data, sizeof data);
  return sizeof length + length + sizeof data;
}

static size_t seed_safetensors(int index, uint8_t bytes[FUZZ_INPUT_BYTES]) {
  if (index % 4 == 0) return foreign_file(bytes);
  sw_value arrays[] = {sample_array(index), sample_array(index + 5), sample_array(index + 11)};
  if (index % 3 == 0)
    arrays[0] = SW_LIST(arrays[0], sw_null(), sw_list(2, arrays + 1, (const char *[]){"a.b", ""}));
  sw_value named = sw_list(index % 4, arrays, (const char *[]){"w", "\"\xc3\xa9\"", "layer.0\t"});
  size_t size;
  if (sw_serialize(named, bytes, FUZZ_INPUT_BYTES, &size) != SW_OK) fuzz_fail("no seed");
  return size;
}

const fuzz_target fuzz_safetensors = {"safetensors", run_safetensors, seed_safetensors, N_SAMPLES};
const fuzz_target fuzz_unpack = {"unpack", run_unpack, seed_unpack, N_SAMPLES};
