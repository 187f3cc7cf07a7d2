import datetime
from collections.abc import Mapping
from typing import Any, final

from typing_extensions import Self

from roundel._native import OthelloBoard
from roundel.records._entries import Entry

@final
class GameRecord:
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
    def board(self) -> OthelloBoard: ...
    @property
    def black(self) -> str | None: ...
    @property
    def white(self) -> str | None: ...
    @property
    def event(self) -> str | None: ...
    @property
    def date(self) -> str | None: ...
    @property
    def result(self) -> float | None: ...
    @property
    def headers(self) -> dict[str, str]: ...
    def replace(self, **changes: Any) -> GameRecord: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_html_(self) -> str: ...

def holds_game(text: str) -> bool: ...
def wthor_games(
    data: bytes,
    players: list[str | None],
    events: list[str | None],
    date: str | None,
    headers: list[tuple[tuple[str, str], ...]],
) -> list[Entry]: ...
