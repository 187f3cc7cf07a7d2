"""The `roundel` command. Each subcommand is a module with `add_arguments` and `run`.

`run` raises `ValueError` or `OSError` for bad data, and `argparse.ArgumentError` for bad usage.
"""

import argparse
import errno
import io
import os
import re
import signal
import sys
import textwrap
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from roundel import __version__
from roundel._support import terminal
from roundel._support.runtime import Stopped, stopping_like_ctrl_c
from roundel._support.terminal import closest, explain, printable, quote

__all__ = ["main"]

_COMMANDS = {
    "play": "play Othello in the console (the default)",
    "app": "play, study and train in a browser",
    "circle": "score a game of Circle Markers",
    "convert": "convert a file of games to another format",
    "solve": "find the exact score of positions",
    "review": "find the mistakes in a game",
    "puzzles": "solve the missed wins and mistakes in files of games",
    "explore": "see what was played from a position, in files of games",
    "report": "sum up a player's lines and faults, from files of games",
    "tournament": "run a tournament between bots in Python files and notebooks",
    "compare": "find out whether one bot is stronger than another",
    "repeat": "take a bot through a game of a tournament again",
    "serve": "offer the engine or a bot over NBoard or GTP",
}
_DONE, _BAD_DATA, _OUTPUT_CLOSED = 0, 1, 141
# A shell reports a signal as this plus the signal's number.
_SIGNALLED = 128
_POSITION = re.compile(r"-[-.*XOxo\s]{20}")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status.

    Bad usage, `--help` and `--version` raise `SystemExit`, as argparse does.
    """
    try:
        _prepare_streams()
        try:
            with stopping_like_ctrl_c():
                _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            _flush_output()
    except KeyboardInterrupt as stop:
        return _SIGNALLED + (stop.signal if isinstance(stop, Stopped) else signal.SIGINT)
    except MemoryError as error:
        terminal.report(str(error) or "there is too little memory")
        return _BAD_DATA
    except (ValueError, OSError, ModuleNotFoundError) as error:
        if _is_closed_pipe(error):
            return _OUTPUT_CLOSED
        terminal.report(explain(error))
        return _BAD_DATA
    return _DONE


def command_parser(name: str) -> argparse.ArgumentParser:
    """Return the parser of a subcommand. Its epilog may have paragraphs and "- " lists."""
    parser = _Parser(
        prog=f"roundel {name}", description=_COMMANDS[name], formatter_class=_ParagraphFormatter
    )
    import_module(f"roundel._cli.{name}").add_arguments(parser)
    return parser


def _run(words: list[str]) -> None:
    name, words = _choose_command(words)
    command, parser = import_module(f"roundel._cli.{name}"), command_parser(name)
    # A position whose a1 is empty looks like an option, unless something comes before its dash.
    arguments = parser.parse_args([f" {word}" if _POSITION.match(word) else word for word in words])
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: terminal.report(f"warning: {message}")
        try:
            command.run(arguments)
        except argparse.ArgumentError as error:
            parser.error(str(error))


def _choose_command(words: list[str]) -> tuple[str, list[str]]:
    """Return the subcommand and its own words, or exit with help, the version or an error."""
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    first = words[0] if words else "play"
    if first in _COMMANDS:
        return first, words[1:]
    if first in ("-h", "--help", "--version"):
        _main_parser().parse_args([first])
    if first.startswith("-"):
        return "play", words
    guess = closest(first, _COMMANDS)
    advice = f"did you mean {guess}?" if guess else f"choose from {', '.join(_COMMANDS)}"
    _main_parser().error(f"{quote(first)} is not a command: {advice}")


def _main_parser() -> argparse.ArgumentParser:
    commands = "".join(f"\n  {name:12}{summary}" for name, summary in _COMMANDS.items())
    parser = _Parser(
        prog="roundel",
        usage="%(prog)s [-h] [--version] [COMMAND] ...",
        description=f"Othello and Circle Markers.\n\ncommands:{commands}",
        epilog="Run `roundel COMMAND --help` for a command's own options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"roundel {__version__}")
    return parser


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _ParagraphFormatter(argparse.HelpFormatter):
    """Wraps each paragraph and each item of a list by itself. argparse would run them together."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        def fill(item: str) -> str:
            hanging = "  " if item.startswith("- ") else ""
            words = " ".join(item.split())
            return textwrap.fill(words, width, subsequent_indent=hanging, break_on_hyphens=False)

        paragraphs = (re.split(r"\n(?=- )", each) for each in text.strip().split("\n\n"))
        filled = "\n\n".join("\n".join(map(fill, items)) for items in paragraphs)
        return textwrap.indent(filled, indent)


def _prepare_streams() -> None:
    """Make sure that no stream is missing, and that no character stops a command."""
    for name, mode, errors in [
        ("stdin", "r", "surrogateescape"),
        ("stdout", "w", "backslashreplace"),
        ("stderr", "w", "backslashreplace"),
    ]:
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode, errors=errors))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper) and stream.errors != errors:
            stream.reconfigure(errors=errors)


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _is_closed_pipe(error: Exception) -> bool:
    # Windows calls it an invalid argument.
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)
