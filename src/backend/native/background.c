/* The thread that waits for the compiler.
 *
 * It loads no code. The loader has a lock, which it also holds while it unloads this library, and
 * that waits for the thread. */
#include "backend/native/background.h"

#include <stdatomic.h>
#include <stdio.h>

#include <swage/settings.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/locks.h"
#include "base/system/process.h"
#include "base/system/threads.h"

struct swi_job {
  swi_build *build;
  int64_t process;
  swi_thread thread;
  atomic_bool cancelled, done;
  sw_status status;
  char message[SWI_MESSAGE_SIZE];
};

static swi_job *unjoined;  /* the job whose thread has not been waited for */
static atomic_bool closed; /* the library is being unloaded */

static bool is_cancelled(void *job) { return atomic_load(&((swi_job *)job)->cancelled); }

static void *compile(void *data) {
  swi_job *job = data;
  sw_set_cancel_hook(is_cancelled, job);
  job->status = swi_compile_build(job->build);
  (void)snprintf(job->message, sizeof job->message, "%s", sw_last_error());
  atomic_store(&job->done, true);
  return NULL;
}

bool swi_job_is_inherited(const swi_job *job) { return job->process != swi_process_id(); }
bool swi_job_is_done(const swi_job *job) { return atomic_load(&job->done); }

static void join(void) {
  if (unjoined && !swi_job_is_inherited(unjoined)) {
    atomic_store(&unjoined->cancelled, true);
    swi_join_thread(unjoined->thread);
  }
  unjoined = NULL;
}

swi_job *swi_start_job(swi_build *build) {
  if (closed || (unjoined && !swi_job_is_done(unjoined) && !swi_job_is_inherited(unjoined)))
    return NULL;
  join();
  swi_job *job = swi_calloc(1, sizeof *job);
  if (!job) return NULL;
  job->build = build;
  job->process = swi_process_id();
  if (swi_start_thread(&job->thread, compile, job)) return unjoined = job;
  swi_free(job);
  return NULL;
}

sw_status swi_end_job(swi_job *job) {
  bool wanted = swi_job_is_done(job) && !swi_job_is_inherited(job);
  if (job == unjoined) join();
  sw_status status = wanted ? job->status : SW_ERR_CANCELLED;
  if (wanted && status != SW_OK) swi_restore_error(status, job->message);
  swi_free(job);
  return status;
}

void sw_stop_compiler(void) {
  swi_lock(SWI_LOCK_TIERS);
  join();
  swi_unlock(SWI_LOCK_TIERS);
}

/* At exit, and when the library is unloaded. Other threads may still run programs. */
SWI_AT_UNLOAD static void stop_for_good(void) {
  atomic_store(&closed, true);
  sw_stop_compiler();
}
