#include "server/reviews/marks.h"

#include "core/digest.h"

#include <string.h>

#define MARK "#tare-"
#define MARK_DIGITS 10

/* Two projects may share a repository and an account. */
static const char *mark_of(Site *site, const char *identity)
{
    g_autofree char *digest = digest_texts(json_get_text(site->row, "name"), identity, NULL);
    return site_format(site, MARK "%.*s", MARK_DIGITS, digest);
}

const char *mark_link(Site *site, const char *page, const char *identity)
{
    return site_format(site, "%s%s", page, mark_of(site, identity));
}

/* The last one, since text from a patch stands above it. */
static const char *find_mark(const Site *site, const Comment *comment)
{
    bool is_own = comment->text && dig_is(site->memory, "account", comment->author.id);
    return is_own ? g_strrstr(comment->text, MARK) : NULL;
}

bool mark_is_ours(const Site *site, const Comment *comment)
{
    return find_mark(site, comment);
}

const Comment *mark_find(Site *site, const GArray *comments, const char *identity)
{
    const char *wanted = mark_of(site, identity);

    for (guint i = 0; i < comments->len; i++) {
        const Comment *comment = &g_array_index(comments, Comment, i);
        const char *mark = find_mark(site, comment);
        if (mark && g_str_has_prefix(mark, wanted))
            return comment;
    }
    return NULL;
}

GArray *comments_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Comment));
}
