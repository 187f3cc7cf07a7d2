"""A saved game goes back where it came from, and the rest of its file stays whole."""

import gzip
import os
import random
from pathlib import Path

import pytest

from roundel import Engine, OthelloBoard
from roundel._cli import main
from roundel.records import GameRecord, GameTree, read_games, read_trees, write_games
from tests.support.console import play
from tests.support.helpers import random_board
from tests.support.reading import LONG, transcripts

pytestmark = pytest.mark.filterwarnings("ignore::roundel.records.RecordWarning")

REVIEW = ["review", "--depth", "1", "--exact-empties", "0", "--threads", "1"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_console(name, number, move):
    return play(f"load {name} {number}", "undo", move, f"save {name}")[1][-2]


def by_study_board(name, number, move):
    pytest.importorskip("anywidget", reason="the widget needs the notebook extra")
    from roundel.notebook import StudyWidget

    widget = StudyWidget(name, engine=Engine(threads=1, hash_mb=1))
    widget._model._act({"action": "offered", "index": number - 1})
    last = widget.tree.mainline()[-1]
    last.remove()
    last.parent.add(move).promote()
    widget._on_message(widget, {"action": "save", "name": name}, [])
    widget.close()
    return widget.get_state()["_scene"]["notice"]


def club(rng, count):
    """Unfinished games that open with f5, as WTHOR has them. Some are in the file twice."""
    trees = []
    for _ in range(count):
        board = OthelloBoard.from_transcript("f5")
        for _ in range(rng.randrange(2, 7)):
            board.apply_move(rng.choice(board.get_possible_moves()))
        name, result = f"bot-{rng.randrange(3)} é", 2 * rng.randrange(-9, 9)
        tree = GameTree(GameRecord(board, black=name, white="bot-z", date="2020", result=result))
        if rng.random() < 0.5:
            tree.root.add("c4").comment = "Or this"
        trees += [tree] * rng.choice([1, 1, 2])
    return trees


@pytest.mark.parametrize("edit", [by_console, by_study_board])
@pytest.mark.parametrize("suffix", ["pgn", "sgf", "quarry", "ggf", "csv", "txt", "wtb", "pgn.gz"])
def test_all_other_games_come_back_unchanged(edit, suffix):
    for seed in range(8):
        rng, name = random.Random(seed), f"club-{seed}.{suffix}"
        write_games(name, club(rng, 5), format="sgf-quarry" if suffix == "quarry" else None)
        for _ in range(2):
            before = list(read_trees(name))
            at = rng.randrange(len(before))
            board = before[at].mainline()[-2].board()
            board.apply_move(rng.choice(board.get_possible_moves()))
            said = edit(name, at + 1, board.last_move.notation)
            after = list(read_trees(name))
            assert f"as game {at + 1} of {len(before)}" in said
            saved, old = after.pop(at).record(), before.pop(at).record()
            assert (saved.board().to_transcript(), saved.black) == (
                board.to_transcript(),
                old.black,
            )
            assert after == before


@pytest.mark.parametrize("options", ["--game 3", "--last 2", "--player bot-1", "--all --force"])
@pytest.mark.parametrize("suffix", ["pgn", "sgf", "ggf"])
def test_a_review_goes_into_the_games_of_its_own_file(options, suffix):
    records = [GameRecord(random_board(seed, 6), black=f"bot-{seed % 3}") for seed in range(6)]
    write_games(name := f"club.{suffix}", records)
    assert main([*REVIEW, name, *options.split(), "--save", name]) == 0
    reviewed = {"--game": [2], "--last": [4, 5], "--player": [1, 4], "--all": range(6)}
    trees = list(read_trees(name))
    assert [tree.record() for tree in trees] == records
    scored = [at for at, tree in enumerate(trees) if tree.mainline()[0].score is not None]
    assert scored == list(reviewed[options.split()[0]])
    assert Path(f"{name}.bak").exists() == ("--force" not in options)


# The text before the second game, that game, and the text after it.
FILES = {
    "a.pgn": (
        'Club night\n[Black "a"]\n1. f5 $14 *\n\n',
        '[Black "b"]\n1. c4 e3 *',
        '\n\n[Black "c"]\n1. a1 *\n',
    ),
    "no-tags.pgn": ("1. f5 {Usual} d6 *\n\nGame 2\n", "1. c4 e3", "\n\nGame 3\n1. d3! c5\n"),
    "a.sgf": ("Title\n(;GM[2];B[fe]CR[aa])\n", "(;GM[2];B[cd];W[ec])", "\n(;GM[1];B[aa])"),
    "a.ggf": ("2 (;GM[Othello]KM[0.5]B[f5];)", "(;GM[Othello]B[c4]W[e3];)", "\n"),
    "a.csv": ("\ufeffNr;Moves;Winner\r\n1;F5;-1\r\n", "2;c4e3;-1", "\r\n3;bye;\r\n4;d3;1"),
    "a.txt": ("# Openings\nf5d6   Perpendicular\n", "c4e3", "\nd3c3   Diagonal\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_other_byte_stays(name):
    before, own, after = (part.encode() for part in FILES[name])
    Path(name).write_bytes(before + own + after)
    play(f"load {name} 2", "f6", f"save {name}")
    data = Path(name).read_bytes()
    assert (data[: len(before)], data[-len(after) :]) == (before, after)
    assert transcripts(read_games(name, on_error="skip"))[1] == "c4e3f6"
    own_now = {"a.csv": b"2;c4e3f6;-1", "a.sgf": b";B[ff]"}.get(name, b"f6")
    assert own_now in data[len(before) : -len(after)]


@pytest.mark.parametrize("name", FILES)
def test_another_game_is_added_once_at_the_end(name):
    Path(name).write_bytes(old := "".join(FILES[name]).encode())
    games = transcripts(read_games(name, on_error="skip"))
    play("e6", f"save {name}", "f4", f"save {name}", "undo", "d6", f"save {name}")
    assert Path(name).read_bytes().startswith(old.rstrip())
    assert transcripts(read_games(name, on_error="skip")) == [*games, "e6d6"]
    assert [copy.read_bytes() for copy in Path().glob("*.bak")] == [old]


def test_a_new_game_leaves_the_year_and_the_scores_of_a_wthor_file():
    headers = {"TheoreticalScore": "30", "TheoreticalDepth": "24"}
    old = GameRecord(
        GameTree(LONG).record().board(), black="a", date="1999", result=-64, headers=headers
    )
    write_games("a.wtb", [old] * 2)
    write_games("new.pgn", GameRecord(OthelloBoard.from_transcript("f5"), white="b", date="2020"))
    said = play("load new.pgn", "save a.wtb")[1][2]
    *others, new = read_games("a.wtb")
    assert (others, new.white, "another date than the file's" in said) == ([old] * 2, "b", True)
    Path("a.jou").unlink()
    assert "tables of names are missing" in play("save a.wtb")[1][1]


def test_a_file_in_an_older_encoding_becomes_unicode():
    Path("a.sgf").write_bytes("(;GM[2]CA[windows-1251]PB[Лось];B[f5])".encode("cp1251"))
    play("c4", "save a.sgf")
    assert Path("a.sgf").read_bytes().startswith("(;GM[2]CA[UTF-8]PB[Лось];B[f5])".encode())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pgn", b'[Black "a"]\n1. f5 *\n\n[Black "b', "would not stay apart"),
        ("a.txt", b"f5\nd6\nc3\nd3\n", "would not stay apart"),
        ("a.pgn", '[Black "ł"]\n1. f5 *\n{ł'.encode()[:-1], "is left as it is"),
        ("a.pgn.gz", gzip.compress(b"f5d6\n" * 9)[:-9], "cannot be read or unpacked"),
        ("a.json", b'{"position": {"moves": []}}', "JSON cannot be written"),
        ("a.png", b"\x89PNG\0\0", "no file of games"),
        ("a.wtb", b"milk", "no WTHOR file"),
        ("a.zip", b"", "only .gz"),
    ],
    ids=lambda value: ascii(value)[:16],
)
def test_a_file_that_would_not_stay_whole_is_left_alone(name, data, cause):
    Path(name).write_bytes(data)
    assert cause in play("c4", f"save {name}")[1][2]
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {name: data}


@pytest.mark.parametrize("edit", [by_console, by_study_board])
def test_a_recorded_result_outlives_another_main_line(edit):
    write_games("a.pgn", [GameRecord(OthelloBoard.from_transcript("f5d6"), result=16)] * 2)
    said = edit("a.pgn", 1, "f6")
    game = next(read_games("a.pgn"))
    assert (game.result, game.headers) == (None, {"RecordedResult": "+16"})
    assert "its result of +16 goes into the header RecordedResult" in said


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("a.txt", "f5d6   Perpendicular", "Perpendicular"),
        ("a.txt", "Round one: f5! {Good} d6", "Round one"),
        ("a.csv", "id,moves\n1,f5 {good} d6 (usual)", "good usual"),
    ],
)
def test_the_words_beside_a_transcript_do_not_go_in_silence(name, text, lost):
    Path(name).write_text(text)
    assert f'is saved without "{lost}"' in by_console(name, 1, "f6")


def test_only_the_cells_that_differ_are_written_anew():
    start = random_board(1, 9)
    first, second = (move.notation for move in start.get_possible_moves()[:2])
    table = f'moves,,,start,margin,note\n{{}},u,v,{start.to_obf()},{{}},"a,b"\n'
    Path("a.csv").write_text(table.format(first, "+4"))
    assert "its result of +4 is not in this file" in by_console("a.csv", 1, second)
    assert Path("a.csv").read_text() == table.format(second, "")


def test_a_save_that_changes_nothing_does_not_use_up_the_copy():
    Path("a.txt").write_bytes(b"f5d6\nd3\n")
    play("load a.txt", "save a.txt", "undo", "save a.txt")
    assert Path("a.txt.bak").read_bytes() == b"f5d6\nd3\n"


def test_the_title_of_the_next_game_is_not_this_one_s_result():
    Path("a.txt").write_text(text := "a - b 1-0\n1. f5! d6 *\n\nGames 1-10\n1. d3 c3\n")
    play("load a.txt", "save a.txt")
    assert (Path("a.txt").read_text(), next(read_games("a.txt")).result) == (text, None)


def test_the_console_says_which_notes_undo_has_taken():
    write_games("a.pgn", GameTree("1. f5 d6 (1... f6) 2. c3"))
    replies = play("load a.pgn", "undo", "save a.pgn", "undo", "save a.pgn")[1]
    assert ["variations on the moves that were undone" in replies[at] for at in (3, 5)] == [0, 1]


def test_a_review_of_its_own_output_as_standard_input(monkeypatch):
    write_games("a.pgn", games := ["f5d6", "c4e3", "d3c3"])
    with open("a.pgn") as stream:
        monkeypatch.setattr("sys.stdin", stream)
        # Windows cannot replace a file that is open.
        status = main([*REVIEW, "-", "--game", "2", "--save", "a.pgn", "--force"])
    assert (transcripts(read_games("a.pgn")), status) == (games, int(os.name == "nt"))


def test_a_game_that_changed_on_disk_is_kept_beside_ours():
    write_games("a.sgf", ["f5d6", "c4"])
    theirs = GameTree("f5d6")
    theirs.mainline()[0].comment = "Theirs"

    def change_the_file(board):
        write_games("a.sgf", [theirs, "c4"])
        return "d3"

    said = play("load a.sgf", "c3", "save a.sgf", "save a.sgf", white=change_the_file)[1]
    assert ["this one is added at the end" in each for each in said[3:5]] == [True, False]
    assert list(map(str, read_trees("a.sgf"))) == [str(theirs), "1. c4", "1. f5 d6 2. c3 d3"]
