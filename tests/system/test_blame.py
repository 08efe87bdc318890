"""Which line a report names, on small programs of several shapes."""

import pytest

from tests.system.disks import small_disk
from tests.system.loops import compare, recipe, row

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

BUILD = "cc -O2 -g -o main *.c"

MAIN = """\
#include <stdio.h>
#include <string.h>
#include "parts.h"

static char text[4096];

static int checksum(int seed)
{
    int sum = seed;
    for (int i = 0; i < WIDTH; i++)
        sum = MIX(sum, text[i]);
    return sum;
}

int main(void)
{
    long total = 0;
    memset(text, 'a', sizeof text - 1);
    for (int round = 0; round < 2000; round++) {
        total += checksum(round);
        total += measure(text + round);
        total += climb(round);
    }
    if (total == 1)
        puts("one");
    return 0;
}
"""

PARTS = """\
#include <string.h>
#include "parts.h"

const int steps[] = {
    10,
    20,
};

long measure(const char *text)
{
    return strlen(text);
}

long climb(int round)
{
    long height = 0;
    for (int i = 0; i < steps[round % 2]; i++)
        height += height / 3 + i;
    return height;
}
"""

HEADER = """\
#define WIDTH 100
#define STIR(sum) ((sum) * 31)
#define MIX(sum, byte) (STIR(sum) ^ (byte))

long measure(const char *text);
long climb(int round);
"""

FILES = {"main.c": MAIN, "parts.c": PARTS, "parts.h": HEADER}
SHIFT = ("main.c", "#include <stdio.h>", "/* Sums.\n *\n */\n#include <stdio.h>")
RARELY = ("main.c", 'puts("one");', 'puts("just one");')
LIBC = ("parts.c", "return strlen(text);", 'return strlen(text) + strspn(text, "ab");')
BOUND = ("parts.c", "i < steps[round % 2];", "i < 3 * steps[round % 2];")


@pytest.fixture
def program(repository):
    repository.commit({**FILES, **recipe(build=BUILD)})
    return repository


def edit(repository, *edits):
    for name, old, new in edits:
        file = repository.path / name
        text = file.read_text() if file.exists() else ""
        assert old in text
        file.write_text(text.replace(old, new))
    return compare(repository)


def blamed_text(repository, report):
    first = report["blame"][0]
    assert first["side"] == "head"
    return (repository.path / first["file"]).read_text().split("\n")[first["line"] - 1]


def assert_parts_add_up(report):
    count = row(report)
    assert sum(entry["delta"] for entry in report["blame"]) == count["head"] - count["base"]


@pytest.mark.parametrize("name, old, new, function", [
    (*LIBC, "measure"),
    (*BOUND, "climb"),
    ("main.c", "MIX(sum, text[i]);", "MIX(sum, text[i]) + text[i + 9] / 7;", "checksum"),
    ("main.c", "total += climb(round);", "total += climb(round) + climb(round + 1);", "main"),
    ("parts.h", "#define WIDTH 100", "#define WIDTH 130", "checksum"),
    ("parts.h", "STIR(sum) ((sum) * 31)", "STIR(sum) ((sum) * 31 + (sum) / 7)", "checksum"),
    ("parts.c", "    20,", "    50,", "climb"),
], ids=["libc", "bound", "inlined", "call", "constant", "nested macro", "table"])
def test_the_guilty_line_is_named_among_harmless_ones(program, name, old, new, function):
    report = edit(program, SHIFT, RARELY, (name, old, new))

    assert new in blamed_text(program, report)
    assert report["blame"][0]["function"] == function
    assert report["blame"][0]["delta"] == pytest.approx(
        row(report)["head"] - row(report)["base"], rel=0.1)
    assert_parts_add_up(report)


HARMLESS = ("main.c", "'a', sizeof", "'b', sizeof")


@pytest.mark.parametrize("edits, text", [
    ([("parts.c", "[round % 2];", "[round % 2]\n        * 3;")], "steps[round % 2]"),
    ([("parts.c", "height = 0;", "height = 0;\n    /* Not\n    height++; */"), LIBC], "strspn"),
    ([("main.c", "static char", "static int steps = 4;\nstatic char"), BOUND], "3 * steps"),
    ([("parts.c", "    20,", "    50,")], "50,"),
], ids=["starts with a star", "inside a comment", "a static of the same name", "under main"])
def test_source_text_is_read_rightly(program, edits, text):
    assert text in blamed_text(program, edit(program, HARMLESS, *edits))


def test_a_compilers_flag_is_named(program):
    program.commit({"Makefile": "CFLAGS = -g -O2\nmain: main.o parts.o\n", **recipe(build="make")})
    report = edit(program, HARMLESS, ("Makefile", "-O2", "-O0"))
    assert blamed_text(program, report) == "CFLAGS = -g -O0"


def test_a_layout_is_likelier_than_what_is_not_in_the_program(repository):
    main = ('#include <string.h>\n#include "room.h"\nstruct room room;\nvoid *at;\n'
            "int main() { for (int i = 0; i < 9999; i++) at = memchr(&room, 1, sizeof room); }\n")
    repository.commit({"main.c": main, "room.h": "struct room {\n    char a[64];\n};\n",
                       **recipe(build="cc -g -o main main.c")})
    report = edit(repository, ("ci.yml", "", "run: make check && make install\n"),
                  ("a_test.c", "", "int main(void) { return sizeof(long) != 8; }\n"),
                  ("room.h", "};", "    char b[900];\n};"))
    assert blamed_text(repository, report) == "    char b[900];"


def test_a_changed_number_is_likelier_than_a_hotter_line(program):
    tune = "void tune(void)\n{\n    steps[1] = 20;\n}\n"
    program.commit({"parts.c": PARTS.replace("const int", "int") + tune,
                    "main.c": MAIN.replace("    memset", "    void tune(void); tune(); memset")})
    report = edit(program, ("parts.c", "= 20", "= 50"), ("main.c", "= seed", "= seed ^ seed >> 9"))
    assert blamed_text(program, report) == "    steps[1] = 50;"


def test_an_assignment_to_capitals_defines_nothing(program):
    main = MAIN.replace("total", "TOTAL").replace('puts("one");', "TOTAL = getchar();")
    program.commit({"main.c": main})
    report = edit(program, ("main.c", "getchar()", "getchar() + 1"), ("main.c", "2000", "3000"))
    assert [entry["line"] for entry in report["blame"] if entry["file"]] == [19]


def test_an_inlined_call_that_never_ran_is_unmeasured(repository):
    main = ("volatile int sum;\nstatic inline void add(void) { sum++; }\n"
            "int main(int count, char **words)\n{\n    if (count > 5) {\n    }\n}\n")
    repository.commit({"main.c": main, **recipe(build="clang -O2 -g -o main main.c")})
    report = edit(repository, ("main.c", "5) {", "5) {\n        add();"))
    assert report["unexecuted"] == [{"file": "main.c", "lines": [6]}]


def test_a_macro_in_a_template_is_named(program):
    build = "sed s/@// parts.h.in > parts.h && " + BUILD
    program.commit({"parts.h.in": HEADER, **recipe(build=build)})
    report = edit(program, ("parts.h.in", "WIDTH 100", "WIDTH 130"))
    assert blamed_text(program, report) == "#define WIDTH 130"


@pytest.mark.parametrize("line", ["more words\n", "# more words\n"])
def test_no_other_file_is_named_if_nothing_built_differs(repository, line):
    others = {"ci.yml": "run: make CFLAGS=-O2\n", "unused.c": "int size = 2;\n"}
    repository.commit({"words.md": "words\n", **others, **recipe("wc words.md", build=None)})
    repository.write({"words.md": "words\n" + line * 5000,
                      **{name: text.replace("2", "0") for name, text in others.items()}})
    assert {entry["file"] for entry in compare(repository)["blame"]} - {None} == {"words.md"}


def test_a_binary_input_is_named(program):
    program.commit({"data": "\0" * 10, **recipe("./main && od -v data", BUILD)})
    first = edit(program, HARMLESS, ("data", "\0", "\0" * 999))["blame"][0]
    assert (first["file"], first["line"]) == ("data", None)


def test_a_failure_to_explain_leaves_the_verdict(repository):
    calls = "".join(f"void f{i}(void) {{ f{i + 1}(); f{i + 1}(); }}\n" for i in range(16, -1, -1))
    source = "void f17(void) {}\n" + calls + "int main(void) { f1(); }\n"
    repository.commit({"main.c": source, **recipe(build="cc -g -o main main.c")})
    repository.write({"main.c": source.replace("{ f1(); }\n", "{ f0(); }\n")})

    # On a shared disk, what other tests remove could hide what so short a run writes.
    with small_disk(256) as disk:
        report = compare(repository, "--limit", "disk=2M", "--cache", disk.path / "cache")
    assert report["verdict"] == "regressed"
    assert any("a run to explain the change failed" in note for note in report["notes"])


def test_two_causes_are_told_apart(program):
    report = edit(program, LIBC, BOUND)

    assert [entry["function"] for entry in report["blame"][:2]] == ["measure", "climb"]
    assert not any(entry.get("indirect") for entry in report["blame"])
    assert_parts_add_up(report)


def test_a_moved_and_renamed_function_is_no_cause(program):
    function = PARTS[PARTS.index("long climb"):]
    report = edit(program,
                  ("parts.c", function, ""),
                  ("new.c", "", "extern const int steps[];\n" + function.replace("climb", "rise")),
                  ("main.c", "climb", "rise"), ("parts.h", "climb", "rise"),
                  ("parts.h", "WIDTH 100", "WIDTH 105"))

    assert "WIDTH 105" in blamed_text(program, report)
    assert_parts_add_up(report)


def test_a_renamed_function_did_not_move(program):
    renames = [(name, "climb", "rise") for name in FILES]
    report = edit(program, *renames, ("parts.h", "WIDTH 100", "WIDTH 105"))
    assert not {"climb", "rise"} & {entry["function"] for entry in report["functions"]}


def test_a_removed_line_is_named_on_the_base(program):
    shortcut = "    if (round % 8)\n        return 0;\n"
    program.commit({"parts.c": PARTS.replace("    long height", shortcut + "    long height")})
    first = edit(program, ("parts.c", shortcut, ""))["blame"][0]
    assert (first["file"], first["line"], first["side"]) == ("parts.c", 16, "base")


def test_the_diff_holds_costs_and_what_never_ran(program):
    report = edit(program, RARELY, LIBC)
    lines = {(file["head"], line["origin"], line["text"].strip()): line
             for file in report["diff"] for hunk in file["hunks"] for line in hunk}

    assert report["unexecuted"] == [{"file": "main.c", "lines": [25]}]
    assert lines["main.c", "+", 'puts("just one");']["executed"] is False

    old = lines["parts.c", "-", "return strlen(text);"]
    new = lines["parts.c", "+", 'return strlen(text) + strspn(text, "ab");']
    assert new["executed"] and new["head"] == 11
    assert new["costs"]["spin"] - old["costs"]["spin"] == pytest.approx(
        report["blame"][0]["delta"], rel=0.02)


def test_the_call_tree_holds_both_sides(program):
    report = edit(program, ("parts.c", "    20,", "    50,"))
    nodes = report["calls"][0]["nodes"]
    [climb] = [node for node in nodes if node["function"] == "climb"]

    assert nodes[climb["parent"]]["function"] == "main"
    assert nodes[0]["head"] == pytest.approx(row(report)["head"], rel=0.01)
    assert climb["head"] - climb["base"] == pytest.approx(
        nodes[0]["head"] - nodes[0]["base"], rel=0.01)


def test_without_debug_information_functions_are_named(program):
    program.commit(recipe(build=BUILD.replace(" -g", "")))
    report = edit(program, ("parts.c", "    20,", "    50,"))

    assert (report["blame"][0]["function"], report["blame"][0]["line"]) == ("climb", None)
    assert any("build with -g" in note for note in report["notes"])
    assert_parts_add_up(report)


@pytest.mark.parametrize("build", [
    f"{BUILD} && objcopy --only-keep-debug main main.debug && strip main && "
    "objcopy --add-gnu-debuglink=main.debug main",
    "cc -O2 -g -gsplit-dwarf -c *.c && cc -o main *.o",
    "cc -O2 -g -flto -ffile-prefix-map=$PWD=. -o main *.c",
    "cp -r . /tmp/copy && cd /tmp/copy && cc -O2 -gdwarf-4 -static -o /tare/src/main *.c",
    "mkdir out && cp *.[ch] out && cc -O2 -g -o main out/*.c",
    "clang-19 -O2 -g -o main *.c",
], ids=["debug link", "split", "lto", "copied and static", "copied within", "clang"])
def test_lines_are_found_however_it_was_built(program, build):
    program.commit(recipe(build=build))
    report = edit(program, SHIFT, RARELY, BOUND)

    assert "3 * steps" in blamed_text(program, report)
    assert report["blame"][0]["function"] == "climb"


def test_cpp_names_are_demangled(repository):
    source = """#include <map>
namespace index_ { template <class K> struct Table {
    std::map<K, int> rows;
    void add(K key) {
        rows[key]++;
    }
}; }
int main() { index_::Table<long> table; for (long i = 0; i < 9000; i++) table.add(i % 300); }
"""
    repository.commit({"main.cc": source, **recipe(build="c++ -O2 -g -o main main.cc")})
    report = edit(repository, ("main.cc", "rows[key]++;", "rows[key]++, rows[-key]++;"))
    first = report["blame"][0]
    assert (first["function"], first["line"]) == ("index_::Table<long>::add", 5)


def test_rust_names_are_demangled(repository):
    source = """mod sums {
    pub fn of(limit: u64) -> u64 {
        (0..limit).map(|n| unsafe { std::ptr::read_volatile(&n) }).sum()
    }
}
fn main() { std::process::exit((sums::of(900_000) == 1) as i32) }
"""
    repository.commit({"main.rs": source, **recipe(build="rustc -O -g main.rs")})
    report = edit(repository, ("main.rs", "(0..limit)", "(0..2 * limit)"))
    assert report["blame"][0]["function"].startswith("main::sums::of")
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("main.rs", 3)


def test_a_script_is_blamed_for_its_interpreters_work(repository):
    script = "BEGIN {\n    for (i = 0; i < 9000; i++) sum += i\n}\n"
    repository.commit({"sum.awk": script, "NOTES.md": "", **recipe("awk -f sum.awk", build=None)})
    report = edit(repository, ("NOTES.md", "", "More sums.\n"), ("sum.awk", "9000", "19000"))
    assert "19000" in blamed_text(repository, report)


@pytest.mark.parametrize("name, text", [
    ("a.lua", "-- Words\n\n--[[\nWords\n]]\n"),
    ("a.js", "glob = 'src/*'\n// Words\n\n/**\n * Words\n */\n"),
    ("a.py", 'text = """\n"""\n#if Words\n\n"""\nWords\n"""\n'),
    ("a.pm", "=head1 NAME\n\nWords\n\n=cut\n"),
])
def test_neither_a_scripts_comment_nor_its_version_is_blamed(repository, name, text):
    script = text + "version = 1.0\n\nturns = 9000\n"
    run = f"awk '/^turns/ {{ for (i = 0; i < $3; i++) sum += i }}' {name}"
    repository.commit({name: script, **recipe(run, build=None)})
    for old, new in ("Words", "A good many more words"), ("1.0", "1.1"), ("9000", "19500"):
        script = script.replace(old, new)
    repository.write({name: script})

    assert blamed_text(repository, compare(repository)) == "turns = 19500"


def test_sizes_of_what_ran_are_rows(program):
    report = edit(program, ("parts.c", "const int", "char spare[100000] = { 1 };\nconst int"))
    data, code = row(report, "main", "data_size"), row(report, "main", "code_size")

    assert (data["status"], data["decides"], code["status"]) == ("regressed", False, "unchanged")
    assert data["head"] - data["base"] == pytest.approx(100_000, abs=100)
    assert report["verdict"] == "unchanged"
