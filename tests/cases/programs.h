/* Random programs: nested loops and branches that close over values, around indexing, broadcasts,
 * reductions and products. */
#ifndef TESTS_CASES_PROGRAMS_H
#define TESTS_CASES_PROGRAMS_H

#include "cases/table.h"

/* The program and operands that `seed` stands for, on any machine, as a lawful case that expects
 * what the program gives eagerly. Needs a scope. */
test_case *random_program(uint64_t seed);
/* The same with long rows, or else mapped over many slices, and with its gradient as a last result:
 * large enough to be cut into tiles and shared among threads. The laws are not tried on it. */
test_case *large_random_program(uint64_t seed);
/* A program of updates that read the array which they write, in branches and loops. */
test_case *random_updates(uint64_t seed);
/* Those that `make` gives for `count` seeds from 0, or for the seeds that the environment names. */
case_list random_programs(test_case *(*make)(uint64_t seed), uint64_t count);

/* For the generators */

/* Uniform below `choices`. Advances the state in `random`. */
int next_choice(uint64_t *random, int choices);
/* An f64 case that is named after its seed. */
test_case *seeded_case(swi_prim prim, uint64_t seed);
/* Makes the case expect the `count` results that it gives eagerly. */
test_case *expecting_eager_results(test_case *c, int count);

#endif
