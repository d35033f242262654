"""Reduction: fewer columns that say the same."""

from selector.unsupervised.reduction.result import Reduction, recommend

__all__ = ["Reduction", "recommend"]
