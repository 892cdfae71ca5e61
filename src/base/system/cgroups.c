/* Reads the limits of control groups.
 *
 * /proc/self/cgroup names the process's group. Version 2 has one hierarchy, and the line
 * "0::/jobs/7". Version 1 has one for each controller, as in "4:cpu,cpuacct:/jobs/7". A group is a
 * folder, and is bound by the limits of all those above it. A container may see only the top one.
 */
#include "base/system/cgroups.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/files.h"

/* Empty if it cannot be read. */
static void read_start(const char *folder, const char *name, char *text, size_t size) {
  char path[SWI_PATH_SIZE];
  swi_file file;
  int64_t length = 0;
  if (snprintf(path, sizeof path, "%s/%s", folder, name) < SWI_PATH_SIZE &&
      swi_open_file(path, &file)) {
    length = swi_read_some(file, 0, text, size - 1);
    (void)swi_close_file(file);
  }
  text[length > 0 ? length : 0] = '\0';
}

/* The number at `place` in a file, from 0. NaN unless it is positive: no limit is "max" or -1. */
static double number_in(const char *folder, const char *name, int place) {
  char text[64], *rest = text;
  read_start(folder, name, text, sizeof text);
  long long number = 0;
  for (int i = 0; i <= place; i++) number = strtoll(rest, &rest, 10);
  return number > 0 ? (double)number : NAN;
}

/* A group has the files of one version, and fmin() passes over the NaN of the other's. */
static void obey_group(const char *group, swi_quota *quota) {
  double cores_1 =
      number_in(group, "cpu.cfs_quota_us", 0) / number_in(group, "cpu.cfs_period_us", 0);
  double cores_2 = number_in(group, "cpu.max", 0) / number_in(group, "cpu.max", 1);
  double bytes_1 = number_in(group, "memory.limit_in_bytes", 0);
  double bytes_2 = number_in(group, "memory.max", 0);
  quota->cores = fmin(quota->cores, fmin(cores_1, cores_2));
  quota->bytes = fmin(quota->bytes, fmin(bytes_1, bytes_2));
}

static void obey_hierarchy(const char *root, const char *controllers, const char *group,
                           swi_quota *quota) {
  char folder[SWI_PATH_SIZE];
  int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, controllers);
  if (top >= SWI_PATH_SIZE) return;
  (void)snprintf(folder + top, sizeof folder - (size_t)top, "%s", group);
  obey_group(folder, quota);
  for (char *slash; (slash = strrchr(folder + top, '/'));) {
    *slash = '\0';
    obey_group(folder, quota);
  }
}

swi_quota swi_read_quota(const char *root) {
  swi_quota quota = {INFINITY, INFINITY};
  char lines[2 * SWI_PATH_SIZE], *rest = NULL;
  read_start(root, "proc/self/cgroup", lines, sizeof lines);
  for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = '\0';
    if (!*controllers || strstr(controllers, "cpu") || strstr(controllers, "memory"))
      obey_hierarchy(root, controllers, strcmp(group, "/") == 0 ? "" : group, &quota);
  }
  return quota;
}
