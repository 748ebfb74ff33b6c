"""Text that several docstrings share is written once, in each folder's ``texts.py``."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from inspect import cleandoc
from string import Template
from typing import TypeVar

Documented = TypeVar("Documented")


def documented(*texts: Mapping[str, str]) -> Callable[[Documented], Documented]:
    """Replace each ``$name`` in a docstring by its text. The first mapping that has it wins."""

    def fill(target: Documented) -> Documented:
        if target.__doc__:  # python -OO drops them
            shared = ChainMap(*map(dict, texts))
            target.__doc__ = Template(cleandoc(target.__doc__)).substitute(shared)
        return target

    return fill


def texts(**blocks: str) -> dict[str, str]:
    """Shared text by name, without the indentation that it has in the source."""
    return {name: cleandoc(block) for name, block in blocks.items()}
