/* Runs one jitted program on one back end.
 *
 *   worker PROGRAM BACKEND INPUTS         answers the commands that ../workers.py describes
 *   worker PROGRAM BACKEND INPUTS CALLS   makes that many calls, for a profiler
 *   worker PROGRAM BACKEND INPUTS code    prints the program's C or StableHLO
 *   worker PROGRAM BACKEND INPUTS graph   prints the graph that the back end receives
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "programs.h"

enum { MAX_OUTPUTS = 10 }; /* each is named by one digit */

static sw_callback find_program(const char *name) {
#define MATCH(program)                                                                             \
  if (strcmp(name, #program) == 0) return program;
  PROGRAMS(MATCH)
#undef MATCH
  fprintf(stderr, "worker: there is no program %s\n", name);
  exit(EXIT_FAILURE);
}

/* A signal cancels the call that is under way, so that the library ends its C compiler too. */
static volatile sig_atomic_t terminated;

static void terminate(int signal_number) { terminated = signal_number; }

static bool is_terminated(void *unused) {
  (void)unused;
  return terminated;
}

static void require(sw_status status) {
  if (status == SW_OK) return;
  if (!terminated) fprintf(stderr, "worker: %s\n", sw_last_error());
  exit(EXIT_FAILURE);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void await(sw_value tree) {
  if (sw_kind_of(tree) != SW_KIND_LIST) {
    require(sw_await(tree));
    return;
  }
  for (int i = 0; i < sw_length(tree); i++) await(sw_at(tree, i));
}

static double time_calls(sw_fn f, sw_value inputs, long calls) {
  double start = now();
  for (long i = 0; i < calls && !terminated; i++) {
    sw_scope scope = sw_open();
    await(sw_call(f, inputs));
    require(sw_close(scope));
  }
  return now() - start;
}

static void save_result(sw_fn f, sw_value inputs, const char *path) {
  static const char *const names[MAX_OUTPUTS] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
  sw_scope scope = sw_open();
  sw_value leaves = sw_tree_leaves(sw_call(f, inputs)), outputs[MAX_OUTPUTS];
  int count = 0;
  for (; count < sw_length(leaves) && count < MAX_OUTPUTS; count++)
    outputs[count] = sw_at(leaves, count);
  require(sw_save(sw_list(count, outputs, names), path));
  require(sw_close(scope));
}

static const char *describe(sw_fn f, sw_value inputs, const char *part) {
  sw_value value = sw_get(sw_executable_describe(sw_jit_lookup(f, inputs)), part);
  if (sw_kind_of(value) == SW_KIND_GRAPH)
    value = sw_graph_format(sw_as_graph(value), SW_GRAPH_TEXT, 100);
  require(sw_check(value));
  return sw_text_of(value);
}

static void serve(sw_fn f, sw_value inputs) {
  (void)signal(SIGINT, terminate);
  (void)signal(SIGPIPE, terminate);
  (void)signal(SIGTERM, terminate);
  sw_set_cancel_hook(is_terminated, NULL);
  setvbuf(stdout, NULL, _IOLBF, 0);
  puts("ready");
  for (char line[4200]; fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "\n")] = '\0';
    if (strncmp(line, "time ", 5) == 0) {
      printf("%.9f\n", time_calls(f, inputs, strtol(line + 5, NULL, 10)));
    } else if (strncmp(line, "save ", 5) == 0) {
      save_result(f, inputs, line + 5);
      puts("saved");
    } else if (strncmp(line, "load ", 5) == 0) {
      inputs = sw_load(line + 5);
      require(sw_check(inputs));
      puts("loaded");
    } else {
      puts(describe(f, inputs, line));
    }
  }
}

int main(int argc, char **argv) {
  if (argc < 4 || argc > 5) {
    fputs("usage: worker PROGRAM BACKEND INPUTS [CALLS | code | graph]\n", stderr);
    return EXIT_FAILURE;
  }
  sw_scope scope = sw_open();
  sw_backend backend = SW_AUTO;
  require(sw_backend_parse(argv[2], &backend));
  require(sw_use_backend(backend));
  /* Loading the plugin is no part of compiling a program, just as importing JAX is not. */
  if (backend == SW_PJRT) require(sw_device_count(SW_CPU, &(int){0}));

  sw_fn f = sw_jit(sw_closure(find_program(argv[1]), NULL));
  sw_value inputs = sw_load(argv[3]);
  require(sw_check(inputs));

  long calls = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
  if (calls > 0) {
    printf("first call %.3f ms\n", 1e3 * time_calls(f, inputs, 1));
    printf("later calls %.6f ms each\n", 1e3 * time_calls(f, inputs, calls) / (double)calls);
  } else if (argc == 5) {
    puts(describe(f, inputs, argv[4]));
  } else {
    serve(f, inputs);
  }
  return sw_close(scope) != SW_OK;
}
