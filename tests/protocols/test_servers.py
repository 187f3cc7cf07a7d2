"""`roundel serve`, as an interface would talk to it."""

import re
import subprocess
import sys

import pytest

from roundel import OthelloBoard, Player
from roundel._protocols.notation import ggf
from roundel.bots import EngineBot
from roundel.study import Book
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board, run_roundel

FFO_20 = "XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X"


def gtp(*commands, bot="greedy"):
    done = run_roundel("serve", bot, "--protocol", "gtp", stdin="\r\n".join(commands))
    assert done.returncode == 0, done.stderr
    return [reply.strip() for reply in done.stdout.split("\n\n")[:-1]]


def nboard(*commands, bot="engine"):
    return run_roundel("serve", bot, "--threads", 1, stdin="\n".join(["nboard 2", *commands]))


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_a_line_is_answered_as_soon_as_it_ends(end):
    command = [sys.executable, "-m", "roundel", "serve", "greedy", "--protocol", "gtp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b"name" + end)
        server.stdin.flush()
        assert server.stdout.readline() == b"= Roundel\n"
        assert server.communicate(b"genmove b" + end + b"quit")[0].split() == [b"=", b"D3", b"="]


def test_gtp_answers_and_refuses_as_the_protocol_says():
    dialogue = [
        ("7 protocol_version # comment", "=7 2"),
        ("known_command genmove", "= true"),
        ("known_command fly", "= false"),
        ("fly", "? unknown command"),
        ("boardsize 19", "? unacceptable size"),
        ("undo", "? cannot undo"),
        ("play black", "? syntax error"),
        ("play green f5", "? syntax error"),
        ("play black a1", "? illegal move"),
        ("play black pass", "? illegal move"),
        ("genmove white", "? illegal move: it is Black's turn"),
        ("PLAY B F5", "="),
        ("reg_genmove w", "= F4"),
        ("genmove w", "= F4"),
        ("undo", "="),
        ("play white d6", "="),
        ("final_score", "? cannot score"),
        ("quit", "="),
    ]
    commands, replies = zip(*dialogue, strict=True)
    assert gtp("", *commands, "name") == list(replies)


@pytest.mark.parametrize("announced", [True, False])
def test_gtp_takes_passes_announced_or_not(announced):
    history = enumerate(OthelloBoard.from_transcript(THIRTEEN_PASSES).get_move_history())
    plays = [f"play {'bw'[i % 2]} {m.notation}" for i, m in history if announced or not m.is_pass]
    replies = gtp(*plays, "genmove b", "final_score")
    assert replies == ["="] * len(plays) + ["= PASS", "= W+64"]


def test_gtp_plays_on_every_square_board_and_has_a_column_i():
    dialogue = [
        ("boardsize 9", "? unacceptable size"),
        ("boardsize 16", "="),
        ("play b i10", "="),
        ("genmove w", "= J8"),
        ("boardsize 6", "="),
        ("play b h8", "? syntax error"),
        ("play b c2", "="),
        ("clear_board", "="),
        ("genmove b", "= C2"),
        ("boardsize 8", "="),
        ("genmove b", "= D3"),
    ]
    commands, replies = zip(*dialogue, strict=True)
    assert gtp(*commands) == list(replies)


def test_the_engine_is_the_default_gtp_player():
    assert gtp("genmove b", bot="engine")[0] in ("= D3", "= C4", "= F5", "= E6")


def test_the_engine_is_known_in_any_letter_case():
    assert nboard("go", bot="Engine").stdout == nboard("go").stdout


@pytest.mark.parametrize("moves", [[], ["f5"], ["f5", "d6", "c3", "d3"]])
def test_the_engine_opens_from_the_book_as_level_10_does(moves):
    board = OthelloBoard.from_transcript("".join(moves))
    move, score = Book.standard().moves(board)[0]
    assert EngineBot(10)(board) == move
    plays = [f"play {'bw'[ply % 2]} {each}" for ply, each in enumerate(moves)]
    answer = gtp(*plays, f"genmove {'bw'[len(moves) % 2]}", bot="engine")[-1]
    assert answer == f"= {move.notation.upper()}"
    answer = nboard(f"set game {ggf(board)}", "go").stdout.splitlines()[-1]
    assert answer == f"=== {move.notation.upper()}/{score:.2f}/0.000"


@pytest.mark.parametrize("moves", ["", "f5", "f5d6c3d3"])
def test_nboard_hints_and_graphs_have_the_books_scores(moves):
    board = OthelloBoard.from_transcript(moves)
    book = {move.notation: round(score, 2) for move, score in Book.standard().moves(board)}
    output = nboard("set depth 6", f"set game {ggf(board)}", "hint 30", "analyze").stdout
    hints = re.findall(r"search (\w\w)\w* (\S+)", output)
    shown = {move.lower(): float(score) for move, score in hints}
    assert shown.keys() == {move.notation for move in board.get_possible_moves()}
    assert book.items() <= shown.items()
    best = max(book.values())
    assert max(shown.values()) == best
    graph = re.search(rf"analysis {len(moves) // 2} (\S+)", output)
    assert float(graph[1]) == board.current_player * best


def test_nboard_says_which_hints_the_book_only_caps():
    boards = [random_board(seed, 4) for seed in range(40)]
    commands = [line for board in boards for line in (f"set game {ggf(board)}", "hint 30")]
    replies = nboard("set depth 2", *commands).stdout.split("status Thinking")[1:]
    for board, reply in zip(boards, replies, strict=True):
        book = {move.notation.upper(): score for move, score in Book.standard().moves(board)}
        for move, score in re.findall(r"search (\w\w)\w* (\S+) 0 \d+ at most", reply):
            assert move not in book
            assert score in [f"{each:.2f}" for each in book.values()]
    assert "at most" in "".join(replies)


def test_nboard_gives_the_published_scores():
    game = ggf(OthelloBoard.from_obf(FFO_20))
    lines = nboard("set depth 8", f"set game {game}", "hint 3", "go", "learn").stdout.splitlines()
    exact = [line.split() for line in lines if line.endswith("100%")]
    assert [(words[1][:2], float(words[2])) for words in exact] == [
        ("H5", 6),
        ("G6", -2),
        ("F6", -4),
    ]
    assert (lines[0], lines[-1]) == ("set myname Roundel", "learned")
    assert lines[-2].startswith("=== H5/6.00/")


def test_nboard_go_does_not_play_and_move_does():
    lines = nboard("go", "go", "move F5/1.5/0.2", "unknown", "go", "ping 4", bot="greedy").stdout
    assert lines.splitlines()[1:] == ["=== D3", "=== D3", "=== F4", "pong 4"]


def test_nboard_keeps_a_final_pass():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    before = ggf(board)
    board.apply_move("pass")
    assert board.current_player is Player.WHITE
    done = nboard(f"set game {before}", "go", "move PA", "go", f"set game {ggf(board)}", "go")
    answers = re.findall(r"=== (\w\w)", done.stdout)
    assert answers[0] == "PA"
    assert answers[1] == answers[2] in ("H2", "G7", "H7", "G8")


@pytest.mark.parametrize("command", ["move A1", "move ?", "set game (;GM[Othello]B[A1];)"])
def test_nboard_never_answers_for_a_position_that_it_lost(command):
    done = nboard(command, "ping 1", "go")
    assert (done.returncode, "pong 1" in done.stdout, "===" in done.stdout) == (1, True, False)
    assert "===" in nboard(command, f"set game {ggf(OthelloBoard())}", "go", bot="greedy").stdout


@pytest.mark.timeout(100)
def test_a_ping_stops_the_thinking():
    command = [sys.executable, "-m", "roundel", "serve", "--time", "1000", "--threads", "1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes) as server:
        try:
            server.stdin.write(f"set depth 60\nset game {ggf(random_board(1, 10))}\nhint 1\n")
            next(line for line in server.stdout if line.endswith(" 6\n"))
            server.stdin.write("ping 1\ngo\nping 2\n")
            lines = server.communicate(timeout=60)[0].splitlines()
        finally:
            server.kill()
    assert [line[:4] for line in lines if line[:4] in ("pong", "=== ")] == ["pong", "=== ", "pong"]


def test_a_served_file_cannot_disturb_the_protocol(tmp_path):
    (tmp_path / "my bot.py").write_text(
        "import os, sys\nprint('= loading')\ndef bot(board):\n    os.write(1, b'= A1\\n')\n"
        "    sys.stdin.read()\n    return 'f5'\n"
    )
    replies = gtp("name", "genmove b", "genmove w", "play w d6", bot=tmp_path / "my bot.py")
    assert replies[:2] == ["= my bot", "= F5"]
    assert replies[2].startswith("? the bot failed: IllegalMoveError")
    assert replies[3] == "="


def test_analyze_scores_every_position_for_black():
    board = OthelloBoard.from_obf(FFO_20)
    board.apply_move("g6")
    done = nboard("set depth 4", f"set game {ggf(board)}", "analyze")
    # The published scores are +6 for the best move and -2 for this one.
    assert re.findall("analysis (.*)", done.stdout) == ["1 -2.00", "0 6.00"]
    done = nboard(f"set game {ggf(OthelloBoard.from_transcript('d3c3b3d2e1d6d7e3f4'))}", "analyze")
    assert re.findall(r"analysis (\d+)", done.stdout) == list("9876543210")


def test_prints_cannot_pass_for_replies_where_nboard_merges_the_streams(tmp_path):
    (tmp_path / "loud.py").write_text(
        "import os\n"
        "print('pong 1')\n"
        "def bot(board):\n"
        "    print('=== best move ===', end='')\n"
        "    os.write(1, b'\\r=== A1')\n"
        "    return 'f5'\n"
    )
    command = [sys.executable, "-m", "roundel", "serve", tmp_path / "loud.py"]
    output = subprocess.check_output(command, input="go", stderr=subprocess.STDOUT, text=True)
    assert [line for line in output.splitlines() if not line.startswith("# ")] == ["=== F5"]
    assert "=== best move ===" in output


@pytest.mark.parametrize("kind", ["10", "8a"])
def test_nboard_refuses_other_boards(kind):
    done = nboard(f"set game (;GM[Othello]TY[{kind}];)", "go")
    assert "status the NBoard protocol is only for the standard 8x8 game" in done.stdout
    assert done.returncode == 1
