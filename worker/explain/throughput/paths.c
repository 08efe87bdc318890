#include "worker/explain/throughput/paths.h"

#include "worker/explain/throughput/graph.h"
#include "worker/explain/throughput/x86.h"

#include <string.h>

/* A routine, an edge or a block with less than one in so many of the execution's instructions is
 * cold. */
#define COLD_ROUTINE 50000
#define COLD_EDGE 2000000
#define COLD_BLOCK 10000000

/* No CPU looks this far ahead, so a longer loop is as good as straight. */
#define MAX_LOOP 1500
#define MAX_STRAIGHT 200

/* For each routine. */
#define MAX_WALKS 2000

typedef struct {
    Paths *paths;
    const Routine *routine;
    Graph graph;
    guint64 *left; /* For each node, the executions that no loop has taken. */
    guint *places; /* For each node, 1 + its place in the trail, or 0. */
    GArray *trail; /* Of edges' numbers. */
} Walk;

static void path_free(void *data)
{
    Path *path = data;
    g_array_unref(path->steps);
    g_free(path->code);
    g_free(path);
}

static Path *add_path(const Walk *walk, PathKind kind, guint64 passes)
{
    Path *path = g_new(Path, 1);
    *path = (Path){ .routine = walk->routine,
                    .kind = kind,
                    .passes = passes,
                    .iterations = G_MAXUINT64,
                    .steps = g_array_new(FALSE, FALSE, sizeof(Step)) };
    g_ptr_array_add(walk->paths->paths, path);
    return path;
}

static void add_step(const Walk *walk, Path *path, const Step *step)
{
    Role role = x86_role(step);
    path->iterations = MIN(path->iterations, step->executions);
    path->repeated += role == ROLE_REPEATED;

    if (role == ROLE_WORK)
        g_array_append_vals(path->steps, step, 1);
    else if (role == ROLE_PADDING)
        walk->paths->padding += path->passes;
    else if (role == ROLE_REPEATED)
        walk->paths->repeated += path->passes;
    else
        walk->paths->unknown += path->passes;
}

static Edge *trail_edge(const Walk *walk, guint place)
{
    return graph_edge(&walk->graph, g_array_index(walk->trail, guint, place));
}

/* Takes from the trail's edges, from `start` on, as many passes as all of them have left. */
static guint64 take_passes(const Walk *walk, guint start)
{
    guint64 passes = G_MAXUINT64;
    for (guint i = start; i < walk->trail->len; i++)
        passes = MIN(passes, trail_edge(walk, i)->count);
    for (guint i = start; i < walk->trail->len; i++)
        trail_edge(walk, i)->count -= passes;
    return passes;
}

/* The trail's edges from `start` on are a cycle. Its lowest node is the same however the compiler
 * turned the loop's entry, and wherever the walk came in. */
static void add_loop(const Walk *walk, guint start, guint64 passes)
{
    guint count = walk->trail->len - start, lowest = 0, length = 0;
    for (guint i = 0; i < count; i++) {
        length += graph_node(&walk->graph, trail_edge(walk, start + i)->from)->length;
        if (trail_edge(walk, start + i)->from < trail_edge(walk, start + lowest)->from)
            lowest = i;
    }
    if (length > MAX_LOOP)
        return;

    Path *path = add_path(walk, PATH_LOOP, passes);
    for (guint i = 0; i < count; i++) {
        guint number = trail_edge(walk, start + (lowest + i) % count)->from;
        const Node *node = graph_node(&walk->graph, number);

        walk->left[number] -= MIN(passes, walk->left[number]);
        if (node->length == 0)
            path->kind = PATH_DISPATCH;
        for (guint step = node->first; step < node->first + node->length; step++) {
            add_step(walk, path, graph_step(&walk->graph, step));
            path->closing = graph_step(&walk->graph, step)->address;
        }
    }
}

/* The first of the heaviest edges that leave a node; -1 if they are all used up. */
static int find_heaviest(const Graph *graph, const Node *node)
{
    int heaviest = -1;
    guint64 most = 0;
    for (guint i = node->first_edge; i < node->first_edge + node->edge_count; i++) {
        if (graph_edge(graph, i)->count > most) {
            heaviest = (int)i;
            most = graph_edge(graph, i)->count;
        }
    }
    return heaviest;
}

/* Follows the heaviest edges until it comes round or leaves the routine. Either uses one up. */
static void follow(Walk *walk, int edge)
{
    guint reached = 0;
    do {
        g_array_append_val(walk->trail, edge);
        walk->places[graph_edge(&walk->graph, edge)->from] = walk->trail->len;

        reached = graph_edge(&walk->graph, edge)->to;
        edge = find_heaviest(&walk->graph, graph_node(&walk->graph, reached));
    } while (edge >= 0 && walk->places[reached] == 0);

    guint place = walk->places[reached];
    if (place > 0)
        add_loop(walk, place - 1, take_passes(walk, place - 1));
    else
        take_passes(walk, 0);

    for (guint i = 0; i < walk->trail->len; i++)
        walk->places[trail_edge(walk, i)->from] = 0;
    g_array_set_size(walk->trail, 0);
}

static int compare_edges(const void *left, const void *right, void *data)
{
    const Graph *graph = data;
    guint64 a = graph_edge(graph, *(const guint *)left)->count,
            b = graph_edge(graph, *(const guint *)right)->count;
    return (a < b) - (a > b);
}

static void add_loops(Walk *walk)
{
    guint64 cold = walk->paths->instructions / COLD_EDGE;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < walk->graph.edges->len; i++)
        if (graph_edge(&walk->graph, i)->count > cold)
            g_array_append_val(starts, i);
    g_array_sort_with_data(starts, compare_edges, &walk->graph);

    for (guint i = 0, walks = 0; i < starts->len; i++) {
        guint edge = g_array_index(starts, guint, i);
        while (graph_edge(&walk->graph, edge)->count > cold && walks++ < MAX_WALKS)
            follow(walk, (int)edge);
    }
}

/* Blocks that ran equally often make one path, since they mostly ran together. */
static void add_straight_paths(const Walk *walk)
{
    g_autoptr(GHashTable) by_passes = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; i < walk->graph.nodes->len; i++) {
        const Node *node = graph_node(&walk->graph, i);
        bool is_cold = walk->left[i] <= walk->paths->instructions / COLD_BLOCK;
        for (guint step = node->first; !is_cold && step < node->first + node->length; step++) {
            Path *path = g_hash_table_lookup(by_passes, &walk->left[i]);
            if (!path || path->steps->len == MAX_STRAIGHT) {
                path = add_path(walk, PATH_STRAIGHT, walk->left[i]);
                g_hash_table_insert(by_passes, &walk->left[i], path);
            }
            add_step(walk, path, graph_step(&walk->graph, step));
        }
    }
}

static void add_routine(Paths *paths, const Routine *routine)
{
    g_auto(Graph) graph = graph_of(routine);
    g_autofree guint64 *left = g_new(guint64, graph.nodes->len);
    g_autofree guint *places = g_new0(guint, graph.nodes->len);
    g_autoptr(GArray) trail = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < graph.nodes->len; i++)
        left[i] = graph_node(&graph, i)->executions;

    Walk walk = { paths, routine, graph, left, places, trail };
    add_loops(&walk);
    add_straight_paths(&walk);
}

static int compare_paths(const void *left, const void *right)
{
    Path *a = *(Path *const *)left, *b = *(Path *const *)right;

    if (path_weight(a) != path_weight(b))
        return path_weight(a) < path_weight(b) ? 1 : -1;
    if (a->kind != b->kind)
        return (int)b->kind - (int)a->kind;
    if (a->passes != b->passes)
        return a->passes < b->passes ? 1 : -1;
    return strcmp(path_code(a), path_code(b));
}

static void drop_light_paths(Paths *paths)
{
    for (guint i = paths->paths->len; i-- > 0;)
        if (path_weight(paths->paths->pdata[i]) <= paths->instructions / COLD_EDGE)
            g_ptr_array_remove_index_fast(paths->paths, i);
}

Paths paths_of(const Execution *execution)
{
    Paths paths = { .paths = g_ptr_array_new_with_free_func(path_free) };
    for (guint i = 0; i < execution->routines->len; i++)
        paths.instructions += ((Routine *)execution->routines->pdata[i])->instructions;

    for (guint i = 0; i < execution->routines->len; i++) {
        const Routine *routine = execution->routines->pdata[i];
        if (routine->instructions > paths.instructions / COLD_ROUTINE)
            add_routine(&paths, routine);
    }

    drop_light_paths(&paths);
    g_ptr_array_sort(paths.paths, compare_paths);
    return paths;
}

void paths_clear(Paths *paths)
{
    g_clear_pointer(&paths->paths, g_ptr_array_unref);
}

guint64 path_weight(const Path *path)
{
    return path->passes * path->steps->len;
}

const char *path_code(Path *path)
{
    if (!path->code)
        path->code = x86_code(path->routine->image->binary, path->steps);
    return path->code;
}
