"""One HTML file that needs no network, and prints well."""

import platform
import re
from collections.abc import Iterable
from datetime import date
from html import escape
from importlib.metadata import version
from importlib.resources import files

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

import selector
from selector import algorithms, words
from selector.charts import predictions, race
from selector.data.problem import Scheme
from selector.race.supervised import Supervised
from selector.result import Recommendation, html_list

Chart = tuple[go.Figure, str]  # with its reading

LIBRARIES = ("scikit-learn", "lightgbm", "pandas", "numpy")
# Whatever the data holds, the page can fetch and send nothing.
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
CHART_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}
SPLITS = {
    Scheme.RANDOM: "At random",
    Scheme.STRATIFIED: "At random, with each class shared out evenly",
    Scheme.GROUPED: "Whole groups of",
    Scheme.TEMPORAL: "The past predicts the future, by",
}


def report(found: Recommendation, data_name: str | None = None) -> bytes:
    figures, charts, method = _supervised(found) if isinstance(found, Supervised) else ({}, [], {})
    algorithm = algorithms.algorithm(found.best)
    origin = filter(None, ["whichml report", data_name, f"{date.today():%d %B %Y}".lstrip("0")])
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    python = f"Python {platform.python_version()}"
    method |= {
        "Columns set aside": words.quoted(found.set_aside, 30) or "None",
        "Seed": str(found.seed),
        "Versions": f"whichml {selector.__version__}, {python}, {libraries}",
    }
    tiles = (
        f'<div><span class="quiet">{escape(label)}</span><b>{escape(value)}</b></div>'
        for label, value in figures.items()
    )
    body = [
        f'<p class="quiet">{escape(" · ".join(origin))}</p><h1>{escape(found.headline)}</h1>',
        f'<div class="figures">{"".join(tiles)}</div>',
        _section("Why", _sentences(found.reasons)),
        _section("What was found in the data", _sentences(one.message for one in found.findings)),
        _section(
            "In pictures", "".join(_chart(*chart, place) for place, chart in enumerate(charts))
        ),
        _section(
            f"About {algorithm.name}",
            _facts(
                {
                    "Idea": algorithm.idea,
                    "Strengths": algorithm.strengths,
                    "Limits": algorithm.limits,
                }
            ),
        ),
        _section("All algorithms", _leaderboard(found)),
        _section("Method", _facts(method)),
        _section("How the file was read", _sentences(found.repairs)),
    ]
    style = files("selector.export").joinpath("report.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en-GB"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(found.headline)}</title><style>{style}</style>"
        f"<script>{get_plotlyjs()}</script></head>\n<body>{''.join(body)}</body></html>\n"
    ).encode()


def _section(title: str, content: str) -> str:
    return content and f"\n<h2>{escape(title)}</h2>{content}"


def _sentences(sentences: Iterable[str]) -> str:
    listed = list(sentences)
    return html_list(listed) if listed else ""


def _facts(facts: dict[str, str]) -> str:
    rows = (
        f"<tr><th>{escape(name)}</th><td>{escape(fact)}</td></tr>" for name, fact in facts.items()
    )
    return f"<table>{''.join(rows)}</table>"


def _table(frame: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        table = frame.to_html(
            index=False, border=0, na_rep="", float_format=words.amount, justify="left"
        )
    return f'<div class="wide">{table}</div>'


def _chart(figure: go.Figure, reading: str, place: int) -> str:
    figure.update_layout(template="plotly_white", font_family="system-ui, Helvetica, sans-serif")
    drawn = figure.to_html(
        config=CHART_CONFIG, include_plotlyjs=False, full_html=False, div_id=f"chart-{place}"
    )
    return f"<figure>{drawn}<figcaption>{escape(reading)}</figcaption></figure>"


def _leaderboard(found: Recommendation) -> str:
    rows = [
        {
            "Algorithm": one.label,
            "Status": one.status.replace("_", "\u00a0"),
            "Score": "" if one.score is None else words.amount(one.score),
            "Why": re.split(r"(?<=\.) (?=[A-Z])", " ".join(one.reasons))[0],
        }
        for one in found.leaderboard
    ]
    return _table(pd.DataFrame(rows))


def _supervised(found: Supervised) -> tuple[dict[str, str], list[Chart], dict[str, str]]:
    """The headline figures, the charts and the method."""
    problem, metric, chosen = found.problem, found.scorer.metric, found.chosen
    target, validation, course = problem.target, problem.validation, found.scorer.course
    charts = [predictions.against_truth(chosen.answers, target)]
    figures = {f"Held-out {metric.name}": metric.show(chosen.score)}
    if found.judgement:
        expected = found.judgement.expected
        figures = {
            f"Expected {metric.name} on new rows": metric.show(expected.score),
            "95% sure to lie within": " – ".join(map(metric.show, (expected.low, expected.high))),
        }
        reading = "Each algorithm's score. The lines show where it could truly lie (95%)."
        charts.insert(0, (race.leaderboard(found), reading))
    figures["A constant guess"] = metric.show(found.scorer.baseline.score)
    knobs = chosen.algorithm.knobs_for(target.task)
    settings = {name: knob.default for name, knob in knobs.items()} | chosen.candidate.settings
    settings |= {"rounds": chosen.rounds} if chosen.rounds else {}
    shown = [f"{knobs[name].label}: {value}" for name, value in settings.items()]
    shown += [f"{weight:.0%} {entry.algorithm.name}" for entry, weight in chosen.members]
    method = {
        "Task": f"{words.capitalised(target.task)} of '{target.name}', from "
        f"{words.count(len(problem.y), 'row')} and {words.count(len(problem.values), 'column')}",
        "Columns used": words.quoted(problem.values, 30),
        "Judged by": f"{words.capitalised(metric.name)}: {metric.meaning}",
        "Split": SPLITS[validation.scheme]
        + (f" '{validation.column}'" if validation.column else ""),
        "Tested on": f"{words.count(len(course.tested), 'row')} in "
        f"{words.count(len(course.folds), 'fold')}, each hidden from the model that predicted it",
        "Settings": "; ".join(shown) or "None",
    }
    if target.binary and chosen.cutoffs is not None:
        method["Threshold"] = (
            f"'{target.names[target.positive]}' is predicted above a probability of "
            f"{words.percent(chosen.cutoffs[target.positive])}"
        )
    return figures, charts, method
