"""Game files: WTHOR, GGF, SGF, PGN, CSV and lists of transcripts, and OBF problem files.

>>> [record] = parse_games('[Black "bot-a"]\\n1. f5 d6 2. c3')
>>> record.black, record.board().to_transcript()
('bot-a', 'f5d6c3')

## GGF, SGF and PGN

GGF is written so that NBoard and Edax open it. NBoard refuses tags that it does not know, so the
event and any unknown headers go into comments, as in `CO[EV:Club night]`.

SGF has two dialects. The format "sgf" writes squares as Edax does, such as `c4`. The format
"sgf-quarry" writes them as Quarry does, such as `cd`, and cannot hold a pass at the end of a
record. Edax ignores a set-up start in SGF. A file that is read may have the long property names of
old versions. It may also lack `GM` and have `resign` as a move, as on Little Golem. A start in `IP`
is refused.

In PGN, a set-up start is in the tag `FEN`, and a margin that cannot be written as two disc counts
is in `Margin`. A game runs up to the next game's tags, so a comment after its result is on its last
move.

Names and headers may be any text. A character that a format cannot hold is written as in a link,
such as `%0A`. A header whose name the format cannot spell goes into the tag `XH`, as `name=value`.
Reading undoes both.

## CSV

A table needs a row of column names, and commas, semicolons, tabs or bars between its cells. A
column is known by its name, or else by what it holds in the first row that has a game.

- `moves`, `transcript` or `game` has the moves. Without such a name, the column with the longest
  game does.
- `black`, `white`, `event` and `date` have these details. If the first cell under `black` is a
  number up to 64, the column is taken to count discs, so call a column of such names `black_name`.
- `margin` has the result, as `34-30`, `+4` or `4`.
- `result` is read in the same way. But a plain number there might name the winner or count discs,
  and such a number is the margin only if the game does end with that margin.
- A column of positions has the start, unless its name has the word `final`, `end`, `last` or
  `after`. The side to move may be in a column `side`, `turn` or `to move`.
- Any other column becomes a header.

A row with no game, such as a bye or a total, is passed over with a warning. In writing, a cell that
a spreadsheet would run as a formula gets an apostrophe, which reading takes off.

## WTHOR

The names of the players and the events are in two tables, beside the games or in the same zip file.
For `club.wtb` they are `club.jou` and `club.trn`, or else `WTHOR.JOU` and `WTHOR.TRN`, or else
`WTH.JOU` and `WTH.TRN`. The header `TheoreticalScore` gives Black's discs if both sides play
perfectly from the point where `TheoreticalDepth` squares are empty.

Writing turns each game so that it opens with f5. It also writes the two tables, which must stay
with the file. WTHOR holds no set-up start and no other headers, and has one year for the whole
file. Names must be in Western letters, with at most 19 characters for a player and 25 for an event.

## Other boards

WTHOR holds only the standard game, and GGF only square boards. The size and the rule are written
like this:

- Transcripts, CSV and OBF put them first: `4x6;c1` for 4 rows of 6, `10x10;g6`, and
  `8x8 fewest wins;f5`.
- SGF has `SZ[6:4]`, `SZ[10]` and `XR[fewest wins]`, which is Roundel's own property.
- PGN has `[BoardSize "4x6"]`, `[BoardSize "10x10"]` and `[Variant "anti"]`.
- GGF has `TY[10]`, and `TY[8a]` if the fewest discs win.

That rule may also be called `anti`, `Anti-Othello`, `losing` or `misère`, in any letter case. In
the places above, a rule that is not known is an error. The rule is also found in SGF's `RU`, a tag
`Rules` and a column `variant` or `rules`, where any other text is kept as a header. PlayStrategy's
SGF names it with `AntiOthello` in the event. If a title above some transcripts names the rule, each
game must name it too.

## Transcripts

`OthelloBoard.from_transcript` and files of transcripts take loose text, in which each line is one
of these:

- A comment begins with `#`, `%` or `//`.
- A position may have a label before it, and moves or the scores of a problem after it.
- A line of moves has two squares in a row, or one square and no words. Words before the moves are a
  label. Words or a score after them end the game.
- Action numbers are moves too, as in `[37, 43, 18]`. It takes two numbers in square brackets, or
  three without them.
- A score sheet is a board with each move's number on its square.
- Any other line is a title, which ends the game above it.

Moves may be in any letter case or full-width, and may stand in the query of a link. Punctuation,
move numbers, colours (`Black: f5`, `黒f5`) and `{comments}` may come between them. A pass may be
left out, or written `pass`, `PA`, `PS`, `PP`, `--` or `@@@@`.

After an unfinished game, a square among words is an error, and so is a word that could be a
mistyped move. In a list of openings, therefore, put a tab or two spaces before each name.

PGN needs no tags, so what `print(tree)` shows can be read again. Moves are read as PGN if they have
a `{comment}`, a mark such as `?!`, a variation that begins with its number, or `1-0`, `0-1` or
`1/2-1/2` at the end. So are numbered moves with a result.

In a file, these rules say where the next game begins:

- A position always begins a new game, and so do any moves after a finished game.
- Otherwise only a line that opens with d3, c4, f5 or e6 can begin one. It does if a title, a label,
  the move number 1 or a wider gap than before sets it apart.
- Such a line also begins a new game if the game above has only one line, and cannot go on with that
  move. Below a game of several lines, it does if its moves are run together and are legal from the
  start.
- Numbered moves go on with their game until the number is 1 again.
- Two short lines may be legal both as one game and as two. They are two games if their moves are
  run together, and one game if there are spaces between the moves.
- Moves below a position belong to it, unless it ends with a semicolon, or they are legal only as a
  game of their own.

## Positions

`OthelloBoard.from_obf`, transcripts, files and commands all take a position in three forms. Each
must say who is to move.

- OBF has 64 signs from a1 to h8, and then a sign or a colour for the side to move. Black is `X`,
  `*`, `B` or `●`, White is `O`, `0`, `W` or `○`, and an empty square is `-`, `.` or `・`.
- FEN is as Edax writes it: row 8 first, with `p` for Black and `P` for White, and then `b` or `w`.
- A diagram has rows of OBF's signs, with or without spaces, labels and ruled lines. The side to
  move is a sign below it, or a phrase such as `Black to move` or `黒番`. The diagram of
  `print(board)` gives its size and rule too.

## Limits

- A text file may have 1 GiB once it is unpacked. Reading it takes about twice its size in memory.
- A packed file may unpack to 128 MiB, or to 200 times its size if that is more.
- Tar files, a zip file inside another archive, and zip methods other than deflate are not read.
- One game may have 1,000,000 characters, and a CSV cell 131,072.
- Variations may be nested 1,000 deep.
- A result may be at most 36 more than the board has squares, which leaves room for komi.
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
