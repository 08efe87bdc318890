#include "worker/explain/throughput/graph.h"

#include "worker/explain/throughput/x86.h"

#define NOWHERE G_MAXUINT
#define MAX_SWEEPS 32

/* What a node's known edges leave unexplained, and how many edges are still unknown. */
typedef struct {
    guint64 entering, leaving;
    guint unknown_in, unknown_out;
    bool is_called;
} Balance;

static int compare_with_step(const void *key, const void *element)
{
    guint64 address = *(const guint64 *)key, own = ((const Step *)element)->address;
    return (address > own) - (address < own);
}

static guint step_at(const Graph *graph, guint64 address)
{
    const Step *step =
        bsearch(&address, graph->steps->data, graph->steps->len, sizeof(Step), compare_with_step);
    return step ? step - graph_step(graph, 0) : NOWHERE;
}

static bool falls_into(const Step *step, const Step *next)
{
    return step->bytes && step->flow != FLOW_JUMP && step->flow != FLOW_RETURN &&
           step->address + step->length == next->address;
}

/* Returns each step's node. */
static guint *add_nodes(Graph *graph)
{
    guint count = graph->steps->len;
    g_autofree bool *is_target = g_new0(bool, count);
    for (guint i = 0; i < count; i++) {
        guint target =
            graph_step(graph, i)->target ? step_at(graph, graph_step(graph, i)->target) : NOWHERE;
        if (target != NOWHERE)
            is_target[target] = true;
    }

    guint *node_of = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        const Step *step = graph_step(graph, i);
        if (i == 0 || is_target[i] || !falls_into(step - 1, step) || step[-1].flow == FLOW_BRANCH ||
            step[-1].executions != step->executions)
            g_array_append_vals(graph->nodes, &(Node){ i, 0, step->executions, 0, 0 }, 1);

        node_of[i] = graph->nodes->len - 1;
        graph_node(graph, node_of[i])->length++;
    }
    return node_of;
}

static void add_edge(Graph *graph, Edge edge)
{
    Node *node = graph_node(graph, edge.from);
    if (node->edge_count++ == 0)
        node->first_edge = graph->edges->len;
    g_array_append_val(graph->edges, edge);
}

static void add_edges(Graph *graph, const guint *node_of, guint hub)
{
    for (guint from = 0; from < hub; from++) {
        const Node *node = graph_node(graph, from);
        guint end = node->first + node->length;
        const Step *last = graph_step(graph, end - 1);

        if (end < graph->steps->len && falls_into(last, last + 1))
            add_edge(graph, (Edge){ .from = from, .to = from + 1 });
        if (last->flow != FLOW_BRANCH && last->flow != FLOW_JUMP)
            continue;

        guint target = last->target ? step_at(graph, last->target) : NOWHERE;
        if (target != NOWHERE)
            add_edge(graph, (Edge){ .from = from, .to = node_of[target] });
        else if (x86_is_computed_jump(last))
            add_edge(graph, (Edge){ from, hub, node->executions, true });
    }
}

static Balance *open_balances(const Graph *graph, const guint *node_of, const Symbol *symbol)
{
    Balance *balances = g_new0(Balance, graph->nodes->len);
    for (guint i = 0; i < graph->nodes->len; i++)
        balances[i].entering = balances[i].leaving = graph_node(graph, i)->executions;

    for (guint i = 0; i < graph->edges->len; i++) {
        const Edge *edge = graph_edge(graph, i);
        balances[edge->from].unknown_out += !edge->is_known;
        balances[edge->to].unknown_in += !edge->is_known;
    }

    for (guint i = 0; i < graph->steps->len; i++) {
        const Step *step = graph_step(graph, i);
        guint callee = step->flow == FLOW_CALL ? step_at(graph, step->target) : NOWHERE;
        if (callee != NOWHERE)
            balances[node_of[callee]].is_called = true;
        if (symbol && step->address == symbol->address)
            balances[node_of[i]].is_called = true;
    }
    return balances;
}

typedef enum {
    BY_SOURCE, /* It is the last unknown way out of a node. */
    BY_TARGET, /* It is the last unknown way in, unless an indirect jump leads there too. */
    BY_GUESS,
} Evidence;

static bool settle_edges(Graph *graph, Balance *balances, Evidence evidence)
{
    bool has_settled = false;

    for (guint i = 0; i < graph->edges->len; i++) {
        Edge *edge = graph_edge(graph, i);
        Balance *from = &balances[edge->from], *to = &balances[edge->to];
        bool is_determined = from->unknown_out == 1 ||
                             (evidence == BY_TARGET && to->unknown_in == 1 && !to->is_called);
        if (edge->is_known || (!is_determined && evidence != BY_GUESS))
            continue;

        edge->count = MIN(from->leaving, to->entering);
        edge->is_known = has_settled = true;
        from->leaving -= edge->count;
        from->unknown_out--;
        to->entering -= edge->count;
        to->unknown_in--;
    }
    return has_settled;
}

Graph graph_of(const Routine *routine)
{
    Graph graph = { routine_steps(routine), g_array_new(FALSE, TRUE, sizeof(Node)),
                    g_array_new(FALSE, FALSE, sizeof(Edge)) };

    g_autofree guint *node_of = add_nodes(&graph);
    guint hub = graph.nodes->len;
    g_array_set_size(graph.nodes, hub + 1);
    add_edges(&graph, node_of, hub);

    g_autofree Balance *balances = open_balances(&graph, node_of, routine->symbol);
    settle_edges(&graph, balances, BY_SOURCE);
    for (guint sweep = 0; sweep < MAX_SWEEPS && settle_edges(&graph, balances, BY_TARGET); sweep++)
        settle_edges(&graph, balances, BY_SOURCE);
    settle_edges(&graph, balances, BY_GUESS);

    /* What no direct edge and no call explains came by an indirect jump. */
    for (guint to = 0; to < hub; to++)
        if (balances[to].entering > 0 && !balances[to].is_called)
            add_edge(&graph, (Edge){ hub, to, balances[to].entering, true });
    return graph;
}

void graph_clear(Graph *graph)
{
    g_array_unref(graph->steps);
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
}
