"""Where strings lie in memory is no cost of a patch."""

import pytest

from tests.system.loops import compare, recipe, row

pytestmark = pytest.mark.without_llvm

BUILD = "cc -O1 -g -fno-builtin -o main early.c main.c"

LOOKUP = """\
#include <stdlib.h>
#include <string.h>

void prepare(void);

int main(void)
{
    static const char *const words[] = { "auto", "break", "case", "continue", "default" };
    char *names[300], line[100];

    prepare();
    for (int i = 0; i < 300; i++)
        names[i] = strdup(words[i % 5]);

    for (int i = 0; i < 30000; i++) {
        const char *name = names[i % 300], *word = words[i / 300 % 5];
        if (strcmp(name, word) == 0 && memcmp(name, word, strlen(word)) == 0)
            strrchr(strcat(strcpy(line, word), name), 'e');
    }
}
"""

# Strings of each length at each place before a page's end, and across it if there is a next one.
EDGES = """\
#include <assert.h>
#include <string.h>
#include <sys/mman.h>

void prepare(void);

static void check(char *text, int length)
{
    char copy[400];
    memset(text, 'a', length);
    text[length] = 0;

    assert(strlen(text) == length && strchr(text, 0) == text + length && !strchr(text, 'b'));
    assert(memchr(text, 0, length + 1) == text + length && !memchr(text, 0, length));
    assert(strrchr(text, 'a') == (length ? text + length - 1 : NULL));
    assert(strcmp(strcpy(copy, text), text) == 0 && memcmp(copy, text, length) == 0);
    assert(strlen(strcat(copy, text)) == 2 * length && strncmp(copy, text, length) == 0);
    assert(!length || (strcmp(text, copy) < 0 && strcasecmp(copy, text) > 0));
}

int main(void)
{
    char *page = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page + 4096, 4096, NEXT);
    prepare();

    for (int room = 1; room <= 150; room++)
        for (int length = 0; length < (NEXT ? 150 : room); length++)
            check(page + 4096 - room, length);
}
"""


def early(literal=1, allocation=1, turns=0):
    """What lies ahead of the program's own literals and allocations."""
    return {"early.c": f"""\
#include <stdlib.h>
const void *volatile kept;
void prepare(void)
{{
    kept = "{'x' * literal}";
    kept = malloc({allocation});
    for (volatile int i = 0; i < {turns}; i++)
        continue;
}}
"""}


def test_moved_literals_and_allocations_cost_nothing(repository):
    repository.commit({"main.c": LOOKUP, **early(), **recipe(build=BUILD)})

    for literal, allocation in [(900, 1), (1900, 1), (3950, 1), (1, 3300)]:
        repository.write(early(literal, allocation))
        report = compare(repository)
        assert report["verdict"] == "unchanged"
        assert row(report)["percent"] == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("next_page", ["PROT_NONE", "PROT_READ+PROT_WRITE"])
def test_strings_at_the_end_of_a_page_work_and_are_counted(repository, next_page):
    build = f"{BUILD} -DNEXT={next_page}"
    repository.commit({"main.c": EDGES, **early(), **recipe(build=build)})
    repository.write(early(turns=200_000))

    report = compare(repository)
    assert report["verdict"] == "regressed"
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("early.c", 7)
