"""The sizes past which the product refuses, rather than run out of memory."""

from selector.errors import InputError

FILE_BYTES = 500 * 2**20
UNPACKED_BYTES = 2**30
ROWS = 12_000_000
COLUMNS = 20_000
CELLS = 100_000_000
CLASSES = 200


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    limit = UNPACKED_BYTES if unpacked else FILE_BYTES
    if size > limit:
        raise InputError(
            f"The file {'unpacks to' if unpacked else 'holds'} more than the limit of "
            f"{limit // 2**20:,} MB; save a sample of its rows and use that."
        )


def check_shape(rows: int, columns: int) -> None:
    for size, limit, unit in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (rows * columns, CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(
                f"The table has more than the limit of {limit:,} {unit}; "
                "save a part of it and use that."
            )
