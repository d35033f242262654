"""Models made of weights: coefficients, telling words, and a network's training."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from selector import words
from selector.data.recipe import Kind
from selector.explain.inside.fitted import (
    ON_ALL_ROWS,
    core,
    final_learner,
    for_class,
    labels_of,
    largest,
)
from selector.explain.pictures import Bars, Grid, Line, Lines, Picture
from selector.explain.study import Study, values_at
from selector.models.candidate import Scale
from selector.models.learner import Learner

MOST_SHOWN, MOST_LISTED, SAMPLE_ROWS = 16, 500, 1_000
STILL_FALLING = 0.02  # of the whole fall, in the last fifth of the passes


def weights(study: Study) -> Picture:
    learner, target, problem = final_learner(study), study.target, study.problem
    table = _coefficients(study, learner)
    some = np.random.default_rng(0).permutation(len(problem.y))[:SAMPLE_ROWS]
    matrix, labels = learner.matrix(values_at(problem.values, some)), labels_of(study, learner)
    steps = np.ones(table.shape[1])
    if not isinstance(learner.estimator, Pipeline):
        labels, steps = _in_own_units(study, learner, labels)
    elif hasattr(expander := learner.estimator[0], "powers_"):
        matrix, labels = (
            expander.transform(matrix[:200]),
            [_term(labels, p) for p in expander.powers_],
        )
    else:
        return Picture(
            reading=f"It weighs each row's likeness to {table.shape[1]} landmark rows, not your "
            "columns, so its weights cannot be read; its boundary on two columns shows its shape."
        )
    if sparse.issparse(matrix):
        # A second root, or "to" and "the" would lead by being everywhere.
        spreads = np.asarray(matrix.power(2).mean(axis=0)).ravel() ** 0.25
    else:
        spreads = matrix.std(axis=0)
    # A large weight on something rare moves few predictions.
    reach = np.abs(table) * spreads
    if not reach.any():
        return Picture(reading="Every weight is zero, so it predicts the same for every row.")
    table, listed = table * steps, largest(reach.max(axis=0), MOST_LISTED)
    titles = list(target.names) if len(table) > 1 else ["Weight"]
    listing = pd.DataFrame(table[:, listed].T, columns=titles)
    listing.insert(0, "Term", [labels[place] for place in listed], allow_duplicates=True)
    note = f"{ON_ALL_ROWS} Shown are the terms that move its predictions most."
    if zeros := int((~table.any(axis=0)).sum()):
        note += f" {zeros:,} of its {table.shape[1]:,} weights are zero."
    if len(table) > 1:
        each = max(MOST_SHOWN // len(table), 2)
        shown = list(
            dict.fromkeys(at for row in table / steps * spreads for at in largest(row, each))
        )
        code, top = np.unravel_index((table / steps * spreads).argmax(), table.shape)
        return Grid(
            rows=[labels[place] for place in shown[: 2 * MOST_SHOWN]],
            columns=titles,
            values=table[:, shown[: 2 * MOST_SHOWN]].T,
            reading="Blue speaks for a class and orange against it; the most telling sign is "
            f"{labels[top]}, for '{titles[code]}'.",
            note=note,
            table=listing,
        )
    row, shown_at = table[0], listed[:MOST_SHOWN]
    shown_at = shown_at[row[shown_at] != 0]
    shown_at = shown_at[np.argsort(-row[shown_at])]
    subject = f"'{target.names[target.positive]}'" if target.binary else f"a higher '{target.name}'"
    sides = [
        f"{way}: {words.listing(labels[place] for place in places[:2])}."
        for places, way in (
            (listed[row[listed] > 0], f"Most in favour of {subject}"),
            (listed[row[listed] < 0], f"Most against {subject}"),
        )
        if len(places)
    ]
    logarithmic = learner.scale.kind is Scale.LOG
    return Bars(
        labels=[labels[place] for place in shown_at],
        values=np.expm1(row[shown_at]) if logarithmic else row[shown_at],
        axis=f"Weight towards {subject}"
        if target.binary
        else f"Change in the predicted {target.name}",
        percent=logarithmic,
        reading=" ".join(sides),
        note=note,
        table=listing,
    )


def _coefficients(study: Study, learner: Learner) -> np.ndarray:
    """A row for each class, or one row: for the positive class, or in the target's units."""
    estimator, target = core(learner.estimator), study.target
    if hasattr(estimator, "feature_log_prob_"):
        logs = estimator.feature_log_prob_
        table = np.array([for_class(logs, code) for code in range(len(logs))])
        return table[[target.positive]] if target.binary else table
    table = np.atleast_2d(estimator.coef_).astype(float)
    if hasattr(learner.estimator, "transformer_"):
        return np.asarray(table * learner.estimator.transformer_.scale_)
    return -table if target.binary and target.positive == 0 else table


def _in_own_units(
    study: Study, learner: Learner, labels: list[str]
) -> tuple[list[str], np.ndarray]:
    """Labels that name a round step in each number, and that step on the model's scale."""
    scaler, labels, steps = learner.encoder.scaler, list(labels), np.ones(len(labels))
    for place, (name, _) in enumerate(learner.encoder.numbers):
        if scaler.tail[place]:  # on a curved scale no step in its own units holds everywhere
            labels[place] += " (a typical rise)"
            continue
        kind, values = study.problem.table.columns[name].kind, study.problem.values[name]
        step = float(f"{scaler.spread[place]:.1g}")
        if kind is not Kind.NUMBER or not np.nansum(values[:SAMPLE_ROWS] % 1):
            step = max(step, 1.0)
        steps[place] = step / scaler.spread[place]
        unit = {Kind.DATE: " days", Kind.CATEGORY: " in rank"}.get(kind, "")
        labels[place] += f" (+{words.amount(step)}{unit})"
    return labels, steps


def _term(labels: list[str], powers: np.ndarray) -> str:
    return " × ".join(labels[at] + ("", "²", "³")[powers[at] - 1] for at in np.flatnonzero(powers))


def loss_curve(study: Study) -> Lines:
    losses = np.array(core(final_learner(study).estimator).loss_curve_)
    late_fall = losses[len(losses) * 4 // 5 - 1] - losses[-1]
    ending = (
        "was still falling at the end, so more passes may help"
        if late_fall > STILL_FALLING * (losses[0] - losses[-1])
        else "has levelled off, so more passes would change little"
    )
    return Lines(
        lines=[Line("Loss", np.arange(1, len(losses) + 1), losses)],
        x="Passes over the rows",
        y="Loss on the training rows",
        reading=f"The network's error went from {words.amount(losses[0])} to "
        f"{words.amount(losses[-1])} as it trained, and {ending}.",
        note=ON_ALL_ROWS,
    )
