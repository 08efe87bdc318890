"""The check of the layers passes a sound tree, and names each kind of breach."""

import subprocess

import pytest

from tests.support import ROOT

SOUND = {
    "core/text.h": "#include <glib.h>\n",
    "server/store/query.h": '#include "core/text.h"\n#include <sqlite3.h>\n',
    "server/store/tokens.h": "",
    "server/http/reply.h": '#include "server/store/tokens.h"\n#include <microhttpd.h>\n',
    "server/api/handlers.h": '#include "server/http/reply.h"\n',
    "worker/weigh.h": '#include "core/text.h"\n#include <stdio.h>\n',
    "cli/cli.h": '#include "server/api/handlers.h"\n#include "worker/weigh.h"\n',
}


def check(root):
    return subprocess.run([ROOT / "scripts" / "check-layers", root], capture_output=True, text=True)


def plant(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def test_includes_that_point_down_pass(tmp_path):
    result = check(plant(tmp_path, SOUND))
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "file, line, complaint",
    [
        ("core/a.c", '#include "worker/weigh.h"', "core may not include worker/weigh.h"),
        ("server/a.c", '#include "worker/weigh.h"', "server may not include worker/weigh.h"),
        ("worker/a.c", "#include <server/http/reply.h>", "worker may not include server/"),
        ("worker/steps/a.h", '#include "cli/cli.h"', "worker may not include cli/cli.h"),
        ("core/a.c", '#include "core/../cli/cli.h"', "by its path from the root"),
        ("core/a.c", '#include "text.h"', "by its path from the root"),
        ("core/formats/a.c", "#include <unistd.h>", "is I/O"),
        ("core/a.c", "g_file_get_contents(path, &text, NULL, NULL);", "is I/O"),
        ("core/a.c", 'g_getenv("HOME");', "is the environment"),
        ("server/api/a.c", '#include "server/store/query.h"', "is SQL"),
        ("server/api/a.c", "MHD_resume_connection(connection);", "is libmicrohttpd"),
        ("cli/a.c", "#include <git2.h>", "is libgit2"),
    ],
)
def test_a_breach_is_named_with_its_place(tmp_path, file, line, complaint):
    result = check(plant(tmp_path, SOUND | {file: f"\n{line}\n"}))
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert message.startswith(f"{file}:2: ") and complaint in message


def test_a_ring_of_folders_is_named_with_each_of_its_includes(tmp_path):
    upwards = {"server/store/a.c": '#include "server/api/handlers.h"'}
    result = check(plant(tmp_path, SOUND | upwards))
    assert result.returncode == 1
    assert {line.strip() for line in result.stderr.splitlines()[1:]} == {
        "server/store/a.c:1 includes server/api/handlers.h",
        "server/api/handlers.h:1 includes server/http/reply.h",
        "server/http/reply.h:1 includes server/store/tokens.h",
    }
