/* The limits that Linux's control groups put on this process, as in a container, a job of a cluster
 * or a service of systemd. */
#ifndef SWI_SYSTEM_CGROUPS_H
#define SWI_SYSTEM_CGROUPS_H

/* Each is infinite where there is no limit, and so on every other system. */
typedef struct {
  double cores; /* worth of time, which need not be whole */
  double bytes;
} swi_quota;

/* Reads /proc and /sys below `root`, which is "" outside of tests. */
swi_quota swi_read_quota(const char *root);

#endif
