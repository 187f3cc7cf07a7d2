"""The Python process that a bot gets to itself: starting it, and its tracebacks."""

import os
import sys
import traceback
from itertools import dropwhile
from typing import Any

from roundel._protocols.child import Child

# Roundel is imported from wherever the caller found it. After that, only what is installed is on
# the path, and none of the caller's own folders.
_START = (
    "import sys; installed = list(filter(None, sys.path)); sys.path[:] = sys.argv[1:]; "
    "from {module} import main; sys.path[:] = installed; del sys.argv[1:]; main()"
)
_ROUNDEL = os.path.dirname(os.path.dirname(__file__)) + os.sep
_PRINTS_IN_UTF_8 = {"PYTHONIOENCODING": "utf-8:backslashreplace"}
# A plot in a notebook that was handed in must not open a window and wait.
_NO_WINDOWS = {"MPLBACKEND": "Agg"}


def start_python(module: str, environment: dict[str, str], **options: Any) -> Child:
    """Run the `main` of one of Roundel's modules."""
    command = [sys.executable, "-u", "-c", _START.format(module=module)]
    environment = environment | _PRINTS_IN_UTF_8 | _NO_WINDOWS
    return Child([*command, *map(os.path.abspath, sys.path)], env=environment, **options)


def bots_traceback(error: BaseException) -> str:
    """Return an error's traceback from the bot's first line on, without our calls to it."""
    details = traceback.TracebackException.from_exception(error)
    details.stack[:] = dropwhile(lambda frame: frame.filename.startswith(_ROUNDEL), details.stack)
    return "".join(details.format())
