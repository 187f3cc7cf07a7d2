"""Measure Roundel and its peers on the same work, check their answers, and print the ratios."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from benches.harness import DisagreementError, Options
from benches.table import print_table

DEFAULT = ("circle", "othello", "bots", "startup", "records", "batch", "learning", "experiment")
ON_REQUEST = (
    "app",
    "book",
    "engine",
    "estimates",
    "levels",
    "release",
    "six",
    "study",
    "tournament",
)

PATHS = {
    "edax": "the Edax 4.6 program, with data/eval.dat beside it",
    "voltara": "a driver for day 9 of Voltara/advent2018-fast",
    "maneatingape": "a driver for 2018 day 9 of maneatingape/advent-of-code-rust",
    "zebra": "the scrzebra program, with coeffs2.bin beside it",
    "corpus": "the folder of public games and problems",
    "release": "the python of an environment that has an earlier release, and NumPy",
}


def benchmark_name(text: str) -> str:
    if text not in DEFAULT + ON_REQUEST:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(DEFAULT + ON_REQUEST)}")
    return text


def existing_path(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return path


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        type=benchmark_name,
        help=f"by default {', '.join(DEFAULT)}; on request {', '.join(ON_REQUEST)}",
    )
    for name, meaning in PATHS.items():
        parser.add_argument(f"--{name}", type=existing_path, metavar="PATH", help=meaning)
    parser.add_argument(
        "--row",
        action="append",
        default=[],
        dest="rows",
        metavar="TEXT",
        help="run only the rows of the release benchmark that have this text; may be repeated",
    )
    arguments = vars(parser.parse_intermixed_args())
    modules = [import_module(f"benches.{name}") for name in arguments.pop("names") or DEFAULT]
    options = Options(**arguments)
    try:
        print_table(row for module in modules for row in module.run(options))
    except DisagreementError as error:
        print(f"The answers disagree: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
