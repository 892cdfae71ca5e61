/* DLPack: sharing memory, strides, and who calls the deleter when. */
#include "io/dlpack_abi.h"
#include "support/check.h"

typedef struct DLManagedTensorVersioned managed_tensor;

static int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6};
static int64_t two_by_three[] = {2, 3};
static int deletions;

static void count_deletion(managed_tensor *tensor) { deletions++; }

/* The matrix of 1 to 6. */
static managed_tensor foreign(void) {
  deletions = 0;
  return (managed_tensor){.major = 1,
                          .deleter = count_deletion,
                          .dl_tensor = {.data = numbers,
                                        .device_type = SWI_DL_CPU,
                                        .ndim = 2,
                                        .code = SWI_DL_INT,
                                        .bits = 32,
                                        .lanes = 1,
                                        .shape = two_by_three,
                                        .byte_offset = sizeof numbers[0]}};
}

static void an_export_outlives_its_array(void **state) {
  int64_t bytes = sw_live_bytes();
  sw_scope scope = sw_open();
  sw_value x = ARRAY(SW_F64, SW_INTS(2, 3), 1, 2, 3, 4, 5, 6);
  managed_tensor *managed = sw_to_dlpack(x);
  const swi_dl_tensor *t = &managed->dl_tensor;
  assert_ptr_equal(t->data, sw_data(x));
  assert_ok(sw_close(scope));
  assert_true(managed->major == 1 && managed->flags == SWI_DL_READ_ONLY);
  assert_true(t->code == SWI_DL_FLOAT && t->bits == 64 && t->lanes == 1 && t->ndim == 2);
  assert_true(t->shape[0] == 2 && t->shape[1] == 3 && t->strides[0] == 3 && t->strides[1] == 1);
  assert_true(((const double *)t->data)[5] == 6);
  managed->deleter(managed);
  assert_int_equal(sw_live_bytes(), bytes);
  assert_null(sw_to_dlpack(sw_real(1)));
}

static void every_dtype_goes_both_ways(void **state) {
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++) {
    sw_value arrays = SW_LIST(SCALAR(dtype, 1), sw_array(NULL, dtype, SW_INTS(0, 2)),
                              sw_t(ARRAY(dtype, SW_INTS(2, 2), 1, 1, 0, 1)));
    for (int i = 0; i < 3; i++)
      assert_same(sw_from_dlpack(sw_to_dlpack(sw_at(arrays, i))), sw_at(arrays, i), 0);
  }
}

static void a_row_major_import_is_shared_until_released(void **state) {
  managed_tensor managed = foreign();
  sw_scope scope = sw_open();
  sw_value x = sw_from_dlpack(&managed);
  assert_values(sw_add(x, 1), 2, 3, 4, 5, 6, 7);
  assert_int_equal(deletions, 0);
  assert_ok(sw_close(scope));
  assert_int_equal(deletions, 1);
}

static void a_strided_import_is_copied(void **state) {
  managed_tensor managed = foreign();
  managed.dl_tensor.strides = (int64_t[]){-1, 2};
  sw_value x = sw_from_dlpack(&managed);
  assert_int_equal(deletions, 1);
  assert_same(x, ARRAY(SW_I32, SW_INTS(2, 3), 1, 3, 5, 0, 2, 4), 0);
}

static void any_nonzero_byte_is_true(void **state) {
  uint8_t bytes[] = {255, 0, 2, 1, 0, 128};
  managed_tensor managed = foreign();
  managed.dl_tensor.data = bytes;
  managed.dl_tensor.byte_offset = 0;
  managed.dl_tensor.code = SWI_DL_BOOL;
  managed.dl_tensor.bits = 8;
  assert_values(sw_convert(sw_from_dlpack(&managed), SW_I32), 1, 0, 1, 1, 0, 1);
  managed.dl_tensor.strides = (int64_t[]){1, 2};
  assert_values(sw_convert(sw_from_dlpack(&managed), SW_I32), 1, 1, 0, 0, 1, 1);
  assert_int_equal(deletions, 2);
  assert_values(sw_not(sw_wrap(bytes, SW_BOOL, SW_INTS(3), NULL, NULL)), 0, 1, 0);
  assert_int_equal(bytes[0], 255);
}

static void an_empty_export_has_null_data(void **state) {
  managed_tensor *managed = sw_to_dlpack(sw_zeros(SW_INTS(2, 0), SW_F32));
  assert_null(managed->dl_tensor.data);
  managed->deleter(managed);
}

#define assert_refused(member, value, text)                                                        \
  do {                                                                                             \
    managed_tensor managed = foreign();                                                            \
    managed.member = value;                                                                        \
    assert_error(sw_from_dlpack(&managed), text);                                                  \
    assert_int_equal(deletions, 1);                                                                \
  } while (0)

static void a_refused_import_is_deleted(void **state) {
  assert_refused(major, 2, "version");
  assert_refused(dl_tensor.device_type, 2, "host memory");
  assert_refused(dl_tensor.bits, 4, "no dtype");
  assert_refused(dl_tensor.lanes, 2, "no dtype");
  assert_refused(dl_tensor.ndim, -1, "from_dlpack");
  assert_refused(dl_tensor.shape, NULL, "from_dlpack");
  assert_refused(dl_tensor.data, NULL, "no data");
  assert_refused(dl_tensor.byte_offset, 1, "aligned");
  assert_error(sw_from_dlpack(NULL), "NULL");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(an_export_outlives_its_array),
      TEST(every_dtype_goes_both_ways),
      TEST(a_row_major_import_is_shared_until_released),
      TEST(a_strided_import_is_copied),
      TEST(any_nonzero_byte_is_true),
      TEST(an_empty_export_has_null_data),
      TEST(a_refused_import_is_deleted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
