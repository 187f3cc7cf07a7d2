"""The board to study a game on."""

import base64
import os
from functools import partial

from roundel import svg
from roundel._boards import panels
from roundel._boards.analyst import DETAILS, Analyst
from roundel._boards.editor import TreeEditor, next_moves
from roundel._boards.files import GameFiles, games_in_file, games_in_paste
from roundel._boards.folder import Folder
from roundel._boards.game import YOU
from roundel._boards.model import Actions, Json, Model, Position, fingerprint, score_marks
from roundel._boards.set_up import SetUp
from roundel._engine.review import Review, report
from roundel._engine.search import Engine
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import GameLike, is_standard, record_from_json, record_to_json
from roundel._othello.names import opening_name
from roundel._othello.values import Player
from roundel.records import GameNode, GameTree, Problem
from roundel.records._sources import sources_in_bytes
from roundel.study import Database
from roundel.svg._drawing import DEFAULT_SIZE

Subject = GameLike | Problem | os.PathLike[str] | None

# The most for one depth of the scores. Without threads, a click waits for it.
_SECONDS, _SECONDS_WITHOUT_THREADS = 30, 1


class StudyModel(Model):
    """A game's tree, with its review, the engine's scores, and what a database played.

    Without a `database` it has the folder's. Nothing is searched until a page sends a message.
    """

    def __init__(
        self,
        game: Subject = None,
        *,
        database: Database | None = None,
        folder: Folder | None = None,
        engine: Engine | None = None,
        has_threads: bool | None = None,
    ) -> None:
        super().__init__(folder, engine, has_threads)
        seconds = _SECONDS if self._has_threads else _SECONDS_WITHOUT_THREADS
        self._analyst = Analyst(self._new_worker(), self._new_worker(), seconds)
        self._loading, self._has_own_database = self._new_worker(), database is not None
        self._explorer = panels.Explorer(database)
        self._files, self._reading = GameFiles(self._folder), self._new_worker()
        self._editor = self._first_editor(game)
        self._set_up: SetUp | None = None
        self._has_page, self._shows_scores, self._must_choose = False, True, False
        # Where the person has asked for the review's scores (True) or for the deeper ones (False).
        self._asked_for_verdict: tuple[GameNode, bool] | None = None
        # The end of a game that was just opened, from where the board goes to its deciding move.
        self._awaiting_review: GameNode | None = None
        self._drawn_review: tuple[Review | None, Json] = None, {}
        self._offer_games(panels.Offer(self._files.games))

    def handle(self, message: Json) -> Json:
        """Obey a message, and return the scene."""
        self._has_page = True
        return super().handle(message)

    def position(self) -> Position:
        """Return the move on show, or the position that is being set up."""
        if self._set_up:
            return Position(self._set_up.board(), (None, None))
        record = self._editor.tree.record()
        return Position(self._editor.shown, (record.black, record.white))

    def caught_up(self) -> TreeEditor:
        """Return the editor, once it has followed what a program did to its board or its tree."""
        with self.lock:
            self._editor.catch_up()
            return self._editor

    def close(self) -> None:
        """Stop the engine."""
        self._has_page = False
        super().close()

    def _first_editor(self, game: Subject) -> TreeEditor:
        if isinstance(game, Problem):
            editor = self._first_editor(game.game or game.board)
            editor.to_position(game.board)
            return editor
        if isinstance(game, GameRecord):
            return TreeEditor(self._files.open_record(game))
        if isinstance(game, os.PathLike) or (
            isinstance(game, str) and game.strip() and self._folder.names_a_file(game)
        ):
            name = os.fspath(game)
            self._files.games = games_in_file(name, partial(self._folder.sources, name))
        elif isinstance(game, str | bytes) and game.strip():
            self._files.games = games_in_paste(game)
        else:
            tree = game if isinstance(game, GameTree) else GameTree(game)
            return TreeEditor(self._files.keep(tree))
        return TreeEditor(self._files.open(0))

    def _act(self, message: Json) -> str | None:
        editor = self.caught_up()
        match message:
            case {"action": "hello"}:
                self._load_database()
            case {"action": "open"}:
                return self._open(message)
            case {"action": "play", "index": int(index)} if self._set_up:
                self._set_up.click(index)
            case {"action": "play", "index": int(index)} if editor.board.is_legal(index):
                editor.play(index)
            case {"action": "go", "node": name} if node := self._node_named(name):
                editor.go_to(node)
            case {"action": "choice", "node": name} if node := self._node_named(name):
                self._show_choice(node)
            case {"action": "comment", "node": name, "text": str(text)}:
                if node := self._node_named(name):
                    editor.comment(node, text)
            case {"action": "append", "text": str(text)}:
                editor.comment(editor.node, "\n".join(filter(None, [editor.node.comment, text])))
            case {"action": "describe", "key": str(key), "text": str(text)} if key in DETAILS:
                editor.describe(key, text.strip() or None)
            case {"action": "find", "text": str(text)}:
                self._offer_games(self._offer, text)
            case {"action": "offered", "index": int(at)} if 0 <= at < len(self._files.games):
                return self._replace(self._files.open(at))
            # The list was of another position if the board has moved on since.
            case {"action": "reached", "index": int(at), "game": game}:
                if game == fingerprint(editor.shown) and (record := self._explorer.game(at)):
                    return self._replace(self._files.open_record(record), editor.shown)
            case {"action": "save", "name": str(name)}:
                notice = self._files.save(editor.tree, name)
                self._offer_games(panels.Offer(self._files.games), self._wanted_words)
                self._load_database()
                return notice
            case {"action": "download", "name": str(name)}:
                self._download = self._files.download(editor.tree, name)
            case {"action": "diagram", "first": int(first), "last": int() | None as last}:
                diagram = svg.game(editor.tree, first=first, last=last)
                self._download = {"name": "diagram.svg", "text": diagram}
            case _:
                return super()._act(message)
        return None

    def _open(self, message: Json) -> str | None:
        """Open a game at once, but a file in the background, as it may be a whole archive."""
        self._reading.cancel()
        match message:
            case {"record": dict(record), "position": str(moves)}:
                tree = GameTree(record_from_json(record))
                return self._replace(tree, OthelloBoard.from_transcript(moves))
            case {"record": dict(record)}:
                return self._replace(GameTree(record_from_json(record)))
            case {"name": str(name), "data": str(data)}:
                sources = partial(sources_in_bytes, name, base64.b64decode(data))
            case {"text": str(name)} if self._folder.names_a_file(name):
                sources = partial(self._folder.sources, name)
            case {"text": str(text)}:
                return self._take_games(panels.Offer(games_in_paste(text)))
            case _:
                raise ValueError("there is no game to open")
        self._reading.call(
            lambda _: panels.Offer(games_in_file(name, sources)).prepared(), self._take_games
        )
        return None

    def _take_games(self, offer: panels.Offer) -> str:
        games = self._files.games = offer.games
        self._offer_games(offer)
        if len(games) == 1:
            return self._replace(self._files.open(0))
        self._must_choose = True
        return f"There are {len(games):,} games. Choose one from the list."

    def _replace(self, tree: GameTree, position: OthelloBoard | None = None) -> str:
        """Show a game at a position, or else at its end until its deciding move is known."""
        is_loss = tree is not self._editor.tree and self._files.is_unsaved(self._editor.tree)
        if tree is not self._editor.tree:
            self._editor.replace(tree)
        self._set_up, self._must_choose = None, False
        if position is None:
            self._awaiting_review = self._editor.node
        else:
            self._editor.to_position(position)
        return "The game before was not saved. Undo brings it back." if is_loss else ""

    def _load_database(self) -> None:
        def take(database: Database | None) -> None:
            self._explorer = panels.Explorer(database)

        if not self._has_own_database:
            self._loading.call(lambda _: self._folder.database(), take)

    def _offer_games(self, offer: panels.Offer, words: str = "") -> None:
        self._offer, self._wanted_words, self._offered = offer, words, offer.panel(words)

    def _node_named(self, name: object) -> GameNode | None:
        nodes = self._editor.tree._nodes()
        return next((node for node in nodes if panels.node_id(node) == name), None)

    def _actions(self) -> Actions:
        editor, node, actions = self._editor, self._editor.node, super()._actions()
        if set_up := self._set_up:
            return actions | {
                "black": partial(set_up.choose, Player.BLACK),
                "white": partial(set_up.choose, Player.WHITE),
                "mover": set_up.change_mover,
                "clear": set_up.clear,
                "done": lambda: self._replace(GameTree(set_up.finish())),
                "cancel": self._toggle_set_up,
            }
        actions |= {"scores": self._toggle_scores, "setup": self._toggle_set_up}
        actions["new"] = lambda: self._replace(GameTree())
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
            actions["page"] = partial(self._offer_page, review)
        return actions

    def _toggle_set_up(self) -> None:
        self._set_up = None if self._set_up else SetUp(self._editor.shown)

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

    def _offer_page(self, review: Review) -> None:
        self._download = {"name": "review.html", "text": review.to_html()}

    def _show_choice(self, node: GameNode) -> None:
        self._editor.to_choice(node)
        self._asked_for_verdict = self._editor.node, True

    def _choice_on_show(self) -> GameNode | None:
        """Return the next move, if the board is to show the review's verdict on it.

        That is so for the deciding move, so that the board agrees with the sentence below it.
        """
        node, review = self._editor.node, self._analyst.review
        following = next(iter(next_moves(node)), None)
        if review is None or following not in self._analyst.verdicts:
            return None
        if self._asked_for_verdict and self._asked_for_verdict[0] is node:
            return following if self._asked_for_verdict[1] else None
        is_decisive = self._analyst.verdicts[following] is review.decisive
        return following if is_decisive and self._shows_scores else None

    def _keep_up(self) -> None:
        """Turn the engine to what is on show, and the board to a new game's deciding move."""
        editor, analyst = self._editor, self._analyst
        analyst.start_review(editor.tree.record(), report.placed_nodes(editor.tree))
        if self._awaiting_review is not editor.node:
            self._awaiting_review = None
        elif analyst.review and analyst.is_up_to_date():
            self._awaiting_review = None
            if decisive := analyst.review.decisive:
                self._show_choice(list(analyst.verdicts)[decisive.number - 1])
        if self._asked_for_verdict and self._asked_for_verdict[0] is not editor.node:
            self._asked_for_verdict = None
        analyst.start_scoring(editor.shown if self._shows_scores and not self._set_up else None)

    def _scene(self) -> Json:
        if self._has_page:
            self._keep_up()
        tree, node, board = self._editor.tree, self._editor.node, self._editor.shown
        if (review := self._analyst.review) is not self._drawn_review[0]:
            nodes = list(self._analyst.verdicts)
            self._drawn_review = review, panels.verdicts(review, nodes) if review else {}
        links: Json = {}
        if not board.outcome():
            side = str(board.current_player).lower()
            links["play"] = {"action": "start", "position": board.to_transcript(), "side": side}
        record = record_to_json(tree.record())
        if tree.root.children:
            # Of a game against a bot, only the person's own mistakes are worth practice.
            player = YOU if YOU in (record["black"], record["white"]) else ""
            links["train"] = {
                "action": "start",
                "kind": "faults",
                "record": record,
                "player": player,
            }
        return {
            **self._board_scene(),
            **self._explorer.panels(board),
            "moves": panels.move_list(tree),
            "node": panels.node_id(node),
            "comment": node.comment or "",
            "opening": (is_standard(board) and opening_name(board)) or "",
            "verdicts": self._drawn_review[1],
            "progress": self._analyst.progress(),
            "offered": self._offered,
            "mustChoose": self._must_choose,
            "isReading": self._reading.is_busy,
            "details": {key: record[key] or "" for key in DETAILS},
            "file": self._files.name_for(tree),
            "unsaved": self._files.is_unsaved(tree),
            "links": links,
        }

    def _board_scene(self) -> Json:
        """Return the board with the engine's scores, the review's verdict, or the discs so far."""
        board, names = self.position()
        scene = {"best": None, "choice": None, "showsScores": False, "setUp": None}
        if self._set_up:
            drawn = self._draw(playable=False, caption=f"{board.current_player} to move")
            return scene | drawn | {"setUp": str(self._set_up.colour).lower()}
        if choice := self._choice_on_show():
            move = self._analyst.verdicts[choice]
            picture = report.picture(move, board, names, DEFAULT_SIZE, is_turned=self._is_turned)
            verdict = {"best": panels.reviewed_line(move), "choice": panels.node_id(choice)}
            return scene | self._draw() | verdict | {"picture": picture}
        scored = self._analyst.scores(board) if self._shows_scores else []
        best = panels.best_line(board, scored[0]) if scored else None
        drawn = self._draw(**score_marks(scored))
        return scene | drawn | {"best": best, "showsScores": self._shows_scores}

    def _state(self) -> Json:
        return {
            "tree": self._files.to_json(self._editor.tree),
            "path": [node._siblings().index(node) for node in self._editor.node._path()],
            "showsScores": self._shows_scores,
            "setUp": self._set_up and self._set_up.board().to_transcript(),
        }

    def _restore(self, state: Json) -> None:
        editor = TreeEditor(self._files.from_json(state["tree"]))
        editor.go_to(GameNode._restore(editor.tree, state["path"]))
        if state["setUp"] is not None:
            self._set_up = SetUp(OthelloBoard.from_transcript(state["setUp"]))
        self._editor, self._shows_scores = editor, bool(state["showsScores"])
