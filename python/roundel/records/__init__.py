"""Game files: WTHOR, GGF, SGF, PGN, CSV and lists of transcripts, and OBF problem files.

>>> [record] = parse_games('[Black "bot-a"]\\n1. f5 d6 2. c3')
>>> record.black, record.board().to_transcript()
('bot-a', 'f5d6c3')
"""

from roundel._native import GameRecord
from roundel.records._entries import RecordError, RecordWarning
from roundel.records._formats import FORMATS
from roundel.records._formats.obf import Problem
from roundel.records._node import GameNode
from roundel.records._reading import parse_games, read_games, read_problems, read_trees
from roundel.records._tree import GameTree
from roundel.records._writing import write_games, write_problems

__all__ = [
    "FORMATS",
    "GameNode",
    "GameRecord",
    "GameTree",
    "Problem",
    "RecordError",
    "RecordWarning",
    "parse_games",
    "read_games",
    "read_problems",
    "read_trees",
    "write_games",
    "write_problems",
]
