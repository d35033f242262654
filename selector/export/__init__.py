"""What users take away: the model, predictions, code and a report."""
