/* Tiered compilation: decides when to compile, by the time that has gone into interpreting.
 *
 *   a few milliseconds           write the C, and load its code if the disk cache has that
 *   a share of a compilation     start the compiler in the background
 *   the compiler has finished    load the code; a run that is under way starts again there
 *
 * So a program that runs briefly costs no compilation, and one that runs long loses no more than
 * that share. Time in kernels and large products does not count, as compiling cannot shorten it. */
#include "backend/native/tiers.h"

#include <string.h>

#include "backend/native/costs.h"
#include "backend/native/emit/emit.h"
#include "backend/native/interpret/interpret.h"
#include "backend/native/native.h"
#include "backend/native/passes.h"
#include "base/context.h"
#include "base/error.h"
#include "base/locks.h"
#include "base/system/clock.h"
#include "base/system/library.h"

static const char no_compiler[] = "there is no C compiler";

static void run_passes(swi_unit *unit, void *graph) { swi_compile_to_loops(unit, graph); }

static sw_status lower(const swi_tiers *t, swi_unit *unit) {
  if (t->donated) {
    unit->aliases =
        swi_arena_copy(&unit->arena, t->donated, (size_t)t->graph->inputs.count, sizeof(int));
    if (!unit->aliases) return swi_failure();
  }
  return swi_unit_try(unit, run_passes, (void *)t->graph);
}

static sw_status write_source(swi_tiers *t) {
  if (t->source.data) return SW_OK;
  if (lower(t, &t->for_compiler) == SW_OK && swi_emit_c(&t->for_compiler, &t->source) == SW_OK)
    return SW_OK;
  swi_text_free(&t->source);
  swi_unit_free(&t->for_compiler);
  t->for_compiler = (swi_unit){0};
  return swi_failure();
}

/* `library` is NULL after a failure. */
static sw_status move_to(swi_tiers *t, void *library) {
  if (!library) return swi_failure();
  t->library = library;
  void *entry = swi_find_symbol(library, SWI_ENTRY_NAME);
  if (!entry) return swi_fail(SW_ERR_BACKEND, "the compiled code has no entry point");
  memcpy(&t->compiled.entry, &entry, sizeof entry);
  t->compiled.unit = &t->for_compiler;
  t->compiled.private_bytes = t->for_compiler.private_bytes;
  t->stage = SWI_COMPILED;
  return SW_OK;
}

const swi_unit *swi_start_tiers(swi_tiers *tiers, const swi_graph *graph,
                                const swi_target *target) {
  bool interprets = target->tiering != SWI_ONLY_COMPILED;
  swi_unit *unit = interprets ? &tiers->for_interpreter : &tiers->for_compiler;
  tiers->graph = graph;
  if (target->aliases) {
    tiers->donated =
        swi_arena_copy(&unit->arena, target->aliases, (size_t)graph->inputs.count, sizeof(int));
    if (!tiers->donated) return NULL;
  }
  if (!interprets)
    return write_source(tiers) == SW_OK &&
                   move_to(tiers, swi_load_compiled(tiers->source.data)) == SW_OK
               ? unit
               : NULL;
  unit->interpreted = true;
  if (lower(tiers, unit) != SW_OK || swi_translate_unit(unit, &tiers->interpreted) != SW_OK)
    return NULL;
  if (target->tiering == SWI_ONLY_INTERPRETED) tiers->stage = SWI_STAYS;
  if (target->tiering == SWI_TIERED_AT_ONCE) tiers->spent = swi_compile_time(unit);
  tiers->due = swi_compile_time(unit) / SWI_SEEK_FRACTION;
  return unit;
}

/* The stages. Each of these is called under the lock. */

static sw_status seek_in_cache(swi_tiers *t) {
  int64_t wait = swi_compile_time(&t->for_interpreter);
  if (wait > SWI_LONGEST_COMPILE_SECONDS * INT64_C(1000000000))
    return swi_fail(SW_ERR_LIMIT, "the program is too long to compile");
  if (!swi_native_compiler()) return swi_fail(SW_ERR_UNAVAILABLE, "%s", no_compiler);
  SWI_TRY(write_source(t));
  t->build = swi_build_new(t->source.data);
  if (!t->build) return swi_failure();
  void *library = swi_load_cached(t->build);
  if (library) return move_to(t, library);
  t->stage = SWI_UNCACHED;
  t->due = wait / SWI_COMPILE_FRACTION;
  return SW_OK;
}

/* Leaves a stage from which to try again. */
static sw_status end_job(swi_tiers *t) {
  if (swi_job_is_inherited(t->job)) t->build = NULL;
  t->stage = t->build ? SWI_UNCACHED : SWI_UNSOUGHT;
  sw_status status = swi_end_job(t->job);
  t->job = NULL;
  return status;
}

static sw_status take_steps(swi_tiers *t, int64_t spent) {
  if (t->job && (swi_job_is_done(t->job) || swi_job_is_inherited(t->job))) {
    sw_status status = end_job(t);
    if (status != SW_ERR_CANCELLED)
      return status == SW_OK ? move_to(t, swi_load_build(t->build)) : status;
  }
  if (t->stage == SWI_UNSOUGHT && spent >= t->due) SWI_TRY(seek_in_cache(t));
  if (t->stage == SWI_UNCACHED && spent >= t->due) t->job = swi_start_job(t->build);
  if (!t->job) return SW_OK;
  t->stage = SWI_COMPILING;
  t->due = 0;
  return SW_OK;
}

/* Goes through the stages that are due after `spent` nanoseconds. */
static void advance(swi_tiers *t, int64_t spent) {
  if (spent < t->due) return;
  swi_lock(SWI_LOCK_TIERS);
  if (swi_may_move(t) && take_steps(t, spent) != SW_OK) {
    t->obstacle = swi_strdup(sw_last_error());
    t->stage = SWI_STAYS;
  }
  if (!swi_may_move(t)) {
    swi_build_free(t->build);
    t->build = NULL;
  }
  swi_unlock(SWI_LOCK_TIERS);
}

static void stop_compiling(swi_tiers *t) {
  swi_lock(SWI_LOCK_TIERS);
  if (t->job && !swi_job_is_done(t->job)) (void)end_job(t);
  swi_unlock(SWI_LOCK_TIERS);
}

sw_status swi_await_compiled(swi_tiers *tiers) {
  for (advance(tiers, INT64_MAX); swi_may_move(tiers); advance(tiers, INT64_MAX)) {
    if (swi_poll_cancel() != SW_OK) {
      stop_compiling(tiers);
      return SW_ERR_CANCELLED;
    }
    swi_sleep(SWI_MILLISECOND);
  }
  return SW_OK;
}

void swi_tiers_free(swi_tiers *tiers) {
  if (tiers->job) {
    swi_lock(SWI_LOCK_TIERS);
    (void)end_job(tiers);
    swi_unlock(SWI_LOCK_TIERS);
  }
  if (tiers->library) swi_unload_compiled(tiers->library);
  swi_build_free(tiers->build);
  swi_text_free(&tiers->source);
  swi_free(tiers->obstacle);
  swi_unit_free(&tiers->for_interpreter);
  swi_unit_free(&tiers->for_compiler);
}

/* Running */

typedef struct {
  swi_watch watch;
  swi_tiers *tiers;
  bool may_restart;
  int64_t start, own_time; /* the second as far as it has been added to the tiers' */
} interpreted_run;

static int64_t count_time(interpreted_run *run) {
  int64_t more = swi_nanoseconds() - run->start - run->watch.library_time - run->own_time;
  run->own_time += more;
  return atomic_fetch_add(&run->tiers->spent, more) + more;
}

/* A run that is nearly all library calls would lose more by starting again than it could gain. */
static bool should_restart(swi_watch *watch) {
  interpreted_run *run = (interpreted_run *)watch;
  if (swi_may_move(run->tiers)) advance(run->tiers, count_time(run));
  if (!run->may_restart || run->tiers->stage != SWI_COMPILED) return false;
  count_time(run);
  return watch->library_time <= SWI_RESTART_RATIO * run->own_time;
}

sw_status swi_run_tiers(swi_tiers *tiers, void *const *arrays, void (*prepare)(void *data),
                        void *data) {
  if (swi_may_move(tiers)) advance(tiers, tiers->spent);
  swi_tier_stage stage = tiers->stage;
  if (stage >= SWI_COMPILED)
    return swi_run_code(stage == SWI_COMPILED ? &tiers->compiled : &tiers->interpreted, arrays,
                        &(swi_watch){0});

  interpreted_run run = {{.ends = should_restart}, tiers, prepare != NULL, swi_nanoseconds(), 0};
  sw_status status = swi_run_code(&tiers->interpreted, arrays, &run.watch);
  count_time(&run);
  if (status == SW_ERR_CANCELLED) stop_compiling(tiers);
  if (!run.watch.ended) return status;
  prepare(data);
  return swi_run_code(&tiers->compiled, arrays, &(swi_watch){.effects = run.watch.effects});
}

sw_status swi_describe_tiers(swi_tiers *tiers, swi_description *description) {
  if (tiers->stage == SWI_COMPILING) advance(tiers, 0);
  swi_lock(SWI_LOCK_TIERS);
  sw_status status = write_source(tiers);
  swi_tier_stage stage = tiers->stage;
  swi_unlock(SWI_LOCK_TIERS);
  *description = (swi_description){.code = tiers->source.data, .compiled = stage == SWI_COMPILED};
  if (stage == SWI_STAYS)
    description->remark = tiers->obstacle;
  else if (stage == SWI_COMPILING)
    description->remark = "the compiler is at work";
  else if (stage != SWI_COMPILED)
    description->remark =
        swi_native_compiler() ? "it has not yet run long enough to be compiled" : no_compiler;
  return status;
}
