"""The study board's model, driven by the messages that its page sends."""

import base64
import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from roundel import Engine, OthelloBoard, review, svg
from roundel._boards.folder import Folder
from roundel._boards.study import StudyModel
from roundel._cli import main
from roundel._engine.hints import score_moves_with_book
from roundel.records import (
    GameRecord,
    GameTree,
    Problem,
    RecordWarning,
    read_games,
    read_trees,
    write_games,
)
from roundel.records._entries import collecting_warnings
from roundel.records._sources import sources_in_bytes
from roundel.study import Book, Database, puzzles
from tests.support.boards import jobs, open_at, wait_until
from tests.support.files import NO_SUCH_FILE
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board
from tests.support.pictures import assert_shows, highlighted, labels, parse
from tests.support.reading import score_sheet

ENDING = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
MUST_PASS_AS_FEN = "pppppp2/ppPPPp2/ppPppppp/ppPPPppp/pppppppp/ppPpPPpp/pPpPPPp1/PPPPPPPp b - - 0 1"


@pytest.fixture
def study(open_page):
    def make(*game, database=None, **options):
        return open_page(StudyModel, *game, database=database and Database(database), **options)

    return make


def press(page, *actions, **details):
    page.press(*actions, **details)
    page.ask_until(lambda: not page["isReading"])
    assert_shows(parse(page["picture"]), page.board)
    return page.board.to_transcript()


def tree_of(page):
    return page.model.caught_up().tree


def test_variations_are_tried_promoted_deleted_and_brought_back(study):
    page = study(tree := GameTree("f5d6c3"))
    assert press(page, "back", "back") == "f5"
    assert page.click("a1", "f6", "e6") == "f5f6e6"
    assert (tree_of(page) is tree, str(tree)) == (True, "1. f5 d6 (1... f6 2. e6) 2. c3")
    assert press(page, "back", "up", "end") == "f5d6c3"
    assert press(page, "start", "back", "forward", "forward", "down", "promote") == "f5f6"
    assert str(tree) == "1. f5 f6 (1... d6 2. c3) 2. e6"
    assert (press(page, "delete"), str(tree)) == ("f5", "1. f5 d6 2. c3")
    assert (press(page, "undo", "undo"), str(tree)) == ("f5f6", "1. f5 d6 (1... f6 2. e6) 2. c3")
    assert (press(page, "redo", "redo", "redo"), str(tree)) == ("f5", "1. f5 d6 2. c3")
    press(page, "undo")
    page.click("c4")
    assert "redo" not in page["actions"]


def test_a_forced_pass_is_no_step_of_its_own(study):
    page = study(THIRTEEN_PASSES)
    games = [THIRTEEN_PASSES[:end] for end in range(0, len(THIRTEEN_PASSES) + 1, 2)]
    assert [press(page, "back") for _ in games[1:]] == games[-2::-1]
    assert [page.click(game[-2:]) for game in games[1:]] == games[1:]
    assert tree_of(page) == GameTree(THIRTEEN_PASSES)


def test_a_comment_goes_to_the_move_that_it_was_typed_for(study):
    page = study("f5d6")
    typed_for = page["node"]
    press(page, "back")
    for text in ("U", "Usual"):
        press(page, "comment", node=typed_for, text=text)
    assert [node.comment for node in tree_of(page).mainline()] == [None, "Usual"]
    press(page, "undo")
    assert tree_of(page) == GameTree("f5d6")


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
    page = study("d3")
    press(page, "open", text=text)
    assert str(tree_of(page)) == str(tree_of(study(text))) == moves
    assert press(page, "undo") == "d3"


def test_a_bad_paste_changes_nothing_and_says_why(study):
    page = study("d3")
    assert press(page, "open", text="f5d6a1") == "d3"
    assert "a1" in page["notice"]


def club_games(path):
    games = [
        GameTree(GameRecord(random_board(seed, 4), black=f"bot-{seed}", white="bot-z"))
        for seed in range(5)
    ]
    games[4].mainline()[0].add(games[4].mainline()[1].move).comment = "A note"
    write_games(path, games)
    return games


def listed(page, name):
    return [row[:2] for row in page[name]["rows"]]


def test_a_new_game_is_saved_after_the_games_of_a_file(study, tmp_path):
    games = club_games(path := tmp_path / "study.sgf")
    old, page, saved = path.read_bytes(), study("f5"), f"Saved to {path}, as game 6 of 6"
    for notice in (f"{saved}; the old {path} is kept as {path}.bak.", f"{saved}."):
        press(page, "save", name=str(path))
        assert (page["notice"], list(read_trees(path))) == (notice, [*games, tree_of(page)])
    assert [backup.read_bytes() for backup in tmp_path.glob("*.bak")] == [old]


@pytest.mark.parametrize("suffix", ["sgf", "pgn"])
def test_a_game_of_a_file_is_chosen_and_saved_in_its_place(study, tmp_path, suffix):
    games, page = club_games(path := tmp_path / f"club.{suffix}"), study("f5")
    assert press(page, "open", text=f" {path}\n") == "f5"
    assert len(listed(page, "offered")) == 5
    press(page, "find", text="BOT-2")
    assert listed(page, "offered") == [[2, "bot-2 \u2013 bot-z"]]
    press(page, "offered", "offered", index=2)
    assert tree_of(page) == games[2]
    # Another program puts a game first.
    write_games(path, games := [GameTree("c4"), *games])
    for comment in ("Mine", "Still mine"):
        press(page, "comment", node=page["node"], text=comment)
        press(page, "save", name=page["file"])
        games[3].mainline()[-1].comment = comment
        assert list(read_trees(path)) == games


@pytest.mark.parametrize("source", ["club/*.pgn", "club", "club/a.pgn"])
def test_the_place_to_save_is_that_of_the_game_on_show(study, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    Path("club").mkdir()
    club_games(path := Path("club", "a.pgn"))
    press(page := study("f5"), "open", text=source)
    assert (len(listed(page, "offered")), page["file"]) == (5, "study.sgf")
    press(page, "offered", index=1)
    assert page["file"] == str(path)
    press(page, "undo")
    assert page["file"] == "study.sgf"


@pytest.mark.filterwarnings("ignore:.* are not kept")
@pytest.mark.parametrize("has_notes", [False, True])
@pytest.mark.parametrize("way", ["database", "record", "problem", "tree"])
def test_a_game_knows_its_place_by_every_way_in(study, tmp_path, way, has_notes):
    games = [GameTree("f5f6"), GameTree("d3c5f6"), GameTree("f5f4")]
    games[1].mainline()[0].comment = "Mine" if has_notes else None
    write_games(path := tmp_path / "club.pgn", games)
    record = list(read_games(path))[1]
    given = {"record": record, "problem": Problem(record.board(), {}, record), "database": "f5d6"}
    page = study(given.get(way) or list(read_trees(path))[1], database=path)
    for comment in ("Good", "Better"):
        if way == "database":
            press(page, "reached", index=0, game=page["game"])
            assert len(page.board.get_move_history()) == 2
        tree_of(page).mainline()[-1].comment = comment
        press(page, "save", name=page["file"])
        assert list(read_trees(path)) == [games[0], tree_of(page), games[2]]
        assert tree_of(page).record().board().to_transcript() == "d3c5f6"
        assert tree_of(page).mainline()[0].comment == games[1].mainline()[0].comment
    assert len(list(tmp_path.glob("*.bak"))) == 1


def test_the_database_leads_back_to_a_game_that_has_been_saved_since(study, tmp_path):
    write_games(path := tmp_path / "club.pgn", ["f5d6", "c4c3"])
    page = study(path, database=path)
    page.click("c3")
    press(page, "save", "back", name=str(path))
    press(page, "reached", index=0, game=page["game"])
    press(page, "save", name=str(path))
    assert list(map(str, read_trees(path))) == ["1. f5 d6 2. c3", "1. c4 c3"]


def test_a_game_that_is_opened_again_keeps_its_changes_and_its_place(study, tmp_path):
    games = club_games(path := tmp_path / "club.sgf")
    page = study(path)
    for comment in ("Saved", "Not saved"):
        press(page, "save", name=str(path))
        tree_of(page).root.comment = comment
    press(page, "open", text=str(path))
    press(page, "offered", index=1)
    press(page, "offered", index=0)
    press(page, "save", name=str(path))
    games[0].root.comment = "Not saved"
    assert list(read_trees(path)) == games


@pytest.mark.parametrize("text", ["hello", "hello there", " \n", "club.pgm", "{Hello}", "# f"])
def test_text_with_no_game_replaces_nothing(study, text):
    assert press(page := study("d3"), "open", text=text) == "d3"
    assert page["notice"].startswith("Sorry")
    if text.strip():
        with pytest.raises((ValueError, FileNotFoundError), match=f"no games|{NO_SUCH_FILE}"):
            study(text)


def test_white_space_around_the_name_of_a_file(study, tmp_path, capsys):
    write_games(path := tmp_path / "a b.pgn", "c4e3")
    assert study(name := f"\n{path}\n").board.to_transcript() == "c4e3"
    assert len(Database(name)) == 1
    assert (main(["solve", name, "--depth", "1"]), main(["explore", name])) == (0, 0)
    assert "1 of 1 games" in capsys.readouterr().out


@pytest.mark.parametrize("suffix", ["txt", "wtb"])
def test_a_game_that_its_format_changes_is_still_saved_over_itself(study, tmp_path, suffix):
    page, path = study("1. f5 d6 {Usual} (1... f6)"), tmp_path / f"a.{suffix}"
    press(page, "save", "save", name=str(path))
    assert list(map(str, read_trees(path))) == ["1. f5 d6"]


@pytest.mark.parametrize(("name", "content"), [("a.doc", ""), ("a.pgn", '[Black "a"]\n[White "b')])
def test_a_file_that_cannot_be_written_again_whole_is_left_alone(study, tmp_path, name, content):
    (path := tmp_path / name).write_text(content)
    press(page := study("f5"), "save", name=str(path))
    assert (page["notice"][:5], path.read_text()) == ("Sorry", content)


def test_a_game_that_reached_the_position_opens_there(study):
    games = [GameRecord(OthelloBoard.from_transcript(game)) for game in ("d3c5f6f5", "f5f6e6")]
    page = study("f5d6", database=[game.replace(black="bot-a") for game in games])
    assert listed(page, "reached") == [[0, "bot-a \u2013 White"]]
    press(page, "reached", index=0, game="another position")
    assert tree_of(page) == GameTree("f5d6")
    assert press(page, "reached", index=0, game=page["game"]) == "f5d6"
    assert (str(tree_of(page)), tree_of(page).record().black) == ("1. f5 d6 2. c3 d3", "bot-a")


def test_a_problem_opens_in_its_game(study):
    [problem] = puzzles(ENDING)
    page = study(problem)
    assert (page.board, tree_of(page)) == (problem.board, GameTree(ENDING))
    assert study(type(problem)(*problem)).board == problem.board


def test_inside_the_book_the_squares_have_its_scores(study, threads):
    press(page := study(), "hello")
    page.ask_until(lambda: page["best"])
    shown = {square: float(text) for square, text in labels(parse(page["picture"])).items()}
    score = round(Book.standard().moves(OthelloBoard())[0].score, 1)
    assert shown == dict.fromkeys(["c4", "d3", "e6", "f5"], score)


def test_a_score_that_the_book_caps_is_shown_as_a_bound_and_no_tie():
    from roundel._boards.model import score_marks

    engine, bounds = Engine(threads=1), 0
    for board in (random_board(seed, 4) for seed in range(100)):
        if known := dict(Book.standard().moves(board)):
            marks = score_marks(score_moves_with_book(engine, board, depth=2))
            assert set(marks["highlight"]) == {
                m.position for m in known if known[m] == max(known.values())
            }
            bounds += sum(label.startswith("≤") for label in marks["labels"].values())
    assert bounds


@pytest.mark.parametrize(("size", "fewest_wins"), [(8, False), (6, True)])
def test_before_the_deciding_move_the_board_agrees_with_the_text(study, size, fewest_wins):
    page = study(random_board(2, 20, size, fewest_wins))
    press(page, "hello")
    page.ask_until(lambda: page["verdicts"])
    verdicts, move = page["verdicts"], page.model._analyst.review.decisive
    assert f"{move.best.notation} " in verdicts["summary"][0]
    press(page, "start", *["forward"] * (move.number - 1))
    picture = parse(page["picture"])
    shown = {square: float(text) for square, text in labels(picture).items()}
    assert shown == {move.move.notation: move.score, move.best.notation: move.best_score}
    assert highlighted(picture) == {move.best.notation}
    press(page, "scores")
    assert (page["choice"], page["showsScores"]) == (None, True)
    assert (
        press(page, "choice", node=verdicts["moves"][0]["id"]) == page.board.root().to_transcript()
    )


def test_the_opening_and_the_database_follow_the_board(study):
    page = study("f5d6", database=["d3c5f6", THIRTEEN_PASSES])
    assert page["opening"] == "Perpendicular"
    press(page, "back")
    rows = {row["name"]: row["results"] for row in page["played"]}
    assert rows == {"d6": [0, 0, 0], "f6": [0, 0, 1]}


def test_scores_and_the_review_arrive_and_can_be_written_into_the_tree(study, threads):
    page = study(ENDING)
    press(page, "start")
    page.ask_until(lambda: page["best"] and "annotate" in page["actions"])
    expected = {"h1": "+6", "a1": "+2", "f1": "+2", "c5": "-4", "b4": "-8"}
    assert labels(parse(page["picture"])) == expected
    assert page["best"]["score"] == "White wins by 6"
    marks = [move["mark"] for move in page["verdicts"]["moves"]]
    assert marks == ["?!", "", "??", "", ""]
    press(page, "annotate", "annotate", "scores")
    assert str(tree_of(page)).count("Blunder: White's c5 lost 14 discs") == 1
    assert not labels(parse(page["picture"]))


@pytest.mark.parametrize("threads", ["no threads"], indirect=True)
def test_without_threads_a_click_searches_nothing_and_each_ask_takes_a_step(
    study, threads, monkeypatch
):
    monkeypatch.setattr("roundel._boards.model._SLICE_SECONDS", 0)
    press(page := study(random_board(1, 24)), "back")
    assert page["best"] is None
    for step, depth in enumerate((4, 8), 1):
        press(page, "news", "news")
        assert page["best"]["effort"] == f"estimate, depth {depth}"
        assert page["progress"] == f"Reviewing… {step} of 24 moves"
    press(page, "scores")
    page.settle()
    assert len(page["verdicts"]["moves"]) == 24


@pytest.mark.parametrize("threads", ["no threads"], indirect=True)
def test_a_game_that_was_deleted_is_not_reviewed(study, threads):
    press(page := study("f5"), "scores", "delete")
    assert not page["working"]


def test_the_engine_works_only_for_a_page_and_stops_with_it(study):
    wait_until(lambda: not jobs())
    page = study(random_board(1, 24))
    assert not jobs()
    press(page, "hello")
    page.ask_until(lambda: page["best"])
    assert jobs()
    assert "estimate" in page["best"]["effort"]
    assert all("." in label for label in labels(parse(page["picture"])).values())
    page.model.close()
    wait_until(lambda: not jobs())
    assert page.board == random_board(1, 24) != OthelloBoard()


def dropped(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


@pytest.mark.parametrize("is_dropped", [False, True])
@pytest.mark.parametrize(
    ("data", "notice"),
    [
        (b"", r"Sorry, a.txt holds no games\."),
        (b"f5a1", r"Sorry, \S*a.txt, entry 1 \(line 1\): move 2: [^.]*\."),
        (b"f5d6\nf5a1\nf5f6", r"There are 2 games\. [^.]*\. Note: skipped \S*a.txt, game 2 .*"),
        (f"{BLACK_MUST_PASS};\n{ENDING[:66]}; h1:+6;".encode(), r"There are 2 games\. [^.]*\."),
    ],
    ids=["empty", "bad", "one bad", "problems"],
)
def test_a_file_opens_alike_whether_named_or_dropped(
    study, threads, tmp_path, monkeypatch, is_dropped, data, notice
):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes(data)
    (page := study()).press("open", **dropped("a.txt", data) if is_dropped else {"text": "a.txt"})
    assert page["isReading"]
    page.ask_until(lambda: not page["isReading"])
    assert re.fullmatch(notice, page["notice"])
    assert page["isRefusal"] == notice.startswith("Sorry")


def test_a_click_is_answered_while_a_file_is_read(study):
    may_read = threading.Event()

    class Slow(Folder):
        def sources(self, name):
            may_read.wait()
            return sources_in_bytes(name, b"c4e3")

    (page := study(folder=Slow())).press("open", text="archive.txt")
    assert (page.click("f5"), page["isReading"]) == ("f5", True)
    may_read.set()
    assert press(page) == "c4e3"
    assert page["notice"] == "The game before was not saved. Undo brings it back."


@pytest.mark.parametrize("suffix", ["sgf", "pgn"])
def test_the_players_are_named_and_the_game_keeps_its_place(study, tmp_path, suffix):
    games = club_games(path := tmp_path / f"club.{suffix}")
    (page := study(path)).settle()
    for name in ("Ann", "Bo <b>"):
        press(page, "describe", key="black", text=f" {name} ")
        assert page["unsaved"]
        press(page, "save", name=page["file"])
        assert list(read_trees(path)) == [
            GameTree(games[0].record().replace(black=name)),
            *games[1:],
        ]
    page.settle()
    press(page, "page")
    assert "Bo &lt;b&gt;" in page["download"]["text"]
    press(page, "undo", "undo")
    assert page["details"] == {"black": "bot-0", "white": "bot-z", "event": "", "date": ""}
    press(page, "save", name=page["file"])
    assert list(read_trees(path)) == games


@pytest.mark.parametrize("source", [{"text": ENDING}, dropped("a.txt", ENDING.encode("utf-16"))])
def test_a_pasted_or_dropped_game_goes_to_its_deciding_move(study, threads, source):
    press(page := study(), "open", **source)
    assert page.settle().endswith(";f1h1")
    assert labels(parse(page["picture"])) == {"c5": "-12", "a1": "+2"}


@pytest.mark.parametrize("threads", ["no threads"], indirect=True)
def test_the_board_stays_where_it_was_taken_during_the_review(study, threads):
    press(page := study(), "open", "back", text=ENDING)
    assert page.settle().endswith(";f1h1c5b4")
    press(page, (message := open_at(ENDING, 1)).pop("action"), **message)
    assert page.settle().endswith(";f1")


def test_a_position_is_set_up_by_clicking(study):
    press(page := study("f5"), "setup", "clear")
    page.click("a1", "d4", "e5", "e5")
    press(page, "white", "mover")
    page.click("b1", "h8", "h8")
    rows = ["XO------", *["-" * 8] * 2, "---XX---", "---X----", *["-" * 8] * 3]
    wanted = OthelloBoard.from_obf("".join(rows) + " X")
    assert study(state=page.stored()).board == wanted
    press(page, "done")
    assert (tree_of(page).root.board(), page["possible"]) == (wanted, [2])
    assert press(page, "undo") == "f5"


def test_a_set_up_in_which_nobody_can_move_is_refused(study):
    press(page := study(), "setup")
    page.click("d4", "e5")
    press(page, "done")
    assert "neither side has a move" in page["notice"]
    assert press(page, "cancel") == ""


def test_a_turned_board_is_drawn_from_the_other_side(study):
    page = study(random_board(1, 5, (4, 6)))

    def places():
        picture = parse(page["picture"])
        [discs] = picture.findall("{*}g[@transform]")
        letters = {text.text: text.get("x") for text in picture.findall("{*}text")}
        return discs.get("transform"), letters["a"], letters["f"]

    assert places() == ("matrix(52 0 0 52 58 88)", "58", "318")
    page.press("turn")
    assert places() == ("matrix(-52 0 0 -52 318 244)", "318", "58")


def test_a_game_is_marked_until_a_file_has_all_of_it(study, tmp_path):
    page, name = study(), str(tmp_path / "a.sgf")
    assert not page["unsaved"]
    page.click("f5", "d6")
    for action, is_unsaved in [("back", True), ("save", False), ("undo", True), ("redo", False)]:
        press(page, action, name=name)
        assert page["unsaved"] is is_unsaved
    assert not study(name)["unsaved"]


def test_where_files_do_not_last_only_a_download_clears_the_mark(study, tmp_path):
    (folder := Folder()).is_lasting = False
    press(page := study("1. f5 {Mine} d6", folder=folder), "save", name=str(tmp_path / "a.pgn"))
    assert page["unsaved"]
    press(page, "download", name="games/a.pgn")
    assert (page["unsaved"], page["download"]["name"]) == (False, "a.pgn")
    assert str(GameTree(page["download"]["text"])) == str(tree_of(page))
    press(page, "hello")
    assert "download" not in page.scene


def test_the_diagram_and_the_reviews_page_are_those_of_python(study):
    game = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
    press(page := study(game), "diagram", first=2, last=None)
    assert page["download"] == {"name": "diagram.svg", "text": svg.game(game, first=2)}
    page.settle()
    press(page, "page")
    assert page["download"] == {"name": "review.html", "text": review(game).to_html()}
    press(page, "diagram", first=9, last=None)
    assert "first must be" in page["notice"]


def test_the_folders_database_is_loaded_in_the_background_and_after_a_save(
    study, threads, tmp_path
):
    write_games(path := tmp_path / "club.pgn", "f5d6")
    (folder := Folder()).database = lambda: Database(path)
    press(page := study("f5f6", folder=folder), "scores", "hello", "back")
    assert page["played"] is None
    for names in (["d6"], ["d6", "f6"]):
        page.settle()
        assert sorted(row["name"] for row in page["played"]) == names
        press(page, "save", name=str(path))


def test_another_process_restores_a_game_and_saves_it_in_its_place(study, tmp_path):
    games = club_games(path := tmp_path / "club.sgf")
    press(page := study(path), "offered", index=4)
    press(page, "back", "comment", node=page["node"], text="Mine")
    script = """if True:
        import json, sys
        from roundel._boards.study import StudyModel
        model = StudyModel(has_threads=False)
        model.restore(json.load(sys.stdin))
        print(model.scene()["unsaved"], model.position().board.to_transcript())
        print(model.handle({"action": "save", "name": model.scene()["file"]})["notice"])
    """
    state = json.dumps(page.stored())
    done = subprocess.run(
        [sys.executable, "-c", script], input=state, capture_output=True, text=True
    )
    assert done.stdout.startswith(
        f"True {page.board.to_transcript()}\nSaved to {path}, as game 5 of 5"
    )
    games[4].mainline()[-1].comment = "Mine"
    assert list(read_trees(path)) == games


def test_warnings_reach_the_page_and_no_other_thread(study, tmp_path):
    (path := tmp_path / "club.txt").write_text("f5d6\nf5a1\nf5f6\n")
    press(page := study(), "open", text=str(path))
    assert "Note: skipped" in page["notice"]

    def read():
        with pytest.warns(RecordWarning, match="skipped"):
            list(read_games(path, on_error="skip"))

    with ThreadPoolExecutor(1) as other:
        # Free-threaded Python would count a thread that the work itself starts as part of it.
        other.submit(int).result()
        with collecting_warnings() as notes:
            other.submit(read).result()
    assert notes == []
