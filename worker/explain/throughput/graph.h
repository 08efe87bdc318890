/* graph.h - a routine's blocks, and how often control passed from each to the next.
 *
 * A profile counts instructions and not jumps. The edges' counts follow from what enters a block
 * having to leave it, and are guessed where that leaves a choice.
 */
#pragma once

#include "worker/explain/steps.h"

typedef struct {
    guint from, to;
    guint64 count;
    bool is_known;
} Edge;

/* Steps that follow each other, and ran equally often. */
typedef struct {
    guint first, length;
    guint64 executions;
    guint first_edge, edge_count; /* Those that leave it. */
} Node;

typedef struct {
    GArray *steps;
    GArray *nodes; /* By address. The last has no steps: all indirect jumps pass through it. */
    GArray *edges;
} Graph;

Graph graph_of(const Routine *routine);
void graph_clear(Graph *graph);

#define graph_step(graph, index) (&g_array_index((graph)->steps, Step, index))
#define graph_node(graph, index) (&g_array_index((graph)->nodes, Node, index))
#define graph_edge(graph, index) (&g_array_index((graph)->edges, Edge, index))

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)
