/* llvm.c - targets for what LLVM's tools print about a patch's code. */
#include "tests/fuzz/targets.h"

#include "worker/disk/files.h"
#include "worker/explain/throughput/mca.h"
#include "worker/explain/throughput/specimen.h"

#include <string.h>

static const char *const triples[] = { "x86_64-linux", "aarch64-apple-darwin", "riscv64-linux" };

STAND_IN(llvm_run);

char *stand_in_llvm_run(Llvm *llvm G_GNUC_UNUSED, const char *tool,
                        const Target *target G_GNUC_UNUSED, const char *const *options,
                        const char *input G_GNUC_UNUSED, GError **error)
{
    const char *output = answer_to(kept(g_strjoin(" ", tool, options[0], NULL)));
    return output ? g_strdup(output) : fail_null(error, ERROR_INVALID, "%s refused", tool);
}

/* The input's "code" is one piece, as assembly or as bytes. */
void try_mca(Given given G_GNUC_UNUSED)
{
    const char *code = answer_to("code");
    if (!code)
        return;

    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    g_ptr_array_add(codes, (void *)kept(g_strconcat(code, "\n", NULL)));

    for (size_t i = 0; i < G_N_ELEMENTS(triples); i++) {
        Llvm llvm = { .version = "19", .major = 19 };
        g_autoptr(json_t) analyses =
            mca_analyse(&llvm, &(Target){ triples[i], "cpu", NULL }, DEPTH_FULL, codes);

        expect(json_array_size(analyses) == 1 && json_object_size(json_array_get(analyses, 0)) > 0);
        expect(kept(json_print(analyses)));
    }
}

static void try_listing(Given given, bool is_object)
{
    for (size_t i = 0; i < G_N_ELEMENTS(triples); i++) {
        Target target = { triples[i], "cpu", NULL };
        g_autoptr(GError) error = NULL;
        g_autoptr(Script) script = is_object
                                       ? script_of_object(NULL, &target, "a.o", &error)
                                       : script_of_assembly(NULL, &target, given.text, ".", &error);
        g_autoptr(GPtrArray) pieces = script ? pieces_of(script, &error) : NULL;
        if (!expect_outcome(pieces, error))
            continue;

        /* The two sides' pieces are paired by name. */
        g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint j = 0; j < pieces->len; j++) {
            const Piece *piece = pieces->pdata[j];
            expect_of(piece->name, g_hash_table_add(names, piece->name));
        }
    }
}

/* As a file, which may be no assembly at all. */
static void try_specimen(Given given)
{
    g_auto(Descriptor) file = file_of(given.text, given.size);
    g_auto(Specimen) specimen = { NULL, "/tare/src/a.s", "a.s", "the head's a.s",
                                  g_mapped_file_new_from_fd(file, FALSE, NULL) };
    const char *triple = specimen_triple(&specimen);
    expect(!triple || elf_file_in(given).size == given.size);

    Target target = { triples[0], "cpu", NULL };
    g_autoptr(GPtrArray) pieces = specimen_pieces(&specimen, &target, NULL);
    for (guint i = 0; pieces && i < pieces->len; i++)
        expect(specimen_line(&specimen, pieces->pdata[i]) <= given.size);
}

void try_assembly(Given given)
{
    try_listing(given, false);
    try_specimen(given);
}

void try_object(Given given)
{
    try_listing(given, true);
}
