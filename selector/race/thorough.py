"""Thorough effort: tune the leaders until the time is up."""

import time
from dataclasses import replace

import numpy as np

from selector.algorithms.declaration import Inputs
from selector.race import blending, quick
from selector.race.scoring import Entry
from selector.race.track import Run, Track

ENOUGH_TESTED, MOST_ROUNDS = 20_000, 1_500
BATCH = 8
KEPT_OF_EACH = 8  # entries of one algorithm that may join a blend, or be tuned further
OTHER_INPUTS = {Inputs.SCALED: Inputs.TAMED, Inputs.TAMED: Inputs.SCALED}


def tune(track: Track, ends: float, seed: int) -> None:
    """Leaves enough of the time before `ends` to fit the result on all rows."""
    advice, course = track.advice, track.scorer.course
    random, started = np.random.default_rng(seed), time.monotonic()
    each = quick.fold_seconds(advice, course)
    tried = {one for one, entry in track.entries.items() if entry.complete} | set(track.failures)
    waiting = [
        Run(advice.field[place], each[place])
        for place in np.argsort(-track.belief().mean)
        if advice.field[place] not in tried and advice.may_win(advice.field[place].algorithm)
    ]
    track.control.report(stage="Tuning the leaders")
    while True:
        leaders = shortlist(track)
        slowest = sorted(
            (entry.fit_seconds for entry in leaders[: blending.MOST_MEMBERS]), reverse=True
        )
        growth = 1.3 * advice.profile.rows / course.train_rows
        deadline = ends - 0.15 - growth * max(*slowest[:1], sum(slowest) / 2, 0)
        affordable = (deadline - time.monotonic()) / (3 * len(course.folds))
        waiting = [run for run in waiting if run.fit_seconds < affordable]
        fresh, waiting = waiting[: BATCH * 3 // 4], waiting[BATCH * 3 // 4 :]
        runs = {run.candidate: run for run in fresh if run.candidate not in tried}
        for _ in range(20 * BATCH if leaders else 0):
            run = _mutation(leaders[min(random.geometric(0.15), len(leaders)) - 1], track, random)
            if len(runs) < BATCH and run.candidate not in tried and run.fit_seconds < affordable:
                runs[run.candidate] = run
        if not runs:
            return
        tried |= runs.keys()
        share = (time.monotonic() - started) / max(ends - started, 1e-9)
        track.control.report(share=max(track.control.progress.share, min(share, 1.0)))
        track.run(list(runs.values()), track.control.progress.share, deadline)


def shortlist(track: Track) -> list[Entry]:
    """The best entries, with every algorithm's best ahead of any algorithm's third."""
    places: dict[Entry, int] = {}
    counts: dict[str, int] = {}
    for entry in sorted(track.entries.values(), key=lambda entry: -entry.merit.value):
        if entry.complete and track.advice.may_win(entry.algorithm):
            places[entry] = counts[entry.algorithm.id] = counts.get(entry.algorithm.id, 0) + 1
    kept = [entry for entry, place in places.items() if place <= KEPT_OF_EACH]
    return sorted(kept, key=lambda entry: 0.004 * places[entry] - entry.merit.value)


def _mutation(parent: Entry, track: Track, random: np.random.Generator) -> Run:
    """The parent with a setting or two moved a step or two."""
    task, old = track.advice.profile.task, parent.candidate
    knobs = {name: knob for name, knob in old.algorithm.knobs_for(task).items() if name != "rounds"}
    child, slowdown = old, 1.5
    for name in random.permutation(list(knobs))[: random.integers(1, 4)].tolist():
        values, value = knobs[name].values, old.settings.get(name, knobs[name].default)
        here = values.index(value) if value in values else len(values) // 2
        step = int(random.choice([1, 2] if name == "trees" else [-2, -1, -1, 1, 1, 2]))
        new = values[min(max(here + step, 0), len(values) - 1)]
        child = child.changed(task, **{name: new})
        if new != value:
            slowdown *= 1.5 ** abs(step) * (10 if name == "degree" and new > value else 1)
    if random.random() < 0.2 and child.inputs not in child.algorithm.inputs_when.values():
        child = replace(child, inputs=OTHER_INPUTS.get(child.inputs, child.inputs))
    return Run(child, slowdown * parent.fit_seconds)
