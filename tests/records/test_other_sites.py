"""Games as other sites and people write them, read alike by every way in."""

import json
import re
import shutil
from pathlib import Path

import pytest

from roundel import OthelloBoard, Player
from roundel._cli import main
from roundel.records import (
    GameTree,
    RecordError,
    RecordWarning,
    parse_games,
    read_games,
    read_trees,
)
from tests.support.console import play
from tests.support.reading import LONG, SHORT, read_with_warnings, squares, transcripts

pytestmark = pytest.mark.filterwarnings("error")

# Black has all 13 discs.
SGF_MOVES = "".join(f";{'BW'[ply % 2]}[{square}]" for ply, square in enumerate(squares(SHORT)))
PGN_MOVES = f"1. {' '.join(squares(SHORT))}"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "printed", "details"),
    [
        ("1. c4 {Turned} e3 2. f6! {Sharp} *", "1. c4 {Turned} 1... e3 2. f6! {Sharp}", {}),
        ("1. c4 e3 (1... c3 2. d3) 2. f6 *", "1. c4 e3 (1... c3 2. d3) 2. f6", {}),
        ("c4 {Turned} e3 f6?", "1. c4 {Turned} 1... e3 2. f6?", {}),
        ("1. c4 e3 40-24", "1. c4 e3", {"result": 16}),
        ("1. c4! e3 40-24", "1. c4! e3", {"result": 16}),
        ("(;FF[4]PB[a]SZ[8];B[cd];W[ec])", "1. c4 e3", {"black": "a"}),
        ("(;FF[4]SZ[8];B[cd];W[resign])", "1. c4", {"headers": {"RE": "B+Resign"}}),
        ("(;FF[4]RE[B];B[cd];W[resign])", "1. c4", {"headers": {"RE": "B"}}),
        (
            "(;GaMe[2]PlayerWhite[b];Black[cd]Comment[Hm];White[ec])",
            "1. c4 {Hm} 1... e3",
            {"white": "b"},
        ),
        ('[Size "10"]\n[Result "0-100"]\n1. g6', '[BoardSize "10x10"]\n1. g6', {"result": -100}),
        ('[Size "12"]\n1. h7 80-60', '[BoardSize "12x12"]\n1. h7', {"result": 20}),
        ('[Result "60-40"]\n1. c4', "1. c4", {"result": None, "headers": {"Result": "60-40"}}),
        (
            f"(;FF[4]GM[2]EV[Casual AntiOthello game]RE[0-1]{SGF_MOVES})",
            str(GameTree(f"8x8 fewest wins;{SHORT}")),
            {"event": "Casual AntiOthello game"},
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_every_way_in_gives_the_same_tree(text, printed, details):
    Path("game").write_text(text)
    assert main(["convert", "game", "converted.sgf"]) == 0
    play("load game", "save saved.sgf")
    for tree in (GameTree(text), *read_trees(["game", "converted.sgf", "saved.sgf"])):
        assert str(tree) == printed
        assert {name: getattr(tree.record(), name) for name in details} == details
    main_line = GameTree(printed).record().board().to_transcript()
    assert OthelloBoard.from_transcript(text).to_transcript() == main_line


@pytest.mark.parametrize("text", ["1. f5 {Usual} d6", "f5 {Usual} d6", "6x6;c2 {Usual} b2"])
def test_a_record_says_that_it_lacks_the_comments(text):
    assert "comments on single moves are not kept" in read_with_warnings(text)[1]


def test_a_semicolon_between_loose_moves_begins_no_comment():
    assert transcripts(read_with_warnings("1. f5 {Usual} d6; 2. c3; d3")[0]) == ["f5d6c3d3"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. f5 d6 (1... f6) 2. a1", "move 3: a1 flips nothing"),
        ("(;GM[2]IP[8/8/8/3Pp3/3pP3/8/8/8[Pp] w - - 0 1];B[cd])", "its start is in IP"),
        ("(;GM[2]IP[8/8/8/3Pp3/3pP3/8/8/8 w];B[cd])", "its start is in IP"),
        (json.dumps([{"moves": ["f5", "d6", "c3", "d3"]}] * 3), "it is JSON"),
        (json.dumps({"games": [{"moves": LONG}] * 99}, indent=1), "it is JSON"),
        (f'{{"moves": "{LONG}"}}\n' * 3, "it is JSON"),
        ('a\tevent\tmoves\n1\t"\tf5d6\n2\t"\tf5f6\n', 'line 2): its quote (") takes in the games'),
        ('a,moves,event\n1,f5d6,"\n2,f5f6,"\n', 'line 2): its quote (") takes in the games'),
        ('a,moves,event\n1,f5d6,"\n', 'line 2): its row cannot be read: a quote (") is never'),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_not_read_gets_one_error_that_names_the_form(text, cause):
    with pytest.raises(RecordError, match=re.escape(cause)):
        list(parse_games(text))
    games, warnings = read_with_warnings(text, on_error="skip")
    assert (games, len(warnings.splitlines())) == ([], 1)


def test_a_cell_may_still_have_several_lines():
    [game] = parse_games('event,moves,note\n"Club\nnight",f5d6,"a,b\nc,d"')
    assert (game.event, game.headers) == ("Club\nnight", {"note": "a,b\nc,d"})


def test_a_file_that_is_cut_inside_a_character_keeps_its_names():
    whole = '[Black "Koło Żubr"]\n1. f5 *\n\n[Black "Koł'.encode()
    [game], warnings = read_with_warnings(whole[:-1], on_error="skip")
    assert (game.black, "skipped the bytes, game 2" in warnings) == ("Koło Żubr", True)


def stating(winner):
    """The finished game in each format, said to be won by this side."""
    score, letter = ("1-0", "B") if winner is Player.BLACK else ("0-1", "W")
    ggf = SGF_MOVES.replace(";", "")
    return [
        f'[Result "{score}"]\n{PGN_MOVES}',
        f'[Black "a"]\n{PGN_MOVES} {score}',
        f"{PGN_MOVES} {score}",
        f"{SHORT} {score}",
        *(
            f"(;GM[2]RE[{text}]{SGF_MOVES})"
            for text in (score, letter, f"{letter}+", f"{letter}+R")
        ),
        f"(;GM[Othello]RE[{winner}]{ggf};)",
        f"(;GM[Othello]RE[{64 * winner:+}:r]{ggf};)",
        f"result,moves\n{score},{SHORT}",
        f"result,moves\n{winner.value},{SHORT}",
        f"margin,Winner,moves\n64,{winner},{SHORT}",
        f"black,white,winner,moves\nw,b,{'w' if winner is Player.BLACK else 'b'},{SHORT}",
    ]


@pytest.mark.parametrize(("right", "wrong"), list(zip(*map(stating, Player), strict=True)), ids=len)
def test_a_winner_that_the_board_contradicts_gets_a_warning(right, wrong):
    assert transcripts(parse_games(right)) == [SHORT]
    if "moves\n" not in wrong:
        with pytest.warns(RecordWarning, match="moves end with"):
            GameTree(wrong)
    games, warning = read_with_warnings(wrong)
    assert (transcripts(games), "moves end with Black 13, White 0" in warning) == ([SHORT], True)


@pytest.mark.parametrize(
    "text",
    [
        f"(;GM[2]RE[W+Time]{SGF_MOVES})",
        f'[Result "0-1"]\n[Termination "time forfeit"]\n{PGN_MOVES}',
        '[Result "0-1"]\n1. f5',
    ],
)
def test_a_winner_that_is_explained_gets_none(text):
    assert len(list(parse_games(text))) == 1


def test_a_score_after_a_transcript_is_checked_but_not_kept():
    assert next(parse_games(f"{SHORT} 64-0")).result is None
    assert "has the wrong winner" in read_with_warnings(f"{SHORT} 0-64")[1]


def test_a_remark_in_parentheses_is_no_variation():
    assert "variations" not in read_with_warnings("f5 d6! c3 (the Tiger)")[1]


def test_copies_are_read_only_if_one_is_the_only_input():
    Path("club").mkdir()
    for name, text in {"a.txt": "f5", "a.txt.bak": "c4", "a.txt.2.bak": "d3"}.items():
        Path("club", name).write_text(text)
    for inputs in ("club", "club/*", sorted(Path("club").iterdir())):
        assert transcripts(read_games(inputs)) == ["f5"]
    assert transcripts(read_games(shutil.make_archive("club", "zip", "club"))) == ["f5"]
    assert transcripts(read_games(["club/a.txt.bak"])) == ["c4"]
    with pytest.raises(FileNotFoundError, match="only read if it is the only input"):
        read_games("club/*.bak")
