"""Imports that need packages which a plain install leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_packages(*packages: str) -> Iterator[None]:
    """Turn a failed import into a message with the command that installs what is needed.

    It does not name an extra: Roundel is not on PyPI, where pip might look for it.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{error.name} is missing. Install it with: pip install {' '.join(packages)}"
        raise ModuleNotFoundError(message, name=error.name) from None
