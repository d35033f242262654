"""Measurements of the product. None of this ships in the package."""
