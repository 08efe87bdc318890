"""What llvm-mca adds to a report: hot loops, estimated cycles, and the files of `throughput`."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import tare
from tests.system.loops import compare, recipe, row
from tests.system.test_mca import ADD, MULTIPLY, region

MAIN = """\
long work(long turns);
int main(void) { work(200000); return 0; }
"""

# The loop is entered at its test, has an inner loop, and a rare path with a division.
NESTED = """\
.intel_syntax noprefix
.text
.globl work
.type work, @function
work:
    mov eax, 1
    jmp 4f
1:  mov ecx, 20
2:  add rax, rcx
    dec ecx
    jnz 2b
    test edi, 1023
    jnz 3f
    xor edx, edx
    div rdi
3:  dec rdi
4:  test rdi, rdi
    jnz 1b
    ret
.size work, .-work
.section .note.GNU-stack, "", @progbits
"""

INTERPRETER = """\
long work(long turns)
{
    static void *const cases[] = { &&add, &&shift, &&count };
    static volatile const char program[] = { 0, 1, 0, 1, 0, 2 };
    long value = turns, at = 0;
    volatile long operand = 7;
add:
    value += operand;
    goto *cases[program[++at]];
shift:
    value ^= value >> operand;
    goto *cases[program[++at]];
count:
    at = 0;
    if (--turns > 0)
        goto add;
    return value;
}
"""

SPIN = """\
static __attribute__((noinline)) long spin(long turns)
{
    long value = turns;
    for (long i = 0; i < turns; i++)
        value += value >> 3 ^ i;
    return value;
}

long work(long turns) { return spin(turns * 10); }
"""


def commit(repository, name, source, **more):
    build = f"cc -O2 -g -o main main.c {name}"
    repository.commit({"main.c": MAIN, name: source, **recipe(build=build, **more)})


@pytest.mark.case("wrong estimate")
def test_a_slower_loop_shows_though_the_count_is_the_same(repository):
    commit(repository, "work.s", NESTED)
    repository.write({"work.s": NESTED.replace("add rax, rcx", "imul rax, rcx")})
    report = compare(repository)

    [loop] = report["loops"]
    assert row(report)["status"] == "unchanged"
    assert (loop["function"], loop["file"], loop["line"]) == ("work", "work.s", 9)
    assert (loop["status"], loop["head"]["iterations"]) == ("changed", 4_000_000)
    assert [i["text"].split()[0] for i in loop["head"]["instructions"]] == ["imulq", "decl", "jne"]
    assert loop["percent"] > 50 and "imulq" in loop["head"]["bottleneck"]

    estimate = row(report, metric="estimated_cycles")
    assert (estimate["status"], estimate["decides"]) == ("regressed", False)
    assert estimate["head"] == pytest.approx(4e6 * loop["head"]["cycles_per_iteration"], rel=0.1)
    assert estimate["analysed_percent"] > 95
    assert report["cpus"][0]["name"] == loop["cpu"] and report["cpus"][0]["llvm_version"]


def test_a_lock_is_a_change_whatever_the_estimate(repository):
    plain = NESTED.replace("add rax, rcx", "add [rsp - 8], rcx")
    commit(repository, "work.s", plain)
    repository.write({"work.s": plain.replace("add [", "lock add [")})
    loop = compare(repository)["loops"][0]

    assert loop["status"] == "changed"
    assert loop["head"]["instructions"][0]["text"] == "lock addq %rcx, -8(%rsp)"


def test_an_interpreter_s_changed_case_is_found(repository):
    commit(repository, "work.c", INTERPRETER)
    repository.write({"work.c": INTERPRETER.replace("value >> operand", "value % operand")})
    loop = compare(repository)["loops"][0]

    assert (loop["kind"], loop["status"], loop["line"]) == ("dispatch", "changed", 11)
    assert loop["head"]["iterations"] == 400_000
    assert any("div" in instruction["text"] for instruction in loop["head"]["instructions"])


@pytest.mark.parametrize("head", [
    "int padding(int x) { return x * 77; }\n" + SPIN.replace("spin", "whirl"),
    SPIN.replace("__attribute__((noinline))", "inline"),
], ids=["moved and renamed", "inlined"])
def test_a_loop_that_only_moved_is_no_change(repository, head):
    commit(repository, "work.c", SPIN)
    repository.write({"work.c": head})
    report = compare(repository)

    assert report["loops"] == []
    assert abs(row(report, metric="estimated_cycles")["percent"]) < 0.1


@pytest.fixture
def fake_llvm(open_folder):
    """Options that put a script in llvm-mca's place. It tells the real one's version."""
    real = Path(shutil.which("llvm-mca-19")).resolve()
    (open_folder / "llvm-mc").symlink_to(real.with_name("llvm-mc"))

    def make(body):
        script = open_folder / "llvm-mca"
        script.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec {real} "$@"\n{body}\n')
        script.chmod(0o755)
        return ["--mount", open_folder], {"TARE_LLVM_MCA": script}

    return make


def test_more_turns_show_the_same_loop_and_answers_are_kept(repository, fake_llvm):
    commit(repository, "work.c", SPIN)
    repository.write({"main.c": MAIN.replace("200000", "300000")})
    first = compare(repository)

    [loop] = first["loops"]
    assert (loop["function"], loop["status"], loop["percent"]) == ("spin", "same", 0)
    assert (loop["base"]["iterations"], loop["head"]["iterations"]) == (2_000_000, 3_000_000)

    text = tare("compare", "--repo", repository.path).stdout
    assert re.search(r"spin \(work.c:\d\) +same +2,000,000 → 3,000,000 .* \+50.00% ", text)

    options, env = fake_llvm("exit 1")
    assert compare(repository, *options, env=env)["loops"] == first["loops"]


@pytest.mark.parametrize("body, note", [
    (None, "which does not run as llvm-mca"),
    ("kill -SEGV $$", "llvm-mca was killed by SIGSEGV"),
    ("sleep 600", "throughput analysis was given up: llvm-mca "),
])
def test_a_report_is_whole_without_llvm_mca(repository, fake_llvm, body, note):
    commit(repository, "work.c", SPIN)
    repository.write({"main.c": MAIN.replace("200000", "300000")})
    options, env = fake_llvm(body) if body else ([], {"TARE_LLVM_MCA": "/no/llvm-mca"})
    report = compare(repository, *options, "--limit", "run-time=4", env=env)

    assert (report["verdict"], report["loops"]) == ("regressed", [])
    assert report["blame"] and any(note in text for text in report["notes"])
    assert "estimated_cycles" not in [r["metric"] for r in report["rows"]]


def test_files_give_advisory_rows_and_stay_in_the_sandbox(repository, open_folder):
    (open_folder / "private.inc").write_text(ADD)
    arm = ".globl f\nf: add x0, x0, x1\nret\n"
    subjects = [
        {"file": "k.s", "cpus": ["skylake", "znver3"]},
        {"file": "arm.o", "cpus": "neoverse-n1", "functions": ["f", "g"]},
        {"file": "new.s"},
        {"file": "peek.s"},
        {"file": "k.s", "cpus": "z80"},
    ]
    build = "llvm-mc-19 -triple=aarch64 -filetype=obj -o arm.o arm.s"
    repository.commit({
        "k.s": region("hot", '.include "body.inc"'), "body.inc": "addq %rbx, %rax\n", "arm.s": arm,
        "peek.s": f'.include "{open_folder}/private.inc"\n',
        **recipe("true", build, throughput=subjects),
    })
    repository.write({
        "body.inc": "imulq %rbx, %rax\n", "arm.s": arm.replace("add", "udiv"), "new.s": MULTIPLY,
    })
    report = compare(repository)

    assert report["verdict"] == "unchanged"
    for name in ["k.s: hot on skylake", "k.s: hot on znver3", "arm.o: f on neoverse-n1"]:
        assert row(report, name, "estimated_cycles")["status"] == "regressed"
    assert [loop["status"] for loop in report["loops"]] == ["changed"] * 3 + ["added"]

    notes = "\n".join(report["notes"])
    assert "the head's arm.o has no function 'g'; it has f" in notes
    assert "the base's new.s is missing" in notes
    assert "Could not find include file" in notes
    assert "unknown CPU 'z80'" in notes


@pytest.mark.parametrize("keys, message", [
    ({"decide": ["estimated_cycles"]}, "estimated_cycles is an estimate"),
    ({"throughput": [{"file": "../k.s"}]}, "within the checkout"),
    ({"throughput": [{"file": "k.s", "cpus": ["a b"]}]}, "'a b' is no name"),
    ({"throughput": [{"cpus": ["skylake"]}]}, "file"),
])
def test_tare_yml_refuses(project, keys, message):
    project.write(recipe(**keys))
    done = tare("compare", "--repo", project.path)
    assert (done.returncode, message in done.stderr, "line " in done.stderr) == (2, True, True)
