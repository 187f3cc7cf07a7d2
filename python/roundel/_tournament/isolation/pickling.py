"""Pickles the functions of a script or a notebook, for a process that has not run it."""

import functools
import io
import linecache
import marshal
import os
import pkgutil
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

# The generators behind `from random import choice` and its like. A copy would miss the game's seed.
_SHARED_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
_CACHED_FUNCTION = type(functools.cache(len))


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also copes with modules that were loaded from a path, and with `functools.cache`."""

    def __init__(self) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self.sources: dict[str, list[str]] = {}
        self._copied_modules: list[ModuleType] = []
        self._importable = {"__main__": False}

    def dumps(self, value: object) -> bytes:
        try:
            self.dump(value)
        finally:
            for module in self._copied_modules:
                cloudpickle.unregister_pickle_by_value(module)
        return self._file.getvalue()

    def imported_modules(self) -> list[ModuleType]:
        """Return the modules that the pickle names, other than Python's and Roundel's."""
        known = {*sys.stdlib_module_names, "roundel", "cloudpickle"}
        names = (name for name, is_importable in self._importable.items() if is_importable)
        return [sys.modules[name] for name in names if name.partition(".")[0] not in known]

    def reducer_override(self, value: Any) -> Any:
        for module, name in _SHARED_GENERATORS.items():
            if value is getattr(sys.modules.get(module), name, self):
                return pkgutil.resolve_name, (f"{module}:{name}",)
        if isinstance(value, ModuleType):
            self._copy_unless_importable(value.__name__)
        elif isinstance(value, type | FunctionType):
            self._copy_unless_importable(value.__module__)
        elif isinstance(value, _CACHED_FUNCTION) and self._copy_unless_importable(value.__module__):
            return _cache, (value.__wrapped__, value.cache_parameters())
        elif isinstance(value, CodeType):
            # cloudpickle would drop the file's name, and tracebacks would show no source.
            self.sources[value.co_filename] = linecache.getlines(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)

    def _copy_unless_importable(self, name: str) -> bool:
        """Return whether the module's contents must travel in the pickle, and see that they do."""
        if name not in self._importable:
            module = sys.modules.get(name)
            self._importable[name] = module is not None and _can_be_imported(module)
            registered = name in cloudpickle.list_registry_pickle_by_value()
            if module and not self._importable[name] and not registered:
                cloudpickle.register_pickle_by_value(module)
                self._copied_modules.append(module)
        return not self._importable[name]


def _can_be_imported(module: ModuleType) -> bool:
    """Return whether a new process would find this module under its name."""
    package = module.__name__.partition(".")[0]
    spec = next(filter(None, (each.find_spec(package, None) for each in sys.meta_path)), None)
    if spec is None:
        return False
    file = getattr(module, "__file__", None)
    if package != module.__name__ or not (file and spec.has_location and spec.origin):
        return True
    return os.path.realpath(str(file)) == os.path.realpath(spec.origin)


def _cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
