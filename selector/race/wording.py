"""The verdict and its reasons, in plain sentences."""

import numpy as np

from selector import algorithms, words
from selector.advice.advise import Advice
from selector.advice.rules import Effect
from selector.data.problem import Problem, Scheme
from selector.models.candidate import Scale
from selector.models.learner import learnt_target
from selector.race import folds, statistics
from selector.race.scoring import Entry, Scorer
from selector.race.statistics import Comparison
from selector.race.verdict import Judgement, Verdict, is_clear
from selector.tasks import Priority

AMONG = {
    Priority.SCORE: "",
    Priority.EXPLAIN: " that a person can read",
    Priority.SPEED: " that predicts fast",
}


def _names(entries: tuple[Entry, ...] | list[Entry], most: int = 3) -> str:
    return words.listing((entry.algorithm.name for entry in entries), most)


def _simplest(judgement: Judgement) -> Entry:
    return min(judgement.tied, key=lambda entry: entry.algorithm.traits.complexity)


def headline(judgement: Judgement, advice: Advice, target: str) -> str:
    chosen, verdict = judgement.chosen, judgement.verdict
    name, others = chosen.algorithm.name, _names(judgement.tied[1:])
    if verdict is Verdict.TOO_LITTLE_DATA:
        return (
            f"There is too little data to tell whether anything predicts '{target}'; until you "
            f"have more, {name} is the best guess."
        )
    if verdict is Verdict.NO_SIGNAL:
        if chosen.algorithm.traits.is_baseline:
            return f"Nothing here predicts '{target}': no algorithm beat a constant guess."
        return f"Nothing here reliably predicts '{target}': what {name} found could be luck."
    if advice.wanted:
        return f"You chose {name}, and it predicts '{target}' better than a constant guess."
    if verdict is Verdict.CLEAR:
        return f"Use {name}: it clearly beat every other algorithm tried{AMONG[advice.priority]}."
    if _simplest(judgement) is chosen:
        why = "it is the simplest of them" if len(judgement.tied) > 2 else "it is no more complex"
    else:
        why = "it is the likeliest to be best"
    if judgement.equal:
        return f"Use {name}: in practice it is equal to {others}, and {why}."
    return f"Use {name}: your data cannot tell it apart from {others}, but {why}."


def reasons(judgement: Judgement, advice: Advice, problem: Problem, scorer: Scorer) -> list[str]:
    chosen, metric, expected = judgement.chosen, scorer.metric, judgement.expected
    told = [
        f"On new rows, expect {metric.name} of about {metric.show(expected.score)} (95% sure: "
        f"{metric.show(expected.low)} to {metric.show(expected.high)}), where a constant guess "
        f"gets {metric.show(scorer.baseline.score)}. This allows for the luck of picking the best "
        f"of {words.count(judgement.tried, 'candidate')}."
    ]
    if judgement.verdict in (Verdict.CLEAR, Verdict.TIED):
        told += _about_shape(judgement, scorer)
    told += _about_rivals(judgement, advice, scorer)
    if judgement.verdict is Verdict.NO_SIGNAL:
        told.append("Other columns are more likely to help than another algorithm.")
    told += advice.reasons(chosen.algorithm, Effect.FOR)
    if chosen.candidate.scale is Scale.LOG:
        told.append(
            "It did best learning the target on a log scale; it predicts in your own units."
        )
    if chosen.candidate.scale is Scale.DETRENDED:
        told.append("It did best with the straight trend in time taken out, and added back after.")
    else:
        told += advice.reasons(chosen.algorithm, Effect.AGAINST, Effect.OUT)
    told += _about_freaks(chosen, problem, scorer)
    idea = f"How it works: {chosen.algorithm.idea[0].lower()}{chosen.algorithm.idea[1:]}"
    return [*told, precedents(advice), idea, *method(problem, scorer, chosen)]


def _about_freaks(chosen: Entry, problem: Problem, scorer: Scorer) -> list[str]:
    material = folds.material_of(problem, scorer.course.material.seed)
    every_row = np.arange(len(problem.y))
    parts = [part for part, _ in chosen.members] or [chosen]
    freaks = max((learnt_target(material, part.candidate, every_row)[2] for part in parts), key=len)
    if not len(freaks):
        return []
    where = (f"{words.amount(problem.y[row])} in row {problem.rows[row] + 1:,}" for row in freaks)
    return [
        f"'{problem.target.name}' has {words.count(len(freaks), 'value')} far from all the rest "
        f"({words.listing(where, 3)}); check for a slip. The model learns such values pulled in, "
        "so that they do not spoil its other predictions; the score counts them in full."
    ]


def _about_shape(judgement: Judgement, scorer: Scorer) -> list[str]:
    """What the gap between straight and curved models says of the data."""
    chosen, show = judgement.chosen, scorer.metric.show
    curves = chosen.algorithm.traits.curves
    others = [
        entry
        for entry in judgement.entries.values()
        if entry.complete
        and entry.algorithm.traits.curves != curves
        and entry is not scorer.baseline
    ]
    if not others:
        return []
    other = max(others, key=lambda entry: entry.skill.value)
    scores = f"{show(other.score)} against {show(chosen.score)}"
    if curves and is_clear(statistics.compare(chosen, other, scorer.course)):
        return [
            f"Your data has curves, or columns that act together: the best straight-line model, "
            f"{other.algorithm.name}, got only {scores}."
        ]
    if not curves and other.skill.value - chosen.skill.value <= statistics.EQUIVALENT:
        return [
            f"Straight lines are enough for your data: the best model that can curve, "
            f"{other.algorithm.name}, got {scores}."
        ]
    return []


def _about_rivals(judgement: Judgement, advice: Advice, scorer: Scorer) -> list[str]:
    chosen, show, told = judgement.chosen, scorer.metric.show, []
    if chosen.members:
        shares: dict[str, float] = {}
        for member, weight in chosen.members:
            shares[member.algorithm.name] = shares.get(member.algorithm.name, 0) + weight
        recipe = words.listing((f"{name} ({share:.0%})" for name, share in shares.items()), 8)
        single = judgement.best_single
        told.append(
            f"The blend averages {recipe}. The best single algorithm is {single.algorithm.name}, "
            f"whose {show(single.score)} is the best of many tries, and so a little flattering."
        )
    if judgement.tied and (simplest := _simplest(judgement)) is not chosen:
        told.append(
            f"The simplest of the tied is {simplest.algorithm.name}, with {show(simplest.score)} "
            f"against {show(chosen.score)}. Take it if a model that is easier to explain is worth "
            "that risk."
        )
    singles = [
        entry for entry in judgement.entries.values() if entry.complete and not entry.members
    ]
    top = max(singles, key=lambda entry: entry.skill.value)
    if (
        top.skill.value > chosen.skill.value
        and not chosen.members
        and judgement.verdict in (Verdict.CLEAR, Verdict.TIED)
    ):
        scores = f"{show(top.score)} against {show(chosen.score)}"
        lead = f"{words.capitalised(top.algorithm.name)} scored {scores}"
        if not advice.may_win(top.algorithm):
            told.append(f"{lead}: that is the price of your choice.")
        elif show(top.score) != show(chosen.score):
            told.append(
                f"{lead}, a lead small enough to be luck, so simplicity and past performance "
                "decided."
            )
    return told


def precedents(advice: Advice) -> str:
    similar = advice.history.similar(advice.profile)
    winners = [
        algorithms.CATALOGUE[one.winner].name
        for one in similar
        if one.winner in algorithms.CATALOGUE
    ]
    tally = sorted(
        {name: winners.count(name) for name in winners}.items(), key=lambda pair: -pair[1]
    )
    return (
        f"On the {len(similar)} most similar datasets on record, the winners were "
        f"{words.listing(f'{name} ({wins})' for name, wins in tally)}."
    )


def method(problem: Problem, scorer: Scorer, chosen: Entry | None = None) -> list[str]:
    target, metric, course = problem.target, scorer.metric, scorer.course
    told = [target.reason, f"The judge is {metric.name}: {metric.meaning}."]
    if target.binary:
        told[-1] += f" The positive class is '{target.names[target.positive]}'."
    if chosen is None:
        return told
    if target.binary and chosen.cutoffs is not None and chosen.cutoffs[0] != 0.5:
        told.append(
            f"The model says '{target.names[target.positive]}' when its probability is above "
            f"{chosen.cutoffs[target.positive]:.2g}, a threshold chosen from held-out predictions "
            "so that real cases are found."
        )
    how = {
        Scheme.GROUPED: f", keeping each '{problem.validation.column}' whole",
        Scheme.TEMPORAL: f", each later by '{problem.validation.column}' than what it learnt from",
    }.get(problem.validation.scheme, "")
    sample = ""
    if len(course.rows) < len(problem.y):
        sample = (
            f" The race used {len(course.rows):,} of your rows; the final model learns from all."
        )
    told.append(
        f"Each finisher was tested on {len(course.tested):,} rows that it had not seen, in "
        f"{words.count(len(course.folds), 'fold')}{how}.{sample}"
    )
    return told


def comparison(first: Entry, second: Entry, scorer: Scorer) -> tuple[Comparison, str]:
    found = statistics.compare(first, second, scorer.course)
    one, other = first.algorithm.name, second.algorithm.name
    if found.equal >= 0.9:
        gist = f"In practice, {one} and {other} are equal."
    elif max(found.better, found.worse) >= 0.9:
        ahead, behind = (one, other) if found.better > found.worse else (other, one)
        gist = f"{words.capitalised(ahead)} is very likely better than {behind}."
    else:
        gist = f"Your data cannot tell {one} and {other} apart for sure."
    margin = abs(statistics.EQUIVALENT * scorer.room)
    return found, (
        f"{gist} The chances are {found.better:.0%} that {one} is better, {found.equal:.0%} that "
        f"they are within {margin:.2g} of each other in {scorer.metric.name}, and "
        f"{found.worse:.0%} that {other} is better."
    )
