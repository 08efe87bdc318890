"""Which preprocessed texts are kept from ccache, since the assembler would read a file."""

import subprocess

import pytest

from tests.support import TARE

VET = TARE.parent / "programs/tare-vet"


def is_cached(folder, text):
    (folder / "text").write_text(text)
    command = [VET, folder / "memos", "/bin/true", "-o", folder / "text"]
    return subprocess.run(command, env={}).returncode == 0


@pytest.mark.parametrize("text", [
    r'asm(".incbin \"data\"");',
    r'asm("." "incbin" " \"data\"");',
    r'asm(".inc""lu" "" "de" "\"data\"");',
    'asm(".inc"\n# 7 "other.h" 3 4\n  "bin \\"data\\"");',
    r'asm(R"x(.inc)x" R"(bin "data")");',
    r'asm("\x2e" "\151ncbin \"data\"");',
    r'asm("nop\012.incbin \"data\"");',
    r'asm(".irp kind,bin\n.inc\\kind \"data\"\n.endr");',
    '.irp kind,bin\n.inc\\kind "data"\n.endr\n',
    'name:.INCLUDE"data"\n',
])
def test_a_directive_is_found_however_it_is_written(tmp_path, text):
    assert not is_cached(tmp_path, text)


@pytest.mark.parametrize("text", [
    "int a = options.include ;", "struct s b = { .include = 1, .included = 2 };",
    r'char *c = "table.inc" "\n", *d = "Done.\n";', '".inc', "\\x", '." ',
])
def test_other_text_is_cached(tmp_path, text):
    assert is_cached(tmp_path, text)
