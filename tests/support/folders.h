/* A temporary folder for tests that write files, and running programs without a shell. */
#ifndef TESTS_SUPPORT_FOLDERS_H
#define TESTS_SUPPORT_FOLDERS_H

#include "support/check.h"

/* Like TEST, in a new folder that is removed afterwards. Until then it is the cache folder and
 * TMPDIR, and the test may change those and CC. */
#define TEST_IN_FOLDER(function)                                                                   \
  cmocka_unit_test_setup_teardown(function, open_folder, close_folder)
int open_folder(void **state);
int close_folder(void **state);

/* The path of `name` in that folder, which lasts for the test. */
const char *in_folder(const char *name);
/* Writes a file there, and returns its path. */
const char *write_text(const char *name, const char *text);
/* Makes CC a shell script with this body, which runs in that folder. Under wine it is Linux's
 * shell, by way of tests/ports/bridge.c. */
void use_compiler_script(const char *body);
/* Only writes such a script, and gives the path of the program. */
const char *write_script(const char *name, const char *body);
bool exists(const char *name);
bool file_has(const char *name, const char *text);
/* How many names in a folder end in `ending`. The path of one of them goes to `*path`, if given. */
int count_files(const char *folder, const char *ending, const char **path);
/* Takes away, or gives back, everyone's right to write a file. */
void protect(const char *path, bool protected);
/* The exit status of a program that is found in PATH. The arguments end in NULL. */
int run_program(const char *const *arguments);

#endif
