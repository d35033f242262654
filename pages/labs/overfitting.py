"""The overfitting lab."""

from selector.lessons import overfitting
from selector.lessons.charts import overfitting as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("overfitting")


@lab.view(
    "Degree and error",
    notice="Training error only ever falls as the degree rises, because the curve bends to fit the "
    "noise. Error on new points is least near degree 2, the truth. Cross-validation finds that "
    "without new points, by hiding some of its own in turn.",
    attempt="Fit degree 9 to 9 points: no training error, and wild guesses. Then switch to 1,000 "
    "points, and the same degree behaves.",
    settings={"degree": 9},
)
def degrees(controls: Controls) -> None:
    degree = controls.slider("Degree", "degree", 0, 9, 6)
    rows = controls.scale("Points", "points", (9, 30, 100, 1000), 9)
    noise = controls.scale("Noise", "noise", (0.25, 0.5, 1.0, 2.0), 1.0)
    study = overfitting.study(rows, noise, controls.slider("Another sample", "draw", 1, 10, 1))
    readings(
        {
            "Training error": f"{study.training[degree]:.2f}",
            "Test error": f"{study.test[degree]:.2f}",
            "Cross-validation picks": f"degree {study.picked}",
        }
    )
    show.chart(charts.fit_and_errors(study, degree))


lab.draw()
