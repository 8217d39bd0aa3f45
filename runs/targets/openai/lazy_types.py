"""Importing the openai SDK without its hundreds of modules of types, which take four fifths of that time.

convlab reads answers itself. For a plugin that needs the types, each package loads at its first use.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from threading import RLock
from types import ModuleType


@contextmanager
def lazy_types() -> Iterator[None]:
    sys.meta_path.insert(0, finder := _Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if f"{name}.".startswith("openai.types.") else None
        if spec and isinstance(spec.loader, SourceFileLoader) and spec.submodule_search_locations:
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    """importlib's LazyLoader would load a whole package as soon as one of its modules is imported."""

    _loading = RLock()

    def exec_module(self, module: ModuleType) -> None:
        load, names, begun = super().exec_module, vars(module), False

        def on_first_use(name: str) -> object:
            nonlocal begun
            with self._loading:
                if not begun:
                    begun = True
                    load(module)
            if name not in names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return names[name]

        names["__getattr__"] = on_first_use
