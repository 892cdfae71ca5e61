/* Telling safetensors from the files that people have in its place, by their first bytes. */
#include <string.h>

#include "io/safetensors.h"

static const struct {
  const char *signature, *description;
} formats[] = {
    {"version https://git-lfs", "a git-lfs pointer to the data: fetch that with `git lfs pull`"},
    {"PK\3\4", "a zip archive, such as PyTorch's .bin or .pt, or NumPy's .npz"},
    {"\x80\2", "a Python pickle, such as an old PyTorch checkpoint"},
    {"\x80\3", "a Python pickle"},
    {"\x80\4", "a Python pickle"},
    {"\x80\5", "a Python pickle"},
    {"\x93NUMPY", "NumPy's .npy"},
    {"\x89HDF", "HDF5"},
    {"GGUF", "GGUF"},
    {"\x1f\x8b", "compressed with gzip, as a file from saveRDS() is"},
    {"<", "HTML or XML, such as the page that a failed download leaves"}};

static const char white_space[] = " \t\n\r";

sw_status swi_recognise(const swi_source *source, bool *is_json) {
  char start[32] = "";
  size_t size = source->size < (int64_t)sizeof start ? (size_t)source->size : sizeof start - 1;
  SWI_TRY(swi_source_read(source, 0, start, size));
  uint64_t length;
  memcpy(&length, start, sizeof length);
  const char *header = start + sizeof length;

  /* Safetensors has no signature: its first bytes are a length, and can equal any of those above.
   * But text is never a length below 2^32, and the other formats do not go on with a brace. */
  char opening = header[strspn(header, white_space)];
  if (length <= UINT32_MAX && opening == '{') return SW_OK;

  if (start[strspn(start, white_space)] == '{' && strlen(start) == size) {
    if (!is_json) return swi_fail(SW_ERR_IO, "not safetensors: it is JSON text");
    *is_json = true;
    return SW_OK;
  }
  for (int i = 0; i < SWI_COUNT_OF(formats); i++)
    if (strncmp(start, formats[i].signature, strlen(formats[i].signature)) == 0)
      return swi_fail(SW_ERR_IO, "not safetensors: it is %s", formats[i].description);
  if (length <= UINT32_MAX || size <= sizeof length) return SW_OK;
  return swi_fail(SW_ERR_IO, "not safetensors: it does not begin with the length of a header");
}
