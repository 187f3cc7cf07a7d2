"""The board to study a game on."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import traitlets

from roundel._engine.hints import hint_depth
from roundel._engine.review import annotate
from roundel._engine.review.judge import review
from roundel._engine.review.result import Review
from roundel._engine.search import Analysis, Engine, check_engine
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import GameLike, is_standard, pick_game
from roundel._othello.opening_names import opening_name
from roundel._support.cores import usable_cores
from roundel._support.terminal import explain
from roundel.notebook import _panels
from roundel.notebook._assets import read_assets
from roundel.notebook._background import Background
from roundel.notebook._board import ClickableBoard, Message, fingerprint, score_marks, sendable
from roundel.notebook._editor import TreeEditor, next_moves
from roundel.records import GameNode, GameTree, read_trees
from roundel.records._given import Games, is_path
from roundel.records._reading import parse_trees
from roundel.records._writing import save_games
from roundel.study import Database
from roundel.svg import _othello
from roundel.svg._markup import DEFAULT_SIZE, check_size

# The scores on the squares deepen through these, and no step may take longer than this.
_DEPTHS = (4, 8, 12, 14, 16, 18)
_SECONDS_FOR_A_DEPTH = 30


class StudyWidget(ClickableBoard):
    """An analysis board, with the moves, their graph, the engine's scores and a database.

    `game` is a tree, which is shared, or else a board, a record, a pasted text or a file.
    `database` is a `Database`, or what makes one. `engine` works in the background, and by default
    has half of the cores. `size` is the width of the board in pixels.
    """

    __module__ = "roundel.notebook"

    _esm = read_assets("board.js", "study.js")
    _css = read_assets("controls.css", "board.css", "study.css")
    _moves = traitlets.List[Any]().tag(sync=True)
    _verdicts = traitlets.Dict().tag(sync=True)
    _jobs: tuple[Background, ...] = ()

    def __init__(
        self,
        game: GameLike | os.PathLike[str] | None = None,
        *,
        database: Database | Games | None = None,
        engine: Engine | None = None,
        size: int = DEFAULT_SIZE,
    ) -> None:
        size = check_size(size)
        engine = Engine(threads=-(-usable_cores() // 2)) if engine is None else check_engine(engine)
        self._editor = TreeEditor(_as_tree(game))
        self._database = database if isinstance(database, Database | None) else Database(database)
        self._jobs = self._scoring, self._reviewing = Background(engine), Background(engine)
        # Nothing is searched until a page is there to show it.
        self._has_page, self._shows_scores = False, True
        self._scores: dict[bytes, list[Analysis]] = {}
        self._being_scored: OthelloBoard | None = None
        self._being_reviewed: list[GameNode] = []
        self._review: Review | None = None
        super().__init__(size)
        self._show()

    @property
    def tree(self) -> GameTree:
        """The live tree. Changes that a cell makes to it show when the cell ends."""
        with self._lock:
            self._editor.catch_up()
            return self._editor.tree

    @property
    def board(self) -> OthelloBoard:
        """The live board, at the move on show. Moves that a cell plays on it join the tree."""
        with self._lock:
            self._editor.catch_up()
            return self._editor.board

    def refresh(self) -> None:
        """Show changes to `tree` and `board` now, without waiting for the cell to end."""
        with self._lock:
            self._editor.catch_up()
            self._show(self._scene["notice"])

    def close(self) -> None:
        """Stop the engine, and take the widget off the page. Its tree stays usable."""
        self._has_page = False
        for job in self._jobs:
            job.cancel()
        super().close()

    def __repr__(self) -> str:
        return f"<StudyWidget: {_othello.status(self.board)}>"

    def _answer(self, message: Message) -> None:
        self._has_page = True
        self._editor.catch_up()
        with _collecting_notices() as notices:
            notices.append(self._act(message) or "")
        self._show(" ".join(filter(None, notices)))

    def _act(self, message: Message) -> str | None:
        editor = self._editor
        match message:
            case {"action": "play", "index": index} if editor.board.is_legal(index):
                editor.play(index)
            case {"action": "go", "node": name} if node := self._node_named(name):
                editor.go_to(node)
            case {"action": "comment", "node": name} if node := self._node_named(name):
                editor.comment(node, message["text"])
            case {"action": "paste", "text": text}:
                editor.replace(_as_tree(text, may_be_path=False))
                return "The game was replaced. Undo brings the old one back."
            case {"action": "save", "name": name}:
                return self._save(Path(os.path.expanduser(name.strip())).absolute())
            case {"action": name} if action := self._actions().get(name):
                action()
        return None

    def _node_named(self, name: str) -> GameNode | None:
        nodes = self._editor.tree._nodes()
        return next((node for node in nodes if _panels.node_id(node) == name), None)

    def _actions(self) -> dict[str, Callable[[], None]]:
        """Return what each button and key does, for those that can do something now."""
        editor, node = self._editor, self._editor.node
        actions: dict[str, Callable[[], None]] = {"scores": self._toggle_scores}
        if node.parent:
            actions["start"] = partial(editor.go_to, editor.tree.root)
            actions["back"], actions["delete"] = editor.back, editor.remove
            actions["up"], actions["down"] = (partial(editor.to_sibling, way) for way in (-1, 1))
        if next_moves(node):
            actions["forward"], actions["end"] = editor.forward, partial(editor.to_end, node)
        if not editor.is_on_main_line():
            actions["promote"] = editor.promote
        if editor.can_undo():
            actions["undo"] = editor.undo
        if self._review and self._being_reviewed == annotate.placed_nodes(editor.tree):
            actions["annotate"] = partial(self._annotate, self._review)
        return actions

    def _toggle_scores(self) -> None:
        self._shows_scores = not self._shows_scores

    def _annotate(self, review: Review) -> None:
        self._editor.remember()
        annotate.add_to_tree(review.moves, review.decisive, self._editor.tree)

    def _save(self, path: Path) -> str:
        backups: list[str] = []
        save_games(path, [self._editor.tree], on_backup=backups.append)
        return "; ".join([f"Saved to {path}", *backups]) + "."

    def _show(self, notice: str = "") -> None:
        tree, node, board = self._editor.tree, self._editor.node, self._editor.board.copy()
        record = tree.record()
        self._names = record.black, record.white
        with self.hold_sync():
            self._start_scoring(board)
            self._start_review(record, annotate.placed_nodes(tree))
            self._moves = _panels.move_list(tree)
            self._scene = self._scored_board(board) | {
                "node": _panels.node_id(node),
                "comment": sendable(node.comment or ""),
                "opening": (is_standard(board) and opening_name(board)) or "",
                "played": _panels.database_rows(self._database, board),
                "actions": list(self._actions()),
                "showsScores": self._shows_scores,
                "notice": sendable(notice),
            }
        self._keep_still(board, self._names)

    def _scored_board(self, board: OthelloBoard) -> dict[str, Any]:
        scored = self._scores.get(board.key(), []) if self._shows_scores else []
        best = _panels.best_line(board, scored[0]) if scored else None
        return self._draw(board, self._names, **score_marks(scored)) | {"best": best}

    def _start_scoring(self, board: OthelloBoard) -> None:
        if not (self._has_page and self._shows_scores) or board.outcome():
            self._being_scored = None
            self._scoring.cancel()
        elif not self._being_scored or fingerprint(board) != fingerprint(self._being_scored):
            self._being_scored = board
            self._scoring.start(partial(self._deepen, board))

    def _deepen(self, board: OthelloBoard, engine: Engine) -> None:
        for step in _DEPTHS:
            depth, known = hint_depth(board, step), self._scores.get(board.key())
            if known and (known[0].exact or known[0].depth >= depth):
                continue
            scored = engine.score_moves(board, depth=depth, time=_SECONDS_FOR_A_DEPTH)
            with self._lock:
                self._scores[board.key()] = scored
                if board is self._being_scored:
                    self._scene = self._scene | self._scored_board(board)
            if scored[0].seconds >= _SECONDS_FOR_A_DEPTH:
                return

    def _start_review(self, record: GameRecord, nodes: list[GameNode]) -> None:
        if not self._has_page or nodes == self._being_reviewed:
            return
        # While moves are added, the graph of those before them can stay.
        if nodes[: len(self._being_reviewed)] != self._being_reviewed:
            self._verdicts = {}
        self._being_reviewed, self._review = nodes, None
        if nodes:
            self._reviewing.start(partial(self._judge, record, nodes))

    def _judge(self, record: GameRecord, nodes: list[GameNode], engine: Engine) -> None:
        found = review(record, engine=engine, progress=False)
        verdicts = _panels.verdicts(found, nodes)
        with self._lock, self.hold_sync():
            if nodes is self._being_reviewed:
                self._review, self._verdicts = found, verdicts
                self._scene = self._scene | {"actions": list(self._actions())}


def _as_tree(game: GameLike | os.PathLike[str] | None, *, may_be_path: bool = True) -> GameTree:
    if isinstance(game, os.PathLike) or (may_be_path and isinstance(game, str) and is_path(game)):
        name, trees = os.fspath(game), read_trees(game)
    elif isinstance(game, str | bytes) and game.strip():
        name, trees = "the text", parse_trees(game)
    else:
        return game if isinstance(game, GameTree) else GameTree(game)
    tree, has_more = pick_game(trees, 1, name)
    if has_more:
        warnings.warn(f"{name} holds several games: this is the first", stacklevel=3)
    return tree


@contextmanager
def _collecting_notices() -> Iterator[list[str]]:
    """Turn warnings, and the errors of bad input, into sentences for the page."""
    notices: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield notices
        except (ValueError, OSError) as error:
            notices.append(f"Sorry, {explain(error)}.")
    notices += (f"Note: {warning.message}." for warning in caught)
