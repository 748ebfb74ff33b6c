"""Text with separators. The csv module reads it, and PyArrow the stretches that are regular."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import IO, Any

from ...support.extras import require
from ..option_names import either, option
from .column_names import COLUMN_NAME
from .options import Options
from .readings import COMMENT, separator_of
from .sheets import Block, Row, Sheet

BLOCK_CHARACTERS = 1 << 20
LONGEST_CELL = 1 << 24
STAND_IN = "\x1f"  # both parsers want a separator of one character
KONECT: dict[str, Any] = {"bip": "two-mode", "sym": "undirected", "asym": "directed"}


def _comment_or_row(place: str, line: str) -> ValueError:
    return ValueError(
        f"{place}, {line.strip()[:60]!r}, could be a comment or a row. Pass "
        f"{option('comment', line[0])} or {option('comment', '')}"
    )


class Text:
    """Every line becomes part of a row, is a comment or is blank; or else it is refused."""

    def __init__(self, first: list[str], rest: IO[str], suffix: str, options: Options) -> None:
        self.options, self.file = options, rest
        self.line = options.skip or 0  # the lines that have been accounted for
        self.first = first[self.line :]
        separator = {r"\t": "\t", "tab": "\t"}.get(options.sep or "", options.sep)
        if self.first and (stated := re.match(r'"?sep=([^\r\n])"?[,;]*\s*$', self.first[0])):
            separator, self.first, self.line = separator or stated[1], self.first[1:], self.line + 1
        konect = re.match(r"%\s*(bip|sym|asym)\b", first[0])
        self.declared = KONECT[konect[1]] if konect else None
        self.mark = "%" if konect and options.comment is None else options.comment
        self.comments = self._leading_comments()
        sample = [
            x for x in self.first if x.strip() and not (self.mark and x.startswith(self.mark))
        ]
        self.separator = separator or (" " if konect else separator_of(sample, suffix, options))
        if self.separator == " " and self.mark is None and sample:
            self._check_comments(len(sample[0].split()))
        simple = len(self.separator) == 1 and self.separator.isascii()
        self.delimiter = self.separator if simple else STAND_IN
        self.quoting = self.separator != "::" if options.quotes is None else options.quotes
        # Tab-separated text may have no quoting at all. It cannot have both.
        self.stray_quote = self.quoted_cell = 0
        d = re.escape(self.delimiter) if simple else STAND_IN
        self.quoted = r' *"[^"BREAK]*(?:""[^"BREAK]*)*" *'
        cell = rf'(?:{self.quoted}| *(?:[^ "{d}\r\n][^{d}\r\n]*)?)'
        if self.delimiter == " ":
            cell = cell.replace(" *", "")
        self.record = rf"{cell}(?:{d}{cell})*"
        self.well_formed = re.compile(self.record.replace("BREAK", "") + r"[\r\n]*")

    def _leading_comments(self) -> list[str]:
        def is_comment(line: str) -> bool:
            return bool(COMMENT.match(line) if self.mark is None else line.startswith(self.mark))

        ordinary = (at for at, x in enumerate(self.first) if x.strip() and not is_comment(x))
        count = 0 if self.mark == "" else next(ordinary, len(self.first))
        above, self.first, self.line = self.first[:count], self.first[count:], self.line + count
        return [line for line in above if line.strip()]

    def _check_comments(self, width: int) -> None:
        """Between blanks, "#tag ann" may be a row."""
        for line in self.comments:
            words = line[1:].split()
            fits = line[1:2].isalnum() and len(words) == width
            if fits and not any(map(COLUMN_NAME.fullmatch, words)):
                raise _comment_or_row("a line at the top", line)

    def sheet(self) -> Sheet:
        last = self._prepared(self.comments[-1].lstrip(self.mark or "#%")) if self.comments else ""
        name = {" ": "blanks", "\t": "tabs"}.get(self.separator, repr(self.separator))
        comments = f", {len(self.comments)} comment(s) above" if self.comments else ""
        return Sheet(
            self._rows(self.first, self.file),
            self._rest,
            f"separated by {name}{comments}",
            separator=self.separator,
            last_comment=[cell.strip() for cell in next(self._reader([last]))],
            declared=self.declared,
        )

    def _prepared(self, line: str) -> str:
        if self.separator == " ":
            return line.replace("\t", " ").strip() + "\n"
        return line.replace(self.separator, STAND_IN) if self.delimiter == STAND_IN else line

    def _reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True)

    def _rows(self, lines: list[str], more: Iterable[str]) -> list[Row]:
        """The rows that start in ``lines``. The last may go on in ``more``."""
        taken: list[str] = []
        end = self.line + len(lines)

        def feed() -> Iterator[str]:
            for line in chain(lines, more):
                taken.append("" if not taken and self._is_comment(line) else self._prepared(line))
                yield taken[-1]

        rows, reader = [], self._reader(feed())
        limit = csv.field_size_limit(LONGEST_CELL)
        try:
            while self.line < end:
                records = [next(reader)]
                if self.quoting and '"' in taken[0] and not self._is_sound(taken, records[0]):
                    records = [line.split("\t") for line in taken]
                for at, record in enumerate(records, self.line + 1):
                    if any(cells := [cell.strip() for cell in record]):
                        rows.append(Row(at, cells))
                self.line += len(taken)
                taken.clear()
        except csv.Error:
            raise self._bad_quote(self.line + 1, "has a quote that never closes") from None
        finally:
            csv.field_size_limit(limit)
        if self.stray_quote and self.quoted_cell:
            raise self._bad_quote(
                self.stray_quote, f"has a stray quote, yet line {self.quoted_cell} a quoted cell"
            )
        return rows

    def _is_comment(self, line: str) -> bool:
        if self.mark is None and line.startswith("# "):
            raise _comment_or_row(f"line {self.line + 1}", line)
        return bool(self.mark and line.startswith(self.mark))

    def _is_sound(self, lines: list[str], cells: list[str]) -> bool:
        """Whether a record's quotes enclose cells. With tabs they need not."""
        text = "".join(lines)
        malformed = not self.well_formed.fullmatch(text)
        # Two stray quotes make one cell of all the rows between them.
        swallows = len(lines) > 1 and len(cells) > 1 and self.options.quotes is None
        swallows &= all(x.count(self.delimiter) >= len(cells) - 1 for x in (lines[0], lines[-1]))
        sound = not (malformed or swallows)
        if self.separator == "\t" and self.options.quotes is None:
            enclosed = r'(^|\t) *"' if sound else r'(?m)(^|\t)"[^\t\n]*"(\t|\r?$)'
            self.quoted_cell = self.quoted_cell or (self.line + 1) * bool(re.search(enclosed, text))
            if malformed:
                self.stray_quote = self.stray_quote or self.line + 1
                return False
        if malformed:
            raise self._bad_quote(self.line + 1, "has a quote that does not close with its cell")
        if swallows:
            raise ValueError(
                f"a quote in line {self.line + 1} closes in line {self.line + len(lines)}, which "
                f"looks like a row of its own. Correct it, or pass {either('quotes')}"
            )
        return True

    def _bad_quote(self, line: int, complaint: str) -> ValueError:
        return ValueError(
            f"line {line} {complaint}. Correct it, or pass {option('quotes', False)} if quotes "
            "are characters like any other"
        )

    def _rest(self, width: int) -> Iterator[list[Row] | Block]:
        """Threads try each stretch as a regular one, while the next is being read."""
        ahead: deque[tuple[str, Future[list[Any] | None]]] = deque()

        def following() -> Iterator[str]:
            """The lines after a stretch, for a quoted cell that runs past its end."""
            while ahead:
                text, _ = ahead.popleft()
                line = io.StringIO(text, newline="").readline()
                if others := text[len(line) :]:
                    ahead.appendleft((others, irregular))
                yield line
            yield from iter(self.file.readline, "")

        with ThreadPoolExecutor(2) as pool:
            irregular: Future[Any] = pool.submit(lambda: None)
            while True:
                while len(ahead) < 3 and (text := self.file.read(BLOCK_CHARACTERS)):
                    text += self.file.readline()
                    ahead.append((text, pool.submit(self._regular, text, width)))
                if not ahead:
                    return
                text, attempt = ahead.popleft()
                unsettled = self.separator == "\t" and '"' in text and not self.quoted_cell
                if (columns := attempt.result()) is None or unsettled:
                    yield self._rows(io.StringIO(text, newline="").readlines(), following())
                else:
                    self.line += len(columns[0])
                    yield columns, range(self.line - len(columns[0]) + 1, self.line + 1)

    def _regular(self, text: str, width: int) -> list[Any] | None:
        """The columns, if each line is a plain row of this many cells."""
        arrow, compute = require("pyarrow", "cli"), require("pyarrow.compute", "cli")
        parser = require("pyarrow.csv", "cli")
        mark = "# " if self.mark is None else self.mark
        if not width or text[0] == "\ufeff" or (mark and mark[0] in text and mark in text):
            return None
        if self.separator == " ":
            text = text.replace("\t", " ").replace(" \n", "\n")
        elif self.delimiter == STAND_IN:
            text = text.replace(self.separator, STAND_IN)
        if self.quoting and '"' in text:
            # PyArrow forgives broken quotes, and takes one after a space for text.
            record = self.record.replace("BREAK", r"\r\n").replace(' *"', '"')
            pattern = rf"\A(?:{record}(?:\r?\n|\z))*\z"
            if not compute.match_substring_regex(arrow.array([text]), pattern)[0].as_py():
                return None
        names = list(map(str, range(width)))
        try:
            table = parser.read_csv(
                arrow.py_buffer(data := text.encode()),
                parser.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                parser.ParseOptions(
                    delimiter=self.delimiter,
                    quote_char=self.quoting and '"',
                    ignore_empty_lines=False,
                ),
                parser.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, arrow.string())
                ),
            )
        except arrow.ArrowInvalid:
            return None
        # The parser gives each column room for the whole text, which a copy sheds.
        columns = [arrow.concat_arrays(x.chunks) for x in table.columns]

        def has_blanks(column: Any) -> bool:
            shortest = compute.min(compute.binary_length(column)).as_py()
            return not shortest or compute.any(compute.utf8_is_space(column)).as_py()

        # A blank row has one in every column. Between blanks there are no blank cells.
        return (
            None if (any if self.separator == " " else all)(map(has_blanks, columns)) else columns
        )
