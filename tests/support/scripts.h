/* Scripts: small imperative programs with loops over arrays, as people write in R. One can be run
 * in plain C, or traced as naively as an evaluator of such a language would. */
#ifndef TESTS_SUPPORT_SCRIPTS_H
#define TESTS_SUPPORT_SCRIPTS_H

#include "support/check.h"

enum { SIZE = 12, LONG = 80, PARAMETERS = 3, MOST_LOOPS = 3, RUN = 3 };

/* The first four can be assigned. Subscripts count from 1. */
typedef enum {
  VAR_S, /* scalars */
  VAR_R,
  VAR_A,    /* LONG */
  VAR_M,    /* SIZE by SIZE */
  DATA_Y,   /* LONG */
  DATA_GAP, /* the same, with NaN in it */
  DATA_G,   /* LONG whole numbers up to 4 */
  DATA_X,   /* SIZE by SIZE */
  DATA_P,   /* the argument */
  NAMES,
  VARIABLES = DATA_Y
} name;

typedef enum {
  /* Expressions */
  NUMBER,  /* `number` */
  COUNTER, /* of the loop at depth `number` */
  READ,    /* name[a, b], with a check. With a `number`: sum(name[a + number * 0:2] * 1:3 / 8) */
  PLUS,
  MINUS,
  TIMES,
  SINE,
  LESS, /* NaN if either is */
  EQUAL,
  /* Statements */
  BLOCK,  /* a, then b */
  ASSIGN, /* name[a, b] = c. With a `number`: name[a + number * 0:2] = c * 1:3 / 8 */
  CHECK,  /* that a is true. The message has `number`. */
  IF,     /* if (a) b else c, with a check that a is no NaN */
  /* Loops of c, with a counter from a by `number`. Each stops after a step that leaves d true. */
  FOR,  /* a scan of `b->number` steps */
  WHILE /* until the counter is past b */
} form;

typedef struct script {
  form form;
  name name;
  double number;
  const struct script *a, *b, *c, *d;
} script;

/* A copy that the test's scope frees. */
const script *node(script parts);
#define NUM(x) node((script){NUMBER, .number = (x)})
#define AT(depth) node((script){COUNTER, .number = (depth)})
#define OP(how, x, y) node((script){how, .a = (x), .b = (y)})
#define GET(what, i, j) node((script){READ, what, .a = (i), .b = (j)})
#define SET(what, i, j, value) node((script){ASSIGN, what, .a = (i), .b = (j), .c = (value)})

/* The list of variables at the end, or poison with the message of the first check that fails. */
sw_value run_script(const script *s, const double *p);
/* A graph from the parameters to the same. */
sw_graph trace_script(const script *s);

#endif
