"""The list of labs. Navigation reads it on every page, so it imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    address: str  # teachers link to it, so it never changes
    title: str
    icon: str
    summary: str
    when: str  # to choose it

    @property
    def page(self) -> str:
        return f"pages/labs/{self.address.replace('-', '_')}.py"


SECTIONS: dict[str, tuple[Topic, ...]] = {
    "Start here": (
        Topic(
            "three-reasons",
            "Three reasons",
            "balance",
            "Why the choice of algorithm matters: kind of data, time and amount.",
            "No algorithm wins everywhere. Rule out what does not suit your columns or your time, "
            "then test the rest on your own rows.",
        ),
        Topic(
            "overfitting",
            "Overfitting",
            "ssid_chart",
            "A model that fits its examples perfectly can be useless on new ones.",
            "Choose a polynomial for a smooth curve through a few columns, and let "
            "cross-validation choose its degree.",
        ),
        Topic(
            "playground",
            "Playground",
            "science",
            "Any algorithms side by side, on shapes or on your own data.",
            "Two columns show how an algorithm thinks. To choose one for a whole table, upload it "
            "on the first page.",
        ),
    ),
    "Learning from examples": (
        Topic(
            "linear-regression",
            "Linear regression",
            "trending_up",
            "Find the straight line that misses by least.",
            "To predict an amount when effects add up, and you must say how large each one is.",
        ),
        Topic(
            "logistic-regression",
            "Logistic regression",
            "line_curve",
            "Bend a weighted sum into a probability, then draw the line.",
            "For yes-or-no questions that need sound probabilities and a model that people can "
            "read.",
        ),
        Topic(
            "naive-bayes",
            "Naive Bayes",
            "mail",
            "Count, multiply, and pick the likelier answer.",
            "For text and categories, for few rows, and when the model must learn in an instant.",
        ),
        Topic(
            "knn",
            "k-nearest neighbours",
            "hub",
            "Find the most similar examples, and let them vote.",
            "With a few meaningful columns and not too many rows, when real examples make the best "
            "explanation.",
        ),
        Topic(
            "decision-tree",
            "Decision tree",
            "account_tree",
            "Ask one yes-or-no question after another.",
            "When people must follow the rules by hand, and columns mix numbers with categories.",
        ),
        Topic(
            "ensembles",
            "Ensembles",
            "forest",
            "Many weak models make a strong one: bagging, forests, boosting, stacking.",
            "For the best score on an ordinary table, when nobody needs to read the model.",
        ),
        Topic(
            "svm",
            "Support vector machine",
            "border_inner",
            "Draw the boundary with the widest margin.",
            "For up to some thousands of rows of measurements or, with a straight boundary, for "
            "very many columns.",
        ),
    ),
    "Neural networks": (
        Topic(
            "perceptron",
            "Perceptron",
            "commit",
            "One artificial neuron, which learns from each mistake.",
            "For a stream of rows that a straight line nearly separates. Otherwise logistic "
            "regression is steadier.",
        ),
        Topic(
            "neural-network",
            "Neural network",
            "network_node",
            "Layers of simple units combine into any shape.",
            "For smooth, intricate patterns with plenty of rows. On ordinary tables, try boosting "
            "first.",
        ),
        Topic(
            "cnn",
            "Convolutional network",
            "grid_on",
            "Small filters slide over a picture and learn its strokes.",
            "For pictures, sound and other signals, where the same pattern can turn up anywhere.",
        ),
        Topic(
            "hopfield",
            "Hopfield network",
            "memory",
            "A memory that restores a whole pattern from a damaged one.",
            "To recall a few known patterns from noisy or partial copies.",
        ),
    ),
    "Learning without answers": (
        Topic(
            "k-means",
            "k-means",
            "scatter_plot",
            "Assign, move, repeat, until the groups settle.",
            "To split many rows into round groups of similar size, when you roughly know how many.",
        ),
        Topic(
            "hierarchical",
            "Hierarchical clustering",
            "lan",
            "Build a family tree of the rows, and cut it where you like.",
            "For up to a few thousand rows, when groups nest inside groups or you do not know how "
            "many there are.",
        ),
        Topic(
            "pca",
            "Principal components",
            "compress",
            "Find the few directions that hold most of the variation.",
            "To draw, compress or tidy many numeric columns that say similar things.",
        ),
        Topic(
            "apriori",
            "Apriori",
            "shopping_basket",
            "Find what is bought together, one level at a time.",
            "For receipts, playlists and other baskets. With thousands of items, FP-growth finds "
            "the same rules faster.",
        ),
    ),
    "Learning from rewards": (
        Topic(
            "q-learning",
            "Q-learning",
            "explore",
            "An agent learns the way across a frozen lake by trial and error.",
            "When there are no right answers to copy, only rewards, and trying is cheap, as in a "
            "game or a simulation.",
        ),
    ),
}
TOPICS = {topic.address: topic for section in SECTIONS.values() for topic in section}
