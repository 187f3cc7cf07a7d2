"""The database, against a plain count."""

import random
import subprocess
import sys
import warnings
from collections import defaultdict

import pytest

from roundel import OthelloBoard, Player, Symmetry
from roundel._cli import main
from roundel.records import GameRecord, RecordError, RecordWarning, read_games, write_games
from roundel.study import Book, Database, opening_name
from tests.support.arena import IS_NATIVE_LINUX
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board, run_roundel

NAMES = ["bot-a", "bot-b", "bot-c", None]
KEEP_THE_START = [s for s in Symmetry if OthelloBoard().transformed(s) == OthelloBoard()]


def record(game, **details):
    return GameRecord(OthelloBoard.from_transcript(game), **details)


def random_records():
    """Games that often share their opening, turned every way. Some are unfinished."""
    rng = random.Random(1)
    for number in range(300):
        board = random_board(rng.randrange(30), rng.randrange(12))
        for _ in range(rng.choice([3, 200, 200])):
            if moves := board.get_possible_moves():
                board.apply_move(rng.choice(moves))
        black, white = rng.sample(NAMES, 2)
        result = rng.choice([-10, -2, 0, 4, 64]) if board.outcome() or number % 2 else None
        turned = board.transformed(rng.choice(KEEP_THE_START))
        yield GameRecord(turned, black=black, white=white, result=result)
    yield record(THIRTEEN_PASSES, black="bot-a", result=-20)
    yield record(f"{BLACK_MUST_PASS};h2", white="bot-a")


RECORDS = list(random_records())


def steps(game):
    """Yield each position of a game, with the move that followed."""
    board = game.board().root()
    for move in game.board().get_move_history():
        if not board.outcome():
            yield board.copy(), move
        board.apply_move(move)
    if not board.outcome():
        yield board, None


def by_position(records):
    found = defaultdict(list)
    for game in records:
        for board, move in steps(game):
            images = frozenset(board.transformed(each).to_obf() for each in Symmetry)
            found[images].append((game, board, move))
    return found


def plain_count(visits, query, player):
    """The results of each move, which is known by all the positions that it can be turned into."""
    side, results = query.current_player, defaultdict(list)
    for game, board, move in visits:
        if move and player in (None, game.black if side is Player.BLACK else game.white):
            turn = next(each for each in Symmetry if board.transformed(each) == query)
            margin = None if game.result is None else side * game.result
            results[mirror_images(query, move.transformed(turn))].append(margin)
    return {moves: tally(margins) for moves, margins in results.items()}


def mirror_images(board, move):
    return frozenset(move.transformed(s) for s in Symmetry if board.transformed(s) == board)


def tally(margins):
    known = [margin for margin in margins if margin is not None]
    counts = sum(m > 0 for m in known), known.count(0), sum(m < 0 for m in known)
    return len(margins), *counts, pytest.approx(sum(known) / len(known)) if known else None


def assert_agrees(records, queries, players):
    base, positions, rng = Database(records), by_position(records), random.Random(2)
    busiest = sorted(positions.values(), key=len, reverse=True)[:queries]
    last_games = [visits for visits in positions.values() if visits[-1][0] in records[-2:]]
    for visits in busiest + last_games:
        query = visits[0][1].transformed(rng.choice(list(Symmetry)))
        for player in players:
            rows = base.moves(query, player=player)
            found = {mirror_images(query, row.move): tuple(row[1:]) for row in rows}
            assert found == plain_count(visits, query, player)
            assert [row.games for row in rows] == sorted((row.games for row in rows), reverse=True)
            games = base.games(query, player=player)
            expected = [g for g, _, _ in visits if player in (None, g.black, g.white)]
            assert [(g.black, g.result) for g in games] == [(g.black, g.result) for g in expected]
            assert all(query in (board for board, _ in steps(game)) for game in games[:3])


def test_it_agrees_with_a_plain_count():
    assert_agrees(RECORDS, 100, [None, "bot-a"])


def test_it_agrees_with_a_plain_count_of_real_games(corpus):
    records = list(read_games(corpus / "wthor" / "WTH_1985.wtb"))[:400]
    assert_agrees(records, 40, [None, records[0].black])


def transposition():
    """Two games that begin alike, and reach one position by different orders of moves."""
    seen = {}
    for seed in range(10_000):
        board = random_board(seed, 6)
        game = board.to_transcript()
        if seen.setdefault((game[:4], board.key()), game) != game:
            return seen[game[:4], board.key()], game


def test_any_order_of_moves_finds_a_position():
    one, other = (OthelloBoard.from_transcript(game) for game in transposition())
    assert [game.board() for game in Database([one]).games(other)] == [one]


def test_all_games_come_back_as_they_were():
    base = Database(iter(RECORDS))
    assert (len(base), base.games()) == (len(RECORDS), RECORDS)


def test_paths_and_their_mistakes(tmp_path):
    write_games(tmp_path / "a.pgn", RECORDS[:3])
    write_games(tmp_path / "b.sgf", RECORDS[3:5])
    for source in (tmp_path, str(tmp_path / "*.*"), [tmp_path / "a.pgn", f"{tmp_path}/b.sgf"]):
        assert len(Database(source)) == 5
    with pytest.raises(FileNotFoundError):
        Database("missing-f5.wtb")


def test_a_game_that_is_in_two_files_counts_once(tmp_path):
    game = record("f5d6c3", black="Bot A", white="bot-b", date="2019")
    write_games(tmp_path / "a.pgn", [game, game])
    turned = record("d3c5f6", black="a bot", white="BOT-B", date="2019.05.04")
    others = [
        game.replace(date="2018"),
        game.replace(black="bot-b", white="Bot A"),
        game.replace(board=OthelloBoard.from_transcript("f5d6c5")),
    ]
    write_games(tmp_path / "b.sgf", [turned, *others])
    assert Database(tmp_path).games() == [game, game, *others]


def test_games_that_python_hashes_alike_both_count(tmp_path, monkeypatch):
    alike = iter([1, 1 + sys.hash_info.modulus])
    monkeypatch.setattr("roundel.records._given.game_hash", lambda *game: next(alike))
    write_games(tmp_path / "a.pgn", ["f5d6"])
    write_games(tmp_path / "b.pgn", ["f5f6"])
    assert len(Database(tmp_path)) == 2


def test_real_games_count_once_in_whichever_format(corpus):
    wthor = corpus / "wthor" / "WTH_1980.wtb"
    assert len(Database([wthor, corpus / "pgn" / "WTH_1980.pgn"])) == len(list(read_games(wthor)))


def test_a_transcript_stands_for_a_board():
    base, board = Database(RECORDS), OthelloBoard.from_transcript("f5d6")
    assert base.moves("F5 D6") == base.moves(board) != []
    assert base.games("f5d6") == base.games(board) != []


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        ({}, [0, 1, 2, 3, 4]),
        ({"since": 2001}, [1, 2, 3]),
        ({"until": 2001}, [0, 1]),
        ({"since": 2002, "until": 2002}, [2]),
        ({"event": "open"}, [0, 2]),
        ({"programs": False}, [0, 1, 3, 4]),
        ({"event": "open", "programs": False, "since": 2001}, []),
    ],
    ids=str,
)
def test_where(conditions, kept):
    games = [
        record("f5", date="1999", event="Club Open"),
        record("f5", date="4/5/2001", event="Cup"),
        record("f5", date="1039375735", event="OPEN", white="Program (author)"),
        record("f5", date="20240131"),
        record("f5"),
    ]
    assert Database(games).where(**conditions).games() == [games[at] for at in kept]


def test_the_programs_of_wthor_are_left_out(corpus):
    base = Database(corpus / "wthor", progress=False)
    assert (len(base), len(base.where(programs=False))) == (126_309, 126_309 - 37_226)


def test_tables_show_names_as_text():
    base = Database([record("f5d6", black="<b>$x$\x1b", result=4), record("d3c3", result=-2)])
    assert repr(base.moves(OthelloBoard.from_transcript("f5"))).splitlines() == [
        "Move  Games  Share  Won  Drawn  Lost  Points  Margin",
        "d6        1  50.0%    0      0     1    0.0%    -4.0",
        "f6        1  50.0%    1      0     0  100.0%    +2.0",
    ]
    assert "<b>$x$\\x1b" in repr(base.games())
    assert "&lt;b&gt;$x$" in base.games()._repr_html_()


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("", None),
        ("f5", None),
        ("f5f4", "Parallel"),
        ("c4c3d3c5d6", "Cow"),
        ("f5d6c3d3c4f4f6", "Stephenson"),
        ("e6f4c3c4d3d6", "Tiger"),
    ],
)
def test_an_opening_has_the_last_name_that_the_game_passed(game, name):
    assert opening_name(OthelloBoard.from_transcript(game)) == name


def test_explore(tmp_path):
    games = [record("f5d6c3", black="bot-a", result=4), record("d3c5f6", black="bot-b", result=-6)]
    write_games(path := tmp_path / "games.pgn", games)
    lines = run_roundel("explore", path, "f5", "d6", "--games", 1).stdout.splitlines()
    assert lines[:2] == ["Opening: Perpendicular.", "2 of 2 games reached this position."]
    assert lines[5].split() == ["c3", "2", "100.0%", "1", "0", "1", "50.0%", "-1.0"]
    assert lines[-1].split() == ["bot-b", "-6"]
    done = run_roundel("explore", path, "--player", "bot-aa")
    assert (done.returncode, 'did you mean "bot-a"' in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ([], 3),
        (["--since", 2001], 2),
        (["--until", 2001, "--event", "cup"], 1),
        (["--no-programs"], 2),
    ],
)
def test_explore_filters_and_counts_a_game_once(options, count, tmp_path):
    games = [
        record("f5d6", date="2000", event="Cup"),
        record("f5f6", date="2001"),
        record("f5f4", date="2002", event="Cup", black="Program (author)"),
    ]
    for name in ("a.pgn", "b.sgf"):
        write_games(tmp_path / name, games)
    assert run_roundel("explore", tmp_path, *options).stdout.startswith(f"{count} of {count} games")


def test_commands_for_the_standard_game_can_skip_games_on_other_boards(tmp_path):
    write_games(path := tmp_path / "mixed.sgf", ["f5d6", "10x10;g6", "8x8 fewest wins;f5", "f5f6"])
    wthor = tmp_path / "standard.wtb"
    for command in (["explore", path], ["convert", path, wthor]):
        done = run_roundel(*command)
        assert (done.returncode, "mixed.sgf, game 2: " in done.stderr) == (1, True)
        done = run_roundel(*command, "--skip-errors")
        assert (done.returncode, done.stderr.count("only for the standard")) == (0, 2)
    assert [game.board().to_transcript() for game in read_games(wthor)] == ["f5d6", "f5f6"]


@pytest.mark.parametrize("use", [Database, Book.build])
@pytest.mark.parametrize("name", ["mixed.sgf", "mixed.csv"])
def test_the_error_for_a_game_on_another_board_names_its_file(tmp_path, use, name):
    write_games(tmp_path / name, ["10x10;g6", "f5d6"])
    with pytest.raises(RecordError, match=f"{name}, game 1: .* only for the standard .* 10x10"):
        use(tmp_path)


@pytest.mark.parametrize(
    ("date", "year"), [("1039375735", "2002"), ("20240131", "2024"), ("1889.05.04", "1889")]
)
def test_a_game_and_its_copy_in_wthor_have_the_same_year(tmp_path, date, year):
    game = record("f5d6", date=date, result=4)
    write_games(tmp_path / "a.ggf", game)
    with pytest.warns(RecordWarning, match="dates other than a year"):
        write_games(tmp_path / "b.wtb", game)
    assert next(read_games(tmp_path / "b.wtb")).date == year
    assert Database(tmp_path).where(since=int(year), until=int(year)).games() == [game]


OUT_OF_MEMORY = """
import mmap, resource
from itertools import count, repeat
from roundel import OthelloBoard
from roundel.records import GameRecord
from roundel.study import Database

board = OthelloBoard.from_transcript({transcript!r})
game, games = GameRecord(board), lambda n: Database(repeat(game, n), progress=False)
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
# Most of the gigabyte is taken already, so that the rest runs out soon.
taken = mmap.mmap(-1, 850 << 20)
try:
    {work}
except MemoryError as error:
    print(error)
print(games(3).moves(OthelloBoard())[0].games)
"""


@pytest.mark.skipif(not IS_NATIVE_LINUX, reason="caps memory as Linux does, without QEMU")
@pytest.mark.parametrize(
    "work",
    [
        "games(10**9)",
        "Database((GameRecord(board, black=f'{n:2000}') for n in count()), progress=False)",
        "games(170_000).games()",
    ],
    ids=["the index", "the names", "an answer"],
)
def test_running_out_of_memory_is_an_error(work, monkeypatch):
    script = OUT_OF_MEMORY.format(transcript=random_board(1).to_transcript(), work=work)
    # Free-threaded Python would reserve the whole gigabyte as it starts.
    monkeypatch.setenv("MIMALLOC_ARENA_RESERVE", "0")
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=100)
    assert (done.stdout, done.stderr) == (b"there is too little memory for so many games\n3\n", b"")


def test_a_book_counts_a_game_in_two_files_once_as_a_database_does(tmp_path):
    games = ["f5d6c3d3", "f5d6c5f4", "f5f6e6f4"]
    for name in ("a.pgn", "b.sgf"):
        write_games(tmp_path / name, games)
    assert len(Database(tmp_path)) == 3
    assert Book.build(tmp_path, depth=1) == Book.build(games, depth=1)


def test_a_filter_says_how_many_games_have_a_date_that_it_cannot_read(tmp_path, capsys):
    dates = ["2024-03-05", "05/03/24", "spring", "", "2001"]
    (path := tmp_path / "a.csv").write_text("date,moves\n" + "".join(f"{d},f5\n" for d in dates))
    message = '2 games are left out, as a date such as "05/03/24" has no year'
    with pytest.warns(RecordWarning, match=message) as caught:
        assert len(Database(path).where(since=2020)) == 1
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("default")
        assert main(["explore", str(path), "--since", "2020"]) == 0
    assert message in capsys.readouterr().err
