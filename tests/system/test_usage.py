"""What a new user meets: help, mistakes on the command line, and their exit statuses."""

import re

import pytest

from tests.support import tare


def commands():
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?)  +\S", tare("--help").stdout, re.M)


def test_each_command_has_help_and_refuses_an_unknown_option():
    assert {"compare", "count", "token create", "list"} < set(commands())

    for command in commands():
        asked = tare("help", *command.split())
        assert asked.returncode == 0 and asked.stdout.startswith(f"Usage:\n  tare {command} ")
        assert tare(*command.split(), "--help").stdout == asked.stdout

        wrong = tare(*command.split(), "--wrong")
        assert (wrong.returncode, wrong.stdout) == (2, "")
        assert wrong.stderr == f"tare: unknown option --wrong; see tare {command} --help\n"


@pytest.mark.parametrize("line, text", [
    ("help", "Exit status:"), ("-h", "TARE_SERVER"), ("--version", "tare 0."),
    ("token --help", "token revoke"), ("help project", "project connect"),
])
def test_what_is_asked_for_goes_to_stdout(line, text):
    done = tare(*line.split())
    assert (done.returncode, done.stderr) == (0, "") and text in done.stdout


@pytest.mark.parametrize("line, text", [
    ("", "Usage:"),
    ("weigh", "unknown command 'weigh'"),
    ("weigh --help", "unknown command 'weigh'"),
    ("help weigh", "unknown command 'weigh'"),
    ("--fresh compare", "a command must come before --fresh"),
    ("token", "token create"),
    ("project remove", "project add"),
    ("mca old.s", "an argument is missing: tare mca [OPTION…] OLD NEW"),
    ("serve --workers many", "for --workers; see tare serve --help"),
    ("doctor --repo nowhere", "nowhere is not a folder"),
    ("doctor --engine steam", "unknown engine 'steam'"),
    ("token list --data mistyped", "mistyped holds no server's data"),
    ("token revoke 1", "holds no server's data"),
])
def test_a_mistake_is_refused_and_leaves_nothing(line, text, tmp_path):
    done = tare(*line.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and text in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_token_for_a_database_that_nobody_named_says_so_once():
    first, second = (tare("token", "create", "--role", "reader") for _ in range(2))
    assert first.returncode == 0 and "starting a new database" in first.stderr
    assert (second.returncode, second.stderr) == (0, "")


def test_a_wrong_server_address_does_not_make_a_token_here_instead(tmp_path):
    done = tare("token", "create", "--role", "reader",
                env={"TARE_SERVER": "no address", "TARE_TOKEN": "secret"})
    assert done.returncode == 2 and "TARE_SERVER" in done.stderr
    assert not list(tmp_path.iterdir())
