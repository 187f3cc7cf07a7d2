"""Every `player=` and `--player` matches names in the same way."""

from unicodedata import normalize

import pytest

from roundel import OthelloBoard, Player, review
from roundel._cli import main
from roundel.records import GameRecord, write_games
from roundel.study import Database, puzzles
from tests.support.helpers import random_board

NAME = "Étudiant Großer"
SPELLINGS = [NAME, normalize("NFD", NAME), "GROSSER, ÉTUDIANT", "großer\u00a0 étudiant"]
FULL_WIDTH = "Étudiant \uff27roßer"
GAMES = [
    GameRecord(random_board(seed), black=name, white=f"bot-{seed}")
    for seed, name in enumerate([*SPELLINGS, "Étudiant Klein"])
]
QUICKLY = {"depth": 1, "exact_empties": 0, "progress": False}


@pytest.fixture
def run(tmp_path, capsys):
    write_games(tmp_path / "club.pgn", GAMES)

    def run(command, name):
        options = ["--depth=1", "--exact-empties=0"] * (command == "review")
        status = main([command, str(tmp_path / "club.pgn"), "--player", name, *options])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", [*SPELLINGS, FULL_WIDTH])
def test_each_spelling_finds_the_games_of_every_spelling(name, run):
    base = Database(GAMES)
    assert base.games(player=name) == GAMES[:4]
    assert sum(row.games for row in base.moves(OthelloBoard(), player=name)) == 4
    missed = list(puzzles(GAMES[:4], player=Player.BLACK, empties=10))
    assert missed
    assert list(puzzles(GAMES, player=name, empties=10)) == missed
    found = review(GAMES[1], **QUICKLY)
    assert found.summary(name) == found.summary(Player.BLACK)
    assert "4 of 5 games" in run("explore", name)[1]
    assert ": 4 games" in run("review", name)[1]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("klei", ': did you mean "Étudiant Klein"?'),
        ("Klein Etudiant", ': did you mean "Étudiant Klein"'),
        ("bot", ': did you mean "bot-0" or "bot-1" or "bot-2"?'),
        ("zzz", ""),
    ],
)
def test_an_unknown_name_is_an_error_that_offers_the_nearest(name, advice, run):
    base, messages = Database(GAMES), set()
    for ask in (
        lambda: base.games(player=name),
        lambda: base.moves(OthelloBoard(), player=name),
        lambda: list(puzzles(GAMES, player=name)),
    ):
        with pytest.raises(ValueError, match="no game has") as raised:
            ask()
        messages.add(str(raised.value))
    (message,) = messages
    assert message.startswith(f'no game has a player named "{name}"{advice}')
    assert ("did you mean" in message) == bool(advice)
    assert run("explore", name) == run("review", name) == (1, f"roundel: {message}\n")
