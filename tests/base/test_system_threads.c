/* The layer over the system: files, the environment, quotas, threads and loading. */
#include <errno.h>
#include <fenv.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/contents.h"
#include "base/system/cgroups.h"
#include "base/system/environment.h"
#include "base/system/library.h"
#include "base/system/machine.h"
#include "base/system/threads.h"
#include "support/folders.h"

/* In text mode, Windows would change the ends of lines and stop reading at the 0x1a. */
static void bytes_come_back_as_they_were(void **state) {
  static const char bytes[] = "a\nb\r\n\x1a\0c";
  const char *path = in_folder("ünï 文件");
  swi_text back = {0};
  assert_true(swi_write_contents(path, bytes, sizeof bytes, "") && swi_read_contents(path, &back));
  assert_int_equal(back.length, sizeof bytes);
  assert_memory_equal(back.data, bytes, sizeof bytes);
  swi_text_free(&back);
  assert_int_equal(count_files(in_folder(""), "ünï 文件", NULL), 1);
  assert_false(swi_write_contents(path, "", 0, ""));
  assert_int_equal(errno, EEXIST);
  assert_false(swi_may_read(in_folder("missing/file")));
  assert_int_equal(errno, ENOENT);
}

static void a_save_replaces_a_file_at_a_long_path(void **state) {
  swi_path folder = swi_join_path(in_folder(""), ".", "");
  for (int i = 0; i < 8; i++) {
    folder = swi_join_path(folder.text, "a name that is some fifty letters long, if not more", "");
    assert_true(swi_make_private_folder(folder.text));
  }
  swi_path path = swi_join_path(folder.text, "arrays", "");
  for (int i = 0; i < 2; i++) {
    assert_ok(
        sw_save(sw_list(1, (sw_value[]){SCALAR(SW_I32, i)}, (const char *[]){"x"}), path.text));
    assert_values(sw_at(sw_load(path.text), 0), i);
  }
  assert_int_equal(count_files(folder.text, "", NULL), 1);
}

static void variables_are_utf8(void **state) {
  assert_true(swi_setenv("SWAGE_TEST_TEXT", "é 中 😀"));
  assert_string_equal(swi_getenv("SWAGE_TEST_TEXT"), "é 中 😀");
  assert_true(swi_setenv("SWAGE_TEST_TEXT", ""));
  assert_null(swi_getenv("SWAGE_TEST_TEXT"));
}

/* Quotas, in a made-up /proc and /sys */

static void put(const char *name, const char *text) {
  for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
    char folder[100];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - name), name);
    (void)swi_make_private_folder(in_folder(folder));
  }
  write_text(name, text);
}

static void expect_quota(double cores, double bytes) {
  swi_quota quota = swi_read_quota(in_folder("."));
  assert_values(VECTOR(SW_F64, quota.cores, quota.bytes), cores, bytes);
}

static void the_least_quota_above_a_group_holds(void **state) {
  expect_quota(INFINITY, INFINITY);
  put("proc/self/cgroup", "0::/jobs/7/step\n");
  put("sys/fs/cgroup/jobs/7/step/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/jobs/8/cpu.max", "100000 100000\n");
  expect_quota(INFINITY, INFINITY);
  put("sys/fs/cgroup/cpu.max", "800000 100000\n");
  expect_quota(8, INFINITY);
  put("sys/fs/cgroup/jobs/7/cpu.max", "125000 50000\n");
  put("sys/fs/cgroup/jobs/7/step/memory.max", "8589934592\n");
  expect_quota(2.5, 0x1p33);
  put("proc/self/cgroup", "0::/\n");
  expect_quota(8, INFINITY);
}

/* Docker names the group as the host sees it, and shows only that group's folder. */
static void the_first_version_has_quotas_too(void **state) {
  put("proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n1:name=systemd:/b\n0::/\n");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/memory/docker/memory.limit_in_bytes", "1048576\n");
  expect_quota(INFINITY, 0x1p20);
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  expect_quota(3, 0x1p20);
}

static void the_machine_has_cores_and_memory(void **state) {
  assert_in_range(swi_count_cores(), 1, 4096);
  assert_true(swi_count_memory() > 1e8 && swi_count_memory() < 1e15);
}

/* Threads */

static void *note_rounding(void *mode) {
  volatile char deep[4 << 20]; /* more than the first thread has on Windows */
  deep[0] = 0;
  *(int *)mode = fegetround() + deep[0];
  return NULL;
}

static void a_thread_has_a_large_stack_and_its_starters_rounding(void **state) {
  int mode = FE_TONEAREST;
  swi_thread thread;
  assert_int_equal(fesetround(FE_UPWARD), 0);
  bool started = swi_start_thread(&thread, note_rounding, &mode);
  assert_int_equal(fesetround(FE_TONEAREST), 0);
  assert_true(started);
  swi_join_thread(thread);
  assert_int_equal(mode, FE_UPWARD);
}

static void *leave_a_scope_open(void *array) {
  (void)sw_open();
  *(sw_value *)array = sw_ones(SW_INTS(3), SW_F64);
  return NULL;
}

static void the_end_of_a_thread_frees_its_arrays(void **state) {
  sw_value array;
  swi_thread thread;
  assert_true(swi_start_thread(&thread, leave_a_scope_open, &array));
  swi_join_thread(thread);
  assert_int_equal(sw_check(array), SW_ERR_STALE);
}

static void a_wait_ends_without_a_signal(void **state) {
  swi_mutex mutex;
  swi_condition condition;
  swi_mutex_init(&mutex);
  swi_condition_init(&condition);
  swi_mutex_lock(&mutex);
  int waits = 0;
  for (int64_t end = swi_nanoseconds() + SWI_SECOND / 20; swi_nanoseconds() < end; waits++)
    swi_condition_wait_for(&condition, &mutex, SWI_SECOND / 50);
  swi_mutex_unlock(&mutex);
  swi_condition_free(&condition);
  swi_mutex_free(&mutex);
  assert_in_range(waits, 0, 20); /* it did not spin */
}

static void symbols_are_found_in_the_whole_process(void **state) {
  sw_stay_loaded();
  assert_non_null(swi_find_symbol(NULL, "strlen"));
  assert_null(swi_find_symbol(NULL, "no_such_function"));
  assert_null(swi_load_library(write_text("rubbish.so", "rubbish")));
  assert_true(strlen(swi_loader_error()) > 0);
}

static void a_long_is_read_at_its_own_width(void **state) {
  long numbers[2] = {0};
  assert_ok(sw_read(VECTOR(sizeof(long) == 8 ? SW_I64 : SW_I32, -1, 2), numbers, sizeof numbers));
  assert_true(numbers[0] == -1 && numbers[1] == 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_IN_FOLDER(bytes_come_back_as_they_were),
      TEST_IN_FOLDER(a_save_replaces_a_file_at_a_long_path),
      TEST(variables_are_utf8),
      TEST_IN_FOLDER(the_least_quota_above_a_group_holds),
      TEST_IN_FOLDER(the_first_version_has_quotas_too),
      TEST(the_machine_has_cores_and_memory),
      TEST(a_thread_has_a_large_stack_and_its_starters_rounding),
      TEST(the_end_of_a_thread_frees_its_arrays),
      TEST(a_wait_ends_without_a_signal),
      TEST_IN_FOLDER(symbols_are_found_in_the_whole_process),
      TEST(a_long_is_read_at_its_own_width),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
