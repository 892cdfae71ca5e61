/* Each allocation of printing, storing and loading fails in turn. */
#include "base/alloc.h"
#include "support/check.h"

static sw_value through_every_format(sw_value x) {
  char bytes[256];
  size_t size;
  sw_value arrays = sw_list(2, (sw_value[]){x, sw_t(x)}, (const char *[]){"x", "transposed"});
  if (sw_serialize(arrays, bytes, sizeof bytes, &size) != SW_OK) return sw_error("no serialize");
  x = sw_get(sw_unserialize(bytes, size), "transposed");
  if (sw_pack(x, bytes, sizeof bytes, &size) != SW_OK) return sw_error("no pack");
  size = sw_freeze(sw_unpack(bytes, size), bytes, sizeof bytes);
  return sw_format(sw_from_dlpack(sw_to_dlpack(sw_thaw(bytes, size))), NULL);
}

static void a_failed_allocation_is_an_error_and_leaks_nothing(void **state) {
  sw_value x = ARRAY(SW_F32, SW_INTS(2, 2), 0.5, 1, 2, 3);
  int64_t bytes = sw_live_bytes();
  bool failed = true;
  for (int64_t countdown = 0; failed; countdown++) {
    sw_scope scope = sw_open();
    swi_fail_allocation(countdown, false);
    sw_value text = through_every_format(x);
    failed = swi_fail_allocation(-1, false);
    if (!failed || sw_check(text) == SW_OK)
      assert_string_equal(sw_text_of(text), " 0.5000 2.0000\n 1.0000 3.0000\n[ CPUf32{2,2} ]\n");
    (void)sw_close(scope);
    assert_int_equal(sw_live_bytes(), bytes);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(a_failed_allocation_is_an_error_and_leaks_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
