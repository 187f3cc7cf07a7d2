"""Imports that need one of the package's extras."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into a message with the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f'{error.name} is missing. Install it with: pip install "roundel[{extra}]"'
        raise ModuleNotFoundError(message, name=error.name) from None
