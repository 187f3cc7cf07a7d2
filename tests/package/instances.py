"""One value of each public class. They equal the pinned pickles, so they must not change."""

import io
from pathlib import Path

import numpy as np

import roundel
from roundel import OthelloBoard, OthelloMove, Player, batch, bots, records, study
from roundel.controller import OthelloController
from roundel.env import OthelloEnv, versus
from roundel.notebook import BoardWidget, StudyWidget, TrainerWidget
from tests.support.helpers import BLACK_MUST_PASS
from tests.support.models import knows_nothing

F5, D6 = OthelloMove("f5"), OthelloMove("d6")
SHORTEST_GAME = "e6f4e3f6g5d6e7f5c5"


def board():
    return OthelloBoard.from_transcript("f5d6")


def record():
    game = OthelloBoard.from_transcript(f"{BLACK_MUST_PASS};h2")
    details = {"event": "Club", "date": "2024", "result": 2, "headers": {"Round": "1"}}
    return records.GameRecord(game, black="bot-a", white="bot-b", **details)


def tree():
    game = records.GameTree(records.GameRecord(board(), black="bot-a", event="Club"))
    node = game.mainline()[0].add("f6")
    node.comment, node.score, node.seconds = "The Diagonal", -0.5, 12
    return game


def database():
    return study.Database([record(), "f5d6"])


def reviewed_move():
    return roundel.ReviewedMove(1, Player.BLACK, F5, -1.5, 0.5, False, (F5, D6))


def deviation():
    return study.Deviation(record(), Player.BLACK, OthelloBoard(), D6, (F5,), Player.BLACK)


def line():
    return study.Line(Player.BLACK, board(), 2, 1, 0, 1, 3.0)


def phase():
    return study.Phase("end", 6.5, 2.0, 1)


def repeated_fault():
    return study.RepeatedFault(board(), (D6, D6), F5, 4.0, 3)


def standing():
    return roundel.Standing("bot-a", 1.0, 1, 0, 0, 0, 1600.0, 1400.0, 1800.0)


def forfeit():
    return roundel.Forfeit(0, "bot-b", "ran out of time", "")


def batch_and_step():
    """One game that has just ended, and started again."""
    games = batch.OthelloBatch(1, seed=1)
    steps = [games.step([SHORTEST_GAME[at : at + 2]]) for at in range(0, len(SHORTEST_GAME), 2)]
    games.step(["f5"])
    games.random_actions()
    return games, steps[-1]


def samples():
    seen = batch.to_observation(board()), batch.to_legal_mask(board())
    move, game = np.int64(18), np.int64(7)
    result, margin, score = np.float32([1, 4, 0.5])
    row = (*seen, move, result, margin, np.int8(1), game, score)
    return batch.Samples(*(np.array([column]) for column in row))


def environment():
    env = OthelloEnv(render_mode="ansi")
    env.reset()
    env.step("f5")
    return env


def against_a_bot():
    env = versus(bots.GreedyBot(), play_as=Player.BLACK, render_mode="ansi")
    env.reset()
    env.step("f5")
    return env


EXAMPLES = {
    "Analysis": lambda: roundel.Analysis(F5, 0.5, False, (F5, D6), 2, 17, 0.25),
    "BoardDirection": lambda: roundel.BoardDirection(-1, 0),
    "BoardPosition": lambda: roundel.BoardPosition(2, 3),
    "CircleGame": lambda: roundel.CircleGame(9, turn=25),
    "CircleResult": lambda: roundel.CircleResult(32, 5),
    "Comparison": lambda: roundel.Comparison(1.0, 0.25, 1.0, [record()], [forfeit()], 5),
    "Engine": lambda: roundel.Engine(threads=1, hash_mb=2),
    "FlipSet": lambda: roundel.FlipSet(roundel.BoardDirection(1, 0), 2),
    "Forfeit": forfeit,
    "IllegalMoveError": lambda: roundel.IllegalMoveError("d4 is taken"),
    "InvalidMoveError": lambda: roundel.InvalidMoveError("z9 is not a move"),
    "OthelloBoard": lambda: record().board(),
    "OthelloMove": lambda: board().get_move_history()[-1],
    "OthelloView": lambda: roundel.OthelloView(board()),
    "Outcome": lambda: roundel.Outcome(Player.BLACK, 13, 0, 64),
    "Player": lambda: Player.WHITE,
    "PlayerSummary": lambda: roundel.PlayerSummary(4, 0.5, 1, 0, 1, 15.5),
    "Review": lambda: roundel.Review((reviewed_move(),), "f5", "bot-a", "bot-b"),
    "ReviewedMove": reviewed_move,
    "SquareSet": lambda: roundel.SquareSet(["a1", "d3", "h8"]),
    "Standing": standing,
    "Symmetry": lambda: roundel.Symmetry.ROTATE_90,
    "TournamentResult": lambda: roundel.TournamentResult(
        [standing()], [record()], [forfeit()], {"bot-a": {0: "hello"}}, 5, 1, True
    ),
    "batch.MatchResult": lambda: batch.MatchResult(1.0, 0.25, 1.0, [record()], 1),
    "batch.OthelloBatch": lambda: batch_and_step()[0],
    "batch.PositionScores": lambda: batch.PositionScores(samples().scores, samples().moves),
    "batch.Samples": samples,
    "batch.SearchResult": lambda: batch.SearchResult(
        samples().moves, samples().legal_mask / np.float32(5), samples().scores
    ),
    "batch.Step": lambda: batch_and_step()[1],
    "batch.Transition": lambda: batch.advance(samples().observations, samples().moves),
    "bots.BookBot": lambda: bots.BookBot(database(), bots.GreedyBot(), player="bot-a"),
    "bots.EngineBot": lambda: bots.EngineBot(3, time=1, threads=2),
    "bots.ExternalEngineError": lambda: bots.ExternalEngineError("it died"),
    "bots.GreedyBot": bots.GreedyBot,
    "bots.GtpBot": lambda: bots.GtpBot(["an-engine", "-l", "3"], timeout=5),
    "bots.MctsBot": lambda: bots.MctsBot(50, time=1),
    "bots.ModelBot": lambda: bots.ModelBot(knows_nothing, simulations=2),
    "bots.NBoardBot": lambda: bots.NBoardBot("an-engine", depth=4, cwd="folder"),
    "bots.RandomBot": lambda: bots.RandomBot(seed=1),
    "controller.OthelloController": lambda: OthelloController(io.StringIO(), io.StringIO()),
    "env.OthelloEnv": environment,
    "env.VersusEnv": against_a_bot,
    "notebook.BoardWidget": BoardWidget,
    "notebook.StudyWidget": StudyWidget,
    "notebook.TrainerWidget": lambda: TrainerWidget(tree()),
    "records.GameNode": lambda: tree().mainline()[0].children[1],
    "records.GameRecord": record,
    "records.GameTree": tree,
    "records.Problem": lambda: records.Problem(OthelloBoard(), {F5: 0}),
    "records.RecordError": lambda: records.RecordError("game 1 is damaged"),
    "records.RecordWarning": lambda: records.RecordWarning("game 1 was skipped"),
    "study.Attempt": lambda: study.Attempt(records.Problem(board(), {}, record()), D6, False, 4),
    "study.Book": lambda: study.Book.read(Path(__file__).parents[1] / "pinned" / "book-1.book"),
    "study.BookMove": lambda: study.BookMove(F5, 0.5),
    "study.Database": database,
    "study.Deviation": deviation,
    "study.GameTable": lambda: database().games(board()),
    "study.Line": line,
    "study.MoveStats": lambda: study.MoveStats(F5, 3, 1, 0, 1, 2.0),
    "study.MoveTable": lambda: database().moves(OthelloBoard()),
    "study.Phase": phase,
    "study.RepeatedFault": repeated_fault,
    "study.Report": lambda: study.Report(
        "bot-a", 2, (line(),), (phase(),), (repeated_fault(),), (deviation(),)
    ),
}
