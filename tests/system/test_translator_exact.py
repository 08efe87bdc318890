"""The translator against an oracle that single-steps: the same count, output and status."""

import collections
import re
import subprocess
from pathlib import Path

import pytest

from tests.translator.random_programs import random_program
from tests.translator.runs import BARE, FIXED, HERE, build, natively, needs_translator, stepped
from tests.translator.runs import directly, profiled_blocks, translated

pytestmark = [needs_translator, pytest.mark.slow]

CASES = sorted(file.stem for file in (HERE / "bare").glob("*.c"))


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    return build(HERE / "oracle.c", tmp_path_factory.mktemp("oracle"))


def assemble(text, folder, *flags):
    source = folder / "program.s"
    source.write_text(text + '\n.section .note.GNU-stack, "", @progbits\n')
    return build(source, folder, *BARE, *flags)


def executions_by_address(program, folder):
    """From the translator's own profile, for a program that is linked at its usual address."""
    directly(folder, "--profile", "--", program)

    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", program], text=True)
    addresses = [int(address, 16) for address in re.findall(r"^ +(\w+):\t", listing, re.M)]
    index = {address - 0x400000: i for i, address in enumerate(addresses)}

    executions = collections.Counter()
    for offset, count, instructions in profiled_blocks(folder):
        for address in addresses[index[offset]:index[offset] + instructions]:
            executions[address] += count
    return executions


def test_a_loop_counts_what_arithmetic_says(tmp_path, oracle):
    program = assemble(""".globl _start
        _start: mov $1000, %ecx
        1: add $3, %eax; dec %ecx; jnz 1b
        xor %edi, %edi; mov $60, %eax; syscall""", tmp_path, *FIXED)

    assert stepped(oracle, program)[0].instructions == 1 + 3 * 1000 + 3
    assert translated(program).instructions == 1 + 3 * 1000 + 3


@pytest.mark.parametrize("case", CASES)
def test_written_cases(case, tmp_path, oracle):
    if case == "avx512" and "avx512f" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX-512")
    program = build(HERE / "bare" / f"{case}.c", tmp_path, *BARE, *FIXED)

    expected, _ = stepped(oracle, program)
    assert expected.output and expected == natively(program)

    for flags in (["--quiet"], ["--seed", 7]):
        run = translated(program, flags=flags)
        assert (run, run.instructions) == (expected, expected.instructions), run.errors


@pytest.mark.parametrize("seed", range(15))
def test_random_programs(seed, tmp_path, oracle):
    is_fixed = seed % 3 != 0
    linking = FIXED if is_fixed else ["-pie"]
    program = assemble(random_program(seed, turns=700), tmp_path, *linking)

    run = translated(program)
    assert run.output and run == natively(program), run.errors

    if is_fixed:
        expected, addresses = stepped(oracle, program)
        assert run.instructions == expected.instructions
        assert executions_by_address(program, tmp_path) == collections.Counter(addresses)


@pytest.mark.parametrize("seed", range(100, 140))
def test_long_random_programs_compute_what_they_do_natively(seed, tmp_path):
    program = assemble(random_program(seed, turns=30000), tmp_path, *FIXED)

    run = translated(program)
    assert run.output and run == natively(program), run.errors

    for mode in ("--profile", "--calls", "--heap"):
        other, *_ = directly(tmp_path, mode, "--", program)
        assert (other, other.instructions) == (run, run.instructions), mode
