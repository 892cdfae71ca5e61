/* Host buffers of every size, also in the child of a fork. */

#include "backend/layouts.h"
#include "base/alloc.h"

#if HAS_POSIX
#include <sys/wait.h>
#include <unistd.h>
#endif

static void buffers_are_aligned_and_counted(void **state) {
  (void)state;
  for (size_t size = 0; size < 20 << 20; size = 3 * size + 1) {
    swi_buffer *buffer = swi_buffer_new(size);
    assert_int_equal((uintptr_t)buffer->data % SWI_ALIGNMENT, 0);
    assert_int_equal(sw_live_bytes(), size);
    memset(buffer->data, 1, size);
    swi_buffer_release(buffer);
  }
}

static void a_large_block_is_used_again(void **state) {
  (void)state;
  swi_buffer *first = swi_buffer_new(5 << 20);
  *(char *)first->data = 42;
  swi_buffer_release(first);
  /* Fresh pages would hold zeros. */
  swi_buffer *second = swi_buffer_new((5 << 20) - 8);
  assert_int_equal(*(char *)second->data, 42);
  swi_buffer_release(second);
}

static void blocks_freed_together_are_all_used_again(void **state) {
  (void)state;
  enum { COUNT = 300 };
  swi_buffer *buffers[COUNT];
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < COUNT; i++) {
      buffers[i] = swi_buffer_new(80000);
      if (round > 0) assert_int_equal(*(char *)buffers[i]->data, 42);
      *(char *)buffers[i]->data = 42;
    }
    for (int i = 0; i < COUNT; i++) swi_buffer_release(buffers[i]);
  }
}

static void too_much_memory_is_an_error(void **state) {
  (void)state;
  assert_null(swi_buffer_new((size_t)SWI_MAX_ELEMENTS * sizeof(double)));
  assert_non_null(strstr(sw_last_error(), "memory"));
}

static void count_release(void *count) { ++*(int *)count; }

static void adopted_memory_is_released_once(void **state) {
  (void)state;
  int releases = 0;
  swi_fail_allocation(0, false);
  assert_null(swi_buffer_adopt(SWI_HOST, &releases, 4, false, count_release, &releases));
  assert_int_equal(releases, 1);

  swi_buffer *base = swi_buffer_adopt(SWI_HOST, &releases, 4, false, count_release, &releases);
  swi_buffer *view = swi_buffer_view(base, &releases, 0, NULL);
  swi_buffer_release(base);
  assert_int_equal(releases, 1);
  swi_buffer_release(view);
  assert_int_equal(releases, 2);
}

#if HAS_POSIX
static bool a_threaded_fill_works(void) {
  enum { COUNT = 1 << 20 };
  swi_buffer *buffer = swi_buffer_new(COUNT * sizeof(int));
  int pid = (int)getpid(), *items = buffer->data, right = 0;
  swi_fill_elements(items, &pid, COUNT, sizeof pid);
  for (int i = 0; i < COUNT; i++) right += items[i] == pid;
  swi_buffer_release(buffer);
  return right == COUNT;
}

static void a_child_of_a_fork_has_memory_and_threads(void **state) {
  (void)state;
  assert_true(a_threaded_fill_works());
  pid_t child = fork();
  if (child == 0) _exit(a_threaded_fill_works() ? 0 : 1);
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  assert_true(a_threaded_fill_works());
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
    KERNEL_TEST(buffers_are_aligned_and_counted),
    KERNEL_TEST(a_large_block_is_used_again),
    KERNEL_TEST(blocks_freed_together_are_all_used_again),
    KERNEL_TEST(too_much_memory_is_an_error),
    KERNEL_TEST(adopted_memory_is_released_once),
#if HAS_FORKED_THREADS
    KERNEL_TEST(a_child_of_a_fork_has_memory_and_threads),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
