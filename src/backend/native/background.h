/* Compiling while the program goes on. The caller of each function holds SWI_LOCK_TIERS. */
#ifndef SWI_NATIVE_BACKGROUND_H
#define SWI_NATIVE_BACKGROUND_H

#include "backend/native/cache.h"

typedef struct swi_job swi_job;

/* Runs swi_compile_build() on a thread of its own. The build is the job's until that ends. NULL if
 * no job can start now: a process has one at a time, to leave its other cores to the work. */
swi_job *swi_start_job(swi_build *build);
/* Whether it began before a fork that made this process, where it will never finish. Its build may
 * then be half changed, and must be neither used nor freed. */
bool swi_job_is_inherited(const swi_job *job);
bool swi_job_is_done(const swi_job *job);
/* Cancels it unless it is done, and frees it. Gives its status, and makes its error the last. */
sw_status swi_end_job(swi_job *job);

#endif
