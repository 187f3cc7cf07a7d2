"""What the first release pickled opens in every later one. Never write these files again."""

import copy
import io
import multiprocessing
import pickle
from pathlib import Path

import pytest

from tests.package.public import CLASSES  # It comes first, as it skips these without the extras.

# isort: split
from roundel import Engine, OthelloBoard, OthelloMove, OthelloView
from roundel.batch import OthelloBatch
from roundel.bots import BookBot
from roundel.bots._base import BuiltInBot
from roundel.env import OthelloEnv, VersusEnv
from roundel.records import GameNode
from tests.package.instances import EXAMPLES

STORED = Path(__file__).parents[1] / "pinned" / "pickles-1"
# These are tied to streams or to a page. Their boards can be pickled.
NOT_VALUES = {
    "controller.OthelloController",
    "notebook.BoardWidget",
    "notebook.StudyWidget",
    "notebook.TrainerWidget",
}
VALUES = sorted(CLASSES.keys() - NOT_VALUES)

each_value = pytest.mark.parametrize("name", VALUES)


def in_full(value):
    """Return all that there is to compare, which for some classes is more than `==` looks at."""
    match value:
        case BaseException():
            content = value.args
        case OthelloBoard():
            content = value, value.root(), list(map(in_full, value.get_move_history()))
        case OthelloMove():
            content = value, value.flip_sets
        case GameNode():
            content = in_full(value.board()), value.comment, value.score, value.seconds
        case OthelloView():
            content = in_full(value.board)
        case OthelloEnv():
            content = in_full(value.board), value.agent_selection, value.rewards, value.render()
        case VersusEnv():
            content = in_full(value.board), repr(value), value.render()
        case BookBot():
            content = {name: in_full(setting) for name, setting in value._settings.items()}
        case BuiltInBot() | OthelloBatch():
            content = value.__getstate__()
        case _:
            content = value
    return type(value), content


def stored(name):
    return (STORED / f"{name}.pickle").read_bytes()


def test_no_class_is_left_out():
    assert EXAMPLES.keys() == CLASSES.keys()
    assert all(isinstance(make(), CLASSES[name]) for name, make in EXAMPLES.items())
    assert sorted(path.stem for path in STORED.glob("*.pickle")) == VALUES


@each_value
def test_a_stored_pickle_opens(name):
    assert in_full(pickle.loads(stored(name))) == in_full(EXAMPLES[name]())


@each_value
def test_a_pickle_names_no_private_module(name):
    modules = []

    class Watcher(pickle.Unpickler):
        def find_class(self, module, name):
            modules.append(module)
            return super().find_class(module, name)

    for content in (stored(name), pickle.dumps(EXAMPLES[name]())):
        Watcher(io.BytesIO(content)).load()
    assert CLASSES[name].__module__ in modules
    assert not [module for module in modules if module.startswith("roundel") and "._" in module]


@each_value
def test_every_protocol_and_both_copies_give_an_equal_value(name):
    value, protocols = EXAMPLES[name](), range(pickle.HIGHEST_PROTOCOL + 1)
    loaded = [pickle.loads(pickle.dumps(value, protocol)) for protocol in protocols]
    for twin in (copy.copy(value), copy.deepcopy(value), *loaded):
        assert in_full(twin) == in_full(value)


@each_value
def test_a_repr_is_short_and_has_no_address(name):
    shown = repr(EXAMPLES[name]())
    assert len(shown) < 200
    assert " at 0x" not in shown


def test_every_value_comes_back_from_a_spawned_process():
    sent = [EXAMPLES[name]() for name in VALUES]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        received = pool.apply_async(copy.deepcopy, [sent]).get(timeout=120)
    assert list(map(in_full, received)) == list(map(in_full, sent))


@pytest.mark.parametrize(
    "name",
    [
        *("CircleGame", "Engine", "batch.OthelloBatch", "batch.Samples", "bots.RandomBot"),
        *("records.GameTree", "study.Book", "study.Database", "env.VersusEnv"),
    ],
)
def test_a_state_from_a_later_release_says_so(name):
    value = EXAMPLES[name]()
    with pytest.raises(ValueError, match="version 9: it is damaged, or needs a newer roundel"):
        value.__setstate__((9, *value.__getstate__()[1:]))


def test_samples_of_the_wrong_shape_are_refused():
    samples = EXAMPLES["batch.Samples"]()
    version, arrays = samples.__getstate__()
    with pytest.raises(ValueError, match="moves must have shape"):
        samples.__setstate__((version, {**arrays, "moves": arrays["moves"][:0]}))


class NamedEngine(Engine):
    def __init__(self, name):
        super().__init__(threads=1, hash_mb=1)
        self.name = name


def test_an_engine_of_a_subclass_keeps_its_attributes():
    assert pickle.loads(pickle.dumps(NamedEngine("bot-a"))).name == "bot-a"
