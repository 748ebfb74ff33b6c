"""Weights as people write them."""

from contextlib import suppress
from typing import Any

import numpy as np

from ...support.extras import require
from ...support.types import Array
from ..guesses import SAMPLE
from ..option_names import option

# A number under each decimal mark, with or without marks between the thousands.
GROUPED = r"[1-9]\d{0,2}([OTHER '\x{A0}\x{202F}]\d{3})+"
PATTERN = rf"^[+-]?((\d+|{GROUPED})([MARK]\d*)?|[MARK]\d+)([eE][+-]?\d+)?$"
NUMBER = {a: PATTERN.replace("MARK", a).replace("OTHER", b) for a, b in [(".", ","), (",", ".")]}


class NotAWeight(Exception):
    """The position of a cell, its text and the complaint."""


def parse_weights(cells: Any, decimal: str | None, separator: str | None, blank: bool) -> Array:
    """Arrow text as numbers, all under one decimal mark. With ``blank``, an empty cell is 0."""
    arrow, compute = require("pyarrow", "cli"), require("pyarrow.compute", "cli")
    usual = decimal or ("," if separator == ";" else ".")
    # Tabs and sheets say nothing of the locale: 1.200 is in doubt until another cell settles it.
    unsettled: Any = separator in ("\t", None) and not decimal and len(cells) > 0
    unsettled = unsettled and _matches(cells[:SAMPLE].combine_chunks(), NUMBER[","]).all()
    unsettled = unsettled and compute.any(compute.match_substring(cells, ".")).as_py()
    if (usual == "." and not unsettled) or not len(cells):
        with suppress(arrow.ArrowInvalid):
            values: Array = cells.cast("float64").to_numpy()
            if ((values >= 0) & (values < np.inf)).all():
                return values
    encoded = cells.dictionary_encode().combine_chunks()
    codes, written = encoded.indices.to_numpy(), encoded.dictionary
    distinct = compute.utf8_trim_whitespace(written)
    for pattern, number in ("(?i)^true$", "1"), ("(?i)^false$" + "|^$" * blank, "0"):
        distinct = compute.if_else(_matches(distinct, pattern), number, distinct)

    def refuse(code: Any, complaint: str) -> NotAWeight:
        return NotAWeight(int((codes == code).argmax()), written[int(code)].as_py(), complaint)

    fits = {mark: _matches(distinct, NUMBER[mark]) for mark in decimal or ".,"}
    readings = {mark: _as_floats(distinct, mark) for mark in fits if fits[mark].all()}
    if not readings:
        bad = max(fits.values(), key=np.sum).argmin()
        raise refuse(bad, "which is not a number like the others. Correct or delete it")
    values = readings.get(usual, next(iter(readings.values())))
    if len(readings) > 1:
        unusual = "[.,]" if unsettled else "[.]" if usual == "," else ","
        if (doubt := (readings["."] != readings[","]) & _matches(distinct, unusual)).any():
            raise refuse(
                doubt.argmax(),
                "which could mean thousands or decimals. Say which mark is decimal: "
                f"{option('decimal', '.')} or {option('decimal', ',')}",
            )
    if (wrong := (values < 0) | (values == np.inf)).any():
        raise refuse(wrong.argmax(), "but weights must be finite and not negative. Correct it")
    return np.asarray(values[codes])


def _matches(column: Any, pattern: str) -> Array:
    compute = require("pyarrow.compute", "cli")
    matches: Array = compute.match_substring_regex(column, pattern).to_numpy(False)
    return matches


def _as_floats(column: Any, mark: str) -> Array:
    compute = require("pyarrow.compute", "cli")
    plain = compute.replace_substring_regex(column, rf"^\+|[^\d{mark}eE+-]", "")
    values: Array = compute.replace_substring(plain, ",", ".").cast("float64").to_numpy()
    return values
