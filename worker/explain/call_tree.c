#include "worker/explain/call_tree.h"

#include "core/verdict/verdict.h"
#include "worker/explain/renames.h"

#include <math.h>

/* A branch is drawn if it holds this share of the whole, or this share of the whole's change. */
#define VISIBLE_COST 0.001
#define VISIBLE_CHANGE 0.01
#define MAX_NODES 2000

typedef struct {
    guint parent;
    const char *name; /* One name is always the same pointer. */
    double costs[2];  /* Callees included. */
    int place;        /* In the report's list, or -1. */
} Node;

typedef struct {
    GArray *nodes; /* The root first, and parents before their children. */
    GHashTable *children;
    GHashTable *names;
} Tree;

static guint hash_node(const void *key)
{
    const Node *node = key;
    return node->parent * 2654435761U ^ g_direct_hash(node->name);
}

static gboolean is_same_node(const void *left, const void *right)
{
    const Node *a = left, *b = right;
    return a->parent == b->parent && a->name == b->name;
}

static Node *node_at(const Tree *tree, guint index)
{
    return &g_array_index(tree->nodes, Node, index);
}

/* Calls from several lines of one function are one branch, and direct recursion is none. */
static guint find_child(Tree *tree, guint parent, const char *name)
{
    if (!name || node_at(tree, parent)->name == name)
        return parent;

    Node node = { .parent = parent, .name = name };
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(tree->children, &node));
    if (index == 0) {
        index = tree->nodes->len;
        g_array_append_val(tree->nodes, node);
        g_hash_table_insert(tree->children, g_memdup2(&node, sizeof node), GUINT_TO_POINTER(index));
    }
    return index;
}

static void add_side(Tree *tree, GStringChunk *strings, const Execution *execution, int side,
                     double scale)
{
    g_autofree guint *nodes = g_new0(guint, execution->contexts->len);

    for (guint i = 0; i < execution->contexts->len; i++) {
        const Context *context = &g_array_index(execution->contexts, Context, i);
        const char *name = g_hash_table_lookup(tree->names, context->routine);

        nodes[i] = find_child(tree, nodes[context->parent],
                              name ? g_string_chunk_insert_const(strings, name) : NULL);
        node_at(tree, nodes[i])->costs[side] += scale * (double)context->instructions;
    }
}

static bool is_visible(const Node *node, const Node *root)
{
    double change = fabs(node->costs[1] - node->costs[0]);
    return MAX(node->costs[0], node->costs[1]) >=
               VISIBLE_COST * MAX(root->costs[0], root->costs[1]) ||
           change >
               VISIBLE_CHANGE * MAX(fabs(root->costs[1] - root->costs[0]), root->costs[0] / 1000);
}

static json_t *list_nodes(const Tree *tree)
{
    json_t *list = json_array();

    for (guint i = 0; i < tree->nodes->len; i++) {
        Node *node = node_at(tree, i);
        int parent = i == 0 ? -1 : node_at(tree, node->parent)->place;
        bool is_listed = i == 0 || (parent >= 0 && json_array_size(list) < MAX_NODES &&
                                    is_visible(node, node_at(tree, 0)));

        node->place = is_listed ? (int)json_array_size(list) : -1;
        if (is_listed)
            json_array_append_new(list,
                                  json_pack("{so so so so}", "function", json_text(node->name),
                                            "parent", i == 0 ? json_null() : json_integer(parent),
                                            "base", report_number(node->costs[0]), "head",
                                            report_number(node->costs[1])));
    }
    return list;
}

void call_tree_report(json_t *report, const char *benchmark, const Execution *const executions[2],
                      const double scales[2])
{
    if (executions[0]->contexts->len == 0 || executions[1]->contexts->len == 0)
        return;

    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) nodes = g_array_new(FALSE, TRUE, sizeof(Node));
    g_autoptr(GHashTable) children = g_hash_table_new_full(hash_node, is_same_node, g_free, NULL);
    g_autoptr(GHashTable) names = names_align(executions[0], executions[1]);
    Tree tree = { g_array_set_size(nodes, 1), children, names };

    node_at(&tree, 0)->name = benchmark;
    for (int side = 0; side < 2; side++)
        add_side(&tree, strings, executions[side], side, scales[side]);

    for (guint i = nodes->len - 1; i > 0; i--)
        for (int side = 0; side < 2; side++)
            node_at(&tree, node_at(&tree, i)->parent)->costs[side] +=
                node_at(&tree, i)->costs[side];

    report_add(report, "calls",
               json_pack("{ss so}", "benchmark", benchmark, "nodes", list_nodes(&tree)));
}
