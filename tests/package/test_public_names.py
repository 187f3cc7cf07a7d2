"""Public names are kept for ever. Lines may be added to these lists, and they may grow."""

import argparse
import inspect
from enum import Enum
from importlib import import_module
from pathlib import Path

import pytest

import roundel
from roundel._cli import _COMMANDS
from tests.package.public import CLASSES, MODULES, NAMES, members, parameters

PINNED = Path(__file__).parents[1] / "pinned"


def signature(function):
    return str(inspect.Signature(parameters(function)))


def describe(name, value):
    if not callable(value):
        yield name if name == "__version__" else f"{name} = {value!r}"
    elif not inspect.isclass(value):
        yield name + signature(value)
    else:
        yield describe_class(name, value)
        fields = getattr(value, "_fields", None) or getattr(value, "__dataclass_fields__", ())
        for member in (member for member in members(value) if member not in fields):
            method = getattr(value, member)
            yield f"{name}.{member}" + (signature(method) if callable(method) else "")


def describe_class(name, cls):
    if issubclass(cls, Enum):
        return f"{name}: {', '.join(f'{each.name}={each.value}' for each in cls)}"
    if issubclass(cls, BaseException):
        return f"{name}: a {cls.__base__.__name__}"
    return name + signature(cls)


def describe_command(name):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"roundel._cli.{name}").add_arguments(parser)
    words = [name]
    for action in parser._actions:
        word = "|".join(action.option_strings) or action.dest.upper() + (action.nargs or "")
        values = "{" + ",".join(action.choices) + "}" if action.choices else action.metavar or ""
        words.append(word + (f"={values}" if values.startswith("{") else ""))
    return " ".join(words)


def names():
    return [line for name, value in NAMES.items() for line in describe(name, value)]


def commands():
    return [describe_command(name) for name in _COMMANDS]


def test_names_members_and_signatures():
    assert names() == (PINNED / "names.txt").read_text().splitlines()


def test_commands_and_their_flags():
    assert commands() == (PINNED / "commands.txt").read_text().splitlines()


def test_no_public_package_has_a_public_file():
    files = Path(roundel.__file__).parent.glob("[!_]*/[!_]*.py")
    assert list(files) == []


def test_every_public_module_loads_as_an_attribute():
    modules = {module.__name__.removeprefix("roundel.") for module in MODULES[1:]}
    assert set(dir(roundel)) == {*roundel.__all__, *modules}


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_gives_its_public_path(name):
    assert f"{CLASSES[name].__module__}.{CLASSES[name].__qualname__}" == f"roundel.{name}"
