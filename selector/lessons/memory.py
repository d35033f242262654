"""Thirty students open the same view at once, and it is computed once."""

import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
MOST_RESULTS = 64


def remembered(compute: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Shares results between all users: never pass it their data, nor change what it returns."""
    cached: Callable[..., Result] = lru_cache(MOST_RESULTS)(compute)
    lock = threading.RLock()  # without it, all who arrive before the first result compute it too

    @wraps(compute)
    def recall(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with lock:
            return cached(*args, **kwargs)

    return recall
