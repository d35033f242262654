"""The Q-learning lab."""

from selector.lessons import q_learning
from selector.lessons.charts import q_learning as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings, side_by_side

lab = Lab("q-learning")


def trained(controls: Controls) -> tuple[q_learning.Lake, q_learning.Learning, float]:
    name = controls.pick("Lake", "lake", q_learning.LAKES)
    exploration = controls.slider(
        "Exploration: share of random moves", "exploration", 0.0, 1.0, 0.3, 0.1
    )
    discount = controls.scale(
        "Discount: worth of a later reward", "discount", (0.5, 0.8, 0.9, 0.95, 0.99), 0.95
    )
    slip = controls.slider("Slipperiness: chance of sliding aside", "slip", 0.0, 0.6, 0.1, 0.1)
    episodes = controls.scale("Episodes", "episodes", (100, 300, 1000, 2000), 1000)
    world, run = (
        q_learning.lake(name, slip),
        q_learning.learn(name, slip, exploration, discount, episodes),
    )
    readings(
        {
            "Goals while learning": f"{run.rewards.sum():,.0f} of {episodes:,}",
            "Following its arrows, it succeeds": f"{q_learning.success(world, run.last):.0%}",
        }
    )
    return world, run, discount


@lab.view(
    "Learning",
    notice="The agent starts at the top left, knowing nothing, and is rewarded only at the star. "
    "After each move it shifts that move's value towards the value of where it landed. So value "
    "seeps back from the goal, and the arrows, its policy, point along it.",
    attempt="Put it on the large lake for 100 episodes. It hardly ever stumbles on the goal, and "
    "without rewards there is nothing to learn from.",
    settings={"lake": "Large", "episodes": 100},
)
def learning(controls: Controls) -> None:
    world, run, _ = trained(controls)
    show.chart(charts.learning(world, run), "The world is Gymnasium's FrozenLake.")


@lab.view(
    "Against the exact answer",
    notice="Value iteration is told the rules of the lake, and works out the true values. "
    "Q-learning reaches nearly the same by experience alone. It is closest along the path that it "
    "walks most.",
    attempt="Turn exploration off. It clings to the first route that worked, and never learns what "
    "the other squares are worth.",
    settings={"exploration": 0.0},
)
def exact(controls: Controls) -> None:
    world, run, discount = trained(controls)
    best = q_learning.value_iteration(world, discount)
    side_by_side(
        {
            "**Q-learning**": charts.policy(world, run.last),
            f"**Value iteration** succeeds {q_learning.success(world, best):.0%}": charts.policy(
                world, best
            ),
        },
        2,
    )


lab.draw()
