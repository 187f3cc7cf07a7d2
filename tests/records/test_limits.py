"""Huge and endless input, with little memory."""

import gzip
import subprocess
import sys

import pytest

from roundel.records import GameTree, read_trees, write_games

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")


def run_capped(command, folder):
    """Run a shell command with 1 GB of address space, in which `roundel` is ours."""
    script = f'ulimit -v 1000000; roundel() {{ "{sys.executable}" -m roundel "$@"; }}; {command}'
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("megabytes", "message"), [(100, "there are no games"), (300, "unpacks to more than the limit")]
)
def test_a_packed_file_of_line_feeds(tmp_path, megabytes, message):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"\n" * 10**6) * megabytes)
    done = run_capped("roundel convert a.gz a.pgn", tmp_path)
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("command", ["review", "solve"])
def test_endless_standard_input(tmp_path, command):
    done = run_capped(f"yes f5d6 | roundel {command} -", tmp_path)
    assert done.returncode == 1
    assert done.stderr == "roundel: standard input: it does not fit in memory: split it\n"


@pytest.mark.parametrize("piece", ["\n", "\n\ufeff", " ", "%", '"', "[", ";", "word "])
def test_the_longest_comment_comes_back(tmp_path, piece):
    tree = GameTree("f5")
    tree.mainline()[0].comment = f"a{piece * (300_000 // len(piece))}z"
    write_games(tmp_path / "a.pgn", tree)
    assert list(read_trees(tmp_path / "a.pgn")) == [tree]
