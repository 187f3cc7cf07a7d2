"""The journal: going on after a kill, and after a late or changed hand-in."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from roundel.bots import EngineBot, GreedyBot, RandomBot
from tests.support.arena import play, start_script, transcripts, wait_until
from tests.support.classroom import FIRST, write_files
from tests.support.helpers import run_roundel

PINNED = Path(__file__).parents[1] / "pinned" / "journal-1.jsonl"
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
    folder = write_files(tmp_path / "class", {"a.py": RANDOM, "b/bot.py": RANDOM, "c.py": "1 / 0"})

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
    assert (resumed.returncode, resumed.stdout) == (0, whole.stdout)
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


def test_a_journal_of_version_1_opens(tmp_path, journal):
    """Never write the pinned file again. Its times show that no game was played anew."""
    write_files(tmp_path, {"a.py": RANDOM, "b/bot.py": "def bot(board):\n    return 1 / 0\n"})
    shutil.copy(PINNED, journal)
    bots = {"a": tmp_path / "a.py", "b": tmp_path / "b"}
    result = play(
        bots, against={"house": GreedyBot()}, openings=["f5d6"], seed=None, journal=journal
    )
    assert journal.read_bytes() == PINNED.read_bytes()
    stored = [json.loads(line) for line in PINNED.read_bytes().splitlines()[1:]]
    assert [moves for _, _, moves in transcripts(result)] == [
        "f5d6" + "".join(game["moves"]).replace("pass", "") for game in stored
    ]
    assert (result.seed, result.seconds["a"][0]) == (7, stored[0]["seconds"]["a"])
    assert [forfeit.reason for forfeit in result.forfeits] == [
        "raised ZeroDivisionError: division by zero"
    ] * 2
