"""What holds of all three models."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from roundel._boards.play import PlayModel
from roundel._boards.study import StudyModel
from roundel._boards.train import TrainModel

each_model = pytest.mark.parametrize("kind", [PlayModel, StudyModel, TrainModel])
PINNED = Path(__file__).parents[1] / "pinned" / "boards-1.json"


@each_model
def test_no_message_raises_or_spoils_the_state(open_page, kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, page = random.Random(1), open_page(kind, has_threads=False)
    values = [
        None,
        True,
        -1,
        0,
        19,
        10**30,
        0.5,
        "",
        "f5",
        "a.sgf",
        "faults",
        "black",
        "\ud800\0",
        [],
        {},
    ]
    keys = "index text data name record position key node kind player opponent side size opening"
    others = "play open start save download find offered reached go choice comment append describe"
    for _ in range(600):
        action = rng.choice(page["actions"] + others.split())
        page.press(action, **{key: rng.choice(values) for key in rng.sample(keys.split(), 5)})
        if kind is TrainModel:
            page.settle()
    assert open_page(kind, state=page.stored(), has_threads=False).board == page.board


@each_model
def test_a_state_that_is_damaged_or_later_is_refused(open_page, kind):
    state = open_page(kind).stored()
    with pytest.raises(ValueError, match="another version"):
        open_page(kind, state=state | {"version": 2})
    for key in state:
        with pytest.raises(ValueError, match="cannot be opened"):
            open_page(kind, state={other: state[other] for other in state if other != key})


@pytest.mark.parametrize(
    ("kind", "key", "shown"),
    [
        (PlayModel, "summary", "Othello board, 6 by 6. Black 4, White 1. White to move."),
        (StudyModel, "comment", "The Diagonal"),
        (TrainModel, "tally", "1 of 3 solved, 1 to come back."),
    ],
)
def test_the_first_version_of_a_state_still_opens(open_page, kind, key, shown):
    assert open_page(kind, state=json.loads(PINNED.read_bytes())[kind.__name__])[key] == shown


def test_the_models_need_nothing_of_a_notebook():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["anywidget", "traitlets", "IPython"]))
        from roundel._boards import page, play, study, train
    """
    subprocess.run([sys.executable, "-c", script], check=True)
