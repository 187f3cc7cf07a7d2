"""The `roundel` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

_COMMANDS = {
    "play": "play Othello in the console (the default)",
    "circle": "score a game of Circle Markers",
    "convert": "convert a file of games to another format",
    "solve": "find the exact score of positions",
    "review": "find the mistakes in a game",
    "tournament": "run a tournament between bots in Python files",
    "serve": "offer the engine or a bot over NBoard or GTP",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in _COMMANDS else "play"
    command = import_module(f"roundel.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"roundel {name}", description=_COMMANDS[name])
    command.add_arguments(parser)
    try:
        command.run(parser.parse_args(words))
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except (ValueError, OSError) as error:
        print(f"roundel: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
