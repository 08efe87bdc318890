"""Counting within one function, and counting allocations."""

import pytest

from tests.translator.runs import BARE, FIXED, HERE, build, directly, needs_translator
from tests.translator.runs import profiled_blocks

pytestmark = [needs_translator, pytest.mark.xdist_group("translator hooks")]

TURNS = 600


@pytest.fixture(scope="module", params=[["-pie"], FIXED], ids=["dynamic", "static"])
def measured(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("measured")
    return build(HERE / "hosted" / "measured.cc", folder, *request.param)


@pytest.mark.parametrize("function, calls", [
    ("plain", 4 * TURNS + 2),
    ("recursive", TURNS + 1),
    ("shop::Cart<int>::total", TURNS),
    ("jumps_out", TURNS),
    ("throws", TURNS),
    ("exits", 1),
])
def test_only_what_runs_within_the_function_counts(function, calls, measured, tmp_path):
    less, *_ = directly(tmp_path, "--measure", function, "--", measured, 1000)
    more, *_ = directly(tmp_path, "--measure", function, "--profile", "--", measured, 3000)

    assert more.status == 0
    assert more.instructions - less.instructions == calls * 2 * 2000
    assert sum(count * size for _, count, size in profiled_blocks(tmp_path)) == more.instructions


def test_a_function_counts_from_its_first_instruction_to_its_return(tmp_path):
    source = tmp_path / "program.s"
    source.write_text(""".globl _start; .type work.isra.0, @function
        _start: mov $1000, %ebx
        1: call work.isra.0; dec %ebx; jnz 1b
        xor %edi, %edi; mov $60, %eax; syscall
        work.isra.0: nop; jmp 2f
        2: ret
        .section .note.GNU-stack, "", @progbits
    """)
    program = build(source, tmp_path, *BARE, *FIXED)

    assert directly(tmp_path, "--measure", "work", "--", program)[0].instructions == 3000
    assert directly(tmp_path, "--measure", "wor", "--", program)[0].instructions == 0


def test_each_allocation_counts_once(measured, tmp_path):
    _, allocations, size = directly(tmp_path, "--heap", "--measure", "allocates", "--", measured, 1)

    assert (allocations, size) == (TURNS * 7, TURNS * 265438)


def test_counting_allocations_leaves_the_count_as_it_is(tmp_path):
    command = ["--", "sh", "-c", "exec perl -e '$h{$_} = [] for 1..9999'"]
    plain, none, _ = directly(tmp_path, *command)
    watched, allocations, _ = directly(tmp_path, "--heap", *command)

    assert watched.instructions == plain.instructions
    assert none == 0 and allocations > 9999
