"""Data without labels: clustering, reduction, anomalies and baskets."""
