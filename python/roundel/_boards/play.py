"""The board to play on."""

import inspect
import random
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from roundel._boards.folder import Folder
from roundel._boards.game import InteractiveGame, Opponent, first_board
from roundel._boards.model import (
    Actions,
    Json,
    Model,
    Position,
    fingerprint,
    read_side,
    score_marks,
)
from roundel._engine.hints import hint_depth, score_moves_with_book
from roundel._engine.search import Analysis, Engine
from roundel._native import IllegalMoveError, OthelloBoard, OthelloMove
from roundel._othello.games import as_record, ends_with_pass, record_to_json, set_history
from roundel._othello.play import add_closing_passes, play_turn, with_clock
from roundel._othello.types import MoveLike
from roundel._othello.values import Player
from roundel.bots._loading import BotTraceback

T = TypeVar("T")

LONGEST_PRINTS = 10_000

_HINT_SECONDS = 2
_DEFAULTS = {
    "opponent": "engine:4",
    "side": "black",
    "size": 8,
    "fewestWins": False,
    "opening": "standard",
    "player": "",
}


class _Failure(NamedTuple):
    """What went wrong with a bot, in a sentence, and where in its own code."""

    sentence: str = ""
    traceback: str = ""


class PlayModel(Model):
    """A game against a bot, or between two people. By default it is against the engine."""

    def __init__(
        self,
        game: InteractiveGame | None = None,
        *,
        folder: Folder | None = None,
        engine: Engine | None = None,
        has_threads: bool | None = None,
    ) -> None:
        super().__init__(folder, engine, has_threads)
        # The first loads the bot and waits for its moves.
        self._thinking, self._hinting = self._new_worker(), self._new_worker()
        self._game = game or self._new_game(_DEFAULTS, OthelloBoard())
        # The games that a new one replaced, with their moves, the latest last.
        self._earlier: list[tuple[InteractiveGame, list[OthelloMove]]] = []
        self._forget()
        self.let_bot_move()

    def position(self) -> Position:
        """Return the live board."""
        return Position(self._game.board, self._game.names())

    def play(self, move: MoveLike) -> None:
        """Play the person's move, and set the bot thinking."""
        board = self._game.board
        if self._game.is_bots_turn():
            raise IllegalMoveError(f"it is the bot's turn, as {board.current_player}")
        board.apply_move(move)
        self._forget()
        self.let_bot_move()

    def let_bot_move(self) -> None:
        """Set the bot thinking, if it is its turn. If it fails, the board stays as it was."""
        board, bot = self._game.board, self._game.bot
        add_closing_passes(board)
        if bot is not None and self._game.is_bots_turn():
            self._failure, after = _Failure(), board.copy()
            think = partial(play_turn, with_clock(bot), after)
            self._thinking.call(
                lambda _: _guarded(think, "move"), partial(self._take_move, board.copy(), after)
            )

    def hint(self) -> None:
        """Set the engine scoring each possible move."""
        board = self._game.board.copy()
        score = partial(
            score_moves_with_book, board=board, depth=hint_depth(board), time=_HINT_SECONDS
        )
        self._hinting.call(score, partial(self._hints.__setitem__, fingerprint(board)))

    def undo(self) -> None:
        """Take back a person's last move. If they have made none, bring the game before back."""
        game, moves = self._game, self._game.board.get_move_history()
        if plies := game.plies_to_undo():
            self._go_on_with(game, moves[:-plies])
        elif self._earlier:
            self._go_on_with(*self._earlier.pop())

    def new_game(self) -> None:
        """Begin again, on the same terms."""
        if self._game.settings:
            self._start(self._game.settings)
        else:
            self._replace(self._game, [])

    def stop(self) -> None:
        """Stop waiting for the bot or a hint. A file's bot is killed."""
        super().close()

    def close(self) -> None:
        """Stop all work, and end the bot's process."""
        self.stop()
        if isinstance(self._game.bot, Opponent):
            self._game.bot.close()

    def _act(self, message: Json) -> str | None:
        board = self._game.board
        # A move made while the bot was thinking was meant for a position that is gone.
        is_stale = self._game.bot is not None and message.get("game") != fingerprint(board)
        match message:
            case {"action": "play" | "pass"} if is_stale or not self._is_playable():
                pass
            case {"action": "play", "index": int(index)} if board.is_legal(index):
                self.play(index)
            case {"action": "start"}:
                # A position from the study board is played out against the present opponent.
                opponent = (self._game.settings or _DEFAULTS)["opponent"]
                self._start(_DEFAULTS | {"opponent": opponent} | message)
            case _:
                return super()._act(message)
        return None

    def _actions(self) -> Actions:
        game, actions = self._game, super()._actions()
        if self._thinking.is_busy:
            actions["stop"] = self.stop
        elif game.is_bots_turn():
            actions["resume"] = self.let_bot_move
        elif game.is_persons_turn() and game.board.is_legal(OthelloMove.PASS):
            actions["pass"] = partial(self.play, OthelloMove.PASS)
        elif game.is_persons_turn():
            actions["hint"] = self.hint
        if game.plies_to_undo() or self._earlier:
            actions["undo"] = self.undo
        if game.settings or game.board.get_move_history():
            actions["new"] = self.new_game
        return actions

    def _is_playable(self) -> bool:
        return self._game.is_persons_turn() and not self._thinking.is_busy

    def _start(self, message: Json) -> None:
        """Begin a game once its bot has loaded. If that fails, the old game stays."""
        settings = {key: message[key] for key in (*_DEFAULTS, "position") if key in message}
        try:
            game = self._new_game(settings, first_board(settings))
        except TypeError as error:
            raise ValueError(error) from None

        def begin(failure: object) -> None:
            if isinstance(failure, _Failure):
                self._failure = failure
            else:
                self._replace(game, game.board.get_move_history())

        def load(bot: Opponent, _: Engine) -> object:
            # A name that no game has is bad input, and no failure of the bot.
            bot.find_openings()
            return _guarded(bot.load, "start")

        self._failure = _Failure()
        if isinstance(game.bot, Opponent):
            self._thinking.call(partial(load, game.bot), begin)
        else:
            begin(None)

    def _new_game(self, settings: Json, board: OthelloBoard) -> InteractiveGame:
        choice, side, player = str(settings["opponent"]), settings["side"], settings["player"]
        bot = None if choice == "person" else Opponent(choice, str(player or ""), self._folder)
        person = random.choice(list(Player)) if side == "random" else read_side("side", side)
        return InteractiveGame(board, bot, person, settings)

    def _replace(self, game: InteractiveGame, moves: list[OthelloMove]) -> None:
        if self._game.plies_to_undo():
            self._earlier.append((self._game, self._game.board.get_move_history()))
        self._go_on_with(game, moves)

    def _go_on_with(self, game: InteractiveGame, moves: list[OthelloMove]) -> None:
        if game is not self._game:
            self.close()
        self._game = game
        set_history(game.board, moves)
        self._forget()
        self.let_bot_move()

    def _forget(self) -> None:
        """Drop all that was about the position before."""
        self.stop()
        self._hints: dict[str, list[Analysis]] = {}
        self._failure, self._prints = _Failure(), ""

    def _take_move(
        self, before: OthelloBoard, after: OthelloBoard, failure: _Failure | None
    ) -> None:
        board, bot = self._game.board, self._game.bot
        if isinstance(bot, Opponent):
            self._prints = bot.take_prints()[-LONGEST_PRINTS:]
        if failure:
            self._failure = failure
        # A program that shares the board may have moved on it meanwhile.
        elif fingerprint(board) == fingerprint(before):
            board.apply_move(after.get_move_history()[-1])
            add_closing_passes(board)

    def _scene(self) -> Json:
        game, board = self._game, self._game.board
        marks = score_marks(self._hints.get(fingerprint(board), []))
        black, white = game.names()
        record = record_to_json(as_record(board).replace(black=black, white=white))
        return self._draw(playable=self._is_playable(), **marks) | {
            "status": "Thinking\N{HORIZONTAL ELLIPSIS}" if self.is_working else game.status(),
            "finished": bool(board.outcome()),
            "error": self._failure.sentence,
            "traceback": self._failure.traceback,
            "prints": self._prints,
            "settings": game.settings,
            "links": {"study": {"action": "open", "record": record}} if board.last_move else {},
        }

    def _state(self) -> Json:
        game = self._game
        return {
            "settings": game.settings,
            "person": str(game.person),
            "transcript": game.board.to_transcript(),
            "hasPassed": ends_with_pass(game.board),
        }

    def _restore(self, state: Json) -> None:
        board = OthelloBoard.from_transcript(state["transcript"])
        if state["hasPassed"]:
            board.apply_move(OthelloMove.PASS)
        game = self._new_game(_DEFAULTS | state["settings"], board)
        game.person = read_side("person", state["person"])
        self._go_on_with(game, board.get_move_history())


def _guarded(call: Callable[[], T], verb: str) -> T | _Failure:
    """Run a bot's code, which may raise anything."""
    try:
        return call()
    except (Exception, SystemExit) as error:
        return _Failure(f"The bot failed to {verb}: {_named(error)}", _traceback_of(error))


def _named(error: BaseException) -> str:
    message = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _traceback_of(error: BaseException) -> str:
    """Return the part of a traceback that is the bot's."""
    if isinstance(error.__cause__, BotTraceback):
        return str(error.__cause__).strip()
    ours: list[Any] = [PlayModel, Opponent, Folder, BotTraceback, play_turn]
    frames = traceback.extract_tb(error.__traceback__)
    files = set(map(inspect.getfile, ours))
    return "".join(traceback.format_list([f for f in frames if f.filename not in files][-5:]))
