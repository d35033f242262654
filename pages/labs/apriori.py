"""The Apriori lab."""

import streamlit as st

from selector.lessons import apriori
from selector.lessons.charts import apriori as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("apriori")


def fewest_of(controls: Controls) -> int:
    return controls.slider("Frequent means in this many baskets", "support", 1, 6, 3)


def list_baskets(controls: Controls) -> None:
    with controls.place.expander(f"The {len(apriori.BASKETS)} baskets", expanded=True):
        st.caption("  \n".join(", ".join(sorted(basket)) for basket in apriori.BASKETS))


@lab.view(
    "Level by level",
    notice="Count single items, join the frequent ones into pairs, the frequent pairs into "
    "triples, and so on. A set cannot be commoner than any part of it. So a candidate with a rare "
    "part is pruned without a look at the baskets.",
    attempt="Call a set frequent if it is in even one basket. Little is ruled out and the "
    "candidates multiply; with a real shop's thousands of items, they would never end.",
    settings={"support": 1},
)
def levels(controls: Controls) -> None:
    found = apriori.search(fewest_of(controls))
    list_baskets(controls)
    counted = sum(len(level.counts) for level in found)
    readings(
        {
            "Sets counted": f"{counted} of {2 ** len(apriori.ITEMS) - 1} possible",
            "Frequent": sum(len(level.frequent) for level in found),
        }
    )
    show.chart(charts.levels(found))


@lab.view(
    "Rules",
    notice="Each frequent set splits into rules. Support is the share of baskets with the whole "
    "set, and confidence is how often the rule comes true. Lift compares that with chance: only "
    "well above 1 does a rule say anything.",
    attempt="Look at bread → milk, in orange. It is right three times in four, but milk is in even "
    "more of all baskets: confidence alone misleads.",
    settings={"support": 6},
)
def rules(controls: Controls) -> None:
    found = apriori.rules(
        fewest_of(controls), controls.slider("Least confidence", "confidence", 0.3, 1.0, 0.7, 0.05)
    )
    list_baskets(controls)
    readings({"Rules": len(found), "No better than chance": int((found["lift"] <= 1).sum())})
    show.chart(
        charts.rules(found),
        "The strongest and the weakest are shown." if len(found) > charts.MOST_RULES else None,
    )


lab.draw()
