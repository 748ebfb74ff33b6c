"""Optional packages, imported only when a feature uses them."""

from importlib import import_module
from typing import Any


def require(module: str, extra: str) -> Any:
    """Import an optional module, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this feature needs {module.partition('.')[0]}. In the nx_bipartite_rw source "
            f'folder, run: pip install ".[{extra}]"'
        ) from error
