"""Opens a file of any supported format as a frame of untouched cells."""

import gzip
import io
import os
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from selector import limits
from selector.data import delimited, header
from selector.data.recipe import Layout
from selector.errors import InputError, unknown

FORMATS = "CSV, Excel, Parquet or ARFF"
EXTENSIONS = ("csv", "tsv", "txt", "data", "gz", "xlsx", "xlsm", "xls", "ods", "parquet", "arff")
SPREADSHEET_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FOREIGN_MARKS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"SQLite format": "a database",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
    b'{"': "JSON",
    b'[{"': "JSON",
}


@dataclass(frozen=True)
class Upload:
    """A file held in memory."""

    name: str
    content: bytes


Source = pd.DataFrame | Upload | str | os.PathLike[str]


@dataclass(frozen=True)
class Cells:
    frame: pd.DataFrame
    layout: Layout
    repairs: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def load(source: Upload | str | os.PathLike[str]) -> Upload:
    """The file's bytes, unzipped."""
    upload = source if isinstance(source, Upload) else _from_disk(source)
    limits.check_bytes(len(upload.content))
    if upload.content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(upload.content)).read(
                limits.UNPACKED_BYTES + 1
            )
        except (OSError, EOFError, zlib.error):
            raise InputError(f"'{upload.name}' is a damaged gzip file; copy it again.") from None
        limits.check_bytes(len(content), unpacked=True)
        upload = Upload(upload.name, content)
    if not upload.content.strip():
        raise InputError(f"'{upload.name}' is empty; choose a file with a header and some rows.")
    for mark, what in FOREIGN_MARKS.items():
        if upload.content.startswith(mark):
            raise InputError(f"'{upload.name}' is {what}, not a table; save it as {FORMATS}.")
    return upload


def read_cells(source: Source, layout: Layout) -> Cells:
    if isinstance(source, pd.DataFrame):
        cells, origin = Cells(source.reset_index(drop=True), Layout()), "The table"
    else:
        upload = load(source)
        cells, origin = _parse(upload, layout), f"'{upload.name}'"
    limits.check_shape(*cells.frame.shape)
    if cells.frame.empty:
        raise InputError(f"{origin} has a header but no rows; add the data below it.")
    names, renames = header.unique_names(cells.frame.columns)
    frame = (
        cells.frame if names == list(cells.frame.columns) else cells.frame.set_axis(names, axis=1)
    )
    return replace(cells, frame=frame, repairs=(*cells.repairs, *renames))


def _from_disk(location: str | os.PathLike[str]) -> Upload:
    if not isinstance(location, str | os.PathLike):
        raise InputError(
            f"Give a pandas DataFrame or a file's path, not {type(location).__name__}."
        )
    path = Path(location).expanduser()
    if path.is_dir():
        raise InputError(f"'{path}' is a folder; name one {FORMATS} file inside it.")
    try:
        limits.check_bytes(path.stat().st_size)
        return Upload(path.name, path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot open '{path}' ({error.strerror}); check the path.") from None


def _parse(upload: Upload, layout: Layout) -> Cells:
    if upload.content.startswith(b"PAR1"):
        return Cells(_parquet(upload), Layout())
    if upload.content.startswith(SPREADSHEET_MARKS):
        return _spreadsheet(upload, layout)
    frame, layout, repairs = delimited.read(upload.content, layout)
    frame, tidied = header.trim(frame)
    return Cells(frame, layout, (*repairs, *tidied))


def _parquet(upload: Upload) -> pd.DataFrame:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(upload.content))
        facts = file.metadata
        limits.check_shape(facts.num_rows, facts.num_columns)
        sizes = (facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
        limits.check_bytes(sum(sizes), unpacked=True)
        frame: pd.DataFrame = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError):
        raise InputError(f"'{upload.name}' is a damaged Parquet file; save it again.") from None
    return frame.reset_index(drop=not any(frame.index.names))


def spreadsheet_rows(upload: Upload, sheet: str | None) -> tuple[list[list[str]], str, list[str]]:
    """One sheet's cells as text, that sheet's name, and the names of all sheets."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if upload.content.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(upload.content)).infolist()
            limits.check_bytes(sum(member.file_size for member in members), unpacked=True)
        book = CalamineWorkbook.from_filelike(io.BytesIO(upload.content))
        if sheet is not None and sheet not in book.sheet_names:
            raise unknown("sheet", sheet, book.sheet_names)
        opened = map(book.get_sheet_by_name, book.sheet_names if sheet is None else [sheet])
        # A cover or notes sheet often comes before the data.
        fullest = max(opened, key=lambda candidate: candidate.height * candidate.width)
        limits.check_shape(fullest.height, fullest.width)
        rows = [[_cell_text(cell) for cell in row] for row in fullest.to_python()]
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"'{upload.name}' is not a readable spreadsheet: it is damaged, locked by a password "
            f"or another kind of file; save it again as {FORMATS}."
        ) from None
    if not rows:
        raise InputError(f"The sheet '{fullest.name}' is empty; choose another sheet.")
    return rows, fullest.name, book.sheet_names


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _spreadsheet(upload: Upload, layout: Layout) -> Cells:
    rows, sheet, sheets = spreadsheet_rows(upload, layout.sheet)
    layout, names, repairs = header.locate(rows[: header.SAMPLE_ROWS], layout)
    if len(sheets) > 1:
        repairs.insert(
            0, f"Read the sheet '{sheet}', one of {len(sheets)} (--sheet picks another)."
        )
    body = pd.DataFrame(rows[header.first_data_row(layout) :], columns=names, dtype="str")
    frame, tidied = header.trim(body)
    layout = replace(layout, sheet=sheet, encoding=None, separator=None)
    return Cells(frame, layout, (*repairs, *tidied), tuple(sheets))
