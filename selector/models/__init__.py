"""From a table's values to a fitted model and its predictions."""
