/* The order of a tensor contraction. For matrices A and B and a vector v of size n,
 *
 *   (A B) v  takes n^3 + n^2 multiplications,   A (B v)  takes 2 n^2.
 *
 * The best order is found by dynamic programming over the subsets of the factors, in 3^count steps.
 * Where that is too long, a greedy search contracts some pairs first. */
#include "ops/contraction.h"

#include <math.h>
#include <string.h>

#include "runtime/handle.h"

enum { MOST_SEARCHED = 12 };

typedef struct {
  int position; /* among the caller's factors */
  swi_labels labels;
} factor;

typedef struct {
  int count, n_steps;
  factor *factors; /* those not contracted yet, in the order of their positions */
  swi_labels result;
  const int64_t *sizes;
  swi_contraction *steps;
} network;

static double volume(const network *net, swi_labels labels) {
  double product = 1;
  for (; labels; labels &= labels - 1) product *= (double)net->sizes[__builtin_ctzll(labels)];
  return product;
}

/* Contracts the cheapest pair, among those that share a label if any do. That leaves the costly
 * choices to the full search. */
static void contract_greedily(network *net) {
  /* The labels that occur at least once, twice and three times, counting the result. */
  swi_labels once = net->result, twice = 0, thrice = 0;
  for (int i = 0; i < net->count; i++) {
    thrice |= twice & net->factors[i].labels;
    twice |= once & net->factors[i].labels;
    once |= net->factors[i].labels;
  }
  swi_contraction best = {0};
  double least = INFINITY;
  bool best_shares = false;
  for (int j = 1; j < net->count; j++)
    for (int i = 0; i < j; i++) {
      swi_labels a = net->factors[i].labels, b = net->factors[j].labels;
      double cost = volume(net, a | b);
      bool shares = a & b;
      if (j > 1 && (shares == best_shares ? cost >= least : best_shares)) continue;
      best = (swi_contraction){i, j, (a & b & thrice) | ((a ^ b) & twice)};
      least = cost;
      best_shares = shares;
    }
  factor *first = &net->factors[best.first], *second = &net->factors[best.second];
  net->steps[net->n_steps++] = (swi_contraction){first->position, second->position, best.kept};
  first->labels = best.kept;
  memmove(second, second + 1, (size_t)(--net->count - best.second) * sizeof *second);
}

/* What is known of a subset of the factors, whose bits are its index in a table. */
typedef struct {
  swi_labels all, kept; /* of its factors, and those that something outside it has too */
  double cost;          /* the fewest multiplications that contract it */
  unsigned half;        /* then multiplied last: this part, with the lowest factor, by the rest */
} subset;

static void find_best_split(const network *net, subset *table, unsigned set) {
  unsigned others = set & (set - 1);
  for (unsigned rest = others; rest; rest = (rest - 1) & others) {
    const subset *a = &table[set ^ rest], *b = &table[rest];
    double cost = a->cost + b->cost + volume(net, a->kept | b->kept);
    if (table[set].half && cost > table[set].cost) continue;
    table[set].cost = cost;
    table[set].half = set ^ rest;
  }
}

/* Lists the steps that contract a subset, and gives the position of its product. */
static int list_steps(network *net, const subset *table, unsigned set) {
  unsigned half = table[set].half;
  if (!half) return net->factors[__builtin_ctz(set)].position;
  int first = list_steps(net, table, half), second = list_steps(net, table, set ^ half);
  net->steps[net->n_steps++] = (swi_contraction){first, second, table[set].kept};
  return first;
}

const swi_contraction *swi_order_contractions(int count, const swi_labels *factors,
                                              swi_labels result, const int64_t *sizes) {
  network net = {.count = count,
                 .factors = swi_scratch((size_t)count, sizeof *net.factors),
                 .result = result,
                 .sizes = sizes,
                 .steps = swi_scratch((size_t)count, sizeof *net.steps)};
  if (!net.factors || !net.steps) return NULL;
  for (int i = 0; i < count; i++) net.factors[i] = (factor){i, factors[i]};
  while (net.count > MOST_SEARCHED) contract_greedily(&net);

  unsigned whole = (1U << net.count) - 1;
  subset *table = swi_scratch((size_t)whole + 1, sizeof *table);
  if (!table) return NULL;
  for (unsigned set = 1; set <= whole; set++)
    table[set].all = table[set & (set - 1)].all | net.factors[__builtin_ctz(set)].labels;
  for (unsigned set = 1; set <= whole; set++) {
    table[set].kept = table[set].all & (table[whole ^ set].all | result);
    find_best_split(&net, table, set);
  }
  list_steps(&net, table, whole);
  return net.steps;
}
