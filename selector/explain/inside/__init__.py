"""Each algorithm's own view, chosen by what its fitted estimator holds."""

from selector import words
from selector.explain.inside import bayes, ensembles, network, rows, trees, weights
from selector.explain.inside.fitted import core, fold_learner
from selector.explain.pictures import Picture
from selector.explain.study import Study

# The first attribute that the estimator has decides.
VIEWS = {
    "tree_": trees.tree,
    "loss_curve_": network.loss_curve,
    "support_": rows.support_vectors,
    "column_weights_": rows.likeness,
    "kneighbors": rows.neighbours,
    "final_estimator_": ensembles.trust,
    "n_estimators": ensembles.growth,
    "n_trees_per_iteration_": ensembles.growth,
    "pair_counts_": bayes.pairs,
    "category_count_": bayes.evidence,
    "theta_": bayes.typical_rows,
    "centroids_": bayes.typical_rows,
    "feature_log_prob_": weights.weights,
    "coef_": weights.weights,
}


def own_view(study: Study) -> Picture:
    algorithm = study.entry.algorithm
    if study.entry.members:
        return ensembles.blend(study)
    if algorithm.traits.is_baseline:
        return Picture(reading="There is nothing inside: every row gets the same answer.")
    estimator = core(fold_learner(study).estimator)
    for attribute, view in VIEWS.items():
        if hasattr(estimator, attribute):
            return view(study)
    return Picture(reading=f"{words.capitalised(algorithm.name)} has no view of its own.")
