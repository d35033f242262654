"""The linear regression lab."""

from selector.lessons import data, lines
from selector.lessons.charts import lines as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("linear-regression")


@lab.view(
    "Move the line",
    notice="Each red stroke is a residual: how far the line misses one car. The best line has the "
    "least mean of their squares. R² is the share of the variation that a line explains: 0 for a "
    "flat line at the average, and 1 for no misses.",
    attempt="Give one car ten times its real mileage. Squares make large misses count most, so one "
    "slip drags the best line away from all the others.",
    settings={"mistyped": True, "best": True},
)
def by_hand(controls: Controls) -> None:
    slope = controls.slider("Slope (miles for each tonne)", "slope", -30.0, 10.0, -5.0, 0.5)
    height = controls.slider("Height in the middle", "height", 10.0, 40.0, 27.0, 0.5)
    reveal = controls.switch("Show the best line", "best")
    x, y = lines.cars(controls.switch("Mistype one car", "mistyped"))
    mine, best = lines.Line(x, y, height, slope), lines.best_line(x, y)
    readings(
        {
            "Mean squared error": f"{mine.error:.1f}",
            "Your R²": f"{mine.r2:.2f}",
            "Best possible R²": f"{best.r2:.2f}",
        }
    )
    show.chart(charts.by_hand(mine, best if reveal else None), data.credit("cars"))


@lab.view(
    "Gradient descent",
    notice="Every line is one spot on the map at the right, whose contours join lines of equal "
    "error. Each step goes straight downhill. The steps shorten as the ground levels out, which is "
    "why the slope takes longer to find than the height.",
    attempt="Raise the learning rate above 1. Each step jumps across the valley and lands higher "
    "than it began.",
    settings={"rate": 1.02},
)
def descent(controls: Controls) -> None:
    rate = controls.scale("Learning rate", "rate", (0.02, 0.1, 0.3, 0.6, 0.9, 1.02), 0.6)
    x, y = lines.cars()
    path, best = lines.descend(x, y, rate), lines.best_line(x, y)
    readings({"R² at the end": f"{path[-1].r2:.2f}", "Best possible R²": f"{best.r2:.2f}"})
    show.chart(charts.descent(path, best), data.credit("cars"))


lab.draw()
