import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal, SupportsIndex, TypeAlias, final, overload

from typing_extensions import Self, disjoint_base

from roundel._othello.types import Grid, MoveLike, SizeLike
from roundel._othello.values import BoardPosition, FlipSet, Outcome, Player, Symmetry

__version__: str
"""The version of Roundel, such as "0.4.0"."""

class InvalidMoveError(ValueError):
    """A `ValueError` for something that is not a move at all."""

class IllegalMoveError(ValueError):
    """A `ValueError` for a move that is not possible now."""

@final
class OthelloMove:
    """A disc placed on a square, or a pass.

    Make one from a row and a column, as in `OthelloMove(2, 3)`, or from any `MoveLike`, as in
    `OthelloMove("d3")`. The pass is `PASS`.

    Moves are immutable, can be sorted and hashed, and do not know who played them. A move equals
    only an `OthelloMove` of the same square, so ask `board.is_legal("d3")`, and not
    `"d3" in board.get_possible_moves()`.

    A move that a board gave you remembers that board's size. Any other counts its index on 8x8.
    """

    PASS: ClassVar[OthelloMove]
    @overload
    def __new__(cls, row: SupportsIndex, col: SupportsIndex) -> Self: ...
    @overload
    def __new__(cls, row: MoveLike, /) -> Self: ...
    @overload
    def __new__(cls, *, position: MoveLike) -> Self: ...
    @property
    def position(self) -> BoardPosition | None:
        """The square as a `BoardPosition`, or None for a pass."""
    @property
    def row(self) -> int | None:
        """The row, from 0 at the top, or None for a pass."""
    @property
    def col(self) -> int | None:
        """The column, from 0 at the left, or None for a pass."""
    @property
    def is_pass(self) -> bool:
        """Whether this is the pass."""
    @property
    def index(self) -> int:
        """The move as one number: `cols * row + col`, or `rows * cols` for a pass."""
    @property
    def notation(self) -> str:
        """The name that players use, such as "d3" or "pass"."""
    @property
    def flip_sets(self) -> tuple[FlipSet, ...]:
        """What the move flipped, if it comes from a board's history; otherwise empty."""
    def transformed(self, symmetry: Symmetry) -> OthelloMove:
        """Return the same move on a turned or mirrored board."""
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: OthelloMove, /) -> bool: ...
    def __le__(self, other: OthelloMove, /) -> bool: ...
    def __gt__(self, other: OthelloMove, /) -> bool: ...
    def __ge__(self, other: OthelloMove, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __format__(self, format_spec: str, /) -> str: ...

@final
class SquareSet:
    """An immutable set of squares.

    Make one from a collection of squares, as in `SquareSet(["a1", (2, 3)])`, or from an int whose
    bit `i` stands for the square with index `i`. It yields `BoardPosition`s by row and then column.

    It has the operators of a `frozenset`. `~squares` is the rest of the board, and `int(squares)`
    gives the bits.

    - `CORNERS`: the four corners.
    - `EDGES`: the whole rim, corners included.
    - `X_SQUARES`: the squares diagonally beside a corner.
    - `C_SQUARES`: the squares beside a corner along an edge.

    A set belongs to one size of board: `size`, or else that of the board which its first square
    came from, or else 8x8. The constants, and sets made of them alone, take the size of the set or
    move that they meet. A loop over one assumes 8x8, so for another board give it a size, as in
    `SquareSet(SquareSet.CORNERS, size=6)`.
    """

    CORNERS: ClassVar[SquareSet]
    EDGES: ClassVar[SquareSet]
    X_SQUARES: ClassVar[SquareSet]
    C_SQUARES: ClassVar[SquareSet]
    def __new__(
        cls, squares: Iterable[MoveLike] | SupportsIndex = (), *, size: SizeLike | None = None
    ) -> Self: ...
    @property
    def _size(self) -> tuple[int, int]: ...
    def neighbours(self) -> SquareSet:
        """Return the squares that touch one of this set's, and are not in it."""
    def weigh(self, table: Grid) -> float:
        """Return the sum of a table's numbers for these squares. A flat table is the quickest."""
    def __len__(self) -> int: ...
    def __contains__(self, square: object, /) -> bool: ...
    def __iter__(self) -> Iterator[BoardPosition]: ...
    def __int__(self) -> int: ...
    def __and__(self, other: SquareSet, /) -> SquareSet: ...
    def __or__(self, other: SquareSet, /) -> SquareSet: ...
    def __xor__(self, other: SquareSet, /) -> SquareSet: ...
    def __sub__(self, other: SquareSet, /) -> SquareSet: ...
    def __rand__(self, other: SquareSet, /) -> SquareSet: ...
    def __ror__(self, other: SquareSet, /) -> SquareSet: ...
    def __rxor__(self, other: SquareSet, /) -> SquareSet: ...
    def __rsub__(self, other: SquareSet, /) -> SquareSet: ...
    def __invert__(self) -> SquareSet: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: SquareSet, /) -> bool: ...
    def __le__(self, other: SquareSet, /) -> bool: ...
    def __gt__(self, other: SquareSet, /) -> bool: ...
    def __ge__(self, other: SquareSet, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_svg_(self) -> str: ...

@disjoint_base
class OthelloBoard:
    """A game of Othello: the discs, whose turn it is, and the moves so far.

    - `size`: one number or `(rows, cols)`, each even and from 4 to 16.
    - `fewest_wins`: the side with fewer discs wins. That reverses the outcome's `winner` and
      `margin`, but not `get_value()`.

    `board[row, col]` or `board["f5"]` is the `Player` on a square, or None if it is empty.

    Boards are equal when their rules, their discs and the side to move are, whatever their
    histories. They are mutable, so use `key()` in sets and dictionaries. Copies and pickles keep
    the history.

    A subclass keeps its type and attributes in pickles and copies, and a copy shares the
    attributes' values. It may take arguments of its own, but the `from_` methods give it none.
    """

    __hash__: ClassVar[None]  # type: ignore[assignment]
    __iter__: ClassVar[None]
    def __init__(self, size: SizeLike = 8, *, fewest_wins: bool = False) -> None: ...
    @property
    def rows(self) -> int:
        """The number of rows."""
    @property
    def cols(self) -> int:
        """The number of columns."""
    @property
    def fewest_wins(self) -> bool:
        """Whether the side with fewer discs wins."""
    @classmethod
    def from_transcript(
        cls, text: str | bytes, *, size: SizeLike = 8, fewest_wins: bool = False
    ) -> Self:
        """Replay a game such as "f5d6c3", as people write or paste it.

        Passes may be left out: they are put in, and so are the two that close a finished game.
        `roundel.records` describes all that is read.
        """
    @classmethod
    def from_moves(
        cls, moves: Iterable[MoveLike], *, size: SizeLike = 8, fewest_wins: bool = False
    ) -> Self:
        """Replay moves in any form, such as `[37, 43, 18]` or a row of `batch.random_games`.

        Passes may be left out, as in `from_transcript`. The list may be padded with -1 at its end.
        """
    @classmethod
    def from_obf(cls, text: str) -> Self:
        """Set up a position from 64 of "X" (Black), "O" and "-", and the side to move.

        FEN and diagrams, such as that of `print(board)`, are read too: see `roundel.records`.
        """
    @classmethod
    def from_rows(cls, rows: Grid, player: Player, *, fewest_wins: bool = False) -> Self:
        """Set up a position from rows of numbers, and the side to move. The size is that of the rows.

        Black is 1, White is -1, and an empty square is 0. The rows may be lists or a NumPy array.
        """
    def to_rows(self) -> list[list[int]]:
        """Return a new list of numbers for each row: 1 for Black, -1 for White and 0 for empty."""
    def to_transcript(self) -> str:
        """Return the squares that were played, such as "f5d6c3", without passes.

        If the game has other rules than the standard ones, or began from a set-up position, the
        text begins with those and a semicolon.
        """
    def to_obf(self) -> str:
        """Return the position on one line: the squares, a space and the side to move.

        If the game has other rules than the standard ones, the line begins with those.
        """
    def get_possible_moves(self) -> list[OthelloMove]:
        """Return a new list of the possible moves, by row and then by column.

        With no disc to place it is `[OthelloMove.PASS]`, and on a finished board it is empty.
        """
    def is_legal(self, move: MoveLike) -> bool:
        """Return whether the move is possible now."""
    def _move(self, move: MoveLike) -> OthelloMove: ...
    def apply_move(self, move: MoveLike) -> None:
        """Play a move: an `OthelloMove`, `(row, col)`, `"d3"`, `"pass"` or an index.

        Raises `InvalidMoveError` or `IllegalMoveError`, and then the board stays as it was.
        """
    def after(self, move: MoveLike) -> Self:
        """Return a new board, with the history, on which the move has been played."""
    def flips(self, move: MoveLike) -> SquareSet:
        """Return the discs that a move would flip. A bad move raises as in `apply_move`."""
    def undo_last_move(self) -> None:
        """Take back the last move. Raises `IndexError` at the start of the game."""
    def get_value(self) -> int:
        """Return Black's discs minus White's."""
    def get_move_history(self) -> list[OthelloMove]:
        """Return the moves in the order played, passes too, each with its `flip_sets`."""
    @property
    def last_move(self) -> OthelloMove | None:
        """The last move of the history, which may be a pass, or None at the start."""
    def is_finished(self) -> bool:
        """Return whether the game has been closed by two passes in a row.

        `outcome()` has the result sooner, once neither side can place a disc.
        """
    @property
    def current_player(self) -> Player:
        """The side to move."""
    def count(self, player: Player) -> int:
        """Return how many discs a player has."""
    def discs(self, player: Player) -> SquareSet:
        """Return the squares that hold a player's discs."""
    def empty_squares(self) -> SquareSet:
        """Return the squares that hold no disc."""
    def legal_squares(self, player: Player) -> SquareSet:
        """Return the squares where a player could place a disc, whoever is to move."""
    def frontier(self, player: Player) -> SquareSet:
        """Return a player's discs that are beside an empty square."""
    def stable_discs(self, player: Player) -> SquareSet:
        """Return discs of a player that can never be flipped. It may miss some."""
    def outcome(self) -> Outcome | None:
        """Return the result, or None while either side can still place a disc."""
    def copy(self) -> Self:
        """Return an independent board with the same history."""
    def root(self) -> Self:
        """Return a new board with the position that this game started from."""
    def transformed(self, symmetry: Symmetry) -> Self:
        """Return a new board with the whole game turned or mirrored by a `Symmetry`."""
    def key(self) -> bytes:
        """Return a hashable value that is equal exactly when the boards are."""
    def canonical_key(self) -> bytes:
        """Return a key that this position shares with its turned and mirrored images."""
    def canonical_symmetry(self) -> Symmetry:
        """Return the symmetry that leads to the image whose `key()` is the `canonical_key()`."""
    def __getitem__(self, square: MoveLike, /) -> Player | None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def _repr_svg_(self) -> str: ...

def perft(board: OthelloBoard, depth: SupportsIndex) -> int:
    """Count the ways to play `depth` more moves from the board.

    A pass counts as a move, and a game that ends sooner counts once.
    """

def check_standard(board: object, what: str) -> OthelloBoard: ...
def available_cores() -> int: ...
def check_integer(name: str, value: object, low: int, high: int) -> int: ...
def check_pickle_version(kind: str, found: object, known: int) -> None: ...

# Circle Markers

@final
class CircleScores:
    def __new__(
        cls,
        players: object,
        last: object,
        method: str,
        report: Callable[[int], object] | None,
        count_cores: Callable[[], int],
    ) -> Self: ...
    def best(self) -> tuple[int, int]: ...
    def all(self) -> list[int]: ...

@final
class CircleState:
    MAX_TURNS: ClassVar[int]
    def __new__(cls, players: SupportsIndex) -> Self: ...
    def play(self, turns: SupportsIndex) -> None: ...
    def players(self) -> int: ...
    def turn(self) -> int: ...
    def current(self) -> int: ...
    def markers(self) -> list[int]: ...
    def taken(self) -> list[int]: ...
    def scores(self) -> list[int]: ...

# Game files

@final
class GameRecord:
    """A game, and what its file says about it.

    `board` gives the start and the moves; changing it later does not change the record. Records
    are immutable, and equal when their games, details and headers are.
    """
    def __new__(
        cls,
        board: OthelloBoard,
        *,
        black: str | None = None,
        white: str | None = None,
        event: str | None = None,
        date: str | datetime.date | None = None,
        result: float | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Self: ...
    def board(self) -> OthelloBoard:
        """Return a new board after the last move, with its history."""
    @property
    def black(self) -> str | None:
        """Who played Black, if that is known."""
    @property
    def white(self) -> str | None:
        """Who played White, if that is known."""
    @property
    def event(self) -> str | None:
        """The tournament or match, if that is known."""
    @property
    def date(self) -> str | None:
        """The date as the file spells it, which may be just a year."""
    @property
    def result(self) -> float | None:
        """The stored margin from Black's side, or None. It is an int unless komi makes a fraction.

        An unfinished game can have one. For what the moves say, use `board().outcome()`.
        """
    @property
    def headers(self) -> dict[str, str]:
        """A new dict of everything else that the file says, under the file's own names."""
    def replace(self, **changes: Any) -> GameRecord:
        """Return a record with other values for some of the constructor's arguments."""
    def to_dict(self) -> dict[str, str | float | None]:
        """Return the game as one flat row, as for `pandas.DataFrame`.

        It has "black", "white", "event", "date", "result" and "transcript", and then the headers.
        A header that has one of those names gets "header_" before it.
        """
    def _place(self) -> tuple[str, int] | None: ...
    def _set_place(self, file: str, number: int) -> None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_html_(self) -> str: ...

_Tag: TypeAlias = tuple[str, str]
# The index of a node's parent, its move, and the kind and text of each note on it.
_Node: TypeAlias = tuple[int, OthelloMove, tuple[_Tag, ...]]
# Whether a game has variations, comments and figures; a doubt; its tree; and why it has none.
_More: TypeAlias = tuple[tuple[bool, bool, bool], str | None, list[_Node], str | None]
_Game: TypeAlias = tuple[OthelloBoard, list[_Tag], _More | None]

@final
class Text:
    def __new__(cls, data: bytes) -> Self: ...
    @property
    def doubtful_encoding(self) -> str | None: ...
    @property
    def is_binary(self) -> bool: ...
    @property
    def has_words(self) -> bool: ...
    def opening(self) -> tuple[str, str]: ...
    def only_game(self) -> tuple[str, _Game]: ...
    def entries(self, format: str, keeps_trees: bool) -> Entries: ...

@final
class Entries:
    def __iter__(self) -> Self: ...
    def span(self) -> tuple[int, int]: ...
    def __next__(self) -> tuple[int, _Game | ValueError | str]: ...

def holds_game(text: str) -> bool: ...
def written_moves(board: OthelloBoard, format: str) -> str: ...
def is_fewest_wins(name: str) -> bool: ...
def may_have_other_result(record: GameRecord) -> bool: ...
def wthor_games(
    data: bytes,
    players: tuple[str | None, ...],
    events: tuple[str | None, ...],
    date: str | None,
    headers: list[tuple[tuple[str, str], ...]],
) -> tuple[list[GameRecord | ValueError], int, int, bool]: ...

# The database

@final
class DatabaseCore:
    def __new__(cls) -> Self: ...
    def __len__(self) -> int: ...
    @property
    def players(self) -> dict[str, int]: ...
    def add(self, record: GameRecord) -> None: ...
    def moves(
        self, board: OthelloBoard, players: list[int] | None
    ) -> list[tuple[int, int, int, int, int, float | None]]: ...
    def find(
        self, board: OthelloBoard | None, players: list[int] | None
    ) -> list[tuple[int, int]]: ...
    def find_last(
        self, board: OthelloBoard, players: list[int] | None, count: int
    ) -> tuple[int, list[tuple[int, int]]]: ...
    def record(self, game: int, symmetry: int) -> GameRecord: ...

def game_hash(record: GameRecord, black: str, white: str, year: int | None) -> int: ...

# The engine and tree search

_RawLimits: TypeAlias = tuple[int | None, float | None, int | None, int | None]
_RawAnalysis: TypeAlias = tuple[float, bool, list[int], int, int, float]

class Cancelled(Exception): ...

@final
class CancelFlag:
    def __new__(cls) -> Self: ...
    def set(self) -> None: ...

@final
class EngineCore:
    def __new__(cls, threads: int, hash_bytes: int) -> Self: ...
    def cancelled_by(self, flag: CancelFlag) -> EngineCore: ...
    def evaluate(self, board: OthelloBoard) -> float: ...
    def analyse(
        self,
        board: OthelloBoard,
        question: Literal["best move", "every move", "outcome", "move to play"],
        limits: _RawLimits,
        progress: Callable[[_RawAnalysis], object] | None = None,
        without: Sequence[int] = ...,
        seed: int | None = None,
    ) -> list[_RawAnalysis]: ...

MAX_PLAYOUTS: int

def moves_avoiding_wipe_out(board: OthelloBoard) -> int: ...
def mcts_move(board: OthelloBoard, playouts: int, time: float | None, seed: int) -> OthelloMove: ...

# Batches and self-play

_Starts: TypeAlias = tuple[object, object] | None
_History: TypeAlias = tuple[int, bytes]

@final
class BatchCore:
    def __new__(
        cls, n: SupportsIndex, area: SizeLike, starts: _Starts, seed: int, draws: int
    ) -> Self: ...
    @property
    def count(self) -> int: ...
    @property
    def seed(self) -> int: ...
    @property
    def draws(self) -> int: ...
    @property
    def starts_drawn(self) -> int: ...
    def set_starts_drawn(self, draws: int) -> None: ...
    def reset(self) -> None: ...
    def observe(self) -> tuple[Any, ...]: ...
    def step(self, actions: bytes) -> tuple[Any, ...]: ...
    def random_actions(self) -> bytes: ...
    def board(self, game: SupportsIndex) -> OthelloBoard: ...
    def finished_board(self, game: SupportsIndex) -> OthelloBoard | None: ...
    def histories(self) -> list[tuple[_History, _History]]: ...
    def restore(self, game: SupportsIndex, finished: _History, current: _History) -> None: ...

@final
class PooledBuffer: ...

def load_numpy() -> None: ...
def narrow_actions(actions: object) -> bytes | None: ...
def check_batch_size(size: SizeLike) -> tuple[int, int]: ...
def action_indices(actions: list[Any], area: SizeLike) -> bytes: ...
def read_observations(observations: object, area: SizeLike, packed: object) -> None: ...
def write_planes(
    packed: object, area: SizeLike, observations: object, legal_mask: object
) -> None: ...
def advance_positions(
    packed: object, area: SizeLike, actions: bytes, observations: object, legal_mask: object
) -> tuple[Any, Any]: ...
def first_finished(packed: object, area: SizeLike) -> int | None: ...
def pack_boards(boards: Sequence[OthelloBoard]) -> Any: ...
def random_squares(area: SizeLike, seed: int, first: int, count: int) -> Any: ...
def random_rows(
    area: SizeLike, starts: _Starts, seed: int, numbers: Sequence[int]
) -> tuple[Any, ...]: ...
def record_rows(area: SizeLike, first: int, records: Sequence[GameRecord]) -> tuple[Any, ...]: ...
def engine_rows(
    engine: EngineCore,
    area: SizeLike,
    starts: _Starts,
    seed: int,
    numbers: Sequence[int],
    settings: tuple[int | None, int, int | None],
) -> tuple[tuple[Any, ...], list[float]]: ...
def score_packed(
    engine: EngineCore, packed: object, area: SizeLike, depth: int
) -> tuple[list[float], bytes]: ...

MAX_SIMULATIONS: int
MAX_LEAVES: int

@final
class ForestCore:
    def __new__(cls, roots: object, area: SizeLike, noise: object, simulations: int) -> Self: ...
    def leaves(self) -> Any: ...
    def answer(self, logits: object, values: object, flag: CancelFlag) -> None: ...
    def verdicts(self) -> tuple[Any, Any, Any]: ...
