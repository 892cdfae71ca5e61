/* Random programs: nested loops and branches that close over values, around indexing, broadcasts,
 * reductions and products. */
#ifndef TESTS_CASES_PROGRAMS_H
#define TESTS_CASES_PROGRAMS_H

#include "cases/table.h"

/* The program and operands that `seed` stands for, on any machine, as a lawful case that expects
 * what the program gives eagerly. Needs a scope. */
test_case *random_program(uint64_t seed);

#endif
