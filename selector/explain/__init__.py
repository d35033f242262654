"""Why a model works and where it fails. Each view takes a `Study` and gives a `Picture`."""
