"""How the prediction moves with one column, when unseen rows are given each of its values."""

import numpy as np

from selector import words
from selector.data.recipe import Column, Kind
from selector.data.table import Values, is_missing
from selector.explain.importance import affordable_rows
from selector.explain.pictures import Bars, Line, Lines, Picture
from selector.explain.study import Study, fold_models, how_measured, short_course, shown, values_at
from selector.models.model import Model

STEPS, MOST_LEVELS, MOST_CLASSES = 20, 15, 4
FEWEST_ROWS, MOST_ROWS = 40, 300
MOST_WORDS, TEXT_ROWS, MOST_LETTERS = 16, 100, 1_000
WEEK = np.timedelta64(7, "D")


def effect(study: Study, name: str) -> Picture:
    course, column = study.view(short_course).course, study.problem.table.columns[name]
    material, target = course.material, study.target
    model = study.view(fold_models)[0]
    steps = _steps(study, model, column)
    if len(steps) < 2:
        return Picture(reading=f"'{name}' varies too little for the prediction to move with it.")
    most = int(np.clip(affordable_rows(study) // len(steps), FEWEST_ROWS, MOST_ROWS))
    rows = np.random.default_rng(material.seed).permutation(course.folds[0].test)
    rows = rows[: min(most, TEXT_ROWS) if column.kind is Kind.TEXT else most]
    call = (model, values_at(material.values, rows), column, steps)
    (estimates,) = study.on_workers(_at_each_step, None, [call])
    means = estimates.mean(axis=1).reshape(len(steps), -1)
    codes = [target.positive] if target.binary else np.argsort(-np.ptp(means, axis=0)).tolist()
    mean = means[:, codes[0]]
    subject = (
        f"chance of '{target.names[codes[0]]}'"
        if target.classifying
        else f"predicted '{target.name}'"
    )
    show = words.percent if target.classifying else words.amount
    note = f"{how_measured(study, len(rows))} It shows what the model does, not what causes what."
    labels = [_label(column, step) for step in steps]
    low, high = int(mean.argmin()), int(mean.argmax())
    if column.kind is Kind.TEXT:
        moves = mean[1:] - mean[0]
        order, top = np.argsort(-moves), int(np.abs(moves).argmax()) + 1
        return Bars(
            labels=[labels[place + 1] for place in order],
            values=moves[order],
            axis=f"Change in the {subject} when the word is added",
            percent=target.classifying,
            reading=f"Adding {labels[top]} to a text moves the average {subject} from "
            f"{show(mean[0])} to {show(mean[top])}.",
            note=note,
        )
    reading = (
        f"With all else unchanged, the average {subject} goes from {show(mean[low])} where "
        f"'{name}' is {labels[low]} to {show(mean[high])} where it is {labels[high]}."
    )
    if show(mean[low]) == show(mean[high]):
        reading = f"The average {subject} hardly moves with '{name}'."
    if column.kind is Kind.CATEGORY:
        order = np.arange(len(steps)) if column.ordered else np.argsort(-mean)
        return Bars(
            labels=[labels[place] for place in order],
            values=mean[order],
            axis=f"Average {subject}",
            percent=target.classifying,
            reading=reading,
            note=note,
        )
    if len(codes) > 1:
        lines = [Line(target.names[code], steps, means[:, code]) for code in codes[:MOST_CLASSES]]
        subject = (
            "chance of each class"
            if len(codes) <= MOST_CLASSES
            else "chance, classes that move most"
        )
    else:
        by_row = estimates.reshape(len(steps), len(rows), -1)[:, :, codes[0]]
        lines = [Line("Average", steps, mean, np.quantile(by_row, [0.25, 0.75], axis=1))]
        note += " The shading holds the middle half of the rows."
    return Lines(
        lines=lines,
        x=name,
        y=words.capitalised(subject),
        percent_y=target.classifying,
        reading=reading,
        note=note,
    )


def _steps(study: Study, model: Model, column: Column) -> np.ndarray:
    """The values to try: real ones, without the extremes."""
    if column.kind is Kind.TEXT:
        return np.array(["", *_likely_words(study, model, column.name)], dtype=object)
    values = study.view(short_course).course.material.values[column.name]
    known = np.sort(values[~is_missing(values)])
    distinct, counts = np.unique(known, return_counts=True)
    if column.kind is Kind.CATEGORY:
        return np.sort(distinct[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    if len(distinct) <= STEPS:
        return distinct
    steps = np.unique(known[(np.linspace(0.02, 0.98, STEPS) * len(known)).astype(int)])
    return steps if len(steps) > 2 else distinct[:: len(distinct) // STEPS]


def _likely_words(study: Study, model: Model, name: str) -> list[str]:
    """Those that go most closely with the target in the training rows."""
    if (known := model.members[0].learner.encoder.vocabularies.get(name)) is None:
        return []
    course = study.view(short_course).course
    material, train = course.material, course.folds[0].train[:2_000]
    y = material.y[train]
    goals = np.eye(material.classes)[y] if material.classes else y[:, None]
    present = (known.words(material.values[name][train]) > 0).astype(float)
    counts = np.asarray(present.sum(axis=0)).ravel()
    pulls = np.abs(present.T @ (goals - goals.mean(axis=0))).max(axis=1) / np.sqrt(counts + 5)
    return [known.terms[place] for place in np.argsort(-pulls, kind="stable")[:MOST_WORDS]]


def _label(column: Column, step: np.generic) -> str:
    if column.kind is Kind.CATEGORY:
        return column.levels[step.item()]
    return f"“{step}”" if column.kind is Kind.TEXT else shown(step)


def _at_each_step(
    _: None, model: Model, values: Values, column: Column, steps: np.ndarray
) -> np.ndarray:
    """Predictions by step and row."""
    rows = len(values[column.name])
    tiled = values_at(values, np.tile(np.arange(rows), len(steps)))
    own, given = tiled[column.name], np.repeat(steps, rows)
    if column.kind is Kind.TEXT:
        texts = (
            f"{(text or '')[:MOST_LETTERS]} {word}" for text, word in zip(own, given, strict=True)
        )
        given = np.array(list(texts), dtype=object)
    elif column.kind is Kind.DATE and np.ptp(steps) > STEPS * WEEK:
        # Whole weeks keep each row's weekday and hour, whose rhythm would drown the trend.
        weeks = np.nan_to_num((given - own) / WEEK).round().astype(int)
        given = np.where(np.isnat(own), given, own + weeks * WEEK)
    estimates = model.estimate(tiled | {column.name: given})
    return estimates.reshape(len(steps), rows, *estimates.shape[1:])
