"""What the pictures of Matplotlib share."""

from typing import Any

from ..support.extras import require


def axes_or_new(ax: Any, size: tuple[float, float] = (5.5, 4.2)) -> Any:
    if ax is not None:
        return ax
    return require("matplotlib.pyplot", "plot").subplots(figsize=size, layout="constrained")[1]


def literal(label: object) -> str:
    """Matplotlib reads a formula between dollars, and keeps ``_name`` out of a legend."""
    text = str(label).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{text}" if text.startswith("_") else text
