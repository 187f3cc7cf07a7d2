"""Uses a plain install, with no extras. `.ci/check-install` runs this outside the checkout."""

import subprocess
import sys
from importlib import import_module, resources
from importlib.util import find_spec
from pathlib import Path

import roundel
from roundel.bots import GreedyBot
from roundel.notebook import replay
from roundel.records import read_games, write_games

assert Path(roundel.__file__).is_relative_to(sys.prefix)
assert not any(map(find_spec, ["numpy", "IPython", "anywidget", "jupyterlab", "distributed"]))
assert all(getattr(roundel, name) for name in roundel.__all__)

assert roundel.circle_markers(10, 1618) == (8317, 10)
assert roundel.perft(roundel.OthelloBoard(), 6) == 8200

engine = roundel.Engine()
game = roundel.play_game(GreedyBot(), lambda board: engine.search(board, depth=6).move)
assert game.outcome().winner is roundel.Player.WHITE
greedy = roundel.review(roundel.play_game(GreedyBot(), GreedyBot()), depth=2, exact_empties=8)
ending = greedy.moves[-6:]
assert any(move.loss for move in ending)
for move in ending:
    before = greedy.board_before(move.number)
    solved = -engine.solve(before.after(move.move)).score, engine.solve(before).score
    assert (move.exact, move.score, move.best_score) == (True, *solved)
assert "<svg" in game._repr_svg_()
assert "image/svg+xml" in replay(game).to_html()
write_games("game.ggf", [game])
assert [record.board() for record in read_games("game.ggf")] == [game]

bots = {"greedy": GreedyBot(), "first": lambda board: board.get_possible_moves()[0]}
result = roundel.tournament(bots, seed=1)
assert [standing.forfeits for standing in result.standings] == [0, 0]

for name in [
    "py.typed",
    "_native.pyi",
    "notebook/widget.js",
    "_boards/web/study.css",
    "_tournament/page.html",
]:
    assert resources.files("roundel").joinpath(name).is_file(), name

for package, load in [
    ("anywidget", lambda: roundel.notebook.BoardWidget),
    ("numpy", lambda: import_module("roundel.batch")),
    ("gymnasium", lambda: import_module("roundel.env")),
]:
    message = "it loaded"
    try:
        load()
    except ImportError as error:
        message = str(error)
    assert f"pip install {package}" in message, message

command = Path(sys.executable).with_name("roundel")
console = subprocess.check_output([command], input="move d3\nshowHistory\nquit\n", text=True)
assert "Black: (2, 3)" in console

print(f"The install works on Python {sys.version.split()[0]}.")
