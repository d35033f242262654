"""Association rules: what goes with what."""

from selector.unsupervised.baskets.result import Associations, recommend

__all__ = ["Associations", "recommend"]
