"""The board to practise on."""

from collections.abc import Iterator
from functools import partial

from roundel._boards.folder import Folder
from roundel._boards.model import Actions, Json, Model, Position, fingerprint
from roundel._engine.review import Review, review_steps
from roundel._engine.search import Engine
from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import as_record, record_from_json, record_to_json
from roundel._othello.names import sides_of
from roundel._othello.values import Player
from roundel._support.terminal import explain
from roundel.records import Problem
from roundel.records._given import distinct_in
from roundel.records._reading import Reader
from roundel.study import _sheet, puzzles
from roundel.study._exercises import Exercise, Feedback, exercises_of, judge, side_or_name
from roundel.study._log import PracticeLog
from roundel.study._queue import Queue
from roundel.svg._drawing import DEFAULT_SIZE

# A search through games ends with so many positions, or it could take days.
_MOST_FROM_GAMES = 100


class TrainModel(Model):
    """Sets the exercises of a queue, or finds them in what a "start" message names."""

    def __init__(
        self,
        queue: Queue | None = None,
        *,
        folder: Folder | None = None,
        engine: Engine | None = None,
        has_threads: bool | None = None,
    ) -> None:
        super().__init__(folder, engine, has_threads)
        self._judging, self._finding = self._new_worker(), self._new_worker()
        self._printing = self._new_worker()
        self.queue = queue or Queue()
        self._settings: Json | None = None
        self._has_own_queue = queue is not None
        self._due, self._due_text = 0, ""
        self._count_due()
        self._next()

    def position(self) -> Position:
        """Return the position that is asked about."""
        if self._current is None:
            return Position(OthelloBoard(), (None, None))
        board, game = self._current.problem.board, self._current.problem.game
        return Position(board, (game.black, game.white) if game else (None, None))

    def tally(self) -> str:
        """Say how far the practice has come."""
        queue = self.queue
        again = f", {len(queue.to_repeat):,} to come back" * bool(queue.to_repeat)
        solved = f"{queue.solved():,} of {len(queue.exercises):,} solved{again}."
        if self._finding.is_busy:
            looking = f"{solved} Looking for more" if queue.exercises else "Looking for positions"
            return f"{looking}\N{HORIZONTAL ELLIPSIS}"
        if not queue.exercises:
            has_source = self._has_own_queue or self._settings
            words = "There is nothing to practise." if has_source else "Choose what to practise."
            return f"{words} {self._due_text}".rstrip()
        return solved if queue.first() else f"Done: {queue.first_tries()} {self._due_text}".rstrip()

    def _act(self, message: Json) -> str | None:
        board = self.position().board
        # The second click of a double click is no answer to the next question.
        is_answer = self._is_asking() and message.get("game") == fingerprint(board)
        match message:
            case {"action": "play", "index": int(index)} if is_answer and board.is_legal(index):
                self._judge(board._move(index))
            case {"action": "start", "kind": str()}:
                self._start({key: message[key] for key in message if key not in ("game", "id")})
            case {"action": "hello"}:
                self._open_log()
            case _:
                return super()._act(message)
        return None

    def _actions(self) -> Actions:
        actions = super()._actions()
        if self._is_asking():
            actions["reveal"] = partial(self._judge, None)
        elif self._feedback and (self.queue.first() or self._finding.is_busy):
            actions["next"] = self._next
        elif self.queue.exercises and not self.is_working:
            actions["again"] = self._again
        if self._finding.is_busy:
            actions["stop"] = self._finding.cancel
        if self.queue.exercises and not self._printing.is_busy:
            actions["sheet"] = self._print
        return actions

    def _is_asking(self) -> bool:
        return self._current is not None and not self._feedback and not self._judging.is_busy

    def _again(self) -> None:
        self.queue.restart()
        self._next()

    def _next(self, praise: str = "") -> None:
        self._current, self._praise = self.queue.first(), praise
        self._feedback: Feedback | None = None

    def _judge(self, move: OthelloMove | None) -> None:
        exercise = self._current
        assert exercise

        def take(feedback: Feedback) -> None:
            self._feedback = feedback
            if self.queue.record(exercise, feedback.attempt):
                self._next(feedback.text)
            self._count_due()

        self._judging.call(partial(judge, exercise, move), take)

    def _open_log(self) -> None:
        """Take up the folder's log. One that cannot be used is no reason not to practise."""
        if self._folder.log_name and not self.queue.log:
            try:
                self.queue.log = PracticeLog(self._folder.path(self._folder.log_name))
            except (ValueError, OSError) as error:
                self._due_text = f"Your answers are not logged: {explain(error)}."
        self._count_due()

    def _count_due(self) -> None:
        if self.queue.log:
            self._due, self._due_text = self.queue.log.summary()

    def _start(self, settings: Json) -> None:
        self.close()
        self._open_log()
        log, self._settings = self.queue.log, settings
        match settings:
            case {"kind": "due"}:
                self.queue = Queue(log.due() if log else (), log)
            case {"kind": "exercise", "exercise": dict(exercise)}:
                self.queue = Queue([Exercise.from_json(exercise)], log)
            case _:
                self.queue = Queue(log=log)
                self._find(settings)
        self._next()

    def _print(self) -> None:
        exercises, answered = list(self.queue.exercises), list[tuple[Exercise, str]]()

        def take(answer: str) -> None:
            answered.append((exercises[len(answered)], answer))
            if len(answered) == len(exercises):
                self._download = {"name": "puzzles.html", "text": _sheet.as_page(answered)}

        self._printing.start(lambda engine: (_sheet.answer_to(e, engine) for e in exercises), take)

    def _find(self, settings: Json) -> None:
        # The game that was just studied is wanted whether or not it is due.
        log = None if "record" in settings else self.queue.log
        # A search that a restart broke off begins again, and finds these too.
        known = {fingerprint(exercise.problem.board) for exercise in self.queue.exercises}

        def take(exercises: list[Exercise]) -> None:
            for exercise in log.choose(exercises) if log else exercises:
                if (key := fingerprint(exercise.problem.board)) not in known:
                    known.add(key)
                    self.queue.add(exercise)
            if log and exercises:
                self.queue.unasked.sort(key=log.due_day)
            if len(self.queue.exercises) >= _MOST_FROM_GAMES:
                self._finding.cancel()
            if self._current is None:
                self._next()

        self._finding.start(partial(_exercises_for, settings, self._folder), take)

    def _scene(self) -> Json:
        exercise, feedback, queue = self._current, self._feedback, self.queue
        return self._draw(playable=self._is_asking()) | {
            "frames": self._frames(feedback) if feedback else [],
            "question": exercise.question() if exercise else "",
            "origin": exercise.origin() if exercise else "",
            "feedback": feedback.text if feedback else self._praise,
            "isMissed": bool(feedback and not feedback.attempt.correct),
            "tally": self.tally(),
            "solved": queue.solved() / (len(queue.exercises) or 1),
            "settings": self._settings,
            "due": {"count": self._due, "text": self._due_text},
            # The study board would give the answer away.
            "links": {"study": to_study(exercise.problem)} if exercise and feedback else {},
        }

    def _frames(self, feedback: Feedback) -> list[str]:
        """Draw the position with both moves' scores, and then each move of the line."""
        board, names = self.position()
        frames = [feedback.picture(DEFAULT_SIZE, is_turned=self._is_turned)]
        for move in feedback.line:
            board = board.after(move)
            if not move.is_pass:
                frames.append(self._picture(board, names, hints=False))
        return frames

    def _state(self) -> Json:
        queue = self.queue
        numbers = {exercise: number for number, exercise in enumerate(queue.exercises)}
        return {
            "settings": self._settings,
            "isFinding": self._finding.is_busy,
            "exercises": [exercise.to_json() for exercise in queue.exercises],
            "unasked": [numbers[exercise] for exercise in queue.unasked],
            "toRepeat": [numbers[exercise] for exercise in queue.to_repeat],
            "missed": sorted(numbers[exercise] for exercise in queue.missed),
        }

    def _restore(self, state: Json) -> None:
        queue = Queue(map(Exercise.from_json, state["exercises"]))
        queue.unasked, queue.to_repeat, missed = (
            [queue.exercises[number] for number in state[key]]
            for key in ("unasked", "toRepeat", "missed")
        )
        queue.missed = set(missed)
        self.queue, self._settings = queue, state["settings"]
        self._open_log()
        self._next()
        if state["isFinding"]:
            self._find(state["settings"])


def to_study(problem: Problem) -> Json:
    """Return the message that shows a position on the study board, in its game if it has one."""
    board, game = problem.board, problem.game
    record = record_to_json(game or as_record(board))
    return {"action": "open", "record": record, "position": board.to_transcript()}


def _exercises_for(settings: Json, folder: Folder, engine: Engine) -> Iterator[list[Exercise]]:
    """Yield the exercises that a "start" message asks for, those of the last game first."""
    kind, name = settings["kind"], str(settings.get("name", ""))
    player = str(settings.get("player") or "").strip() or None
    if kind == "file":
        yield exercises_of(Reader().problems_or_trees(folder.sources(name)), player)
        return
    if kind not in ("puzzles", "mistakes", "faults"):
        raise ValueError(f"there is no practice of the kind {kind!r}")
    if "record" in settings:
        games = [record_from_json(settings["record"])]
    else:
        trees = distinct_in(folder.sources(name), Reader(on_error="skip").annotated_games)
        games = list(map(as_record, trees))
    who = side_or_name(player, games) if player else None
    for game in reversed(games):
        for side in sides_of(who, game.black, game.white) if isinstance(who, str) else [who]:
            if kind == "faults":
                yield from _faults_of(game, side, engine)
            else:
                is_whole = kind == "mistakes"
                found = puzzles(game, player=side, mistakes=is_whole, engine=engine, progress=False)
                yield exercises_of(found, side)


def _faults_of(game: GameRecord, side: Player | None, engine: Engine) -> Iterator[list[Exercise]]:
    for step in review_steps(game, engine):
        yield exercises_of(step, side) if isinstance(step, Review) else []
