"""The naive Bayes lab."""

import streamlit as st

from selector import words
from selector.lessons import bayes, data
from selector.lessons.charts import bayes as charts
from selector.ui import show
from selector.ui.lab import Controls, Lab, readings

lab = Lab("naive-bayes")


@lab.view(
    "Will they play?",
    notice="Start from how often they played at all: the prior. Multiply by how common today's "
    "weather was on such days: the likelihoods, read from the frequency table. Do the same for "
    "staying in, and each product's share of the two is its posterior.",
    attempt="Make it overcast, hot, humid and windy. They never stayed in on an overcast day, and "
    "that one zero silences all else. Smoothing, which adds to every count, mends it.",
    settings={"outlook": "overcast", "wind": "windy"},
)
def weather(controls: Controls) -> None:
    today = {
        column: controls.pick(column, column.lower(), values)
        for column, values in bayes.WEATHER.items()
    }
    found = bayes.reckon(today, controls.scale("Smoothing", "smoothing", (0, 0.5, 1, 2, 5), 0))
    play, stay = found.products
    readings(
        {
            "Product for playing": f"{play:.4f}",
            "For staying in": f"{stay:.4f}",
            "Chance that they play": f"{found.posterior[0]:.0%}",
        }
    )
    show.chart(charts.likelihoods(found))
    table = bayes.frequencies().T.rename(index={"yes": "Played", "no": "Stayed in"})
    st.dataframe(table.rename_axis(index="Days", columns=[None, None]))
    with st.expander("The fourteen days"):
        st.dataframe(bayes.DAYS, hide_index=True)
        st.caption("The example is Ross Quinlan's (1986).")


@lab.view(
    "Spam filter",
    notice="Each word pushes the verdict up or down, by how much commoner it was in spam than in "
    "real messages. The pushes simply add up. Word order plays no part, and unknown words are "
    "ignored.",
    attempt="Pad the message with innocent words. It is the same offer, but the filter lets it "
    "through: spammers call this Bayesian poisoning.",
    settings={"padding": 12},
)
def spam(controls: Controls) -> None:
    message = controls.text(
        "Type a message", "message", "You have won a free prize! Call now to claim", 500
    )
    judge = bayes.spam_filter()
    padding = judge.innocent[: controls.slider("Innocent words added", "padding", 0, 20, 0)]
    padded = " ".join([message, *padding])
    chance = judge.chance(padded)
    readings(
        {
            "Verdict": "spam" if chance > 0.5 else "a real message",
            "Chance of spam": words.percent(round(chance, 3)),
        }
    )
    show.chart(charts.words(judge.prior, judge.evidence(padded)), data.credit("spam"))


@lab.view(
    "When columns depend on each other",
    notice="Naive Bayes weighs each column alone. Towards the right, the answer in this made-up "
    "table lies in whether two columns agree, and neither says anything by itself. AODE counts "
    "pairs of columns, and so keeps what naive Bayes loses.",
    attempt="Give them only 10 rows. Pairs need more rows to count than single columns do, so "
    "AODE's lead shrinks.",
    settings={"rows": 10},
)
def dependence(controls: Controls) -> None:
    scores = bayes.contest(controls.scale("Rows to learn from", "rows", (10, 30, 100, 1000), 1000))
    readings(
        {
            "At full dependence, naive Bayes": f"{scores['categorical_nb'][-1]:.0%}",
            "AODE": f"{scores['aode'][-1]:.0%}",
        }
    )
    show.chart(charts.contest(scores))


lab.draw()
