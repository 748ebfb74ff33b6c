"""Open a file, whatever it is packed in, and hand it to the reader of its format."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO, Any

from ...support.extras import require
from ..cells import Cells
from ..option_names import option
from ..tables import as_table
from . import graph_files
from .delimited import Text
from .file_table import FileTable
from .layout import find_table
from .options import Options
from .pajek import read_pajek
from .workbooks import read_workbook

COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOKS = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"
NO_TABLE = re.compile(r"(^|/)(\.|__MACOSX/|readme|licen[sc]e)|/$", re.IGNORECASE)
# How a format starts, and what to do instead.
FOREIGN = {
    r"(?i:dl)(\s*\n|[\s,]+(?i:n[rcm]?)\s*=)": "UCINET DL. Export it from UCINET as Pajek or Excel",
    r"FN .*\s+VR |PT [A-Z]\s+AU ": "Web of Science's tagged text. Export it as tab-delimited",
    r"TY  - |@\w+\s*\{": "RIS or BibTeX. Export it as CSV, for example from Zotero",
    r'[\[{]\s*[\[{]|\{\s*"': "JSON. Convert it to CSV, for example with pandas.read_json",
    r"<\?xml|<!(?i:doctype)": "XML or HTML. End its name in .gexf or .graphml, or save it as CSV",
    r"(\S+ \S+ \{\}\s+)*\S+ \S+ \{'": "a NetworkX edge list with dicts of attributes. Write it "
    "with networkx.write_weighted_edgelist",
    r"(Creator .*\s+)?graph\s*\[": "GML. Convert it with networkx.read_gml and write_graphml",
}


def read_source(options: Options) -> FileTable | Cells:
    """A table, or the cells of a format that holds a network."""
    path = Path(options.path)
    if str(path) != "-" and not path.exists():
        raise FileNotFoundError(f"there is no file {str(path)!r}. Check the path")
    if path.is_dir():
        return _parquet(path, options)
    with _opened(path, options) as (file, suffix, options):
        if suffix in (".parquet", ".pq"):
            return _parquet(file, options)
        if suffix in WORKBOOKS:
            return find_table(read_workbook(file.read(), options), options)
        if suffix in graph_files.XML_READERS:
            return graph_files.read_xml(file, suffix, options)
        with _decoded(file, options) as text:
            return _text(text, suffix, options)


@contextmanager
def _opened(path: Path, options: Options) -> Iterator[tuple[IO[bytes], str, Options]]:
    with ExitStack() as stack:
        file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        name = PurePath(path.name.lower())
        try:
            if name.suffix == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(file))
                member = _member(archive, options)
                file, name = stack.enter_context(archive.open(member)), PurePath(member.lower())
                if options.sheet in (member, PurePath(member).name):
                    options = replace(options, sheet=None)
            if name.suffix in COMPRESSED:
                file, name = stack.enter_context(COMPRESSED[name.suffix](file)), PurePath(name.stem)
            if name.suffix in (".tar", ".tgz"):
                raise ValueError(f"{path} is a tar archive. Unpack it, and name the table in it")
            yield file, name.suffix, options
        except (
            EOFError,
            zlib.error,
            gzip.BadGzipFile,
            lzma.LZMAError,
            zipfile.BadZipFile,
        ) as error:
            raise ValueError(f"{path} is damaged, or not what its name says: {error}") from None


def _member(archive: zipfile.ZipFile, options: Options) -> str:
    names = [name for name in archive.namelist() if not NO_TABLE.search(name)]
    wanted = [name for name in names if options.sheet in (name, PurePath(name).name)] or names
    if len(wanted) != 1:
        raise ValueError(f"the files in the zip are {names[:30]}. Choose with {option('sheet')}")
    return wanted[0]


@contextmanager
def _decoded(file: IO[bytes], options: Options) -> Iterator[IO[str]]:
    try:
        text = io.TextIOWrapper(file, options.encoding, newline="")
    except LookupError:
        raise ValueError(
            f"{option('encoding', options.encoding)} is unknown. Try cp1252 or utf-16"
        ) from None
    try:
        yield text
    except UnicodeError:
        raise ValueError(
            f"{options.path} is not {options.encoding} text. Name its encoding, such as "
            f"{option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}"
        ) from None
    finally:
        text.detach()  # standard input is not ours to close


def _text(text: IO[str], suffix: str, options: Options) -> FileTable | Cells:
    lines = [text.readline().removeprefix("\ufeff"), *islice(text, 1000 + (options.skip or 0))]
    start = "".join(lines[options.skip :]).lstrip()
    if re.match(r"%%MatrixMarket", start, re.IGNORECASE):
        return graph_files.read_matrix_market(start + text.read(), options)
    if re.match(r"(%.*\s+)*\*(vertices|network)\s", start, re.IGNORECASE):
        return read_pajek(chain(lines, text), options)
    for pattern, advice in FOREIGN.items():
        if options.sep is None and re.match(pattern, start):
            raise ValueError(f"{options.path} is not a table but {advice}")
    return find_table(Text(lines, text, suffix, options).sheet(), options)


def _folder(path: Path) -> Any:
    """Values in the folders' names stay text. PyArrow would make user=007 and user=7 one."""
    arrow, dataset = require("pyarrow", "cli"), require("pyarrow.dataset", "cli")
    keys = dataset.dataset(path, partitioning="hive").schema.names
    stored = dataset.dataset(path).schema.names
    as_text = arrow.schema({key: arrow.string() for key in keys if key not in stored})
    return dataset.dataset(path, partitioning=dataset.HivePartitioning(as_text)).to_table()


def _parquet(source: Any, options: Options) -> FileTable:
    arrow, parquet = require("pyarrow", "cli"), require("pyarrow.parquet", "cli")
    try:
        table = as_table(
            _folder(source) if isinstance(source, Path) else parquet.ParquetFile(source).read()
        )
    except arrow.ArrowException as error:
        raise ValueError(f"{options.path} cannot be read as Parquet: {error}") from None
    if len(table.names) < 2 or not len(table):
        raise ValueError(f"{options.path} has no rows, or fewer than two columns")
    columns = [arrow.chunked_array([x]) if isinstance(x, list) else x for x in table.columns]
    return FileTable(
        table.names, columns, table.index_columns, decimal=options.decimal, notes=("Parquet",)
    )
