"""The principal components lab."""

from selector.lessons import data, pca
from selector.lessons.charts import pca as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("pca")


@lab.view(
    "Turn the axis",
    notice="To keep one number in place of two, keep each point's shadow on an axis. The more the "
    "shadows spread out, the shorter the grey lines of what is lost. The best angle is the first "
    "principal component, and the second stands square to it.",
    attempt="Choose the ring. One number, the place round the ring, would describe it, but every "
    "straight axis loses about half.",
    settings={"cloud": "Ring"},
)
def turning(controls: Controls) -> None:
    angle = controls.slider("Angle of the axis", "angle", 0, 180, 70)
    x = pca.cloud(controls.pick("Cloud", "cloud", pca.CLOUDS))
    best = pca.best_angle(x)
    readings(
        {
            "Variance kept": f"{pca.share_kept(x, angle):.0%}",
            "The most possible": f"{pca.share_kept(x, best):.0%}, at {best:.0f}°",
        }
    )
    show.chart(charts.turning(x, angle))


@lab.view(
    "Countries",
    notice="Nine indicators of each country are folded into two. Wealth, health, schooling and "
    "small families go together, so the first component is a scale of development that nobody "
    "asked for. The bars show what each component is made of.",
    attempt="Leave the columns in their own units. GDP has the largest numbers, so the first "
    "component is GDP and nothing else.",
    settings={"scaled": False},
)
def countries(controls: Controls) -> None:
    indicator = controls.pick(
        "Colour by (orange is low, blue high)", "colour", pca.indicators().columns
    )
    found = pca.countries(controls.switch("Put the columns on one scale", "scaled", True))
    readings(
        {
            "Countries": len(found.table),
            "Variance in two components": f"{found.shares[:2].sum():.0%}",
        }
    )
    show.chart(charts.atlas(found, indicator), data.credit("countries"))


@lab.view(
    "Digits",
    notice="Each digit is 64 pixels, but neighbouring pixels say much the same. A dozen components "
    "are enough to rebuild something readable. The rest hold ever finer detail, and noise.",
    attempt="Keep two components, as a flat chart of the data would. Several digits come back as "
    "the same smudge.",
    settings={"components": 2},
)
def digits(controls: Controls) -> None:
    components = controls.slider("Components", "components", 1, 64, 12)
    originals, copies, kept = pca.rebuilt(components)
    readings(
        {
            "Numbers for each digit": f"{components} in place of 64",
            "Variance kept": f"{kept[components - 1]:.0%}",
        }
    )
    show.chart(charts.digits(originals, copies))
    show.chart(charts.variance(kept, components), data.credit("digits"))


lab.draw()
