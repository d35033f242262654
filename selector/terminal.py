"""Results as they read in a terminal."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from selector import words

if TYPE_CHECKING:
    from selector.data.inspection import Inspection
    from selector.result import Recommendation


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _plain(text: object) -> str:
    """A cell must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


@contextmanager
def working() -> Iterator[None]:
    with Console(stderr=True).status("Working"):
        yield


def _section(console: Console, title: str, sentences: Iterable[str]) -> None:
    grid = Table.grid(padding=(0, 1))
    for sentence in sentences:
        grid.add_row("-", _plain(sentence))
    if grid.row_count:
        console.print(f"\n{title}", style="bold")
        console.print(grid)


def _table(console: Console, heads: list[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*heads, box=None, pad_edge=False)
    for row in rows:
        table.add_row(
            *(
                words.amount(c) if isinstance(c, float) else _plain("" if c is None else c)
                for c in row
            )
        )
    console.print()
    console.print(table)


def show_inspection(found: "Inspection") -> None:
    console, facts = _console(), found.to_dict()
    shape = f"{words.count(facts['rows'], 'row')}, {words.count(len(facts['columns']), 'column')}"
    console.print(shape, style="bold")
    heads = ["name", "kind", "missing", "distinct", "min", "mean", "max"]
    _table(console, heads, ([column.get(head) for head in heads] for column in facts["columns"]))
    _section(console, "How it was read", facts["repairs"])
    _section(console, "Findings", (finding.message for finding in found.findings))


def show_recommendation(found: "Recommendation") -> None:
    console = _console()
    console.print(_plain(found.headline), style="bold")
    _section(console, "Why", found.reasons)
    _section(console, "Findings", (finding.message for finding in found.findings))
    _section(console, "How the file was read", found.repairs)
    rows = ([one.algorithm, one.status, one.score, *one.reasons[:1]] for one in found.leaderboard)
    _table(console, ["algorithm", "status", "score", "reason"], rows)
