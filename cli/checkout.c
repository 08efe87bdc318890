#include "cli/checkout.h"

#include "core/hash.h"
#include "worker/disk/files.h"
#include "worker/source/lineage.h"

typedef struct {
    char *scratch;
    Source *source;
} Checkout;

static Checkout checkout_open(GError **error)
{
    char *scratch = g_dir_make_tmp("tare-XXXXXX", error);
    return (Checkout){ scratch, scratch ? source_open_local(".", scratch, error) : NULL };
}

static void checkout_clear(Checkout *checkout)
{
    g_clear_pointer(&checkout->source, source_free);
    if (checkout->scratch)
        files_remove(checkout->scratch);
    g_free(checkout->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checkout, checkout_clear)

json_t *checkout_describe(const char *name, const char *option, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_auto(Checkout) checkout = checkout_open(&cause);
    json_t *facts = checkout.source ? source_describe_commit(checkout.source, name, &cause) : NULL;

    if (facts)
        return facts;
    if (hash_is_start(name))
        return json_pack("{s:s}", "commit", name);
    return fail_null(error, ERROR_INVALID, "%s '%s' is not a commit's hash, and %s", option, name,
                     cause->message);
}

char *checkout_resolve(const char *name, const char *option, GError **error)
{
    g_autoptr(json_t) facts = checkout_describe(name, option, error);
    return g_strdup(json_get_text(facts, "commit"));
}

char *checkout_find_review_base(const char *target, const char *head)
{
    g_auto(Checkout) checkout = checkout_open(NULL);
    return checkout.source ? source_find_review_base(checkout.source, target, head) : NULL;
}
