"""Finds what is public, so that the tests of all of it cannot leave anything out."""

import inspect
from enum import Enum
from importlib import import_module
from pkgutil import iter_modules

import pytest

import roundel

for package in ("pettingzoo", "anywidget"):
    pytest.importorskip(package, reason="the public names include those of the extras")

MODULES = [roundel] + [
    import_module(f"roundel.{module.name}")
    for module in iter_modules(roundel.__path__)
    if not module.name.startswith("_")
]
NAMES = {
    f"{module.__name__}.{name}".removeprefix("roundel."): getattr(module, name)
    for module in MODULES
    for name in module.__all__
}
CLASSES = {name: value for name, value in NAMES.items() if inspect.isclass(value)}


def members(cls):
    """Return a class's public members, but for those that come from other packages."""
    if issubclass(cls, Enum):
        names = [name for name in vars(cls) if name not in cls.__members__]
    else:
        ours = [base for base in cls.__mro__ if base.__module__.startswith("roundel")]
        names = [name for base in ours for name in vars(base)]
    return sorted({name for name in names if not name.startswith("_")})


def parameters(function):
    """Return the parameters of a function, a class or a method, without `self`."""
    found = inspect.signature(function).parameters.values()
    return [each.replace(annotation=each.empty) for each in found if each.name != "self"]
