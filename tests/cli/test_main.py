"""What all subcommands share: help, errors and exit statuses."""

import argparse
import os
import subprocess
import sys
import warnings

import pytest

import roundel
from roundel._cli import command_parser, main
from tests.support.classroom import CHANCY
from tests.support.helpers import run_roundel

COMMANDS = ["play", "circle", "convert", "solve", "review", "tournament", "serve"]
ROUNDEL = [sys.executable, "-m", "roundel"]


def exit_of(capsys, *words):
    with pytest.raises(SystemExit) as caught:
        main(words)
    return caught.value.code, *capsys.readouterr()


@pytest.mark.parametrize("word", ["--help", "-h", "help"])
def test_help_lists_the_commands(word, capsys):
    status, output, _ = exit_of(capsys, word)
    assert status == 0
    assert all(f"\n  {name} " in output for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_its_own_help(name, capsys):
    status, output, _ = exit_of(capsys, name, "--help")
    assert (status, output.split()[:3]) == (0, ["usage:", "roundel", name])
    assert exit_of(capsys, "help", name) == (0, output, "")


def test_help_wraps_each_paragraph_and_each_item_by_itself(monkeypatch):
    monkeypatch.setenv("COLUMNS", "22")
    parser = command_parser("circle")
    parser.epilog = "\nOne\ntwo.\n\n- Give it the option\n  --time-per-move.\n- Last.\n"
    expected = "\nOne two.\n\n- Give it the option\n  --time-per-move.\n- Last.\n"
    assert parser.format_help().endswith(expected)


def test_version():
    done = run_roundel("--version")
    assert (done.returncode, done.stdout) == (0, f"roundel {roundel.__version__}\n")


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("slove", '"slove" is not a command: did you mean solve?'),
        ("Review", "did you mean review?"),
        ("xyz", "choose from play, app, circle, convert,"),
        ("--colour", "unrecognized arguments: --colour"),
        ("--\x1b[2J", r"--\x1b[2J"),
    ],
    ids=ascii,
)
def test_a_mistyped_word_is_bad_usage(word, message, capsys):
    status, output, errors = exit_of(capsys, word)
    assert (status, output) == (2, "")
    assert message in errors


def test_only_the_chosen_command_is_loaded():
    script = "import sys, roundel._cli; roundel._cli.main([]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True)
    loaded = set(done.stderr.split())
    assert {name for name in COMMANDS if f"roundel._cli.{name}" in loaded} == {"play"}
    assert not loaded & {"tqdm", "numpy", "cloudpickle", "roundel.records", "roundel.bots"}


@pytest.fixture
def command_raises(monkeypatch):
    def arrange(error):
        def run(arguments):
            raise error

        monkeypatch.setattr("roundel._cli.play.run", run)

    return arrange


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (ValueError("bad \x1b[2J data"), 1, "roundel: bad \\x1b[2J data\n"),
        (FileNotFoundError(2, "No such file", "a.ggf"), 1, "roundel: a.ggf: No such file\n"),
        (ModuleNotFoundError("dask is missing"), 1, "roundel: dask is missing\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
    ids=["data", "file", "extra", "ctrl-c"],
)
def test_a_failure_is_a_line_and_a_status(error, status, message, command_raises, capsys):
    command_raises(error)
    assert (main([]), capsys.readouterr().err) == (status, message)


def test_a_command_can_report_bad_usage(command_raises, capsys):
    command_raises(argparse.ArgumentError(None, "not like that"))
    status, _, errors = exit_of(capsys)
    assert (status, errors.splitlines()[-1]) == (2, "roundel play: error: not like that")


def test_a_warning_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr("roundel._cli.play.run", lambda _: warnings.warn("skipped", stacklevel=1))
    assert (main([]), capsys.readouterr().err) == (0, "roundel: warning: skipped\n")


class TestStreams:
    @pytest.mark.parametrize("words", [["play"], ["circle", "9", "25"], ["--help"]], ids=" ".join)
    def test_a_reader_that_has_left_ends_it_quietly(self, words):
        reader, writer = os.pipe()
        os.close(reader)
        environment = os.environ | {"PYTHONUNBUFFERED": ""}
        done = subprocess.run(
            ROUNDEL + words, input=b"", stdout=writer, stderr=subprocess.PIPE, env=environment
        )
        os.close(writer)
        assert (done.returncode, done.stderr) == (141, b"")

    @pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
    @pytest.mark.parametrize("closed", ["<&-", ">&-"])
    def test_a_closed_stream_is_an_empty_one(self, closed):
        shell = ["sh", "-c", f'"$@" {closed}', "sh", *ROUNDEL]
        done = subprocess.run(shell, input=b"", capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")

    @pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
    def test_a_full_disk_is_reported_once(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(ROUNDEL, input=b"", stdout=full, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (1, b"roundel: No space left on device\n")

    @pytest.mark.parametrize("encoding", ["ascii", "cp437", "cp1252", "cp932"])
    def test_names_that_the_console_cannot_show_are_escaped(self, tmp_path, encoding):
        game = '[Black "Łódź"]\n[White "b"]\n\n1. e6 f4 2. e3 f6 3. g5 d6 4. e7 f5 5. c5'
        (tmp_path / "a.pgn").write_text(game, encoding="utf-8")
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        command = [*ROUNDEL, "explore", tmp_path / "a.pgn", "--games", "1"]
        done = subprocess.run(command, capture_output=True, env=environment)
        assert (done.returncode, done.stderr) == (0, b"")
        assert "Łódź".encode(encoding, "backslashreplace") in done.stdout


def test_a_seed_repeats_the_game_of_any_bots(tmp_path):
    (tmp_path / "mine.py").write_text(CHANCY["early.py"])
    words = ["--black", "random", "--white", tmp_path / "mine.py", "--size", 6, "--seed"]
    first, again, other = (run_roundel(*words, seed).stdout for seed in (1, 1, 2))
    assert "Final score" in first
    assert first == again != other
