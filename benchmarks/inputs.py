"""Made-up files of several shapes, for timing. Nothing in the product is tuned to them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpus import WORK

TARGET = "outcome"


def mixed(rows: int, columns: int = 20) -> pd.DataFrame:
    """Numbers, with blanks, and three categories; two classes with curved signal."""
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, columns - 4)).round(3)
    frame = pd.DataFrame(x).add_prefix("measure_")
    frame["measure_9"] = frame["measure_9"].mask(random.random(rows) < 0.1)
    labels = {
        name: pd.Series(random.integers(levels, size=rows))
        for name, levels in (("plan", 3), ("region", 8), ("town", 200))
    }
    signal = (
        x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + x[:, 3:8].sum(axis=1) / 2 + labels["plan"] - 1
    )
    outcome = pd.Series(np.where(signal + random.logistic(size=rows) > 0, "yes", "no"), name=TARGET)
    words = [(name[0] + codes.astype(str)).rename(name) for name, codes in labels.items()]
    return pd.concat([frame, *words, outcome], axis=1)


def documents(rows: int) -> pd.DataFrame:
    """Sixty words each, from two slightly different vocabularies."""
    random = np.random.default_rng(rows)
    classes = random.integers(2, size=rows)
    ranks = random.zipf(1.3, (rows, 60)) % 20_000
    ranks += classes[:, None] * (random.random((rows, 60)) < 0.05) * 50
    texts = [" ".join(f"w{rank}" for rank in row) for row in ranks]
    return pd.DataFrame({"text": texts, TARGET: np.array(["no", "yes"])[classes]})


def receipts(baskets: int, items: int) -> pd.DataFrame:
    """About eight items each, some of which bring a partner."""
    random = np.random.default_rng(baskets)
    popularity = 1 / np.arange(10, items + 10)
    receipt = np.repeat(np.arange(baskets), random.poisson(6, baskets) + 1)
    item = random.choice(items, len(receipt), p=popularity / popularity.sum())
    paired = (item < 100) & (random.random(len(item)) < 0.4)
    frame = pd.DataFrame(
        {"receipt": np.r_[receipt, receipt[paired]], "item": np.r_[item, item[paired] + 500]}
    )
    return frame.sort_values("receipt").assign(item=lambda rows: "item " + rows["item"].astype(str))


MAKERS: dict[str, Callable[[], pd.DataFrame]] = {
    "1k": partial(mixed, 1_000),
    "2k": partial(mixed, 2_000),
    "40k": partial(mixed, 40_000),
    "100k": partial(mixed, 100_000),
    "250k": partial(mixed, 250_000),
    "1m": partial(mixed, 1_000_000),
    "wide": partial(mixed, 200, 5_000),
    "text": partial(documents, 10_000),
    "few baskets": partial(receipts, 2_000, 1_000),
    "100k baskets": partial(receipts, 100_000, 5_000),
}


def path(name: str) -> Path:
    file = WORK / "inputs" / f"{name.replace(' ', '-')}.csv"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        MAKERS[name]().to_csv(file, index=False)
    return file
