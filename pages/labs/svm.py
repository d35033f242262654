"""The support vector machine lab."""

from selector.lessons import data, svm
from selector.lessons.charts import svm as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("svm")


def price_of(controls: Controls) -> float:
    return controls.scale("Price of a mistake (C)", "c", (0.01, 0.1, 1, 10, 100), 10)


def kernel_of(controls: Controls) -> str:
    return svm.KERNELS[controls.pick("Kernel", "kernel", svm.KERNELS)]


def draw(machine: svm.Machine, more: dict[str, object]) -> None:
    found = machine.map
    readings(
        more
        | {
            "Support vectors": len(machine.model.support_),
            "Right on training points": f"{found.seen:.0%}",
            "On new points": f"{found.unseen:.0%}",
        }
    )
    show.chart(charts.margins(machine))


@lab.view(
    "The margin",
    notice="Of all the lines between the classes, the machine picks the one with the widest empty "
    "street. Only the ringed points, its support vectors, hold it in place. A lower price makes "
    "the margin soft: wider, with points allowed inside.",
    attempt="Raise the noise until the classes overlap. No street is empty any more, however high "
    "the price, and many points become support vectors.",
    settings={"noise": 0.9, "c": 100},
)
def margin(controls: Controls) -> None:
    price, noise = price_of(controls), controls.slider("Noise", "noise", 0.1, 0.9, 0.2, 0.1)
    machine = svm.machine("Two clouds", noise, 60, "linear", price)
    draw(machine, {"Width of the margin": f"{machine.margin:.2f}"})


@lab.view(
    "Kernels",
    notice="A kernel measures how alike two points are. A straight boundary in terms of that "
    "likeness is a curve on the page. Sharpness sets how near two points must be to count as "
    "alike.",
    attempt="Turn the sharpness right up. Each point gets an island of its own: perfect on the "
    "training points, worse on new ones.",
    settings={"sharpness": 200},
)
def kernels(controls: Controls) -> None:
    shape, kernel = controls.pick("Shape", "shape", data.TWO_CLASSES, "Rings"), kernel_of(controls)
    price, sharpness = price_of(controls), 1.0
    if kernel == "rbf":
        sharpness = controls.scale(
            "Sharpness (gamma × 2)", "sharpness", (0.1, 0.3, 1, 3, 10, 30, 200), 1
        )
    draw(svm.machine(shape, 0.25, 120, kernel, price, sharpness), {})


@lab.view(
    "Several classes",
    notice="One machine separates only two classes. So there is one for each pair, drawn dotted, "
    "and a point goes to the class that wins the most duels.",
    attempt="Crowd four noisy classes together. Most points become support vectors, and six "
    "machines cannot untangle them.",
    settings={"classes": 4, "spread": 0.8},
)
def classes(controls: Controls) -> None:
    count = controls.slider("Classes", "classes", 3, 4, 3)
    noise = controls.slider("Noise", "spread", 0.1, 0.8, 0.2, 0.1)
    machine = svm.machine(
        "Three clouds" if count == 3 else "Four clouds", noise, 120, "linear", price_of(controls)
    )
    draw(machine, {"Machines": machine.scores.shape[1]})


@lab.view(
    "The regression tube",
    notice="For amounts, the street turns into a tube that should hold the points. Misses inside "
    "it cost nothing, so only the points on or outside its walls shape the curve.",
    attempt="Widen the tube until nearly everything fits. With no reason to bend, the curve loses "
    "the waves.",
    settings={"tube": 1.5},
)
def tube(controls: Controls) -> None:
    found = svm.tube(
        controls.slider("Half-width of the tube (epsilon)", "tube", 0.1, 1.5, 0.4, 0.1),
        kernel_of(controls),
    )
    readings({"Support vectors": f"{len(found.supports)} of {len(found.x)}"})
    show.chart(charts.tube(found))


lab.draw()
