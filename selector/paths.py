"""Where the app's files are."""

from pathlib import Path

DATASETS_VARIABLE = "WHICHML_DATASETS"  # names a folder of further samples


def app_root() -> Path:
    """The checkout if there is one, and otherwise the copy inside the installed package."""
    package = Path(__file__).parent
    return package / "_app" if (package / "_app" / "app.py").exists() else package.parent
