"""No command destroys a file, reads its own output back, or loses its work to a signal."""

import errno
import os
import shlex
import signal
import stat
import subprocess
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pytest

from roundel import OthelloBoard
from roundel._cli import _COMMANDS, main
from roundel._cli._files import output_path
from roundel._support.runtime import Stopped, stopping_like_ctrl_c
from roundel.records import GameRecord, read_games, read_trees, write_games
from tests.support.helpers import random_board, run_roundel

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or modes")
GAMES = [GameRecord(random_board(seed, 6), black="bot-a", white=f"bot-{seed}") for seed in range(4)]
FINISHED = GameRecord(random_board(9), black="bot-z")
REVIEW = "review --depth 1 --exact-empties 0"
TOURNAMENT = "tournament --seed 1 --workers 1"


@pytest.fixture(autouse=True)
def _club(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("club").mkdir()
    write_games("club/a.pgn", GAMES[:2])
    write_games("club/b.pgn", GAMES[2:])
    write_games("old.wtb", FINISHED)
    for name in ("old.sgf", "old.sgf.bak", "old.pgn.gz", "old.csv", "old.html", "old.log"):
        Path(name).write_text(f"What {name} held")
    Path("old.obf").write_text(2 * f"XO{62 * '-'} X; C1:+64;\n")
    Path("random.html").write_text("What it held")
    Path("other.obf").write_text("What it held")
    Path("bot.py").write_text("def bot(board):\n    return board.get_possible_moves()[0]\n")


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run(line):
    """Run a command line that may end with `< FILE` or `<<< TEXT`."""
    words = shlex.split(line)
    if words[-2] == "<<<":
        return run_roundel(*words[:-2], stdin=words[-1])
    if words[-2] == "<":
        return run_roundel(*words[:-2], stdin=Path(words[-1]).read_text())
    return run_roundel(*words)


# Each command line, and the files that it replaces. One that replaces none is refused.
OVERWRITING = {
    "convert club old.sgf": ["old.sgf"],
    "convert club/a.pgn old.pgn.gz": ["old.pgn.gz"],
    "convert club old.wtb": ["old.wtb", "old.jou"],
    "convert club/a.pgn club/b.pgn": ["club/b.pgn"],
    "convert club club/a.pgn": ["club/a.pgn"],
    "convert club/a.pgn club/a.pgn --to sgf": ["club/a.pgn"],
    "convert club/a.pgn club/b.pgn club/a.pgn": [],
    f"{REVIEW} f5d6 --save old.sgf": ["old.sgf"],
    f"{REVIEW} club --save old.wtb": ["old.wtb", "old.jou"],
    f"{REVIEW} --save club/a.pgn club/b.pgn": ["club/a.pgn"],
    f"{REVIEW} club/a.pgn --save club/a.pgn": ["club/a.pgn"],
    f"{REVIEW} club --player bot-a --save club/a.pgn": ["club/a.pgn"],
    f"{REVIEW} - --save club/a.pgn < club/a.pgn": ["club/a.pgn"],
    f"{REVIEW} f5d6 --save old.html": ["old.html"],
    "report club --player bot-a --save old.html": ["old.html"],
    "puzzles old.obf --log old.log": [],
    "puzzles old.obf --save old.html": ["old.html"],
    "puzzles old.obf --count 1 --save old.obf": ["old.obf"],
    "puzzles old.obf --save other.obf": ["other.obf"],
    "play <<< 'f5\nsave old.sgf'": ["old.sgf"],
    "play <<< 'load club/a.pgn\nundo\nsave club/a.pgn'": ["club/a.pgn"],
    f"{TOURNAMENT} random greedy --save old.sgf --log old.log --standings old.csv "
    "--standings old.html": ["old.sgf", "old.log", "old.csv", "old.html"],
    f"{TOURNAMENT} random greedy --openings club --save club/a.pgn": [],
    f"{TOURNAMENT} random greedy --openings club/a.pgn --save club/a.pgn": [],
    f"{TOURNAMENT} random bot.py --log bot.py": [],
    f"{TOURNAMENT} random --against greedy --feedback .": ["random.html"],
    f"{TOURNAMENT} random greedy --course club --save club/a.pgn": [],
    "compare random greedy --games 2 --save old.sgf": ["old.sgf"],
    "compare random greedy --games 2 --journal old.log": [],
    f"{TOURNAMENT} random greedy --adapter bot.py --log bot.py": [],
    f"{TOURNAMENT} random greedy --journal old.log": [],
    f"{TOURNAMENT} random bot.py --journal bot.py": [],
}


@pytest.mark.parametrize(("line", "replaced"), OVERWRITING.items(), ids=map(ascii, OVERWRITING))
def test_no_byte_is_lost(line, replaced):
    before, done, after = files(), run(line), files()
    said = (done.stdout + done.stderr).replace(os.sep, "/")
    refused = 1 if "--journal" in line or "puzzles old.obf --log" in line else 2
    assert done.returncode == (0 if replaced else refused), said
    for name, content in before.items():
        if name in replaced:
            backup = f"{name}.2.bak" if f"{name}.bak" in before else f"{name}.bak"
            assert after[name] != content
            assert after[backup] == content
            assert f"the old {name} is kept as {backup}" in said
        else:
            assert after[name] == content
    assert len(after) == len(before) + len(replaced)


def test_those_lines_cover_every_output_of_every_command():
    for name in _COMMANDS:
        import_module(f"roundel._cli.{name}").add_arguments(parser := ArgumentParser())
        outputs = [action for action in parser._actions if action.type is output_path]
        words = {word for line in OVERWRITING if line.startswith(name) for word in line.split()}
        assert all((action.option_strings or [name])[0] in words for action in outputs), name
        assert ("--force" in parser.format_usage()) == bool(outputs), name


@pytest.mark.parametrize("line", ["convert club old.wtb", f"{REVIEW} f5d6 --save old.sgf"])
def test_force_keeps_no_copy(line):
    before = files()
    assert main([*line.split(), "--force"]) == 0
    assert files() != before
    assert files().keys() == before.keys()


def test_a_function_replaces_its_file_as_open_does():
    before = files()
    write_games("old.wtb", [FINISHED] * 4)
    assert (len(list(read_games("old.wtb"))), files().keys()) == (4, before.keys())


@pytest.mark.parametrize("source", ["club", "club/*", "**/club/*.*gf club/*.pgn"])
def test_an_output_is_not_read_back(source, capsys):
    write_games("club/c.ggf", GAMES[0])
    for _ in range(3):
        assert main(["convert", *source.split(), "club/all.sgf"]) == 0
        assert "Wrote 5 games" in capsys.readouterr().out
    assert sorted(os.listdir("club")) == ["a.pgn", "all.sgf", "b.pgn", "c.ggf"]


def test_no_copy_is_made_twice():
    for source in "ababa":
        assert main(["convert", f"club/{source}.pgn", "new.pgn"]) == 0
    backups = {name: content for name, content in files().items() if name.startswith("new.pgn.")}
    assert backups == {"new.pgn.bak": files()["club/a.pgn"], "new.pgn.2.bak": files()["club/b.pgn"]}


@posix_only
def test_a_copy_of_a_linked_file_lies_beside_it_and_stays_private():
    Path("club/b.pgn").chmod(0o600)
    Path("link.pgn").symlink_to("club/b.pgn")
    old = files()["club/b.pgn"]
    assert main(["convert", "club", "link.pgn"]) == 0
    assert Path("link.pgn").is_symlink()
    assert list(read_games("club/b.pgn")) == list(read_games("club/a.pgn"))
    assert files()["club/b.pgn.bak"] == old
    assert stat.S_IMODE(os.stat("club/b.pgn.bak").st_mode) == 0o600


@pytest.mark.parametrize("command", ["convert club {}", "review club --depth 60 --save {}"])
@pytest.mark.parametrize(
    ("output", "cause"),
    [("missing/a.sgf", "a.sgf"), ("folder.sgf", "folder.sgf"), ("folder.wtb", "folder.jou")],
)
def test_outputs_are_checked_before_the_work(command, output, cause, capsys):
    for name in ("folder.sgf", "folder.jou"):
        Path(name).mkdir()
    before = files()
    assert main(command.format(output).split()) == 1
    assert cause in capsys.readouterr().err
    assert files() == before


def test_a_tilde_after_an_equals_sign_is_the_home_folder(monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, os.path.abspath("club"))
    assert main([*REVIEW.split(), "f5d6", "--save=~/x.sgf"]) == 0
    assert [tree.record().board().to_transcript() for tree in read_trees("club/x.sgf")] == ["f5d6"]


@pytest.mark.parametrize("output", ["old.sgf", "old.pgn.gz", "old.wtb"])
def test_a_full_disk_is_an_error_that_names_the_file(output):
    resource = pytest.importorskip("resource", reason="needs a limit on the size of files")

    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    before = files()
    done = run_roundel("convert", "club", output, preexec_fn=leave_little_room)
    assert done.stderr.endswith(f"roundel: {output}: {os.strerror(errno.EFBIG)}\n")
    assert (done.returncode, files()) == (1, before)


@posix_only
@pytest.mark.parametrize("output", ["new.sgf", "two.sgf --force"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_saves_the_games_that_were_finished(name, output):
    number = getattr(signal, name)
    # The first game is solved at once, and the second would take for ever.
    games = [OthelloBoard.from_obf(random_board(1, 54).to_obf()), random_board(1, 4)]
    games[0].apply_move(games[0].get_possible_moves()[0])
    write_games("two.sgf", [GameRecord(game, black="bot-a") for game in games])
    line = f"-m roundel review two.sgf --player bot-a --depth 60 --threads 1 --save {output}"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stdout=subprocess.PIPE,
        # The tests may have been started with the signal ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        try:
            assert any(row.startswith(b"  1  Black") for row in process.stdout)
            process.send_signal(number)
            assert process.wait(60) == 128 + number
        finally:
            process.kill()
    saved = list(read_trees(output.split()[0]))
    assert [tree.record().board() for tree in saved] == games[: 1 if output == "new.sgf" else 2]
    assert saved[0].mainline()[-1].score is not None


@posix_only
def test_a_second_signal_does_not_stop_the_saving_and_nohup_is_obeyed():
    steps = []

    def command():
        try:
            signal.raise_signal(signal.SIGHUP)
            steps.append("worked")
            signal.raise_signal(signal.SIGTERM)
            steps.append("worked on")
        finally:
            signal.raise_signal(signal.SIGTERM)
            steps.append("saved")

    previous = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with pytest.raises(Stopped), stopping_like_ctrl_c():
            command()
    finally:
        signal.signal(signal.SIGHUP, previous)
    assert (steps, signal.getsignal(signal.SIGTERM)) == (["worked", "saved"], signal.SIG_DFL)


def test_a_kept_wthor_file_has_its_names():
    for source in ("club/a.pgn", "club/b.pgn"):
        assert main(["convert", source, "old.wtb"]) == 0
    assert [game.black for game in read_games("old.wtb.bak")] == ["bot-z"]
    assert {game.black for game in read_games("old.wtb.2.bak")} == {"bot-a"}
