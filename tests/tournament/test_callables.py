"""A callable plays as it does in the caller's process."""

from tests.support.arena import start_script
from tests.support.classroom import write_files

FILES = {
    "weights.py": "TABLE = [0, 0]\n",
    "late.py": "VALUE = 0\n",
    "mine.py": """
import random, threading
from weights import TABLE
DEPTH, MISSING, lock, session, rng = 1, object(), threading.Lock(), None, random.Random()
def counted(function):
    def wrapper(*arguments):
        global calls
        calls += 1
        return function(*arguments)
    return wrapper
calls = 0
evaluate = lambda: "old"
@counted
def search(given=MISSING):
    return given is MISSING
class Bot:
    width = 1
    def __call__(self, board, scale=1):
        import late
        before = calls
        print(DEPTH, TABLE, self.width, scale, late.VALUE, evaluate(), search(), calls - before)
        return board.get_possible_moves()[0]
""",
}
SCRIPT = """
import threading, roundel, mine, weights, late
def play(**options):
    against = dict(house="greedy")
    return roundel.tournament(dict(a=mine.Bot()), against=against, openings=None, **options)
def report():
    mine.Bot()(roundel.OthelloBoard())
    result = play(journal="journal")
    print(result.prints["a"][0].splitlines()[0], result.reused, sep="\\n")
report()
mine.DEPTH, weights.TABLE[1], mine.Bot.width, late.VALUE = 5, 6, 7, 9
mine.Bot.__call__.__defaults__, mine.evaluate = (8,), lambda: "new"
report()
mine.session = threading.Lock()
print(play().forfeits[0].reason)
"""


def test_what_a_script_sets_on_its_modules_reaches_the_bot_or_it_is_told(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, FILES))
    output, errors = start_script(tmp_path, SCRIPT).communicate(timeout=200)
    assert output.splitlines() == [
        *["1 [0, 0] 1 1 0 old True 1"] * 2,
        "0",
        *["5 [0, 6] 7 8 9 new True 1"] * 2,
        "0",
        "could not play, as mine.session was set to a lock, "
        "which cannot be sent to another process",
    ], errors


def test_a_module_that_was_edited_after_its_import_plays_as_it_was_imported(tmp_path, monkeypatch):
    text = "def bot(board):\n    print('old')\n    return board.get_possible_moves()[0]\n"
    monkeypatch.chdir(write_files(tmp_path, {"mine.py": text}))
    script = f"import mine, roundel\nopen('mine.py', 'w').write({text.replace('old', 'newer')!r})\n"
    script += "print(roundel.tournament(dict(a=mine.bot, b='greedy')).prints['a'][0][:4], end='')"
    assert start_script(tmp_path, script).communicate(timeout=200) == ("old\n", "")


def test_a_setting_is_found_in_a_plain_folder_and_beside_a_lock(tmp_path, monkeypatch):
    text = "import threading\nclass Agent:\n    def __init__(self):\n"
    text += "        self.lock, self.depth, self.me = threading.Lock(), 1, self\nagent = Agent()\n"
    monkeypatch.chdir(write_files(tmp_path, {"lab/mine.py": text}))
    script = "import lab.mine, roundel\nlab.mine.agent.depth = 5\n"
    script += "bot = lambda board: print(lab.mine.agent.depth)\n"
    script += "print(roundel.tournament(dict(a=bot, b='greedy')).prints['a'][0], end='')"
    assert start_script(tmp_path, script).communicate(timeout=200) == ("5\n", "")


def test_code_with_a_slice_travels_and_an_unchanged_one_stays_itself(tmp_path, monkeypatch):
    """Python 3.14 keeps a slice as a constant, which the older formats of marshal lack."""
    text = "first = lambda moves: moves[:1]\nlast = lambda moves: moves[-1:]\nSTEPS = [first]\n"
    monkeypatch.chdir(write_files(tmp_path, {"mine.py": text}))
    script = "import mine, roundel\nheld = mine.first.__code__.co_consts\n"
    script += "mine.last = lambda moves: moves[3:]\n"
    script += "bot = lambda board: print(mine.STEPS[0] is mine.first, mine.last('abcde'[1:]))\n"
    script += "print(roundel.tournament(dict(a=bot, b='greedy')).prints['a'][0], end='')"
    assert start_script(tmp_path, script).communicate(timeout=200) == ("True e\n", "")
