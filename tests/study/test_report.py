"""A report's counts beside a plain recount, and where games leave a repertoire."""

import random

import pytest

from roundel import OthelloBoard, Player, Symmetry, review
from roundel.records import GameRecord, GameTree, read_games, write_games
from roundel.study import deviations, report
from tests.support.helpers import assert_obeys_ctrl_c, random_board

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
ME = "Ada Bot"


def game(moves, side=Player.WHITE, result=None, turn=Symmetry.IDENTITY):
    board = OthelloBoard.from_transcript(moves).transformed(turn)
    names = (ME, "Other") if side is Player.BLACK else ("Other", ME)
    return GameRecord(board, black=names[0], white=names[1], result=result)


def images(moves):
    """The ways to draw a position, by turning its rows."""
    rows, found = OthelloBoard.from_transcript(moves).to_rows(), []
    for _ in range(4):
        rows = [list(row) for row in zip(*rows[::-1], strict=True)]
        found += [rows, rows[::-1]]
    return found


def assert_recounts(found, games):
    for line in found.lines:
        moves, name = line.board.to_transcript(), line.side.name.lower()
        margins = [
            None if each.result is None else each.result * line.side
            for each in games
            if getattr(each, name) == found.player
            and images(each.board().to_transcript()[: len(moves)])[0] in images(moves)
        ]
        known = [margin for margin in margins if margin is not None]
        results = sum(m > 0 for m in known), sum(m == 0 for m in known), sum(m < 0 for m in known)
        assert (line.games, line.wins, line.draws, line.losses) == (len(margins), *results)
        assert line.margin == (pytest.approx(sum(known) / len(known)) if known else None)


def test_usual_lines_are_listed_where_they_branch_and_end():
    games = [
        game("f5d6c3d3c4f4c5", result=10),
        game("f5d6c4d3c3f4f6", result=-4, turn=Symmetry.ROTATE_180),
        game("f5d6c3d3c4f4f6", result=0, turn=Symmetry.FLIP_DIAGONAL),
        game("f5f6e6f4e3"),
        game("f5f6e6f4g5", result=-2),
        game("f5f4", result=2),
        game("f5d6", Player.BLACK, 8),
        GameRecord(OthelloBoard.from_transcript("f5f4"), black="Other"),
    ]
    found = report(games, player="ada")
    assert (found.player, found.games) == (ME, 7)
    assert [(line.side, line.board.to_transcript(), line.games) for line in found.lines] == [
        (Player.BLACK, "", 1),
        (Player.WHITE, "", 6),
        (Player.WHITE, "f5d6", 3),
        (Player.WHITE, "f5d6c3d3c4f4f6", 2),
        (Player.WHITE, "f5f6e6f4", 2),
    ]
    assert_recounts(found, games)
    rows = [" ".join(row.split()) for row in str(found).splitlines()]
    assert "f5 d6 Perpendicular 3 1 1 1 50% -2.0" in rows


def test_a_real_players_counts(corpus):
    games = list(read_games(corpus / "wthor" / "WTH_2019.wtb"))
    name = random.Random(0).choice(games).black
    own = [each for each in games if name in (each.black, each.white)][:20]
    found = report(own, player=name)
    assert len(found.lines) > 2
    assert_recounts(found, own)


def test_losses_are_those_of_the_reviews_by_thirds():
    games = [GameRecord(random_board(seed, size=4), black=ME) for seed in range(12)]
    moves = [move for each in games for move in review(each).moves]
    for third, phase in enumerate(report(games, player=ME).phases):
        own, others = (
            [m.loss for m in moves if m.player is side and (m.number - 1) // 4 == third]
            for side in Player
        )
        assert phase[1:] == (sum(own), sum(others), sum(loss >= 6 for loss in own))
        assert phase.loss > 0


def test_a_fault_comes_back_however_the_board_is_turned():
    games = [
        game(f"{START};f1h1c5b4a1"),
        game(f"{START};a1", turn=Symmetry.ROTATE_90),
        game(f"{START};h1"),
        game(f"{START};f1h1c5b4a1", Player.BLACK),
    ]
    [fault] = report(games, player=ME, workers=2).repeated
    assert fault.board == OthelloBoard.from_obf(START)
    assert [move.notation for move in (*fault.moves, fault.best)] == ["f1", "a1", "h1"]
    assert (fault.loss, fault.reached) == (4, 3)


def test_a_game_in_two_files_counts_once(tmp_path):
    for name in ("a.pgn", "b.sgf"):
        write_games(tmp_path / name, game("f5d6"))
    assert report(tmp_path, player=ME).games == 1


def test_a_surname_that_two_have_is_refused():
    games = [game("f5"), game("f5").replace(white="Bot, Eve")]
    with pytest.raises(ValueError, match='2 players are named "bot": give "Ada Bot" or "Bot, Eve"'):
        report(games, player="bot")
    assert report([*games, game("f5").replace(white="Bot")], player="bot").player == "Bot"


def test_a_report_obeys_ctrl_c():
    games = [GameRecord(random_board(seed), black=ME) for seed in range(500)]
    assert_obeys_ctrl_c(lambda: report(games, player=ME), after=0.5)


LINES = GameTree("1. f5 d6 (1... f4? 2. e3 f6) 2. c3 (2. c4 d3 3. c3 b5) d3 3. c4 f4")


@pytest.mark.parametrize(
    ("moves", "number", "move", "expected", "left_by"),
    [
        ("f5f6e6", 2, "f6", "d6", Player.WHITE),
        ("f5f4e3f6", 2, "f4", "d6", Player.WHITE),
        ("f5d6c5f4", 3, "c5", "c3 c4", Player.BLACK),
        ("f5d6c4d3c3b3", 6, "b3", "f4 b5", Player.WHITE),
        ("f5d6c3d3c4b5b4", 7, "b4", "", None),
        ("f5d6c3", 4, None, "d3", None),
        ("e6d6", 2, "d6", "f4", Player.WHITE),
    ],
)
def test_where_a_game_leaves_the_repertoire(moves, number, move, expected, left_by):
    [found] = deviations(game(moves), LINES, player="ada")
    assert (found.number, found.move and found.move.notation) == (number, move)
    assert (" ".join(each.notation for each in found.expected), found.left_by) == (
        expected,
        left_by,
    )
    assert moves.startswith(found.board.to_transcript())


def test_a_game_can_come_back_into_the_repertoire():
    [found] = deviations(game("f5d6c4d3c3b5"), "f5d6c3d3c4f4", player=ME)
    assert (found.number, found.left_by) == (6, Player.WHITE)


def test_a_line_that_names_the_player_is_for_that_colour(tmp_path):
    write_games(path := tmp_path / "lines.pgn", [game("f5d6c3"), game("f5f6", Player.BLACK)])
    games = [game("f5f6e6"), game("f5d6c3", Player.BLACK)]
    found = report(games, player=ME, repertoire=path)
    assert [(each.number, each.left_by) for each in found.deviations] == [(2, Player.WHITE)] * 2
    assert "The player left it in 1 of 1 game, and the opponent in 0." in str(found)
    assert "The player left it in 0 of 1 game, and the opponent in 1." in str(found)


@pytest.mark.filterwarnings("ignore:.*variations are not kept")
def test_a_repertoire_in_the_folder_of_games_is_no_game(tmp_path):
    write_games(tmp_path / "club.pgn", game("f5f6"))
    lines = GameTree(game("f5d6c3"))
    lines.mainline()[1].add("c5")
    write_games(tmp_path / "lines.pgn", lines)
    assert report(tmp_path, player=ME, repertoire=tmp_path / "lines.pgn").games == 1


@pytest.mark.parametrize("size", [4, 6, (4, 6), 8, 10, 16])
def test_a_game_on_any_board_counts_once_however_another_file_turns_it(size, tmp_path):
    boards = [random_board(seed, 9, size, fewest) for seed in (1, 2) for fewest in (False, True)]
    games = [GameRecord(board, black=ME) for board in boards]
    turns = [Symmetry.ROTATE_180] + [Symmetry.FLIP_DIAGONAL] * isinstance(size, int)
    for number, board in enumerate(boards):
        write_games(tmp_path / f"a{number}.pgn", games[number])
        turned = [GameRecord(board.transformed(turn), black=ME) for turn in turns]
        write_games(tmp_path / f"b{number}.pgn", turned)
    assert [each.game for each in deviations(tmp_path, GameTree(), player=ME)] == games


def test_a_surname_in_a_repertoire_gives_its_colour():
    lines = GameTree(game("f5d6").replace(white="bot"))
    found = deviations([game("f5f6"), game("f5f6", Player.BLACK)], lines, player=ME)
    assert [(each.number, each.left_by) for each in found] == [(2, Player.WHITE), (1, None)]


def test_games_that_left_by_the_same_move_share_a_row():
    games = [game("f5d6c5"), game("f5f4"), game("f5f6", turn=Symmetry.ROTATE_180), game("f5f6")]
    games += [game("f5f6"), game("f5f6"), game("f5d6c3d3"), game("f5", Player.BLACK)]
    games = [
        each.replace(black=f"B{n}") for n, each in zip("0123021", games, strict=False)
    ] + games[-1:]
    found = report(games, player=ME, repertoire=GameTree(game("f5d6c3")))
    assert [" ".join(row.split()) for row in str(found).splitlines()[-10:]] == [
        "The repertoire with Black",
        "It has no lines for these games.",
        "",
        "The repertoire with White",
        "The player left it in 5 of 7 games, and the opponent in 1.",
        "After Played Left by Repertoire Games Against",
        "f5 2. f6 player d6 4 B2 (2); B3; B0",
        "f5 2. f4 player d6 1 B1",
        "f5 d6 3. c5 opponent c3 1 B0",
        "f5 d6 c3 4. d3 ends here 1 B1",
    ]
