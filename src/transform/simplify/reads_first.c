/* Scheduling for anti-dependences: an update waits for the other readers of its array, so that it
 * can be made in place.
 *
 *   b = dynamic_update_slice(a, u, i)             r = dynamic_slice(a, j)
 *   r = dynamic_slice(a, j)               ==>     b = dynamic_update_slice(a, u, i)
 *
 * This is list scheduling, which always takes the earliest statement that is ready. If a reader
 * depends on the update, a time comes when none is. The update then goes ahead, and will copy. */
#include "ir/nesting.h"
#include "ir/versions.h"
#include "transform/simplify/schedule.h"

typedef struct task task;

typedef struct successor {
  task *task;
  const struct successor *next;
} successor;

struct task {
  const swi_stmt *stmt;
  const successor *successors;
  int predecessors; /* that have yet to run, */
  int readers;      /* and reads by others of the arrays that it updates */
  bool taken;       /* it has been made ready */
};

typedef struct {
  const swi_node *array; /* of which the node is a view; NULL for itself */
  task *maker, *updater;
} node_facts;

typedef struct {
  int count;
  task *tasks;
  node_facts *nodes; /* by id */
  task **ready;      /* a binary heap, with the earliest on top */
  int n_ready;
  swi_arena *arena;
} scheduler;

/* A view holds on to the memory of its array, so to read the one is to read the other. */
static node_facts *array_of(const scheduler *s, const swi_node *node) {
  const swi_node *array = s->nodes[node->id].array;
  return &s->nodes[(array ? array : node)->id];
}

/* Of several statements that update one array, only the last can do so in place. */
static void find_updaters(scheduler *s, const swi_graph *graph) {
  for (task *t = s->tasks; t < s->tasks + s->count; t++) {
    const swi_stmt *stmt = t->stmt;
    for (int i = 0; i < stmt->n_out; i++) {
      s->nodes[stmt->out[i].id].maker = t;
      int operand = swi_updated_operand(&stmt->out[i]);
      if (operand >= 0) array_of(s, stmt->in[operand])->updater = t;
    }
    if (!swi_has_trait(stmt->prim, SWI_TRAIT_VIEW) || swi_has_trait(stmt->prim, SWI_TRAIT_SELECTS))
      continue;
    const swi_node *array = s->nodes[stmt->in[0]->id].array;
    s->nodes[stmt->out->id].array = array ? array : stmt->in[0];
  }
  for (int i = 0; i < graph->outputs.count; i++)
    array_of(s, graph->outputs.items[i])->updater = NULL;
}

/* The other statement that would overwrite an operand of `reader`, or NULL. */
static task *updater_of(const scheduler *s, const task *reader, int operand) {
  task *updater = array_of(s, reader->stmt->in[operand])->updater;
  return updater == reader ? NULL : updater;
}

/* Gives whether any read comes too late. */
static bool count_readers(scheduler *s) {
  bool late = false;
  for (const task *t = s->tasks; t < s->tasks + s->count; t++)
    for (int i = 0; i < t->stmt->n_in; i++) {
      task *updater = updater_of(s, t, i);
      if (!updater) continue;
      updater->readers++;
      late |= updater < t;
    }
  return late;
}

static bool add_edge(scheduler *s, task *before, task *after) {
  if (!before) return true;
  successor *edge = swi_arena_alloc(s->arena, 1, sizeof *edge);
  if (!edge) return false;
  *edge = (successor){after, before->successors};
  before->successors = edge;
  after->predecessors++;
  return true;
}

/* Effects keep their order. A while loop may end only because a check before it has passed. */
static bool link_tasks(scheduler *s) {
  task *effect = NULL;
  for (task *t = s->tasks; t < s->tasks + s->count; t++) {
    for (int i = 0; i < t->stmt->n_in; i++)
      if (!add_edge(s, s->nodes[t->stmt->in[i]->id].maker, t)) return false;
    if ((t->stmt->effects || swi_may_not_end(t->stmt)) && !add_edge(s, effect, t)) return false;
    if (t->stmt->effects) effect = t;
  }
  return true;
}

static void make_ready(scheduler *s, task *t) {
  t->taken = true;
  int at = s->n_ready++;
  for (; at > 0 && s->ready[(at - 1) / 2] > t; at = (at - 1) / 2)
    s->ready[at] = s->ready[(at - 1) / 2];
  s->ready[at] = t;
}

static task *take_earliest(scheduler *s) {
  task *earliest = s->ready[0], *last = s->ready[--s->n_ready];
  int at = 0;
  for (int child = 1; child < s->n_ready; at = child, child = 2 * at + 1) {
    child += child + 1 < s->n_ready && s->ready[child + 1] < s->ready[child];
    if (last < s->ready[child]) break;
    s->ready[at] = s->ready[child];
  }
  s->ready[at] = last;
  return earliest;
}

static void offer(scheduler *s, task *t) {
  if (!t->taken && t->predecessors == 0 && t->readers == 0) make_ready(s, t);
}

static void finish(scheduler *s, const task *t) {
  for (const successor *edge = t->successors; edge; edge = edge->next) {
    edge->task->predecessors--;
    offer(s, edge->task);
  }
  for (int i = 0; i < t->stmt->n_in; i++) {
    task *updater = updater_of(s, t, i);
    if (!updater) continue;
    updater->readers--;
    offer(s, updater);
  }
}

static void run_tasks(scheduler *s, const swi_stmt **order) {
  for (int i = 0; i < s->count; i++) offer(s, &s->tasks[i]);
  task *first_left = s->tasks;
  for (int i = 0; i < s->count; i++) {
    if (s->n_ready == 0) {
      while (first_left->taken) first_left++;
      make_ready(s, first_left);
    }
    const task *t = take_earliest(s);
    order[i] = t->stmt;
    finish(s, t);
  }
}

bool swi_put_reads_first(const swi_graph *graph, int count, const swi_stmt **order,
                         swi_arena *arena) {
  scheduler s = {.count = count,
                 .tasks = swi_arena_alloc(arena, (size_t)count, sizeof(task)),
                 .nodes = swi_arena_alloc(arena, (size_t)graph->n_nodes, sizeof(node_facts)),
                 .ready = swi_arena_alloc(arena, (size_t)count, sizeof(task *)),
                 .arena = arena};
  if (!s.tasks || !s.nodes || !s.ready) return false;
  for (int i = 0; i < count; i++) s.tasks[i].stmt = order[i];
  find_updaters(&s, graph);
  if (!count_readers(&s)) return true;
  if (!link_tasks(&s)) return false;
  run_tasks(&s, order);
  return true;
}
