"""Bipartite projections by random walks, and significance filters, for NetworkX."""

# NetworkX imports this package on every start, to ask about the backend. So nothing is read or
# loaded until a name is used.
from functools import cache
from importlib import import_module

__version__ = "0.2.0"


@cache
def _homes() -> dict[str, str | None]:
    """The module that defines each export in ``__init__.pyi``; None for a module itself."""
    import ast
    from importlib.resources import files

    stub = ast.parse(files(__name__).joinpath("__init__.pyi").read_bytes())
    imports = (line for line in stub.body if isinstance(line, ast.ImportFrom))
    return {alias.name: line.module for line in imports for alias in line.names}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return list(_homes())
    if name not in _homes():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _homes()[name]
    module = import_module(f".{home or name}", __name__)
    globals()[name] = value = getattr(module, name) if home else module
    return value


def __dir__() -> list[str]:
    return sorted([*_homes(), "__version__"])
