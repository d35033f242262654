from pathlib import Path

import pandas as pd
import pytest

import selector
from selector.export import model_file, predictions

SAVED = sorted(Path(__file__).with_name("saved_models").glob("format_*/*.whichml"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_model_saved_earlier_predicts_what_it_did(path):
    rows = path.with_suffix(".csv")
    answers = predictions.predict(selector.load(path), rows).answers
    expected = pd.read_csv(rows, keep_default_na=False)[list(answers)]
    pd.testing.assert_frame_equal(answers, expected, check_dtype=False, rtol=1e-4, atol=1e-6)


def test_the_present_format_has_saved_models():
    assert any(path.parent.name == f"format_{model_file.FORMAT}" for path in SAVED)
