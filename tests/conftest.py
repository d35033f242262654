import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from selector import samples

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def sample():
    """A sample dataset by its name, as pandas reads it."""
    return lambda name: pd.read_csv(samples.built_in()[name].path)
