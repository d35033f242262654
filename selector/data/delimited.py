"""Text tables: CSV with any separator, and ARFF."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import chardet
import pandas as pd
import pyarrow
import pyarrow.csv

from selector import limits, words
from selector.data import header
from selector.data.recipe import Layout
from selector.errors import InputError, RaggedRowError

ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1251",
    "cp932",
)
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}

csv.field_size_limit(limits.UNPACKED_BYTES)


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with plain line ends, and the encoding that it came in."""
    if encoding is None:
        found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content))
        encoding = found["encoding"]
    if encoding is None:
        raise InputError("The file holds binary data, not a table; save it as CSV or Excel.")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (UnicodeError, LookupError):
        raise InputError(
            f"The file is not text in the encoding '{encoding}'; name its encoding (--encoding), "
            "or save it as UTF-8."
        ) from None
    return text.removeprefix("\ufeff").encode(), encoding.lower()


def split_rows(text: bytes, separator: str) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)


def guess_separator(text: bytes) -> str:
    """The separator that splits the most lines into one same number of cells."""

    def regularity(separator: str) -> float:
        rows = islice(split_rows(text[: 2**22], separator), header.SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if row)
        lines = max((lines for width, lines in widths.items() if width > 1), default=0)
        return lines / widths.total() if widths else 0

    if declared := re.match(rb'"?sep=([;,|\t])', text):
        return declared[1].decode()
    best = max(SEPARATORS, key=regularity)
    return best if regularity(best) > 0.1 else ","


def read(content: bytes, layout: Layout) -> tuple[pd.DataFrame, Layout, list[str]]:
    text, encoding = to_utf8(content, layout.encoding)
    repairs = (
        []
        if encoding.startswith(("ascii", "utf-8"))
        else [f"Read the text as {encoding} (--encoding)."]
    )
    if re.match(rb"(?i)(\s*%[^\n]*\n)*\s*@relation", text[: 2**16]):
        return _arff(text), Layout(encoding=encoding), repairs
    separator = layout.separator or guess_separator(text)
    if len(separator) != 1 or not separator.isascii() or separator in '"\n\r':
        raise InputError(f"The separator '{separator}' must be one plain character, such as ';'.")
    if separator != ",":
        repairs.append(f"Split the columns at each {SEPARATORS.get(separator, repr(separator))}.")
    sample = list(islice(split_rows(text, separator), header.SAMPLE_ROWS))
    layout, names, located = header.locate(sample, layout)
    limits.check_shape(text.count(b"\n") if b'"' not in text else 0, len(names))
    frame, padded = _body(text, separator, header.first_data_row(layout), len(names))
    layout = replace(layout, encoding=encoding, separator=separator, sheet=None)
    return frame.set_axis(names, axis=1), layout, repairs + located + padded


def _lines(text: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="\n")


def _body(text: bytes, separator: str, skip: int, width: int) -> tuple[pd.DataFrame, list[str]]:
    # Arrow is many times faster, but takes only even rows, and forgives a quote left open.
    stream = io.BytesIO(text)
    for _ in islice(csv.reader(map(bytes.decode, stream), delimiter=separator), skip):
        pass
    start = stream.tell()
    if text.count(b'"', start) % 2 == 0 and f'{separator} "'.encode() not in text:
        try:
            return _arrow(memoryview(text)[start:], separator, width), []
        except pyarrow.ArrowInvalid:
            pass
    evened, repairs = _even_rows(text, separator, skip, width)
    return _arrow(memoryview(evened), ",", width), repairs


def _arrow(text: memoryview, separator: str, width: int) -> pd.DataFrame:
    names = [str(position) for position in range(width)]
    if not text:
        return pd.DataFrame(columns=names, dtype="str")
    table = pyarrow.csv.read_csv(
        pyarrow.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2**24),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.large_string())),
    )
    frame: pd.DataFrame = table.to_pandas()
    return frame


def _even_rows(text: bytes, separator: str, skip: int, width: int) -> tuple[bytes, list[str]]:
    """Pads short rows, and refuses those whose cells cannot be placed."""
    rows = csv.reader(_lines(text + b'\n\n""'), delimiter=separator, skipinitialspace=True)
    evened = io.StringIO()
    writer = csv.writer(evened, lineterminator="\n")
    short, line, last_line, row = [], 1, 1, [""]
    for position, row in enumerate(rows):
        if position >= skip and any(row):
            if any(cell.strip() for cell in row[width:]):
                raise RaggedRowError(
                    f"Line {line:,} has {len(row)} cells where the header has {width}; remove the "
                    f"extra cells, or put quotes around text that contains '{separator}'."
                )
            if len(row) < width:
                short.append(line)
            writer.writerow(row[:width] + [""] * (width - len(row)))
        line, last_line = rows.line_num + 1, line
    if row != [""]:  # the closing marker was swallowed by an open quote
        raise InputError(f"Line {last_line:,} opens a quote that never closes; close or remove it.")
    repair = (
        f"Filled {words.count(len(short), 'short row')} with blanks at the end "
        f"(line {words.listing(short)})."
    )
    return evened.getvalue().encode(), [repair] if short else []


def _arff(text: bytes) -> pd.DataFrame:
    import arff

    try:
        parsed = arff.loads(
            re.sub(r"(?im)^(@attribute\s.*\s)date\b.*$", r"\1string", text.decode())
        )
    except arff.ArffException as error:
        raise InputError(f"The ARFF file cannot be read ({error}); mend that line.") from None
    return pd.DataFrame(parsed["data"], columns=[name for name, _ in parsed["attributes"]])
