"""What `import roundel` costs."""

import sys
from collections.abc import Iterator

from benches.harness import Contender, Options, output_of, race, timed
from benches.table import Row, at_most

LIST_NEW_PACKAGES = """
import sys
before = set(sys.modules)
import roundel
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*sorted(loaded - sys.stdlib_module_names - {"roundel"}))
"""


def interpreter(code: str) -> Contender:
    return timed(lambda: output_of(sys.executable, "-c", code))


def run(options: Options) -> Iterator[Row]:
    best = race({"bare": interpreter("pass"), "import": interpreter("import roundel")}, rounds=30)
    yield at_most("import roundel, on top of the interpreter", best["import"] - best["bare"], 0.02)
    packages = output_of(sys.executable, "-c", LIST_NEW_PACKAGES).split()
    loaded = ", ".join(packages) or "none"
    yield Row("Other packages that it loads", loaded, target="none", met=not packages)
