"""BookBot, and the console's game from a book or from a balanced opening."""

import pickle
from collections import Counter

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, play_game
from roundel.bots import BookBot, GreedyBot, RandomBot
from roundel.records import GameRecord, GameTree, write_games
from roundel.study import Book, Database, balanced_opening
from tests.support.helpers import random_board, run_roundel

board = OthelloBoard.from_transcript
GAMES = [
    *[GameRecord(board("f5d6"), white="Bot A")] * 3,
    GameRecord(board("d3c3"), white="Bot A"),
    *[GameRecord(board("f5f4"), black="Bot A", white="bot-b")] * 4,
]


def answers(bot, position, times=400):
    return Counter(bot(position).notation for _ in range(times))


def repertoire():
    tree = GameTree("f5d6c3d3")
    tree.mainline()[0].add("f6")
    return tree


def test_a_player_is_copied_as_often_as_they_played():
    drawn = answers(BookBot(Database(GAMES), GreedyBot(), player="a bot", seed=1), board("f5"))
    assert (set(drawn), 270 < drawn["d6"] < 330) == ({"d6", "f6"}, True)
    assert 170 < answers(BookBot(Database(GAMES), GreedyBot(), seed=1), board("f5"))["f4"] < 230


@pytest.mark.parametrize("slack", [0, 2, 64])
def test_a_book_is_played_within_its_slack(slack):
    known = Book.standard().moves(board("f5"))
    expected = {move.notation for move, score in known if known[0].score - score <= slack}
    bot = BookBot(Book.standard(), GreedyBot(), slack=slack, seed=1)
    assert set(answers(bot, board("f5"), 60)) == expected


@pytest.mark.parametrize(
    ("game", "moves"),
    [("", {"f5"}), ("f5", {"d6", "f6"}), ("d3", {"c5", "c3"}), ("e6f4c3", {"c4"})],
)
def test_a_repertoire_is_played_however_the_game_is_turned(game, moves):
    assert set(answers(BookBot(repertoire(), GreedyBot(), seed=1), board(game), 40)) == moves


def test_then_the_other_bot_plays_with_the_clock():
    times = []

    def then(position, time_left, game_time_left):
        times.append((time_left, game_time_left))
        return "e3"

    bot = BookBot(repertoire(), then)
    assert (bot(board("f5f4"), 2, game_time_left=50), times) == (OthelloMove("e3"), [(2, 50)])


@pytest.mark.parametrize(("size", "fewest_wins"), [((4, 6), False), (10, True)])
def test_other_boards_have_trees_but_no_book_or_database(size, fewest_wins):
    line = random_board(1, 6, size, fewest_wins)
    bot = BookBot(GameTree(line), RandomBot(1))
    assert play_game(bot, bot, board=line.root()).get_move_history()[:6] == line.get_move_history()
    for source in (Book.standard(), Database(GAMES)):
        with pytest.raises(ValueError, match="8x8"):
            BookBot(source, GreedyBot())(line)


def test_a_pickle_goes_on_with_the_same_draws():
    bot = BookBot(repertoire(), GreedyBot(), seed=5)
    bot(board("f5"))
    twin = pickle.loads(pickle.dumps(bot))
    assert [twin(board("f5")) for _ in range(20)] == [bot(board("f5")) for _ in range(20)]


def test_a_wrong_player_is_refused_at_once():
    with pytest.raises(ValueError, match='did you mean "bot-b"'):
        BookBot(Database(GAMES), GreedyBot(), player="bot-bb")
    with pytest.raises(ValueError, match="needs a Database"):
        BookBot(repertoire(), GreedyBot(), player="bot-b")


@pytest.mark.parametrize(("size", "discs"), [(8, 12), (6, 10)])
def test_a_balanced_opening_is_even_and_set_up(size, discs):
    boards = [balanced_opening(size, seed=seed) for seed in range(5)]
    assert len({each.key() for each in boards}) == 5
    assert balanced_opening(size, seed=0) == boards[0]
    for each in boards:
        assert (size * size - len(each.empty_squares()), each.get_move_history()) == (discs, [])
        assert abs(Engine(threads=1, hash_mb=1).search(each, depth=6).score) <= 2


@pytest.mark.parametrize(
    ("options", "typed", "reply"),
    [(["club.pgn", "--player", "bot-b"], "f5", "f4"), (["lines.sgf"], "c4", "e3")],
)
def test_the_console_plays_from_a_book(options, typed, reply, tmp_path):
    write_games(tmp_path / "club.pgn", GAMES)
    write_games(tmp_path / "lines.sgf", GameTree("f5d6"))
    done = run_roundel("--white", "greedy", "--book", *options, stdin=f"{typed}\n", cwd=tmp_path)
    assert (f", or {reply}." in done.stdout, done.stderr) == (True, "")


def test_the_console_starts_from_a_balanced_opening():
    shown = run_roundel("--opening", "balanced", "--seed", 3).stdout
    assert str(balanced_opening(seed=3)) in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--book", "standard"], "needs a bot"),
        (["--player", "bot-a"], "needs --book"),
        (["--white", "greedy", "--book", "standard", "--size", 6], "8x8"),
    ],
)
def test_the_console_refuses_a_book_that_it_cannot_use(options, cause):
    done = run_roundel(*options)
    assert (done.stdout, cause in done.stderr) == ("", True)


@pytest.mark.parametrize("own_seed", [None, 1])
def test_an_environments_seed_also_fixes_the_play_after_the_book(own_seed):
    pytest.importorskip("gymnasium")
    pytest.importorskip("pettingzoo")
    from roundel.env import VersusEnv

    game = VersusEnv(BookBot(GameTree("f5d6"), RandomBot(seed=1), seed=own_seed))

    def episode(seed):
        game.reset(seed=seed)
        while not game.board.is_finished():
            game.step(game.board.get_possible_moves()[0])
        return game.board.to_transcript()

    assert episode(1) == episode(1) != episode(2)
