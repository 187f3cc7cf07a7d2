"""A course from its download to its marks: fairness, the course's own files, and feedback."""

import base64
import gzip
import hashlib
import html
import re
import shlex
import sys

import pytest

from roundel import OthelloBoard
from roundel.bots import GtpBot, RandomBot
from roundel.records import read_games
from tests.support.arena import play, posix_only, transcripts
from tests.support.classroom import CHANCY, FIRST, rows_of, write_files, zipped
from tests.support.helpers import run_roundel

ADAPTER = """
import runpy, sys
from rules import Cell
def adapter(hand_in):
    sys.path.insert(0, str(hand_in))
    choose = runpy.run_path(str(hand_in / "agent.py"))["choose"]
    return lambda board: choose(Cell.EMPTY, board.get_possible_moves())
"""
RULES = "import enum\nclass Cell(enum.Enum):\n    EMPTY = 0\nBEST = {}\n"
AGENT = """
import random, rules
def choose(cell, moves):
    assert cell == rules.Cell.EMPTY and open("table.txt").read() == "the course's"
    return {}
"""
COURSE = {"course/adapter.py": ADAPTER, "course/table.txt": "the course's"}


def text_of(page):
    """Return a page with its replays unpacked."""
    text = page.read_text("utf-8")
    packed = re.findall(r'data-replay="(.*?)"', text)
    replays = (gzip.decompress(base64.b64decode(each)).decode() for each in packed)
    return re.sub(r'data-replay=".*?"', "", text) + "".join(replays)


def test_a_whole_term_gives_the_marks_of_a_single_run(tmp_path):
    download = {
        "onestudent_71_901_agent.py": AGENT.format("moves[rules.BEST]"),
        "onestudent_71_902_rules.py": RULES.format(1000),
        "onestudent_71_903_table.txt": "the student's",
        "twostudent_72_904_agent.py": AGENT.format("random.choice(moves)"),
        "élèvetrois_73_905_agent.py": AGENT.format("moves[rules.WORST]"),
    }
    stub = {"course/agent.py": "", "reference/agent.py": AGENT.format("moves[len(moves) // 2]")}
    write_files(tmp_path, COURSE | stub | {"course/rules.py": RULES.format(0)})

    def grade(*options):
        write_files(tmp_path, {"submissions.zip": zipped(download)})
        course = ["--adapter=course/adapter.py", "--course=course", "--games=2", "--seed=5"]
        words = ["submissions.zip", "--against", "random", "adapted:reference", *course]
        done = run_roundel("tournament", *words, "--standings=g.csv", *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        rows = rows_of(tmp_path / "g.csv")
        reused = re.findall(r"Reused (\d+) of the (\d+)", done.stdout)
        return {name: row | {"seconds": ""} for name, row in rows.items()}, reused

    practice, reused = grade("--journal=term.jsonl")
    assert ([row["forfeits"] for row in practice.values()], reused) == (list("004"), [("0", "12")])
    write_files(tmp_path, {"course/rules.py": RULES.format("-1\nWORST = 0")})
    mended, reused = grade("--journal=term.jsonl")
    assert ({row["forfeits"] for row in mended.values()}, reused) == ({"0"}, [("0", "12")])
    download["fourstudent_LATE_70_906_agent-1.py"] = AGENT.format("moves[0]")
    final, reused = grade("--journal=term.jsonl")
    assert (final, reused) == (grade()[0], [("12", "16")])
    assert {name: (row["id"], row["late"], row["complete"]) for name, row in final.items()} == {
        "fourstudent": ("70", "yes", "yes"),
        "onestudent": ("71", "no", "yes"),
        "twostudent": ("72", "no", "yes"),
        "élèvetrois": ("73", "no", "yes"),
    }
    assert final["fourstudent"]["rank"] == final["élèvetrois"]["rank"]


@pytest.mark.parametrize("against", [{"house": RandomBot()}, None], ids=["fixed", "round robin"])
def test_the_same_code_gets_the_same_marks_and_rank_whatever_it_is_called(tmp_path, against):
    write_files(tmp_path, {f"{name}.py": CHANCY["own.py"] for name in "abc"})
    result = play(tmp_path, against=against, games=4)
    assert len({(row.points, row.margin, row.elo) for row in result.standings}) == 1
    assert len({moves for _, _, moves in transcripts(result)}) > 1
    assert [line.split()[0] for line in str(result).splitlines()[1:4]] == ["1"] * 3


def test_a_course_is_copied_and_comes_before_a_students_module_in_any_folder(tmp_path):
    text = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nimport rules, queue\n"
    text += "print(rules.OWNER, queue.OWNER)\nopen(rules.__file__, 'w').close()\n"
    files = {f"course/{name}.py": "OWNER = 'course'" for name in ("rules", "queue")}
    write_files(tmp_path, files | {"a/src/bot.py": text + FIRST, "a/src/rules.py": "OWNER = 'a'"})
    options = {"against": {"house": "greedy"}, "course": tmp_path / "course", "workers": 1}
    result = play({"a": tmp_path / "a"}, **options)
    assert list(result.prints["a"].values()) == ["course course\n"] * 2
    assert "Left out for a: rules.py (the course's comes first)" in str(result)
    assert result.hand_ins["a"]["files"].keys() == {"src/bot.py"}


def test_a_run_in_which_no_hand_in_loads_fails(tmp_path):
    write_files(tmp_path, {f"class/{name}.py": "import forgotten" for name in "ab"})
    done = run_roundel("tournament", "class", "--against=greedy", "--standings=g.csv", cwd=tmp_path)
    assert (done.returncode, "No hand-in loaded" in done.stdout) == (1, True)
    assert {row["complete"] for row in rows_of(tmp_path / "g.csv").values()} == {"no"}


def test_a_student_plays_and_serves_a_hand_in_with_the_courses_adapter(tmp_path):
    files = {"course/rules.py": RULES.format(-1), "me/agent.py": AGENT.format("moves[rules.BEST]")}
    write_files(tmp_path, COURSE | files)
    course = ["--adapter=course/adapter.py", "--course=course"]
    done = run_roundel("play", "--black=me", *course, stdin="save game.txt\n", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "game.txt").read_text().strip()) == (0, "e6")
    done = run_roundel("serve", "me", "--protocol=gtp", *course, stdin="genmove b", cwd=tmp_path)
    assert done.stdout.strip() == "= E6"


def test_a_resignation_is_a_loss_in_every_command(tmp_path):
    engine = "import sys\nfor line in sys.stdin: print('=', 'resign' * ('gen' in line), flush=True)"
    command = [sys.executable, str(write_files(tmp_path, {"quits.py": engine}) / "quits.py")]
    result = play({"a": "greedy"}, against={"quits": GtpBot(command)})
    assert (result.standings[0].points, result.forfeits, result.is_complete) == (2, [], True)
    assert result.games[0].headers["Termination"] == "White resigns"
    name = "gtp:" + " ".join(f'"{word}"' for word in command)
    done = run_roundel("play", "--black", name)
    assert (done.returncode, "Black resigns, so White wins." in done.stdout) == (0, True)
    assert (
        run_roundel("serve", name, "--protocol=gtp", stdin="genmove b").stdout.strip() == "= resign"
    )


# It fails by chance, and late in the game, so only the same turns and seed can repeat it.
FRAGILE = """
import random
turns = []
def bot(board):
    turns.append(random.random())
    print("fragile thinks")
    if len(turns) > 5:
        raise KeyError(sum(turns))
    return random.choice(board.get_possible_moves())
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    files = {
        "fragile_70001_1_bot.py": FRAGILE,
        "wayward_70002_2_bot.py": "def bot(board):\n    print('wayward thinks')\n    return 'h8'\n",
        "steady_70003_3_70003.py": FIRST,
        "torn_70004_4_70004.py": FIRST,
        "torn_70004_5_other.py": FIRST,
    }
    write_files(folder / "class", files)
    outputs = ["--feedback=feedback", "--standings=g.html", "--log=log", "--save=g.pgn"]
    assert run_roundel("tournament", "class", "--seed=1", *outputs, cwd=folder).returncode == 0
    return folder


def test_a_students_page_has_its_file_games_and_errors_and_nothing_of_a_classmates(graded):
    page = text_of(graded / "feedback/fragile_70001.html")
    for words in (hashlib.sha256(FRAGILE.encode()).hexdigest(), "raise KeyError", "fragile thinks"):
        assert words in page
    assert (page.count('class="game"'), "<svg" in page) == (6, True)
    assert not re.findall("wayward|steady|torn|illegal move:|7000[2-4]", page.split("<script>")[0])
    assert not re.findall("wayward|steady", page)
    assert str(graded) not in page


def test_the_command_on_the_page_repeats_the_error_and_sees_it_mended(graded, tmp_path):
    page = html.unescape((graded / "feedback/fragile_70001.html").read_text("utf-8"))
    reason, command = re.search(r'your bot (.*?)<.*?"command">(.*?)<', page, re.DOTALL).groups()
    done = run_roundel(*shlex.split(command)[1:], cwd=write_files(tmp_path, {"bot.py": FRAGILE}))
    assert (done.returncode, done.stderr) == (1, f"roundel: the bot {reason}\n")
    assert "raise KeyError" in done.stdout
    write_files(tmp_path, {"bot.py": FRAGILE.replace("> 5", "> 99")})
    done = run_roundel(*shlex.split(command)[1:], cwd=tmp_path)
    assert (done.returncode, "In the graded game it ended." in done.stdout) == (0, True)


def test_a_game_from_a_set_up_position_can_be_repeated(tmp_path):
    start = OthelloBoard.from_obf(OthelloBoard.from_transcript("c2b2", size=6).to_obf())
    write_files(tmp_path, {"a.py": CHANCY["own.py"]})
    result = play({"a": tmp_path / "a.py"}, against={"house": "random"}, size=6, openings=[start])
    result.write_feedback(tmp_path / "new/pages")
    page = html.unescape((tmp_path / "new/pages/a.html").read_text("utf-8"))
    done = run_roundel(*shlex.split(re.findall('"command">(.*?)<', page)[1])[1:], cwd=tmp_path)
    assert done.stdout.startswith("The bot played as it did in the graded game"), done.stderr


def test_the_classs_page_has_no_id_and_names_an_illegal_move(graded):
    page = text_of(graded / "g.html")
    assert not re.findall(r"\b7000\d\b", page)
    assert "made an illegal move: h8 flips nothing" in page
    assert re.findall(r"<th [^>]*>(\w+)", page)[:4] == ["Rank", "Bot", "Points", "Margin"]


def test_a_game_has_one_number_everywhere(graded):
    games = enumerate(read_games(graded / "g.pgn"), 1)
    numbers = [str(number) for number, game in games if "fragile" in (game.black, game.white)]
    own_page = (graded / "feedback/fragile_70001.html").read_text("utf-8")
    assert re.findall(r'id="game-(\d+)"', own_page) == numbers
    assert re.findall(r'id="game-(\d+)".*<bdi>fragile', text_of(graded / "g.html")) == numbers
    logged = re.findall(r"Game (\d+), [^:]*fragile", (graded / "log").read_text())
    assert list(dict.fromkeys(logged)) == numbers
    quickly = ["--depth=1", "--exact-empties=0"]
    rows = run_roundel("review", "g.pgn", "--player=fragile", *quickly, cwd=graded).stdout
    assert re.findall(r"^ *(\d+)  (?:Black|White)", rows, re.MULTILINE) == numbers


@posix_only
def test_hostile_names_and_prints_stay_text(tmp_path):
    evil = "<img src=x onerror=alert(1)>"
    text = f"def bot(board):\n    print(evil := {evil!r})\n"
    text += "    raise type(evil, (OSError,), {})(evil)"
    files = {
        f"=1+{evil}_1_assignsubmission_file_/=2+{evil}.py": text,
        "_2_assignsubmission_file_/bot.py": FIRST,
        f".._3_assignsubmission_file_/{evil}/env/pyvenv.cfg": "",
        f"x_{evil}_attempt_2026-01-01-00-00-00.txt": f"Name: ../{evil} (=3+3)",
    }
    write_files(tmp_path, {"class.zip": zipped(files), f"$(x) '{evil}.py": text})
    outputs = ["--standings=g.csv", "--standings=g.html", "--feedback=pages"]
    words = ["class.zip", f"$(x) '{evil}.py", "--against=greedy", *outputs]
    assert run_roundel("tournament", *words, cwd=tmp_path).returncode == 0
    pages = list(tmp_path.rglob("*.html"))
    assert [page.parent.name for page in pages].count("pages") == len(pages) - 1 >= 4
    assert not [page for page in pages if "<img src=x" in text_of(page)]
    cells = [cell for row in rows_of(tmp_path / "g.csv").values() for cell in row.values()]
    assert {f"'=1+{evil}", f"'=2+{evil}.py", "'=3+3"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith("=")]
    commands = re.findall('"command">(.*?)<', "".join(map(text_of, pages)))
    assert f"./$(x) '{evil}.py" in [shlex.split(html.unescape(each))[2] for each in commands]
