"""The neural network lab."""

from selector.lessons import data, network
from selector.lessons.charts import network as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("neural-network")


def trained(controls: Controls) -> network.Training:
    run = network.train(
        controls.pick("Shape", "shape", data.TWO_CLASSES, "Rings"),
        controls.slider("Hidden layers", "layers", 1, 3, 2),
        controls.slider("Units in a layer", "units", 1, 10, 5),
        controls.scale("Learning rate", "rate", (0.001, 0.01, 0.03, 0.1, 1, 3), 0.03),
    )
    readings(
        {
            "Loss at the end": f"{run.losses[-1]:.3f}",
            "Right on new points": f"{run.last.unseen:.0%}",
        }
    )
    return run


@lab.view(
    "Training",
    notice="The network starts with random weights. In each epoch it sees every point, and nudges "
    "all its weights to lower the loss, its measure of being wrong. The boundary begins nearly "
    "straight, and bends as the loss falls.",
    attempt="Leave one layer of two units. Two straight cuts cannot close a ring, however long it "
    "trains.",
    settings={"layers": 1, "units": 2},
)
def training(controls: Controls) -> None:
    show.chart(charts.epochs(trained(controls)))


@lab.view(
    "What hidden units learn",
    notice="Each square is one unit's response across the plane, from green (low) to pink (high). "
    "A unit in the first layer can only draw one soft, straight edge. Later units mix those edges "
    "into curves, and the answer mixes the curves.",
    attempt="Set the learning rate to 3. The weights leap so far that units jam at one extreme, "
    "and stop learning.",
    settings={"rate": 3},
)
def hidden(controls: Controls) -> None:
    show.chart(charts.hidden_units(trained(controls)))


lab.draw()
