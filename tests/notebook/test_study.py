"""The study board's Python half, driven by the messages that its page sends."""

import threading
import time
from pathlib import Path
from unittest import mock

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, notebook
from roundel._cli import main
from roundel._engine.hints import score_moves_with_book
from roundel.records import GameRecord, GameTree, Problem, read_games, read_trees, write_games
from roundel.study import Book, Database, puzzles
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board
from tests.support.pictures import assert_shows, highlighted, labels, parse
from tests.support.reading import score_sheet

pytest.importorskip("anywidget", reason="the widget needs the notebook extra")

ENDING = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
MUST_PASS_AS_FEN = "pppppp2/ppPPPp2/ppPppppp/ppPPPppp/pppppppp/ppPpPPpp/pPpPPPp1/PPPPPPPp b - - 0 1"


@pytest.fixture(params=["threads", "no threads"])
def threads(request, monkeypatch):
    """Run a test also as in a browser, where starting a thread is an error."""
    if request.param == "no threads":
        monkeypatch.setattr("roundel.notebook._analyst.HAS_THREADS", False)
        monkeypatch.setattr("roundel.notebook._analyst.threading", None)


@pytest.fixture
def study():
    widgets = []

    def make(*game, **options):
        widgets.append(notebook.StudyWidget(*game, engine=Engine(threads=1, hash_mb=4), **options))
        return widgets[-1]

    yield make
    for widget in widgets:
        widget.close()


def scene(widget):
    return widget.get_state()["_scene"]


def press(widget, *actions, **details):
    for action in actions:
        widget._on_message(widget, {"action": action, **details}, [])
    assert_shows(parse(scene(widget)["picture"]), widget.board)
    return widget.board.to_transcript()


def click(widget, *squares):
    return [press(widget, "play", index=OthelloMove(square).index) for square in squares][-1]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ask_for_news(widget):
    """Ask as the page does. Return whether the kernel wants to be asked again."""
    with mock.patch.object(widget, "send") as send:
        widget._on_message(widget, {"action": "news"}, [])
    return send.called


def ask_until(widget, condition):
    def has_arrived():
        expects_more = ask_for_news(widget)
        assert expects_more or condition(), "the page would stop asking too early"
        return condition()

    wait_until(has_arrived)


def searches():
    return [thread for thread in threading.enumerate() if thread.name == "roundel-study"]


def test_variations_are_tried_promoted_deleted_and_brought_back(study):
    widget = study(tree := GameTree("f5d6c3"))
    assert press(widget, "back", "back") == "f5"
    assert click(widget, "a1", "f6", "e6") == "f5f6e6"
    assert (widget.tree is tree, str(tree)) == (True, "1. f5 d6 (1... f6 2. e6) 2. c3")
    assert press(widget, "back", "up", "end") == "f5d6c3"
    assert press(widget, "start", "back", "forward", "forward", "down", "promote") == "f5f6"
    assert str(tree) == "1. f5 f6 (1... d6 2. c3) 2. e6"
    assert (press(widget, "delete"), str(tree)) == ("f5", "1. f5 d6 2. c3")
    assert (press(widget, "undo", "undo"), str(tree)) == ("f5f6", "1. f5 d6 (1... f6 2. e6) 2. c3")
    assert (press(widget, "redo", "redo", "redo"), str(tree)) == ("f5", "1. f5 d6 2. c3")
    press(widget, "undo")
    click(widget, "c4")
    assert "redo" not in scene(widget)["actions"]


def test_a_forced_pass_is_no_step_of_its_own(study):
    widget = study(THIRTEEN_PASSES)
    games = [THIRTEEN_PASSES[:end] for end in range(0, len(THIRTEEN_PASSES) + 1, 2)]
    assert [press(widget, "back") for _ in games[1:]] == games[-2::-1]
    assert [click(widget, game[-2:]) for game in games[1:]] == games[1:]
    assert widget.tree == GameTree(THIRTEEN_PASSES)


def test_a_comment_goes_to_the_move_that_it_was_typed_for(study):
    widget = study("f5d6")
    typed_for = scene(widget)["node"]
    press(widget, "back")
    for text in ("U", "Usual"):
        press(widget, "comment", node=typed_for, text=text)
    assert [node.comment for node in widget.tree.mainline()] == [None, "Usual"]
    press(widget, "undo")
    assert widget.tree == GameTree("f5d6")


def test_the_tree_and_the_board_are_live(study):
    widget = study("f5d6")
    board = widget.board
    board.undo_last_move()
    board.apply_move("f6")
    assert str(widget.tree) == "1. f5 d6 (1... f6)"
    widget.tree.mainline()[0].children[1].remove()
    widget.refresh()
    assert (widget.board is board, board.to_transcript()) == (True, "f5")
    assert_shows(parse(scene(widget)["picture"]), board)


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("My game\n1. F5 D6\n2. C3 D3\n", "1. f5 d6 2. c3 d3"),
        (score_sheet("f5d6c3d3"), "1. f5 d6 2. c3 d3"),
        ('[Event "Club"]\n\n1. f5 d6 {Usual} (1... f6) *', "1. f5 d6 {Usual} (1... f6)"),
        ("1. f5 d6 {Usual} (1... f6)", "1. f5 d6 {Usual} (1... f6)"),
        ("(;GM[2];B[f5](;W[d6])(;W[f6]))", "1. f5 d6 (1... f6)"),
        (f"{BLACK_MUST_PASS};h2", f'[SetUp "1"]\n[FEN "{MUST_PASS_AS_FEN}"]\n1. -- h2'),
    ],
)
def test_a_paste_replaces_the_game_until_undo(study, text, moves):
    widget = study("d3")
    press(widget, "open", text=text)
    assert str(widget.tree) == str(study(text).tree) == moves
    assert press(widget, "undo") == "d3"


def test_a_bad_paste_changes_nothing_and_says_why(study):
    widget = study("d3")
    assert press(widget, "open", text="f5d6a1") == "d3"
    assert "a1" in scene(widget)["notice"]


def club_games(path):
    games = [
        GameTree(GameRecord(random_board(seed, 4), black=f"bot-{seed}", white="bot-z"))
        for seed in range(5)
    ]
    games[4].mainline()[0].add(games[4].mainline()[1].move).comment = "A note"
    write_games(path, games)
    return games


def listed(widget, name):
    return [row[:2] for row in widget.get_state()["_lists"][name]["rows"]]


def test_a_new_game_is_saved_after_the_games_of_a_file(study, tmp_path):
    games = club_games(path := tmp_path / "study.sgf")
    old, widget, saved = path.read_bytes(), study("f5"), f"Saved to {path}, as game 6 of 6"
    for notice in (f"{saved}; the old {path} is kept as {path}.bak.", f"{saved}."):
        press(widget, "save", name=str(path))
        assert (scene(widget)["notice"], list(read_trees(path))) == (notice, [*games, widget.tree])
    assert [backup.read_bytes() for backup in tmp_path.glob("*.bak")] == [old]


@pytest.mark.parametrize("suffix", ["sgf", "pgn"])
def test_a_game_of_a_file_is_chosen_and_saved_in_its_place(study, tmp_path, suffix):
    games, widget = club_games(path := tmp_path / f"club.{suffix}"), study("f5")
    assert press(widget, "open", text=f" {path}\n") == "f5"
    assert len(listed(widget, "offered")) == 5
    press(widget, "find", text="BOT-2")
    assert listed(widget, "offered") == [[2, "bot-2 \u2013 bot-z"]]
    press(widget, "offered", "offered", index=2)
    assert widget.tree == games[2]
    # Another program puts a game first.
    write_games(path, games := [GameTree("c4"), *games])
    for comment in ("Mine", "Still mine"):
        press(widget, "comment", node=scene(widget)["node"], text=comment)
        press(widget, "save", name=widget.get_state()["_lists"]["file"])
        games[3].mainline()[-1].comment = comment
        assert list(read_trees(path)) == games


def offered_file(widget):
    return widget.get_state()["_lists"]["file"]


@pytest.mark.parametrize("source", ["club/*.pgn", "club", "club/a.pgn"])
def test_the_place_to_save_is_that_of_the_game_on_show(study, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    Path("club").mkdir()
    club_games(path := Path("club", "a.pgn"))
    press(widget := study("f5"), "open", text=source)
    assert (len(listed(widget, "offered")), offered_file(widget)) == (5, "study.sgf")
    press(widget, "offered", index=1)
    assert offered_file(widget) == str(path)
    press(widget, "undo")
    assert offered_file(widget) == "study.sgf"


@pytest.mark.filterwarnings("ignore:.* are not kept")
@pytest.mark.parametrize("has_notes", [False, True])
@pytest.mark.parametrize("way", ["database", "record", "problem", "tree"])
def test_a_game_knows_its_place_by_every_way_in(study, tmp_path, way, has_notes):
    games = [GameTree("f5f6"), GameTree("d3c5f6"), GameTree("f5f4")]
    games[1].mainline()[0].comment = "Mine" if has_notes else None
    write_games(path := tmp_path / "club.pgn", games)
    record = list(read_games(path))[1]
    given = {"record": record, "problem": Problem(record.board(), {}, record), "database": "f5d6"}
    widget = study(given.get(way) or list(read_trees(path))[1], database=path)
    for comment in ("Good", "Better"):
        if way == "database":
            press(widget, "reached", index=0, game=scene(widget)["game"])
            assert len(widget.board.get_move_history()) == 2
        widget.tree.mainline()[-1].comment = comment
        press(widget, "save", name=offered_file(widget))
        assert list(read_trees(path)) == [games[0], widget.tree, games[2]]
        assert widget.tree.record().board().to_transcript() == "d3c5f6"
        assert widget.tree.mainline()[0].comment == games[1].mainline()[0].comment
    assert len(list(tmp_path.glob("*.bak"))) == 1


def test_the_database_leads_back_to_a_game_that_has_been_saved_since(study, tmp_path):
    write_games(path := tmp_path / "club.pgn", ["f5d6", "c4c3"])
    widget = study(path, database=path)
    click(widget, "c3")
    press(widget, "save", "back", name=str(path))
    press(widget, "reached", index=0, game=scene(widget)["game"])
    press(widget, "save", name=str(path))
    assert list(map(str, read_trees(path))) == ["1. f5 d6 2. c3", "1. c4 c3"]


def test_a_game_that_is_opened_again_keeps_its_changes_and_its_place(study, tmp_path):
    games = club_games(path := tmp_path / "club.sgf")
    widget = study(path)
    for comment in ("Saved", "Not saved"):
        press(widget, "save", name=str(path))
        widget.tree.root.comment = comment
    press(widget, "open", text=str(path))
    press(widget, "offered", index=1)
    press(widget, "offered", index=0)
    press(widget, "save", name=str(path))
    games[0].root.comment = "Not saved"
    assert list(read_trees(path)) == games


@pytest.mark.parametrize("text", ["hello", "hello there", " \n", "club.pgm", "{Hello}", "# f"])
def test_text_with_no_game_replaces_nothing(study, text):
    assert press(widget := study("d3"), "open", text=text) == "d3"
    assert scene(widget)["notice"].startswith("Sorry")
    if text.strip():
        with pytest.raises((ValueError, FileNotFoundError), match=r"no games|No such|cannot find"):
            study(text)


def test_white_space_around_the_name_of_a_file(study, tmp_path, capsys):
    write_games(path := tmp_path / "a b.pgn", "c4e3")
    assert study(name := f"\n{path}\n").board.to_transcript() == "c4e3"
    assert len(Database(name)) == 1
    assert (main(["solve", name, "--depth", "1"]), main(["explore", name])) == (0, 0)
    assert "1 of 1 games" in capsys.readouterr().out


@pytest.mark.parametrize("suffix", ["txt", "wtb"])
def test_a_game_that_its_format_changes_is_still_saved_over_itself(study, tmp_path, suffix):
    widget, path = study("1. f5 d6 {Usual} (1... f6)"), tmp_path / f"a.{suffix}"
    press(widget, "save", "save", name=str(path))
    assert list(map(str, read_trees(path))) == ["1. f5 d6"]


@pytest.mark.parametrize(("name", "content"), [("a.doc", ""), ("a.pgn", '[Black "a"]\n[White "b')])
def test_a_file_that_cannot_be_written_again_whole_is_left_alone(study, tmp_path, name, content):
    (path := tmp_path / name).write_text(content)
    press(widget := study("f5"), "save", name=str(path))
    assert (scene(widget)["notice"][:5], path.read_text()) == ("Sorry", content)


def test_a_game_that_reached_the_position_opens_there(study):
    games = [GameRecord(OthelloBoard.from_transcript(game)) for game in ("d3c5f6f5", "f5f6e6")]
    widget = study("f5d6", database=[game.replace(black="bot-a") for game in games])
    assert listed(widget, "reached") == [[0, "bot-a \u2013 White"]]
    press(widget, "reached", index=0, game="another position")
    assert widget.tree == GameTree("f5d6")
    assert press(widget, "reached", index=0, game=scene(widget)["game"]) == "f5d6"
    assert (str(widget.tree), widget.tree.record().black) == ("1. f5 d6 2. c3 d3", "bot-a")


def test_a_problem_opens_in_its_game(study):
    [problem] = puzzles(ENDING)
    widget = study(problem)
    assert (widget.board, widget.tree) == (problem.board, GameTree(ENDING))
    assert study(type(problem)(*problem)).board == problem.board


def test_inside_the_book_the_squares_have_its_scores(study, threads):
    press(widget := study(), "hello")
    ask_until(widget, lambda: scene(widget)["best"])
    shown = {
        square: float(text) for square, text in labels(parse(scene(widget)["picture"])).items()
    }
    score = round(Book.standard().moves(OthelloBoard())[0].score, 1)
    assert shown == dict.fromkeys(["c4", "d3", "e6", "f5"], score)


def test_a_score_that_the_book_caps_is_shown_as_a_bound_and_no_tie():
    from roundel.notebook._board import score_marks

    engine, bounds = Engine(threads=1), 0
    for board in (random_board(seed, 4) for seed in range(100)):
        if known := dict(Book.standard().moves(board)):
            marks = score_marks(score_moves_with_book(engine, board, depth=2))
            assert set(marks["highlight"]) == {m for m in known if known[m] == max(known.values())}
            bounds += sum(label.startswith("≤") for label in marks["labels"].values())
    assert bounds


@pytest.mark.parametrize(("size", "fewest_wins"), [(8, False), (6, True)])
def test_before_the_deciding_move_the_board_agrees_with_the_text(study, size, fewest_wins):
    widget = study(random_board(2, 20, size, fewest_wins))
    press(widget, "hello")
    ask_until(widget, lambda: widget.get_state()["_verdicts"])
    verdicts, move = widget.get_state()["_verdicts"], widget._analyst.review.decisive
    assert f"{move.best.notation} " in verdicts["summary"][0]
    press(widget, "start", *["forward"] * (move.number - 1))
    picture = parse(scene(widget)["picture"])
    shown = {square: float(text) for square, text in labels(picture).items()}
    assert shown == {move.move.notation: move.score, move.best.notation: move.best_score}
    assert highlighted(picture) == {move.best.notation}
    press(widget, "scores")
    assert (scene(widget)["choice"], scene(widget)["showsScores"]) == (None, True)
    assert (
        press(widget, "choice", node=verdicts["moves"][0]["id"])
        == widget.board.root().to_transcript()
    )


def test_a_cell_that_moves_the_board_gets_no_verdict_on_the_old_picture(study):
    widget = study(random_board(2, 20))
    press(widget, "hello")
    ask_until(widget, lambda: widget.get_state()["_verdicts"])
    move = widget._analyst.review.decisive
    press(widget, "start", *["forward"] * move.number)
    widget.board.undo_last_move()
    assert len(widget.board.get_move_history()) == move.number - 1
    ask_for_news(widget)
    assert scene(widget)["choice"] is None
    widget.refresh()
    assert highlighted(parse(scene(widget)["picture"])) == {move.best.notation}


def test_the_opening_and_the_database_follow_the_board(study):
    widget = study("f5d6", database=["d3c5f6", THIRTEEN_PASSES])
    assert scene(widget)["opening"] == "Perpendicular"
    press(widget, "back")
    rows = {row["name"]: row["results"] for row in scene(widget)["played"]}
    assert rows == {"d6": [0, 0, 0], "f6": [0, 0, 1]}


def test_scores_and_the_review_arrive_and_can_be_written_into_the_tree(study, threads):
    widget = study(ENDING)
    press(widget, "start")
    ask_until(widget, lambda: scene(widget)["best"] and "annotate" in scene(widget)["actions"])
    expected = {"h1": "+6", "a1": "+2", "f1": "+2", "c5": "-4", "b4": "-8"}
    assert labels(parse(scene(widget)["picture"])) == expected
    assert scene(widget)["best"]["score"] == "White wins by 6"
    marks = [move["mark"] for move in widget.get_state()["_verdicts"]["moves"]]
    assert marks == ["?!", "", "??", "", ""]
    press(widget, "annotate", "annotate", "scores")
    assert str(widget.tree).count("Blunder: White's c5 lost 14 discs") == 1
    assert not labels(parse(scene(widget)["picture"]))


def test_finds_are_sent_only_in_answer_to_the_page(study, monkeypatch):
    widget, senders = study(ENDING), []

    def note_sender(*_, **__):
        senders.append(threading.current_thread())

    widget.observe(note_sender)
    monkeypatch.setattr(widget, "_send", note_sender)
    press(widget, "start")
    wait_until(lambda: not searches())
    assert not widget.get_state()["_verdicts"]
    assert not ask_for_news(widget)
    assert widget.get_state()["_verdicts"]
    assert set(senders) == {threading.current_thread()}


@pytest.mark.parametrize("threads", ["no threads"], indirect=True)
def test_without_threads_a_click_searches_nothing_and_each_ask_goes_a_step_deeper(study, threads):
    press(widget := study(random_board(1, 24)), "back")
    assert scene(widget)["best"] is None
    for depth in (4, 8):
        assert ask_for_news(widget)
        assert scene(widget)["best"]["effort"] == f"estimate, depth {depth}"
    press(widget, "scores")
    assert ask_for_news(widget)
    assert len(widget.get_state()["_verdicts"]["moves"]) == 24
    assert not ask_for_news(widget)


@pytest.mark.parametrize("threads", ["no threads"], indirect=True)
def test_a_game_that_was_deleted_is_not_reviewed(study, threads):
    press(widget := study("f5"), "scores", "delete")
    assert not ask_for_news(widget)


def test_the_engine_works_only_for_a_page_and_stops_with_it(study):
    wait_until(lambda: not searches())
    widget = study(random_board(1, 24))
    assert not searches()
    press(widget, "hello")
    ask_until(widget, lambda: scene(widget)["best"])
    assert searches()
    assert "estimate" in scene(widget)["best"]["effort"]
    assert all("." in label for label in labels(parse(scene(widget)["picture"])).values())
    widget.close()
    wait_until(lambda: not searches())
    assert widget.board == random_board(1, 24) != OthelloBoard()
