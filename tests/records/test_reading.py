"""What each format's reader keeps, and what it refuses."""

import re
import struct
from pathlib import Path

import pytest

from roundel import IllegalMoveError, OthelloBoard, OthelloMove, Player
from roundel.records import RecordError, RecordWarning, parse_games, read_games, read_problems
from tests.support.helpers import BLACK_MUST_PASS, DRAW_WITH_EMPTY_SQUARES

pytestmark = pytest.mark.filterwarnings("error", "ignore:.* are not kept")

GAMES = Path(__file__).parent / "games"
WIPEOUT = "e6f4e3f6g5d6e7f5c5"
WHITE_FIRST = OthelloBoard().to_obf()[:-1] + "O;e3f3"
USUAL = "BO[8 ---------------------------O*------*O--------------------------- *]"


def moves(records):
    return [record.board().to_transcript() for record in records]


def details(record):
    return record.black, record.white, record.event, record.date, record.result, record.headers


def test_ggf():
    first, second, third = records = list(read_games(GAMES / "club.ggf"))
    assert moves(records) == [WIPEOUT, "f5d6", WHITE_FIRST]
    headers = {"PC": "Club", "RB": "1500.5", "TY": "s8"}
    assert details(first) == ("Équipe noire", "bot-b", None, "2020.02.03_19:00:00.CET", 64, headers)
    assert first.board().is_finished()
    assert (second.result, second.headers["RE"], second.headers["KM"]) == (
        -8.5,
        "-8.500:r",
        "-0.500",
    )
    assert details(third) == (None, None, None, None, None, {})


def test_sgf_in_both_dialects():
    first, second = records = list(read_games(GAMES / "club.sgf"))
    assert moves(records) == [WIPEOUT, WHITE_FIRST]
    assert details(first) == ("Équipe noire", "bot [b]", None, "2020-02-03", 13, {})
    assert (second.result, second.headers) == (None, {"RE": "W+Resign"})


def test_sgf_set_up_by_rectangles_and_its_own_character_set():
    text = "(;GM[2]CA[Shift_JIS]PB[表]AB[aa:ba]AW[ca]AE[aa];B[da])"
    [record] = parse_games(text.encode("shift_jis"))
    assert (record.black, record.board().root().to_obf()[:4]) == ("表", "-XO-")
    assert list(parse_games(text.encode())) == [record]


def test_pgn():
    first, second = records = list(read_games(GAMES / "club.pgn"))
    assert moves(records) == [WIPEOUT, WHITE_FIRST]
    assert details(first) == (
        "bot-a",
        'bot "b"',
        "Soirée du club",
        "2020.02.03",
        13,
        {"Round": "1"},
    )
    assert details(second) == ("bot-b", None, None, None, None, {"Result": "0-1"})


@pytest.mark.parametrize(
    ("result", "margin", "expected"),
    [
        ("1-0", "3.5", (3.5, {})),
        ("*", "-3", (-3, {})),
        ("0-1", "4", (None, {"Result": "0-1", "Margin": "4"})),
        ("20-44", "24", (-24, {"Margin": "24"})),
        ("1-0", "wide", (None, {"Result": "1-0", "Margin": "wide"})),
    ],
)
def test_a_margin_in_pgn_never_overrules_the_result(result, margin, expected):
    [record] = parse_games(f'[Result "{result}"]\n[Margin "{margin}"]\n1. f5')
    assert (record.result, record.headers) == expected


def test_pgn_games_without_moves_or_blank_lines():
    text = '[Black "a"]\n[Black "b"] [White "c"] 1. f5 33-31\n[Black "d"]\n1. c4 {\n[sic] }\n'
    records = list(parse_games(text))
    assert moves(records) == ["", "f5", "c4"]
    assert [(record.black, record.result) for record in records] == [
        ("a", None),
        ("b", 2),
        ("d", None),
    ]


def test_pgn_files_joined_without_a_line_end():
    text = '[Event "a"]\n1. f5 d6 1-0'
    assert list(parse_games(2 * text)) == 2 * list(parse_games(text))


def test_a_line_of_a_comment_may_look_like_a_tag():
    text = '[Event "a"]\n1. f5 {As in\n[Event "b"]\nlast year} d6\n[Event "c"]\n1. c4 {Turned}'
    assert [(game.event, *moves([game])) for game in parse_games(text)] == [
        ("a", "f5d6"),
        ("c", "c4"),
    ]


def test_sgf_with_white_space_wherever_it_may_be():
    [record] = parse_games("(\n; FF [ 4 ]\tGM\n[2] PB [bot-a] ( ; B [ f5 ] ;\nW [d6] ) )")
    assert (record.black, moves([record])) == ("bot-a", ["f5d6"])


@pytest.mark.parametrize("spelling", ["", "tt", "PA", "pass", "@@@@"])
def test_a_pass_in_sgf(spelling):
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    discs = [
        "".join(f"[{OthelloMove(at).notation}]" for at in board.discs(side)) for side in Player
    ]
    [record] = parse_games(f"(;GM[2]AB{discs[0]}AW{discs[1]};B[{spelling}];W[h2])")
    assert record.board().get_move_history() == [OthelloMove.PASS, OthelloMove("h2")]


def test_csv():
    first, second = records = list(read_games(GAMES / "club.csv"))
    assert moves(records) == [WIPEOUT, "f5d6"]
    assert details(first) == ("Équipe noire", "bot, b", None, "2020-02-03", 64, {"id": "1"})
    assert second.result is None


@pytest.mark.parametrize(
    "text",
    [
        "Games, 2020,\n,,\nid,Moves,note\n1,f5d6c3d3,A1\n,,\n2,c4e3,\n",
        "sep=;\nid;transcript\n1;f5 d6 c3 d3\n2;c4,e3",
        'id\tMove list\n1\t"f5d6\nc3d3"\nid\tMove list\n2\tc4e3',
        "moves,opening_moves,game_moves\n4,f5d6,f5d6c3d3\n2,c4e3,c4e3",
        "```\nid , moves\n1 , f5d6c3d3 \n2 , c4e3\n```",
        "Nr,Partie\n1,f5d6c3d3\n2,c4e3",
        'moves\n"f5d6c3d3"\n"c4e3"',
        "17,1,f5d6c3d3\n18,-1,c4e3",
    ],
)
def test_layouts_of_a_table(text):
    assert moves(parse_games(text)) == ["f5d6c3d3", "c4e3"]


def test_spaces_around_cells_are_dropped():
    [record] = parse_games("black , moves\n bot-a , f5d6")
    assert record.black == "bot-a"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("# none yet\n\n", []),
        ("f5d6\nc4e3\n", ["f5d6", "c4e3"]),
        ("2\n// openings\nf5d6   Perpendicular\nf5f6   Diagonal", ["f5d6", "f5f6"]),
        ("Round A1\nf5d6\nRound B2\nf5f6", ["f5d6", "f5f6"]),
        ("1. f5 d6\n2. c4 d3\n3. c3", ["f5d6c4d3c3"]),
        ("f5\n\nd6\n\nc3\n", ["f5d6c3"]),
        ("f5\nd6\nc3\nd3\nc4", ["f5d6c3d3c4"]),
        ("f5\nd6\n\nc4\ne3", ["f5d6", "c4e3"]),
        ("f5d6\nc4\nd3", ["f5d6", "c4", "d3"]),
        ("F5f6\tDiagonal\nF5f6E6\tA, B\nF5f4\tParallel line", ["f5f6", "f5f6e6", "f5f4"]),
        ("[37, 43]\n[26, 20]", ["f5d6", "c4e3"]),
        ("Black,White\nf5,d6\nc3,d3", ["f5d6c3d3"]),
        ("Game 1\n1. f5 d6\n2. c3\n\nGame 2\n1. f5 f6\n2. e6", ["f5d6c3", "f5f6e6"]),
        ("\n".join(re.findall(".{1,40}", DRAW_WITH_EMPTY_SQUARES)), [DRAW_WITH_EMPTY_SQUARES]),
    ],
)
def test_lists_and_games_over_several_lines(text, expected):
    assert moves(parse_games(text)) == expected


@pytest.mark.parametrize(
    "text", ["f5d6\nc3d9", "f5d6\ni5j6", "f5 d6\nc", "1. f5 d6\n2. c3 d3\n3. i4 f4\n"]
)
def test_a_slip_on_a_later_line_gives_no_shorter_game(text):
    with pytest.raises(RecordError, match=r"game 1 \(line 1\): move"):
        next(parse_games(text))


def wthor(games, *, count=None, size=8, names=0):
    """A file made from the specification, without the writer."""
    count = len(games) if count is None else count
    header = bytes([20, 20, 2, 3]) + struct.pack("<IHH4B", count, names, 1999, size, 0, 24, 0)
    rows = (struct.pack("<3H2B", 1, 2, 0, 40, 33) + bytes(game).ljust(60, b"\0") for game in games)
    return header + b"".join(rows)


def table(names, width):
    return wthor([], names=len(names)) + b"".join(name.ljust(width, b"\0") for name in names)


@pytest.mark.parametrize("names", [("WTHOR.JOU", "WTHOR.TRN"), ("wth.jou", "Club.Trn")])
def test_wthor(tmp_path, names):
    (tmp_path / "club.WTB").write_bytes(wthor([[56, 64, 33]]))
    (tmp_path / names[0]).write_bytes(table([b"???", b"bot-a", b"bot-b"], 20))
    (tmp_path / names[1]).write_bytes(table([b"Other", b"Soir\xe9e"], 26))
    [record] = read_games(tmp_path / "club.WTB")
    headers = {"TheoreticalScore": "33", "TheoreticalDepth": "24"}
    assert details(record) == ("bot-b", None, "Soirée", "1999", 16, headers)
    assert moves([record]) == ["f5d6c3"]


def test_wthor_survives_missing_names(tmp_path):
    (tmp_path / "club.wtb").write_bytes(wthor([[56], [56]]))
    (tmp_path / "WTHOR.JOU").write_bytes(table([b"???"], 20))
    with pytest.warns(RecordWarning) as caught:
        assert [record.black for record in read_games(tmp_path / "club.wtb")] == [None, None]
    players, events = (str(warning.message) for warning in caught)
    assert "(WTHOR.JOU) is too short" in players
    assert "(WTHOR.TRN) is not beside it" in events
    assert caught[0].filename == __file__


REFUSED = [
    (wthor([[56, 44]]), "game 1: move 2: d4 is taken"),
    (wthor([[56, 0, 64]]), "move 2: byte 0 is not a square"),
    (wthor([[56, 69]]), "move 2: byte 69"),
    (wthor([[56]]).replace(bytes([40, 33]), bytes([65, 33])), "65 discs is above 64"),
    (wthor([[56]], size=10), "size 10"),
    (wthor([], count=2**32 - 1), "cut short"),
    (wthor([[56]], count=0), "more games than the 0"),
    (wthor([[56]])[:-1], "cut short in game 1"),
    (wthor([])[:9], "cut short in its header"),
    (table([b"???"], 20), "table of names"),
    ("(;GM[Othello]TY[5]B[f5];)", "no board of size 5"),
    (f"(;GM[Othello]TY[88]{USUAL};)", "size 88"),
    ("(;GM[Othello]BO[10 -- *];)", "it ends after 3 signs; give 100"),
    ("(;GM[Othello]TY[8r18]B[f5];)", "random start"),
    ("(;GM[Amazons]B[f5];)", '"Amazons", not Othello'),
    ("(;GM[Othello]B[f5]B[d6];)", "move 2: Black plays d6, but White is to move"),
    ("(;GM[Othello]B[f5]W[PA];)", "move 2: White cannot pass"),
    ("(;GM[Othello]B[f5]W[d9];)", 'move 2: "d9" is not a square'),
    ("(;GM[Othello]B[f5]V[d6];)", "move 2: V is neither B nor W"),
    ("(;GM[Othello]B[f5])W[d6];)", "comes after its closing"),
    ("(;GM[Othello]B[f5]W[d6]", "cut short"),
    (f"(;GM[Othello]PB[a{USUAL};)", "damaged"),
    ("(;GM[1]SZ[19];B[pd])", "Othello is 2"),
    ("(;FF[4];B[aa])", "a1 flips nothing"),
    ("(;FF[4]PB[a])", "names no game"),
    ("(;GM[2]SZ[18];B[cb])", "no board of size 18"),
    ("(;GM[2];B[f5];AB[a1];W[d6])", "changes the board"),
    ("(;GM[2];B[f5];X[d6])", "neither B nor W"),
    ("(;GM[2]AB[z9])", "in its set-up"),
    ("(;GM[2]" + "(;" * 1001 + ")" * 1002, "limit of 1000"),
    ('[Variant "hexagonal"]\n1. f5', 'its Variant is "hexagonal"'),
    ('[BoardSize "9"]\n1. f5', "no board of size 9"),
    ('[Event "Chess"]\n1. e4 e5', "move 1: e4 is taken"),
    ('[FEN "4k3/8/8/8/8/8/8/4K3 w - - 0 1"]\n*', "not an 8x8 Othello position"),
    ('[Event "a"]\n[Black "b]\n1. f5', "is not a tag"),
    ('[Event "a"]\n1. f5 {d6 2. c3', 'no closing "}"'),
    ('[Event "a"]\n1. f5 (d6 2. c3', 'no closing ")"'),
    ('[Event "a"]\n1. f5 d6 2. c 1-0', 'move 3: "c"'),
    ("id,moves\n1,f5,d6", "3 cells, but there are 2 columns"),
    ("id,moves\nf5d6c3d3\n1,f5d6c3d3c4", "column 'moves' has no moves"),
    ('id,moves\n1,"f5d6', "row cannot be read"),
    ("Dear club,\nno games this week.", "holds no games"),
    (f"{BLACK_MUST_PASS}; H2:+4;", "holds problems"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither WTHOR nor text"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(RecordError, match=re.escape(cause)):
        next(parse_games(content))


def test_an_error_names_file_game_line_and_move(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("Title\nf5d6\nd3d4d5\n")
    with pytest.raises(RecordError) as caught:
        list(read_games(path))
    place = f"{path}, game 2 (line 3)"
    assert str(caught.value) == f"{place}: move 2: d4 is taken; c3, e3 and c5 are possible"
    assert isinstance(caught.value.__cause__, IllegalMoveError)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("(;GM[Othello]B[f5]W[d6];)", "(;GM[Othello]B[f5]W[d"),
        ("(;GM[Othello]B[f5]W[d6];)", "GM[Othello]B[f5]W[d6];)"),
        ("(;GM[2];B[f5];W[d6])", "(;GM[2]C[never closed;B[f5"),
        ("(;PB[a]GM[2];B[f5];W[d6])", "(;GM[2](;B[f5]"),
        ("(;GM[2];B[f5];W[d6])", "(;GM[2]C[" + "x" * 1_000_000 + "])"),
        ('[Event "a"]\nf5 d6', '[Event "b"]\nf5 {d6'),
        ("f5d6", "f5d9"),
        ("f5d6", "f5j6"),
        ("f5d6", f"{BLACK_MUST_PASS}; PS:+4;"),
        ("id,moves\n1,f5d6", '2,"f5"d6'),
    ],
    ids=lambda text: text[:24],
)
def test_skipping_keeps_every_other_game(good, bad):
    with pytest.warns(RecordWarning, match="skipped the text, game 2") as caught:
        assert moves(parse_games(f"{good}\n{bad}\n{good}", on_error="skip")) == ["f5d6"] * 2
    assert [warning.filename for warning in caught] == [__file__]


def test_wrong_arguments_fail_at_the_call(tmp_path):
    for missing in (tmp_path / "none.ggf", ""):
        with pytest.raises(FileNotFoundError):
            read_games(missing)
    with pytest.raises(ValueError, match="format must be one of"):
        parse_games("f5", format="doc")
    with pytest.raises(ValueError, match="on_error"):
        parse_games("f5", on_error="ignore")
    with pytest.raises(TypeError, match="text"):
        parse_games(GAMES / "club.txt")


@pytest.mark.parametrize("format", ["ggf", "SGF", "pgn", "csv", "wthor"])
def test_a_named_format_is_not_guessed(format):
    with pytest.raises(RecordError):
        list(parse_games("Nothing but a long line of text", format=format))


def test_problems():
    unscored, scored = read_problems(GAMES / "club.obf")
    assert (unscored.board.to_obf(), unscored.scores) == (BLACK_MUST_PASS, {})
    assert (scored.board.current_player, scored.scores) == (Player.BLACK, {OthelloMove("c1"): 64})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (BLACK_MUST_PASS[1:], "is not a position"),
        (f"{BLACK_MUST_PASS}; H2:+4;", "h2 flips nothing"),
        (f"{BLACK_MUST_PASS}; PS:+66;", "not a move and its score"),
        (f"{BLACK_MUST_PASS}; PS:+2; PS:+4", "two scores"),
        (f"{BLACK_MUST_PASS} PS:+2", "must come between"),
    ],
)
def test_wrong_problems(tmp_path, line, cause):
    path = tmp_path / "a.obf"
    path.write_text(f"Title\n{line}\n{BLACK_MUST_PASS}; PS:-2;")
    with pytest.raises(RecordError, match=rf"a.obf, problem 1 \(line 2\): .*{cause}"):
        list(read_problems(path))
    with pytest.warns(RecordWarning):
        [problem] = read_problems(path, on_error="skip")
    assert problem.scores == {OthelloMove.PASS: -2}
