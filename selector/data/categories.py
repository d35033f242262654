"""Settles a category's levels: which spellings are one, which mean "missing", and their order."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from selector import words
from selector.data.cells import spelling_key
from selector.data.recipe import Column, Kind
from selector.errors import InputError

BLANKS = ("", "?", "n/a", "#n/a", "null", "nan", "<na>")
SHORT_WORDS = {"y", "n", "m", "f", "t", "w", "no", "ok", "si", "ja", "na"}
SCALES = [
    scale.split(", ")
    for scale in (
        "none, very low, low, moderate, mid, med, medium, normal, high, very high, vhigh, critical",
        "none, minimal, slight, mild, moderate, severe, very severe, extreme",
        "terrible, very bad, very poor, bad, poor, fair, average, ok, good, very good, great, "
        "excellent, premium, ideal",
        "strongly disagree, disagree, somewhat disagree, neutral, neither agree nor disagree, "
        "somewhat agree, agree, strongly agree",
        "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
        "never, rarely, seldom, occasionally, sometimes, often, frequently, usually, always",
        "tiny, small, med, medium, big, large, very large, huge",
        "xxs, xs, s, m, l, xl, xxl",
        "first, second, third, fourth, fifth",
        "cold, cool, mild, warm, hot",
        "bronze, silver, gold, platinum",
        "none, primary, secondary, high school, tertiary, college, bachelor, master, phd, "
        "doctorate",
    )
]
RANGE = re.compile(
    r"(?i)(<=?|under |less than )?(?:>=?|over )?\s*[$€£]?(\d[\d,]*(?:\.\d+)?)"
    r"(?:\s*(?:-|–|to)\s*[$€£]?[\d,.]+|\+|st|nd|rd|th| or more)?(?: [a-z]+)?"
)


def settle(
    name: str, counts: Counter[str], *, merge: bool, order: list[str] | None
) -> tuple[Column, list[str]]:
    """The recipe for a column whose trimmed spellings occur this often, and what it changes."""
    # NA is Namibia among other codes, and R's "missing" anywhere else.
    others = [text for text in counts if text.lower() not in (*BLANKS, "na")]
    among_codes = all(text.isupper() and len(text) <= 5 for text in others)
    blanks = BLANKS if among_codes and any(len(text) > 1 for text in others) else (*BLANKS, "na")
    spellings: dict[str, list[str]] = defaultdict(list)
    for text, _ in counts.most_common():
        if text.lower() not in blanks:
            spellings[spelling_key(text)].append(text)
    clashes = [texts for texts in spellings.values() if len(texts) > 1]
    fold_case = merge and not _case_is_meant(clashes, counts)
    kept = [text for texts in spellings.values() for text in (texts[:1] if fold_case else texts)]
    levels = sorted({spelling_key(text, fold_case): text for text in reversed(kept)}.values())
    column = Column(
        name=name, kind=Kind.CATEGORY, levels=tuple(levels), fold_case=fold_case, blanks=blanks
    )
    repairs = []
    if clashes and fold_case:
        merged = "; ".join(words.quoted(texts) for texts in clashes[:3])
        repairs.append(
            f"In '{name}', these spellings are one category: {merged} (--keep-spellings)."
        )
    if marks := [text for text in counts if text and text.lower() in blanks]:
        cells = words.count(sum(counts[mark] for mark in marks), "cell")
        repairs.append(f"In '{name}', {cells} of {words.quoted(marks)} count as missing.")
    if ranked := _given_order(name, levels, order) if order else _natural_order(levels):
        column = replace(column, levels=tuple(ranked), ordered=True)
        repairs.append(f"'{name}' is ordered: {' < '.join(ranked[:12])}.")
    return column, repairs


def _case_is_meant(clashes: list[list[str]], counts: Counter[str]) -> bool:
    """Codes such as aB and Ab, or the genotypes AA, Aa and aa, differ on purpose."""

    def meant(texts: list[str]) -> bool:
        key = spelling_key(texts[0])
        if key in SHORT_WORDS or len({spelling_key(text, False) for text in texts}) == 1:
            return False
        usual = {key, key.upper(), key.title(), key.capitalize()}
        odd_case = len(key) <= 4 and not usual.issuperset(texts)
        is_code = len(key) <= 2 or (" " not in key and any(map(str.isdigit, key)))
        return odd_case or (is_code and counts[texts[1]] >= 0.3 * counts[texts[0]])

    return sum(map(meant, clashes)) > len(clashes) / 2


def _given_order(name: str, levels: list[str], order: list[str]) -> list[str]:
    by_key = {spelling_key(level): level for level in levels}
    if sorted(map(spelling_key, order)) != sorted(map(spelling_key, levels)):
        raise InputError(
            f"The order of '{name}' must name each of {words.quoted(levels, 12)} once."
        )
    return [by_key[spelling_key(text)] for text in order]


def _natural_order(levels: list[str]) -> list[str] | None:
    if not 3 <= len(levels) <= 30 or all(level.isdigit() for level in levels):
        return None
    by_key = {spelling_key(level.replace("_", " ")): level for level in levels}
    for scale in SCALES:
        if len(by_key) == len(levels) and set(by_key) <= set(scale):
            return [by_key[step] for step in scale if step in by_key]
    starts = {}
    for level in levels:
        if not (match := RANGE.fullmatch(level)):
            return None
        starts[level] = (float(match[2].replace(",", "")), not match[1], level.startswith(">"))
    return sorted(levels, key=starts.__getitem__)
