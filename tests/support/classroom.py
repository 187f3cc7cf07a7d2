"""A folder of hand-ins, as a teacher finds it after the deadline."""

import codecs
import csv
import io
import json
import zipfile
from importlib.util import find_spec

import pytest

needs_ipython = pytest.mark.skipif(not find_spec("IPython"), reason="magics need IPython")

FIRST = "def bot(board):\n    return board.get_possible_moves()[0]\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot"}, *code]})


def folder_bot(name, index):
    """Two of these differ only in a helper module and a data file, which both call the same."""
    return {
        f"{name}/player.py": "import helpers\n\ndef bot(board):\n    import helpers as again\n"
        "    return again.choose(board, int(open('index.txt').read()))\n",
        f"{name}/helpers.py": "def choose(board, index):\n"
        f"    assert index == {index}\n    return board.get_possible_moves()[index]\n",
        f"{name}/index.txt": str(index),
    }


HAND_INS = {
    "good.py": "def bot(board, time_left):\n    return board.get_possible_moves()[0]\n",
    "cells.ipynb": notebook("!pip install roundel\n%matplotlib inline", FIRST),
    **folder_bot("front", 0),
    **folder_bot("back", -1),
    "slow.py": f"import time\n{FIRST}first = bot\nbot = lambda b: time.sleep(0.2) or first(b)\n",
    "stub.py": "def bot(board):\n    pass\n",
    "typo.py": "def bot(board:\n",
}


def chancy(set_up, draw):
    return f"{set_up}\ndef bot(board):\n    return (moves := board.get_possible_moves())[{draw}]\n"


# Bots that get their random numbers in each of the usual ways.
CHANCY = {
    "global.py": chancy("import random\nrandom.seed()", "random.randrange(len(moves))"),
    "own.py": chancy("from random import Random\nrng = Random()", "rng.randrange(len(moves))"),
    "early.py": chancy("import random\nn = random.getrandbits(99)", "n % len(moves)"),
    "legacy.py": chancy("", "__import__('numpy').random.randint(len(moves))"),
    "modern.py": chancy(
        "import numpy\nrng = numpy.random.default_rng()", "rng.integers(len(moves))"
    ),
}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def rows_of(path):
    """Return a gradebook's rows by name, read as Excel reads them."""
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}
