"""The board to study a game on."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import traitlets

from roundel._engine.review import Review, report
from roundel._engine.search import Engine, check_engine
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import GameLike, is_standard
from roundel._othello.names import opening_name
from roundel._support.runtime import usable_cores
from roundel._support.terminal import explain
from roundel.notebook import _panels
from roundel.notebook._analyst import Analyst
from roundel.notebook._assets import read_assets
from roundel.notebook._board import ClickableBoard, Message, fingerprint, score_marks, sendable
from roundel.notebook._editor import TreeEditor, next_moves
from roundel.notebook._files import GameFiles, file_for
from roundel.records import GameNode, GameTree, Problem
from roundel.records._given import Games
from roundel.study import Database
from roundel.svg import _drawing
from roundel.svg._drawing import DEFAULT_SIZE, check_size


class StudyWidget(ClickableBoard):
    """An analysis board, with the moves, their graph, the engine's scores and a database.

    `game` is a tree, which is shared, or else a board, a record, a problem, a text or a file.
    `database` is a `Database`, or what makes one. `engine` works in the background, and by default
    has half of the cores. `size` is the width of the board in pixels.
    """

    __module__ = "roundel.notebook"

    _esm = read_assets("board.js", "panels.js", "study.js")
    _css = read_assets("controls.css", "board.css", "panels.css", "study.css")
    _moves: "traitlets.List[Any]" = traitlets.List().tag(sync=True)
    _verdicts = traitlets.Dict().tag(sync=True)
    _lists = traitlets.Dict().tag(sync=True)
    _analyst: Analyst

    def __init__(
        self,
        game: GameLike | Problem | os.PathLike[str] | None = None,
        *,
        database: Database | Games | None = None,
        engine: Engine | None = None,
        size: int = DEFAULT_SIZE,
    ) -> None:
        size = check_size(size)
        engine = Engine(threads=-(-usable_cores() // 2)) if engine is None else check_engine(engine)
        self._files = GameFiles()
        self._editor = self._first_editor(game)
        self._database = database if isinstance(database, Database | None) else Database(database)
        # Nothing is searched until a page is there to show it.
        self._has_page, self._shows_scores = False, True
        # Where the person has asked for the review's scores (True) or for the deeper ones (False).
        self._asked_for_verdict: tuple[GameNode, bool] | None = None
        self._drawn_review: Review | None = None
        self._notice = self._wanted_words = ""
        super().__init__(size)
        self._analyst = Analyst(engine, self._lock)
        self._offer_games()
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
            self._show()

    def close(self) -> None:
        """Stop the engine, and take the widget off the page. Its tree stays usable."""
        self._has_page = False
        # A widget with a bad argument is closed before it has one.
        if hasattr(self, "_analyst"):
            self._analyst.stop()
        super().close()

    def __repr__(self) -> str:
        return f"<StudyWidget: {_drawing.status(self.board)}>"

    def _first_editor(self, game: GameLike | Problem | os.PathLike[str] | None) -> TreeEditor:
        if isinstance(game, Problem):
            editor = self._first_editor(game.game or game.board)
            editor.to_position(game.board)
            return editor
        if isinstance(game, GameRecord):
            return TreeEditor(self._files.open_record(game))
        if isinstance(game, os.PathLike) or (isinstance(game, str | bytes) and game.strip()):
            self._files.read(game)
            return TreeEditor(self._files.open(0))
        return TreeEditor(game if isinstance(game, GameTree) else GameTree(game))

    def _after_cell(self, _result: object) -> None:
        self.refresh()

    def _on_message(self, widget: object, message: Message, buffers: object) -> None:
        if message["action"] != "news":
            return super()._on_message(widget, message, buffers)
        # In Colab, what another thread sends may never arrive. So the page asks for what is new.
        with self._lock:
            expects_more = self._analyst.advance()
            with self.hold_sync():
                self._scene = self._scene | self._findings()
        if expects_more:
            self.send("ask again")

    def _answer(self, message: Message) -> None:
        self._has_page = True
        self._editor.catch_up()
        with _collecting_notices() as notices:
            notices.append(self._act(message) or "")
        self._notice = " ".join(filter(None, notices))
        self._show()

    def _act(self, message: Message) -> str | None:
        editor = self._editor
        match message:
            case {"action": "play", "index": index} if editor.board.is_legal(index):
                editor.play(index)
            case {"action": "go", "node": name} if node := self._node_named(name):
                editor.go_to(node)
            case {"action": "choice", "node": name} if node := self._node_named(name):
                editor.to_choice(node)
                self._asked_for_verdict = editor.node, True
            case {"action": "comment", "node": name} if node := self._node_named(name):
                editor.comment(node, message["text"])
            case {"action": "append", "text": text}:
                editor.comment(editor.node, "\n".join(filter(None, [editor.node.comment, text])))
            case {"action": "open", "text": text}:
                return self._open(text)
            case {"action": "find", "text": text}:
                self._wanted_words = text
                self._offer_games()
            case {"action": "offered", "index": index} if index < len(self._files.games):
                return self._replace(self._files.open(index))
            # The list was of another position if the board has moved on since.
            case {"action": "reached", "game": game} if game == fingerprint(editor.board):
                return self._open_from_database(message["index"])
            case {"action": "save", "name": name}:
                notice = self._files.save(editor.tree, name)
                self._offer_games()
                return notice
            case {"action": name} if action := self._actions().get(name):
                action()
        return None

    def _open(self, text: str) -> str:
        self._files.read(text)
        self._wanted_words = ""
        self._offer_games()
        if (count := len(self._files.games)) > 1:
            return f"There are {count:,} games. Choose one from the list."
        return self._replace(self._files.open(0))

    def _open_from_database(self, index: int) -> str:
        assert self._database is not None
        board = self._editor.board.copy()
        _, games = self._database._last_games(board, None, _panels.LISTED_GAMES)
        notice = self._replace(self._files.open_record(games[index]))
        self._editor.to_position(board)
        return notice

    def _replace(self, tree: GameTree) -> str:
        if tree is not self._editor.tree:
            self._editor.replace(tree)
        return "The game was replaced. Undo brings the old one back."

    def _offer_games(self) -> None:
        games = self._files.games
        offered = _panels.offered_games(games, self._wanted_words) if len(games) > 1 else None
        self._lists = self._lists | {"offered": offered}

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
        if editor.can_redo():
            actions["redo"] = editor.redo
        review = self._analyst.review
        if review and list(self._analyst.verdicts) == report.placed_nodes(editor.tree):
            actions["annotate"] = partial(self._annotate, review)
        return actions

    def _toggle_scores(self) -> None:
        if self._choice_on_show():
            self._asked_for_verdict, self._shows_scores = (self._editor.node, False), True
        else:
            self._shows_scores = not self._shows_scores

    def _annotate(self, review: Review) -> None:
        self._editor.remember()
        report.add_to_tree(review.moves, review.decisive, self._editor.tree)
        # The node on show may have been in a line of an earlier review.
        self._editor.catch_up()

    def _choice_on_show(self) -> GameNode | None:
        """Return the next move, if the board is to show the review's verdict on it.

        That is so for the deciding move, so that the board agrees with the sentence below it.
        """
        node, review = self._shown_node, self._analyst.review
        following = next(iter(next_moves(node)), None)
        if review is None or following not in self._analyst.verdicts:
            return None
        if self._asked_for_verdict and self._asked_for_verdict[0] is node:
            return following if self._asked_for_verdict[1] else None
        is_decisive = self._analyst.verdicts[following] is review.decisive
        return following if is_decisive and self._shows_scores else None

    def _show(self) -> None:
        tree, node, board = self._editor.tree, self._editor.node, self._editor.board.copy()
        record = tree.record()
        # A running cell may move the editor on while the page still asks for news of this node.
        self._shown_node, self._shown_board = node, board
        self._names = record.black, record.white
        if self._asked_for_verdict and self._asked_for_verdict[0] is not node:
            self._asked_for_verdict = None
        if self._has_page:
            self._analyst.start_scoring(board if self._shows_scores else None)
            self._analyst.start_review(record, report.placed_nodes(tree))
        with self.hold_sync():
            self._moves = _panels.move_list(tree)
            self._lists = self._lists | {
                "reached": _panels.database_games(self._database, board),
                "file": sendable(file_for(tree)),
            }
            self._scene = {
                "game": fingerprint(board),
                "node": _panels.node_id(node),
                "comment": sendable(node.comment or ""),
                "opening": (is_standard(board) and opening_name(board)) or "",
                "played": _panels.database_rows(self._database, board),
                "notice": sendable(self._notice),
            } | self._findings()
        self._keep_still(board, self._names)

    def _findings(self) -> dict[str, Any]:
        """Send a new review, and return the part of the scene that depends on the engine."""
        analyst, board, choice = self._analyst, self._shown_board, self._choice_on_show()
        if (review := analyst.review) is not self._drawn_review:
            self._drawn_review = review
            self._verdicts = _panels.verdicts(review, list(analyst.verdicts)) if review else {}
        scored = analyst.scores(board) if self._shows_scores else []
        scene = self._draw(board, self._names, **score_marks(scored)) | {
            "best": _panels.best_line(board, scored[0]) if scored else None,
            "choice": choice and _panels.node_id(choice),
            "showsScores": self._shows_scores and not choice,
            "actions": list(self._actions()),
        }
        if choice:
            move = analyst.verdicts[choice]
            scene["picture"] = str(report.picture(move, board, self._names, self._size))
            scene["best"] = _panels.reviewed_line(move)
        return scene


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
