"""Real files. These tests skip unless ROUNDEL_CORPUS names their folder."""

import pytest

from roundel import OthelloBoard, OthelloMove, Player
from roundel.records import read_games, read_problems, write_games

pytestmark = pytest.mark.filterwarnings("error")

COUNTS = {
    "ggf": [8, 1, 12, 1, 3],
    "pgn": [12, 160, 1, 1],
    "sgf": [1, 1],
    "transcripts": [1, 1, 500, 1],
    "xot": [3623],
}


def files(folder):
    return sorted(folder.iterdir(), key=lambda path: path.name)


def test_every_finished_wthor_game_replays_to_its_score(corpus):
    games = unfinished = 0
    for path in corpus.glob("wthor/*.wtb"):
        for record in read_games(path):
            games += 1
            if outcome := record.board().outcome():
                assert outcome.margin == record.result, (path, record)
            else:
                unfinished += 1
    assert games == 126_309
    assert 350 < unfinished < 450


@pytest.mark.parametrize("folder", COUNTS)
def test_every_game_reads_and_survives_each_full_format(corpus, tmp_path, folder):
    found = [list(read_games(path)) for path in files(corpus / folder)]
    assert [len(games) for games in found] == COUNTS[folder]
    games = [game for games in found for game in games[:200]]
    for name in ("a.ggf", "a.sgf", "a.pgn"):
        write_games(tmp_path / name, games)
        assert list(read_games(tmp_path / name)) == games


@pytest.mark.parametrize(("pgn", "year"), [("WTHOR-1977", 1977), ("WTH_1980", 1980)])
def test_wthor_agrees_with_other_peoples_conversions(corpus, pgn, year):
    def essentials(path):
        games = read_games(corpus / path)
        return [(game.board().get_move_history(), game.result, game.date) for game in games]

    assert essentials(f"pgn/{pgn}.pgn") == essentials(f"wthor/WTH_{year}.wtb")


def test_wthor_is_written_back_whole(corpus, tmp_path):
    games = list(read_games(corpus / "wthor/WTH_1986.wtb"))
    write_games(tmp_path / "a.wtb", games)
    assert list(read_games(tmp_path / "a.wtb")) == games


def test_online_games_have_their_stated_winners(corpus):
    for record in read_games(corpus / "transcripts/online-games.csv"):
        assert (record.board().outcome().winner or 0) == int(record.headers["winner"])


def test_pasted_games(corpus):
    paths = [path for path in files(corpus / "transcripts") if path.suffix == ".txt"]
    boards = [OthelloBoard.from_transcript(path.read_bytes()) for path in paths]
    assert [len(board.to_transcript()) // 2 for board in boards] == [59, 57, 14]


def test_a_last_pass_is_kept(corpus):
    board = list(read_games(corpus / "ggf/quoted.ggf"))[1].board()
    moves = " ".join(move.notation for move in board.get_possible_moves())
    assert (board.current_player, moves) == (Player.WHITE, "a1 g1 b2 c2 d2 e2 g2 g3 g4 h5 f6 g6 g7")


def test_every_problem_scores_its_legal_moves(corpus):
    found = [list(read_problems(path)) for path in files(corpus / "obf")]
    assert [len(problems) for problems in found] == [19, 20, 20, 20, 21, 311]
    zebra = found.pop(4)
    for problem in (problem for problems in found for problem in problems):
        assert sorted(problem.scores) == problem.board.get_possible_moves()
    assert [problem.board for problem in zebra[1:]] == [problem.board for problem in found[2]]
    assert found[1][0].scores[OthelloMove("h5")] == 6
