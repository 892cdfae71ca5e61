/* Tests of a *choice*: a float that is one of a few literals, according to some bools. R's logicals
 * are such, with NaN for NA. The test is made of each literal, which leaves logic on the bools:
 *
 *   c = ifelse(missing, NaN, convert(a < b))
 *   c != c  ==>  missing                    c == 1  ==>  !missing & a < b
 */
#ifndef SWI_SIMPLIFY_CHOICES_H
#define SWI_SIMPLIFY_CHOICES_H

#include "transform/simplify/rewrite.h"

/* Whether `stmt`, on the operands `in`, compares a choice with a literal or with itself. */
bool swi_tests_a_choice(const swi_stmt *stmt, const swi_node *const *in);
/* Its result; NULL on failure. */
const swi_node *swi_rewrite_test(swi_rewriter *r, const swi_stmt *stmt, const swi_node *const *in);

#endif
