/* Finding and loading XLA's plugins, and fork. A process loads each once, so the order matters. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/pjrt/executables.h"
#include "backend/pjrt/options.h"
#include "base/alloc.h"
#include "base/paths.h"
#include "base/system/environment.h"
#include "support/check.h"

static const sw_device second_cpu = {SW_CPU, 1};

static const char *info_field(const char *name) { return sw_text_of(sw_get(sw_info(), name)); }

static sw_value doubled(sw_value x, void *data) {
  (void)data;
  return sw_add(x, x);
}

/* Counts the devices, and checks that this writes nothing to standard error. */
static sw_status count_silently(sw_platform platform, int *count) {
  FILE *log = tmpfile();
  assert_non_null(log);
  int saved = dup(STDERR_FILENO);
  dup2(fileno(log), STDERR_FILENO);
  sw_status status = swi_pjrt_device_count(platform, count);
  dup2(saved, STDERR_FILENO);
  close(saved);
  struct stat written;
  assert_int_equal(fstat(fileno(log), &written), 0);
  fclose(log);
  assert_int_equal(written.st_size, 0);
  return status;
}

static void a_missing_plugin_says_how_to_get_it(void **state) {
  (void)state;
  int count;
  char *cache = swi_cache_path(NULL);
  setenv("SWAGE_CACHE_DIR", "/nonexistent", 1);
  setenv("PJRT_PLUGIN_PATH_CUDA", "", 1);
  assert_false(swi_pjrt_installed(SW_CUDA));
  assert_int_equal(swi_pjrt_device_count(SW_CUDA, &count), SW_ERR_UNAVAILABLE);
  assert_fails(sw_device_parse("cuda", &(sw_device){0}), "install_swage(\"cuda\")");
  setenv("SWAGE_CACHE_DIR", cache, 1);
  swi_free(cache);

  setenv("PJRT_PLUGIN_PATH_CUDA", "/nonexistent/plugin.so", 1);
  assert_fails(swi_pjrt_device_count(SW_CUDA, &count),
               "not at /nonexistent/plugin.so, which PJRT_PLUGIN_PATH_CUDA names");
  assert_fails(swi_pjrt_device_count((sw_platform)7, &count), "7 is no platform");
}

static void a_file_that_is_no_plugin_is_refused(void **state) {
  (void)state;
  int count;
  setenv("PJRT_PLUGIN_PATH_CUDA", "/dev/null", 1);
  assert_fails(swi_pjrt_device_count(SW_CUDA, &count), "does not load");
  unsetenv("PJRT_PLUGIN_PATH_CUDA");
}

static void versions_are_checked(void **state) {
  (void)state;
  pjrt_api api = {PJRT_HEADER(api), .pjrt_api_version = {.minor_version = 118}};
  assert_ok(swi_plugin_check_version(&api, "new.so"));
  api.pjrt_api_version.minor_version = 54;
  assert_fails(swi_plugin_check_version(&api, "old.so"), "old.so has PJRT version 0.54");
  api.pjrt_api_version = (pjrt_version){.major_version = 1, .minor_version = 90};
  assert_fails(swi_plugin_check_version(&api, "next.so"), "version 1.90");
}

static void the_cpu_plugin_loads_with_the_devices_asked_for(void **state) {
  (void)state;
  int count;
  setenv("PJRT_CPU_DEVICE_COUNT", "3 or so", 1);
  assert_fails(count_silently(SW_CPU, &count), "PJRT_CPU_DEVICE_COUNT must be a whole number");
  setenv("PJRT_CPU_DEVICE_COUNT", "3", 1);
  assert_ok(count_silently(SW_CPU, &count));
  assert_int_equal(count, 3);
  assert_error(sw_to_device(SCALAR(SW_F32, 1), (sw_device){SW_CPU, 3}), "cpu:3");

  sw_value there = sw_to_device(VECTOR(SW_I16, 1, 2), second_cpu);
  assert_values(sw_negate(sw_to_device(there, (sw_device){SW_CPU, 2})), -1, -2);
}

/* The CPU plugin knows the options for a GPU too, and refuses any that it cannot read. */
static void the_options_for_a_gpu_name_the_wheels(void **state) {
  (void)state;
  char path[300];
  (void)snprintf(path, sizeof path, "/%0200d/plugin.so", 0); /* its length takes two bytes */
  setenv("PJRT_PLUGIN_PATH_CUDA", path, 1);
  swi_text options = {0};
  assert_ok(swi_put_compile_options(&options, SW_CUDA));
  assert_non_null(memmem(options.data, options.length, "0/../../nvidia/cu13", 19));
  swi_text_free(&options);

  static swi_plugin disguised;
  disguised = *swi_plugin_for(SWI_HOST);
  disguised.platform = SW_CUDA;
  swi_xla_executable *made =
      swi_xla_compile(&disguised, SWI_HOST, swi_strdup("func.func @main() { func.return }"));
  unsetenv("PJRT_PLUGIN_PATH_CUDA");
  assert_non_null(made);
  swi_xla_release(made);
}

/* `make test` names a copy of the plugin that lacks NVIDIA's libraries. */
static void the_cuda_plugin_loads_and_asks_for_a_gpu(void **state) {
  (void)state;
  const char *path = swi_getenv("SWAGE_TEST_CUDA_PLUGIN");
  if (path) setenv("PJRT_PLUGIN_PATH_CUDA", path, 1);
  int count = 0;
  sw_status status = count_silently(SW_CUDA, &count);
  if (status == SW_OK) {
    assert_true(count > 0);
    return;
  }
  assert_fails(status, "needs an NVIDIA GPU");
  assert_int_equal(status, SW_ERR_UNAVAILABLE);
  assert_non_null(strstr(info_field("problems"), "needs an NVIDIA GPU"));
}

static void info_names_what_was_found(void **state) {
  (void)state;
  assert_string_equal(info_field("version"), SW_VERSION);
  assert_non_null(strstr(info_field("devices"), "cpu:0, cpu:1, cpu:2"));
  assert_int_equal(access(info_field("cpu_plugin"), R_OK), 0);
  assert_int_equal(access(info_field("compiler"), X_OK), 0);
  assert_int_equal(atoi(info_field("threads")), sw_threads());
}

static bool refused(sw_value result) {
  return sw_check(result) == SW_ERR_UNAVAILABLE && strstr(sw_last_error(), "forked child");
}

/* The number of the first check that fails, or 0. */
static int check_child(sw_scope parent, sw_fn f, sw_value result, sw_value elsewhere) {
  if (swi_pjrt_installed(SW_CPU)) return 1;
  if (sw_item(result) != 6) return 2;
  if (!refused(sw_call(f, result))) return 3;
  if (!refused(sw_call(sw_jit(sw_closure(doubled, NULL)), result))) return 4;
  if (!refused(sw_to_device(elsewhere, SWI_HOST))) return 5;
  sw_use_backend(SW_AUTO);
  if (sw_item(sw_call(f, result)) != 12) return 6;
  sw_close(parent);
  return 0;
}

static void a_forked_child_leaves_the_client_alone(void **state) {
  (void)state;
  sw_scope scope = sw_open();
  sw_use_backend(SW_PJRT);
  sw_fn f = sw_jit(sw_closure(doubled, NULL));
  sw_value result = sw_call(f, SCALAR(SW_F32, 3)), elsewhere = sw_to_device(result, second_cpu);
  assert_ok(sw_await(elsewhere));

  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check_child(scope, f, result, elsewhere));
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFEXITED(status));
  assert_int_equal(WEXITSTATUS(status), 0);
  assert_values(sw_call(f, elsewhere), 12);
  assert_ok(sw_close(scope));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_missing_plugin_says_how_to_get_it),
      TEST(a_file_that_is_no_plugin_is_refused),
      TEST(versions_are_checked),
      TEST(the_cpu_plugin_loads_with_the_devices_asked_for),
      TEST(the_options_for_a_gpu_name_the_wheels),
      TEST(the_cuda_plugin_loads_and_asks_for_a_gpu),
      TEST(info_names_what_was_found),
      TEST(a_forked_child_leaves_the_client_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
