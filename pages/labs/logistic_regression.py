"""The logistic regression lab."""

from selector.lessons import data, lines, plane
from selector.lessons.charts import lines as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("logistic-regression")


def threshold_of(controls: Controls) -> float:
    return controls.slider("Threshold", "threshold", 0.05, 0.95, 0.5, 0.05)


@lab.view(
    "The S-curve",
    notice="Each dot is a tumour: benign along the bottom, malignant along the top. The curve "
    "turns size into a chance, and the threshold turns the chance into a decision. Moving the "
    "threshold trades missed cancers for false alarms; the curve stays put.",
    attempt="Demand 95% certainty before raising the alarm. False alarms all but vanish, and half "
    "of the cancers are missed.",
    settings={"threshold": 0.95},
)
def s_curve(controls: Controls) -> None:
    threshold, points = threshold_of(controls), lines.tumours()
    model = lines.logistic(points, columns=1)
    found = lines.outcomes(plane.opinion(model, points.x[:, :1]), points.y, threshold)
    readings(
        {
            "Cancers caught": found.caught,
            "Missed": found.missed,
            "False alarms": found.false_alarms,
            "Rightly cleared": found.cleared,
        }
    )
    show.chart(charts.s_curve(model, points, threshold), data.credit("tumours"))


@lab.view(
    "The boundary",
    notice="With two columns the S-curve becomes a slope across the plane, shown by the shading. "
    "The grey line is where the chance equals the threshold. It slides as the threshold moves, but "
    "it is always straight.",
    attempt="Choose the rings. No straight line separates them, so the model does no better than "
    "tossing a coin.",
    settings={"data": "Rings"},
)
def boundary(controls: Controls) -> None:
    name = controls.pick("Data", "data", ["Tumours", *data.TWO_CLASSES])
    threshold = threshold_of(controls)
    points = lines.tumours() if name == "Tumours" else data.shape(name, 0.2)
    model = lines.logistic(points, columns=2)
    found = lines.outcomes(plane.opinion(model, points.x), points.y, threshold)
    right = (found.caught + found.cleared) / len(points.y)
    readings(
        {
            "Right": f"{right:.0%}",
            "Orange points missed": found.missed,
            "False alarms": found.false_alarms,
        }
    )
    credit = data.credit("tumours") if name == "Tumours" else None
    show.chart(charts.boundary(plane.survey(model, points, points), threshold), credit)


lab.draw()
