"""The child's end of a conversation on standard input and output."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO


def claim_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return standard input and output for a protocol's sole use.

    From now on other code, in any language, reads an empty input and prints to standard error.
    """
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


@contextmanager
def prints_as_comments() -> Iterator[Callable[[], None]]:
    """Hold back what is printed, and give a function that passes it on in lines that begin "# ".

    This is for a program that reads standard error along with the replies, as NBoard does.
    """
    import tempfile

    with tempfile.TemporaryFile("a+b", buffering=0) as held, os.fdopen(os.dup(2), "wb") as errors:

        def pass_on() -> None:
            sys.stderr.flush()
            held.seek(0)
            printed = held.read()
            held.truncate(0)
            errors.writelines(b"# %s\n" % line for line in printed.splitlines())
            errors.flush()

        for stream in (1, 2):
            os.dup2(held.fileno(), stream)
        try:
            yield pass_on
        finally:
            pass_on()
            for stream in (1, 2):
                os.dup2(errors.fileno(), stream)
