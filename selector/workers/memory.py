"""Hands freed memory back to the system, which allocators do not do of their own accord."""

import ctypes
import gc
import sys


def release() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
