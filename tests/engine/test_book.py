"""Books, against plain minimax. Up to depth 3 the engine's search is that too."""

import pickle
import zlib
from pathlib import Path

import pytest

from roundel import Engine, OthelloBoard, Symmetry
from roundel._engine.book import STANDARD_PATH
from roundel._engine.book.__main__ import grow
from roundel._engine.book.positions import ROW
from roundel._engine.hints import score_moves_with_book
from roundel._engine.search import best_alternative
from roundel._support.terminal import format_score
from roundel.bots import EngineBot
from roundel.records import GameTree
from roundel.study import Book
from tests.support.console import play
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board, run_roundel

PINNED = Path(__file__).parents[1] / "pinned" / "book-1.book"
PINNED_SCORES = {"d6": -1.0, "f6": -1.25}
GAMES = ["f5d6c3d3c4", "f5d6c4d3c3", "f5f6e6f4", "d3c5f6f5"]
ENGINE = Engine(threads=1, hash_mb=1)


def positions(game):
    board = game.root()
    for move in game.get_move_history():
        yield board
        board = board.after(move)
    yield board


def scores(book, transcript):
    return {row.move.notation: row.score for row in book.moves(at(transcript))}


def at(transcript):
    return OthelloBoard.from_transcript(transcript)


def naive_scores(book, board):
    """Score every move: by the book's positions where there are any, and else at depth 2."""
    inside, outside = {}, {}
    for found in ENGINE.score_moves(board, depth=2):
        child = board.after(found.move)
        if book.moves(child):
            inside[found.move] = -max(
                max(part.values(), default=-99) for part in naive_scores(book, child)
            )
        else:
            outside[found.move] = found.score
    return inside, outside


def assert_is_minimax(book, board):
    board = board.transformed(board.canonical_symmetry())
    inside, outside = naive_scores(book, board)
    found = dict(book.moves(board))
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert {move: found.pop(move) for move in inside} == inside
    assert set(found.values()) == {max(outside.values())} if outside else not found


def test_scores_are_backed_up_from_the_best_moves_out_of_the_book():
    games = [random_board(seed, 7) for seed in range(40)]
    book = Book.build(games, min_games=1, depth=2)
    boards = {board.canonical_key(): board for game in games for board in positions(game)}
    assert len(book) == len(boards) > 128
    for board in boards.values():
        assert_is_minimax(book, board)


def test_a_position_is_found_however_it_is_turned_or_reached():
    book = Book.build(GAMES[:1], min_games=1, depth=6)
    assert scores(book, GAMES[0]) == scores(book, GAMES[1]) != {}
    assert len(scores(book, "")) == 4
    assert len(set(scores(book, "").values())) == 1
    for board in positions(at(GAMES[0])):
        for symmetry in Symmetry:
            turned = {move.transformed(symmetry): score for move, score in book.moves(board)}
            assert dict(book.moves(board.transformed(symmetry))) == turned


def test_moves_and_min_games_choose_the_positions():
    assert len(Book.build(GAMES, moves=0, depth=1)) == 1
    assert len(Book.build(GAMES, moves=2, min_games=1, depth=1)) == 4
    assert len(Book.build(GAMES, min_games=4, depth=1)) == 2
    assert len(Book.build([], depth=1)) == 0
    book = Book.build(GAMES, depth=1)
    assert scores(book, GAMES[0])
    assert not scores(book, "f5f6")


def test_a_repertoire_has_all_its_variations():
    tree = GameTree("f5d6c3")
    tree.mainline()[0].add("f6").add("e6")
    lines = Book.build(["f5d6c3", "f5f6e6"], min_games=1, depth=2)
    assert Book.build(tree, min_games=1, depth=2) == lines
    assert Book.build([tree, "f5d6"], min_games=1, depth=2) == lines


def test_passes_and_the_end_of_a_game():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    book = Book.build([board.after("pass").after("h2")], min_games=1)
    assert [(row.move.is_pass, row.score) for row in book.moves(board)] == [
        (True, ENGINE.solve(board).score)
    ]
    whole = Book.build([THIRTEEN_PASSES], moves=60, min_games=1, depth=2)
    assert [bool(whole.moves(each)) for each in positions(at(THIRTEEN_PASSES))] == [
        each.outcome() is None for each in positions(at(THIRTEEN_PASSES))
    ]


def test_ctrl_c_keeps_a_sound_book_of_the_most_played(monkeypatch):
    search, turns = best_alternative, iter(range(100))

    def interrupted(*arguments, **options):
        if next(turns, None) is None:
            raise KeyboardInterrupt
        return search(*arguments, **options)

    monkeypatch.setattr("roundel._engine.book.positions.best_alternative", interrupted)
    with pytest.warns(UserWarning, match=r"interrupted: the book has \d+ of \d+ positions"):
        book = Book.build([random_board(seed, 7) for seed in range(40)], min_games=1, depth=2)
    # A position takes a search, and now and then another for the position before it.
    assert 50 < len(book) <= 100
    assert_is_minimax(book, OthelloBoard())


@pytest.mark.parametrize("board", [OthelloBoard(6), OthelloBoard(fewest_wins=True)])
def test_other_boards_are_refused(board):
    for call in (Book.read(PINNED).moves, Book.build):
        with pytest.raises(ValueError, match="a book is only for the standard 8x8 game"):
            call(board)


def test_a_book_survives_a_file_and_a_pickle(tmp_path):
    book = Book.build(GAMES, depth=3)
    book.write(tmp_path / "club.book")
    assert Book.read(tmp_path / "club.book") == pickle.loads(pickle.dumps(book)) == book
    assert book != Book.build(GAMES, depth=2)
    assert repr(book) == "<Book of 6 positions, depth 3>"


def test_the_file_of_version_1(tmp_path):
    book, pinned = Book.read(PINNED), PINNED.read_bytes()
    assert scores(book, "f5") == PINNED_SCORES
    book.write(tmp_path / "again.book")
    again = (tmp_path / "again.book").read_bytes()
    # Another zlib may pack the same rows in another way.
    assert again[:14] == pinned[:14] == b"Roundel book\n\x01"
    assert zlib.decompress(again[14:]) == zlib.decompress(pinned[14:])


def test_any_damage_is_named(tmp_path):
    good, path = PINNED.read_bytes(), tmp_path / "bad.book"
    damaged = [good + b"\0"]
    for place in range(len(good)):
        damaged += [good[:place], good[:place] + bytes([good[place] ^ 0xFF]) + good[place + 1 :]]
    for content in damaged:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"bad\.book .*(is damaged|is not a Roundel book)"):
            Book.read(path)


def test_the_standard_books_command_goes_on_where_it_stopped(tmp_path):
    (games := tmp_path / "games.txt").write_text("\n".join(GAMES))
    path, options = tmp_path / "grown.book", {"min_games": 2, "depth": 2}
    grow(path, [games], positions=30, **options)
    before = Book.read(path)
    grow(path, [games], positions=60, **options)
    after = Book.read(path)
    assert (len(before), len(after)) == (30, 60)
    old, new = ({key for key, *_ in ROW.iter_unpack(b._entries.rows)} for b in (before, after))
    assert old < new
    assert scores(after, GAMES[0])
    assert_is_minimax(after, OthelloBoard())
    with pytest.raises(ValueError, match="has depth 2"):
        grow(path, [], min_games=2, positions=60, depth=3)


def opening(bot, moves=12):
    board = OthelloBoard()
    for _ in range(moves):
        board.apply_move(bot(board))
    return board


def test_the_standard_book_is_small_and_backed_up():
    book = Book.standard()
    assert len(book) >= 30_000
    assert STANDARD_PATH.stat().st_size <= 500_000
    for board in positions(at("f5d6c3d3c4f4")):
        for move, score in book.moves(board):
            if replies := book.moves(board.after(move)):
                assert score == -replies[0].score
    # The parallel opening is known to lose several discs, and the other two to be about even.
    replies = scores(book, "f5")
    assert replies["f4"] < -3 < min(replies["d6"], replies["f6"])


def test_seeds_of_level_9_open_in_different_ways():
    lines = [opening(EngineBot(9, seed=seed)) for seed in range(12)]
    assert len({board.canonical_key() for board in lines}) >= 10
    assert opening(EngineBot(9, seed=0)).to_transcript() == lines[0].to_transcript()


@pytest.mark.parametrize(
    ("settings", "uses_book"),
    [
        ({"level": 8}, True),
        ({"time": 0.01}, True),
        ({"level": 7}, False),
        ({"depth": 5}, False),
        ({"level": 8, "book": False}, False),
    ],
)
def test_only_levels_8_to_10_use_the_book(monkeypatch, settings, uses_book):
    asked, moves = [], Book.moves
    monkeypatch.setattr(Book, "moves", lambda *both: asked.append(both) or moves(*both))
    pickle.loads(pickle.dumps(EngineBot(**settings)))(at("f5"))
    assert bool(asked) == uses_book


@pytest.mark.parametrize(("level", "slack"), [(8, 2), (10, 0.5)])
def test_a_bot_draws_only_moves_close_to_the_best(level, slack):
    for board in positions(at("f5d6c3d3c4")):
        known = dict(Book.standard().moves(board))
        bot = EngineBot(level, seed=1)
        worst, best = min(known[bot(board)] for _ in range(30)), max(known.values())
        assert worst == best or (worst >= best - slack and worst >= -slack)


@pytest.mark.parametrize("transcript", ["", "f5", "f5d6c3d3c4", "f5f6e6f4"])
def test_hints_have_the_books_scores_however_the_board_is_turned(transcript):
    def hint(board):
        return {each.move: each.score for each in score_moves_with_book(ENGINE, board, depth=4)}

    board = at(transcript)
    known, shown = Book.standard().moves(board), hint(board)
    assert sorted(shown) == sorted(board.get_possible_moves())
    assert next(iter(shown.items())) == known[0]
    assert dict(known).items() <= shown.items()
    for symmetry in Symmetry:
        turned = {move.transformed(symmetry): score for move, score in shown.items()}
        assert hint(board.transformed(symmetry)) == turned


@pytest.mark.parametrize("board", [random_board(1, 30), OthelloBoard(6)])
def test_outside_the_book_a_hint_is_a_search(board):
    found = score_moves_with_book(ENGINE, board, depth=3)
    searched = ENGINE.score_moves(board, depth=3)
    assert [(each.score, each.line) for each in found] == [(e.score, e.line) for e in searched]


def test_the_console_and_explore_show_the_books_scores(tmp_path):
    best = Book.standard().moves(at("f5"))[0]
    name, score = best.move.notation, format_score(best.score, exact=False)
    assert f"or {name}. Expect about {score} " in play("hint", board=at("f5"))[1][1]
    (games := tmp_path / "games.txt").write_text("\n".join(GAMES))
    shown = run_roundel("explore", games, "f5").stdout
    assert f"The book's scores for White: {name} {score}, " in shown
