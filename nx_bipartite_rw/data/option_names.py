"""Options in messages, spelt as the caller would type them: in Python, or as a flag."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_flags: ContextVar[Mapping[str, str] | None] = ContextVar("flags", default=None)


@contextmanager
def as_flags(renamed: Mapping[str, str]) -> Iterator[None]:
    """Spell options as flags. ``renamed`` has those whose flag is not their own name."""
    token = _flags.set(renamed)
    try:
        yield
    finally:
        _flags.reset(token)


def option(name: str, value: object = ...) -> str:
    """``split=';'`` or ``--split ';'``, and without a value ``split=`` or ``--split``."""
    renamed = _flags.get()
    if renamed is None:
        return f"{name}=" if value is ... else f"{name}={value!r}"
    flag = renamed.get(name, name).replace("_", "-")
    if value is None or value is False:
        return f"--no-{flag}"
    if value is ... or value is True:
        return f"--{flag}"
    if isinstance(value, dict):
        return " ".join(option(name, f"{key}={own}") for key, own in value.items())
    if isinstance(value, list):
        return " ".join(option(name, own) for own in value)
    return f"--{flag} {shlex.quote(str(value))}"


def either(name: str) -> str:
    return f"{option(name, True)} or {option(name, False)}"
