"""The work of test_stress.py, which runs this module for each job and expects no output."""

import contextlib
import dataclasses
import inspect
import io
import math
import pickle
import random
import re
import reprlib
import resource
import sys
import warnings
from enum import Enum
from pathlib import Path

from roundel import OthelloBoard, batch, records
from roundel.bots import GreedyBot
from tests.package.instances import EXAMPLES, board, record, samples
from tests.package.public import CLASSES, NAMES, members, parameters
from tests.support.models import knows_nothing

GAMES = Path(__file__).parents[1] / "records" / "games"
MEMORY_CAP = 4 << 30


class Thing:
    """A value that is good for nothing."""


ENORMOUS = 10**5000
BAD = [Thing(), True, -(10**30), ENORMOUS, -2, math.nan, math.inf, "\ud800", b"\xff\0", [Thing()]]

# A good value for each parameter that has no default, or whose default is slow or uses the console.
GOOD = {
    **dict.fromkeys(["board", "game"], board),
    **dict.fromkeys(["depth", "games", "last", "n", "number", "player", "players"], lambda: 1),
    **dict.fromkeys(["exact_empties", "hash_mb", "simulations", "symmetry", "workers"], lambda: 1),
    **dict.fromkeys(["black", "white", "opponent"], GreedyBot),
    **dict.fromkeys(["stdin", "stdout"], io.StringIO),
    "action": lambda: "d6",
    "actions": lambda: [43],
    "agent": lambda: "player_0",
    "bots": lambda: {"bot-a": GreedyBot(), "bot-b": GreedyBot()},
    "chunks": lambda: [samples()],
    "command": lambda: "an-engine",
    "model": lambda: knows_nothing,
    "move": lambda: "c4",
    "moves": lambda: [37],
    "name_or_path": lambda: "greedy",
    "observation": lambda: samples().observations[0],
    "observations": lambda: samples().observations,
    "path_or_games": lambda: [board()],
    "policies": lambda: samples().legal_mask,
    "rows": lambda: board().to_rows(),
    "table": lambda: range(64),
    "text": lambda: "f5",
}
GOOD_FOR = {
    "Engine.solve": {"board": lambda: record().board()},
    "Engine.solve_outcome": {"board": lambda: record().board()},
    "OthelloBoard.from_obf": {"text": board().to_obf},
    "OthelloMove": {"row": lambda: 2, "col": lambda: 3},
    "batch.OthelloBatch.board": {"game": lambda: 0},
    "batch.OthelloBatch.finished_board": {"game": lambda: 0},
    "batch.Samples": {name: lambda name=name: getattr(samples(), name) for name in vars(samples())},
    "batch.Samples.from_games": {"games": lambda: [board()]},
    "batch.advance": {"actions": lambda: [18]},
    "env.VersusEnv.step": {"action": lambda: "c4"},
    "notebook.BoardWidget": {"opponent": lambda: None},
    "batch.read_samples": {"path": lambda: "good.npz"},
    "batch.write_samples": {"path": lambda: "new.npz"},
    "review": {"progress": bool},
    "batch.match": {"games": lambda: 2},
    "batch.self_play": {"progress": bool, "depth": lambda: None},
    "bots.BookBot": {
        "source": EXAMPLES["study.Database"],
        "then": GreedyBot,
        "player": lambda: None,
    },
    "Review.side": {"name": lambda: "bot-a"},
    "study.Book.read": {"path": lambda: GAMES.parents[1] / "pinned" / "book-1.book"},
    "study.Book.write": {"path": lambda: "new.book"},
    "study.Book.build": {"games": lambda: [board()], "moves": lambda: 1},
    "notebook.TrainerWidget": {"source": EXAMPLES["records.GameTree"]},
    "bots.EngineBot": {"depth": lambda: None},
    "notebook.BoardWidget.play": {"move": lambda: "f5"},
    "OthelloBoard.after": {"move": lambda: "pass"},
    "OthelloBoard.apply_move": {"move": lambda: "pass"},
    "OthelloBoard.flips": {"move": lambda: "pass"},
    "TournamentResult.write_standings": {"path": lambda: "new.csv"},
    "TournamentResult.write_feedback": {"folder": lambda: "new"},
    "compare": {
        "first": GreedyBot,
        "second": GreedyBot,
        "games": lambda: 2,
        "openings": lambda: None,
        "progress": bool,
    },
    "records.GameRecord": {"black": lambda: "bot-a", "white": lambda: "bot-b"},
    "records.read_games": {"path": lambda: GAMES / "club.pgn"},
    "records.read_trees": {"path": lambda: GAMES / "club.pgn"},
    "records.write_problems": {
        "path": lambda: "new.obf",
        "problems": lambda: [],
    },
    "records.GameNode.add": {"move": lambda: "e6"},
    "study.Database.games": {"player": lambda: "bot-a"},
    "study.Database.moves": {"player": lambda: "bot-a"},
    "study.puzzles": {"games": lambda: [board()], "player": lambda: None},
    "study.puzzle_sheet": {"problems": lambda: [EXAMPLES["records.Problem"]()]},
    **{
        name: {
            "games": lambda: [records.GameRecord(board(), black="bot-a", result=2)],
            "player": lambda: "bot-a",
            "repertoire": EXAMPLES["records.GameTree"],
        }
        for name in ("study.deviations", "study.report")
    },
    "records.read_problems": {"path": lambda: GAMES / "club.obf"},
    "records.write_games": {"path": lambda: "new.pgn", "games": lambda: [board()]},
    "tournament": {"games": lambda: 2, "openings": lambda: None, "progress": bool},
}

# Switches go by truth, as everywhere in Python, and PettingZoo passes options of any kind.
TAKES_ANYTHING = {"options"}
TAKES_ANY_TEXT = {"black", "white", "event", "date", "command", "cwd", "player"}
MAY_BE_A_PATH = {
    "source",
    "path",
    "path_or_games",
    "database",
    "game",
    "games",
    "adapter",
    "journal",
    "problems",
    "repertoire",
}
VERSIONED = [
    *("CircleGame", "Engine", "OthelloBoard", "OthelloMove", "records.GameRecord"),
    *("batch.Transition", "batch.SearchResult", "batch.PositionScores"),
    *("SquareSet", "records.GameTree", "study.Database"),
    *("batch.OthelloBatch", "batch.Samples", "batch.Step", "bots.EngineBot", "bots.RandomBot"),
]
NEEDS_A_PROGRAM = {"bots.GtpBot.__call__", "bots.NBoardBot.__call__"}


def is_plain_data(cls):
    """Named tuples, enums, exceptions and results are made as Python makes them."""
    is_result = dataclasses.is_dataclass(cls) and cls is not batch.Samples
    return is_result or issubclass(cls, tuple | list | Enum | BaseException)


def callables():
    """Yield the name of everything that can be called, and what gives a fresh one to call."""
    for name, value in NAMES.items():
        if callable(value) and not (name in CLASSES and is_plain_data(value)):
            yield name, lambda value=value: value
    for name, cls in CLASSES.items():
        for member in members(cls) + ["__call__"] * any("__call__" in vars(c) for c in cls.__mro__):
            if callable(getattr(cls, member)):
                yield f"{name}.{member}", lambda n=name, m=member: getattr(EXAMPLES[n](), m)


def finish(result):
    return list(result) if inspect.isgenerator(result) else result


def may_accept(parameter, value):
    if parameter.name == "result":
        return value == -2
    return parameter.name in TAKES_ANY_TEXT and isinstance(value, str)


def try_bad_values(name, fresh, good, parameter):
    for value in BAD:
        if parameter.default is value or (parameter.name, value) == ("game_time_left", math.inf):
            continue
        arguments = {key: make() for key, make in good.items()} | {parameter.name: value}
        call = f"{name}({parameter.name}={'10**5000' if value is ENORMOUS else ascii(value)})"
        try:
            finish(fresh()(**arguments))
        except (TypeError, ValueError, FileNotFoundError) as error:
            if not names_the_cause(str(error), parameter.name, value):
                print(f"{call} does not name the cause: {error!a}")
        except Exception as error:
            print(f"{call} raises {error!a}")
        else:
            if not may_accept(parameter, value):
                print(f"{call} is accepted")


def names_the_cause(message, parameter, value):
    """It must name the parameter, the value or the value's type, and not be a codec's complaint."""
    if parameter in MAY_BE_A_PATH and "surrogates not allowed" in message:
        return True  # As `open` says it.
    if "codec can't" in message or "Exceeds the limit" in message:
        return False
    culprit = value[0] if isinstance(value, list) else value
    words = [parameter.removesuffix("s"), type(value).__name__, type(culprit).__name__]
    if value is ENORMOUS:
        words.append("unprintable value")
    else:
        words.append(reprlib.repr(value).strip("'"))
    # Text that is not Unicode is quoted with replacement characters.
    is_quoted = isinstance(value, str | bytes) and re.search('"(\ufffd|\xff)', message)
    return is_quoted or any(re.search(rf"(?<!\w){re.escape(w)}s?(?!\w)", message) for w in words)


def bad_arguments():
    batch.write_samples("good.npz", samples())
    for name, fresh in callables():
        found = [each for each in parameters(fresh()) if each.kind is not each.VAR_KEYWORD]
        known = GOOD | GOOD_FOR.get(name, {})
        good = {each.name: known[each.name] for each in found if each.name in known}
        # The good values must work, or any error would do.
        if found and name not in NEEDS_A_PROGRAM:
            finish(fresh()(**{key: make() for key, make in good.items()}))
        for parameter in found:
            if parameter.name not in TAKES_ANYTHING and not isinstance(parameter.default, bool):
                try_bad_values(name, fresh, good, parameter)


def damaged(content, count):
    """Yield the bytes with one changed, with some left out, and cut short."""
    rng = random.Random(content)
    for _ in range(count):
        at = rng.randrange(len(content))
        byte = bytes([rng.choice([0, 1, 65, 127, 255, content[at] ^ 1])])
        yield content[:at] + byte + content[at + 1 :]
        yield content[:at] + content[at + rng.randint(1, 9) :]
        yield content[:at]


def bad_states(state):
    """Yield the state with each of its parts, at any depth, replaced by each bad value."""
    yield from (*BAD, None, 255, 2**64 - 1, b"\x40" * 200)
    if type(state) in (tuple, list) and len(state) < 20:
        for at, part in enumerate(state):
            yield state[:at]
            for bad in bad_states(part):
                yield type(state)([*state[:at], bad, *state[at + 1 :]])


def use(value):
    repr(value)
    pickle.loads(pickle.dumps(value))
    for member in members(type(value)):
        getattr(value, member)


def restore(example, state):
    make, arguments, *_ = example.__reduce_ex__(4)
    if make.__name__ == "_restore":
        return make(*state)
    value = make(*arguments)
    value.__setstate__(state)
    return value


def damaged_pickles():
    """Damage what pickle hands to us, since damaged bytes can crash pickle itself.

    A state that is accepted must give a value that works.
    """
    for name in VERSIONED:
        example = EXAMPLES[name]()
        make, arguments, *rest = example.__reduce_ex__(4)
        for state in bad_states(arguments if make.__name__ == "_restore" else rest[0]):
            try:
                value = restore(example, state)
            except (TypeError, ValueError, LookupError, OverflowError):
                continue
            try:
                use(value)
            except Exception as error:
                print(f"a damaged {name} opens, and then raises {error!a}")


def damaged_files():
    batch.write_samples("good.npz", samples())
    records.write_games("good.wtb", [board()] * 3)
    readers = {".npz": batch.read_samples, ".obf": records.read_problems}
    for source in [Path("good.npz"), Path("good.wtb"), *sorted(GAMES.iterdir())]:
        path = Path(f"damaged{source.suffix}")
        for content in damaged(source.read_bytes(), 40):
            path.write_bytes(content)
            try:
                found = list(readers.get(path.suffix, records.read_games)(path))
            except ValueError as error:
                if path.name not in str(error):
                    print(f"{error!a} does not name {path}")
            else:
                if path.suffix == ".npz" and found != [samples()]:
                    print(f"damaged samples were read: {content}")


def resident_mb():
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def apply_and_undo(count):
    game = board()
    move = game.get_possible_moves()[0]
    for _ in range(count):
        game.apply_move(move)
        game.undo_last_move()


def make_and_drop(count):
    for _ in range(count):
        game = OthelloBoard.from_transcript("f5d6c3").copy()
        assert game.get_move_history()[-1].flip_sets
        assert game.get_possible_moves()
        with contextlib.suppress(ValueError):
            game.apply_move("a1")


def flat_memory():
    for work, count in [(apply_and_undo, 10_000_000), (make_and_drop, 100_000)]:
        work(1000)
        before = resident_mb()
        work(count)
        if (growth := resident_mb() - before) > 1:
            print(f"{work.__name__} took {growth:.1f} MB")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore")
    globals()[sys.argv[1]]()
