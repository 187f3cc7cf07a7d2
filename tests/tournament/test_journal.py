"""The journal: going on after a kill, and after a late or changed hand-in."""

import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from roundel.bots import EngineBot, GreedyBot, RandomBot
from tests.support.arena import play, start_script, transcripts, wait_until
from tests.support.classroom import FIRST, write_files
from tests.support.helpers import run_roundel

PINNED = Path(__file__).parents[1] / "pinned"
RANDOM = "import random\ndef bot(board):\n    print('hm')\n"
RANDOM += "    return random.choice(board.get_possible_moves())\n"


def pairs_in(journal):
    return [
        (game["black"], game["white"])
        for game in map(json.loads, journal.read_bytes().splitlines()[1:])
    ]


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal.jsonl"


@pytest.fixture
def grade(tmp_path, journal):
    folder = write_files(tmp_path / "class", {"a.py": RANDOM, "b/bot.py": RANDOM, "c.py": FIRST})

    def grade(**options):
        bots = {path.stem: path for path in sorted(folder.iterdir())}
        return play(bots, **{"against": {"house": RandomBot()}, "journal": journal, **options})

    return grade


def test_the_same_command_goes_on_after_a_kill(tmp_path, journal):
    trap, caught = tmp_path / "trap", tmp_path / "caught"
    stuck = f"import os, time\nif os.path.exists({str(trap)!r}):\n"
    stuck += f"    open({str(caught)!r}, 'w').close()\n    time.sleep(600)\n{RANDOM}"
    write_files(tmp_path, {"class/a.py": RANDOM, "class/b.py": stuck, "trap": ""})
    words = ["tournament", "class", "--against", "random", "--games=4", "--workers=1"]
    command = [sys.executable, "-m", "roundel", *words, "--journal", journal]
    with subprocess.Popen(command, cwd=tmp_path) as running:
        wait_until(caught.exists)
        running.kill()
    trap.unlink()
    first = journal.read_bytes()
    assert pairs_in(journal) == [("a", "random")]
    resumed = run_roundel(*words, "--journal", journal, "--save=resumed.pgn", cwd=tmp_path)
    assert (journal.read_bytes().startswith(first), len(pairs_in(journal))) == (True, 8)
    seed = json.loads(first.splitlines()[0])["seed"]
    whole = run_roundel(*words[:-1], "--seed", seed, "--save=whole.pgn", cwd=tmp_path)
    reused = "Reused 1 of the 8 games from the journal.\n\n"
    assert (resumed.returncode, resumed.stdout) == (
        0,
        whole.stdout.replace("Seed", f"{reused}Seed"),
    )
    assert (tmp_path / "resumed.pgn").read_bytes() == (tmp_path / "whole.pgn").read_bytes()


def test_only_the_games_of_a_late_or_changed_hand_in_are_played(tmp_path, grade, journal):
    first = grade()
    again = grade(seed=None)
    assert (again, again.seconds, len(pairs_in(journal))) == (first, first.seconds, 6)
    write_files(tmp_path / "class", {"late.py": RANDOM, "b/data": "new", "b/__pycache__/x": ""})
    with ThreadPoolExecutor(1) as executor:
        assert grade(executor=executor) == grade(journal=None)
    assert sorted(black for black, _ in pairs_in(journal)[6:]) == ["b", "house", "house", "late"]
    (tmp_path / "class/late.py").unlink()
    (tmp_path / "class/b/data").unlink()
    assert (grade(), len(pairs_in(journal))) == (first, 10)


@pytest.mark.parametrize(
    ("change", "new_games"),
    [
        ({"games": 4}, 6),
        ({"openings": ["f5"]}, 6),
        ({"against": {"house": EngineBot(1)}}, 6),
        ({"adapter": lambda hand_in: GreedyBot()}, 6),
        ({"replay": ["a"]}, 2),
        ({"workers": 1}, 0),
    ],
)
def test_no_game_stands_that_was_played_otherwise(grade, journal, change, new_games):
    grade()
    assert grade(**change) == grade(journal=None, **change)
    assert len(pairs_in(journal)) == 6 + new_games


SCRIPT = """
import roundel, neighbour
class Bot:
    corners = {{"a1", "a8", "h1", "h8"}}
    def __call__(self, board):
        moves = board.get_possible_moves()
        return sorted(moves, key=lambda move: move.notation in self.corners)[{}]
bots = dict(own=Bot(), imported=neighbour.bot)
roundel.tournament(bots, against=dict(house=roundel.bots.EngineBot(1)), journal={!r})
"""


def test_a_function_is_known_by_its_code_in_every_run(tmp_path, journal):
    counts = []
    for index, neighbour in [(0, FIRST), (0, FIRST), (-1, FIRST), (-1, RANDOM)]:
        write_files(tmp_path, {"neighbour.py": neighbour})
        script = start_script(tmp_path, SCRIPT.format(index, str(journal)))
        assert script.communicate(timeout=100)[0] == ""
        counts.append(len(pairs_in(journal)))
    assert counts == [4, 4, 6, 8]


def test_a_journal_that_was_cut_anywhere_goes_on(grade, journal):
    expected, whole = grade(), journal.read_bytes()
    header = whole.index(b"\n")
    for length in (5, header - 1, header, len(whole) - 2, len(whole) - 1):
        journal.write_bytes(whole[:length])
        assert (grade(), len(pairs_in(journal))) == (expected, 6)


def test_a_journal_that_an_editor_has_saved_is_read(grade, journal):
    expected = grade()
    saved = b"\xef\xbb\xbf" + journal.read_bytes().replace(b"\n", b"\r\n\r\n")
    journal.write_bytes(saved)
    assert (grade(), journal.read_bytes()) == (expected, saved)


@pytest.mark.parametrize(
    ("old", "new", "options", "words"),
    [
        (b"", b"", {"seed": 2}, "played with seed=1, not 2"),
        (b"", b"", {"time_per_move": 5}, "played with time_per_move=None, not 5"),
        (b'journal": 1', b'journal": 2', {}, "version 2: it needs a newer roundel"),
        (b'{"roundel', b"name,points", {}, "is not a journal"),
        (b'"moves": ["', b'"moves": ["a1", "', {}, "line 2 of .* is damaged"),
        (b"\n", b"\r", {}, "is not a journal"),
        (b'{"black"', b"{black", {}, "line 2 of .* is damaged"),
    ],
)
def test_a_journal_that_does_not_fit_is_refused_and_left_alone(
    grade, journal, old, new, options, words
):
    grade(workers=1)
    journal.write_bytes(changed := journal.read_bytes().replace(old, new))
    with pytest.raises(ValueError, match=words):
        grade(**options)
    assert journal.read_bytes() == changed


def test_a_journal_is_no_part_of_a_hand_in(tmp_path, grade):
    with pytest.raises(ValueError, match="outside the hand-in of 'b'"):
        grade(journal=tmp_path / "class/b/journal")


def test_a_game_that_a_fixed_opponent_forfeited_is_tried_again(tmp_path, journal):
    (trap := tmp_path / "trap").touch()
    options = {"against": {"house": lambda board: trap.exists() or GreedyBot()(board)}}
    with pytest.warns(RuntimeWarning, match="fixed opponent forfeited 2"):
        play({"a": GreedyBot()}, journal=journal, **options)
    trap.unlink()
    assert play({"a": GreedyBot()}, journal=journal, **options).is_complete


def test_a_forfeit_is_played_again_unless_it_was_on_time(tmp_path, journal, monkeypatch):
    slow = "import time\ndef bot(board):\n    time.sleep(600)\n"
    write_files(tmp_path, {"slow.py": slow, "needy.py": f"import late_package\n{FIRST}"})
    bots = {name: tmp_path / f"{name}.py" for name in ("slow", "needy")}
    options = {"against": {"house": GreedyBot()}, "journal": journal, "time_per_move": 1}
    assert len(play(bots, **options).forfeits) == 4
    monkeypatch.setenv("PYTHONPATH", str(write_files(tmp_path / "lib", {"late_package.py": ""})))
    again = play(bots, **options)
    assert (again.reused, [forfeit.name for forfeit in again.forfeits]) == (2, ["slow"] * 2)


@pytest.mark.parametrize("found_by", ["course", "adapter", "PYTHONPATH"])
def test_a_mended_module_of_the_teachers_is_noticed(tmp_path, journal, monkeypatch, found_by):
    student = "import rules\nbot = lambda board: board.get_possible_moves()[rules.INDEX]\n"
    adapter = "import rules, runpy\nadapter = lambda path: runpy.run_path(str(path))['bot']\n"
    options, counts = {"against": {"house": GreedyBot()}}, []
    # The last is a copy of the project, while the one before it stays as it was.
    for project, index in [("here", 0), ("moved", 0), ("mended", -1)]:
        files = {"a.py": student, "lib/rules.py": f"INDEX = {index}", "lib/adapter.py": adapter}
        folder = write_files(tmp_path / project, files)
        if found_by == "PYTHONPATH":
            monkeypatch.setenv("PYTHONPATH", str(folder / "lib"))
        else:
            options[found_by] = folder / {"course": "lib", "adapter": "lib/adapter.py"}[found_by]
        result = play({"a": folder / "a.py"}, journal=journal, **options)
        counts.append(result.reused)
    assert (counts, result) == ([0, 2, 0], play({"a": folder / "a.py"}, **options))


def test_another_version_of_roundel_plays_again(grade, monkeypatch):
    grade()
    monkeypatch.setattr("roundel._tournament.journal.__version__", "99.0")
    assert grade().reused == 0


def test_a_replayed_game_takes_the_place_of_the_earlier_one(grade):
    grade()
    replayed = grade(replay="a")
    assert (replayed.reused, grade().seconds) == (4, replayed.seconds)
    with pytest.raises(ValueError, match="'hous', which is not one of the bots: did you mean"):
        grade(replay=["hous"])


def test_a_second_run_cannot_use_a_journal_at_the_same_time(tmp_path, grade, journal):
    trap, caught = tmp_path / "trap", tmp_path / "caught"

    def house(board):
        caught.touch()
        while trap.exists():
            time.sleep(0.02)
        return board.get_possible_moves()[0]

    trap.touch()
    limit = ["--time-per-move=600"]
    with ThreadPoolExecutor(1) as background:
        first = background.submit(grade, against={"house": house}, time_per_move=600)
        try:
            wait_until(caught.exists)
            second = run_roundel("tournament", "random", "greedy", "--journal", journal, *limit)
        finally:
            trap.unlink()
    assert (second.returncode, first.result().is_complete) == (1, True)
    assert len(pairs_in(journal)) == 6
    assert "is in use by another run" in second.stderr


@pytest.mark.parametrize(("name", "seed"), [("journal-1.jsonl", 7), ("journal-1-adapted.jsonl", 8)])
def test_a_journal_of_an_earlier_release_opens_and_loses_no_line(tmp_path, journal, name, seed):
    """Never write the pinned files again. Their games had other seeds, so none is reused."""
    write_files(tmp_path, {"a.py": RANDOM})
    shutil.copy(PINNED / name, journal)
    options = {"against": {"house": GreedyBot()}, "openings": ["f5d6"], "journal": journal}
    first, again = (play({"a": tmp_path / "a.py"}, seed=None, **options) for _ in range(2))
    assert (first.seed, first.reused, again.reused, again) == (seed, 0, 2, first)
    assert journal.read_bytes().startswith((PINNED / name).read_bytes())


def test_a_journal_with_the_fields_of_this_release_is_reused(tmp_path, journal, monkeypatch):
    """Never write the pinned file again."""
    monkeypatch.setattr("roundel._tournament.journal.__version__", "0.4.0")
    write_files(tmp_path, {"a.py": RANDOM, "house.py": FIRST, "rules.py": "EMPTY = 0\n"})
    shutil.copy(pinned := PINNED / "journal-1-course.jsonl", journal)
    options = {"against": {"house": tmp_path / "house.py"}, "course": tmp_path / "rules.py"}
    result = play(
        {"a": tmp_path / "a.py"}, openings=["f5d6"], seed=None, journal=journal, **options
    )
    stored = [json.loads(line) for line in pinned.read_bytes().splitlines()[1:]]
    assert (result.seed, result.reused, journal.read_bytes()) == (9, 2, pinned.read_bytes())
    assert [moves for _, _, moves in transcripts(result)] == [
        "f5d6" + "".join(game["moves"]).replace("pass", "") for game in stored
    ]
