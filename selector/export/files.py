"""Writing the user's files without ever leaving half of one."""

import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from selector.errors import InputError

Location = str | os.PathLike[str]


def check(outputs: Iterable[Location | None], inputs: Iterable[Location | None] = ()) -> None:
    """Refuses, before any long work, what could not be written or would destroy an input."""
    sources = [_resolved(path) for path in inputs if path is not None]
    taken: set[Path] = set()
    for given in outputs:
        if given is None:
            continue
        path, problem = _resolved(given), None
        try:
            if path.is_dir():
                problem = "it is a folder"
            elif not path.parent.is_dir():
                problem = "its folder does not exist"
            elif path.exists() and any(one.exists() and path.samefile(one) for one in sources):
                problem = "that would overwrite the file being read"
            elif path.exists() and not path.is_file():
                problem = "it is no ordinary file"
            elif not all(os.access(one, os.W_OK) for one in (path.parent, path) if one.exists()):
                problem = "permission is denied"
            elif path in taken:
                problem = "two outputs have that name"
        except OSError as error:
            problem = str(error.strerror).lower()
        if problem:
            raise InputError(f"Cannot write '{given}', as {problem}; choose another path.")
        taken.add(path)


def write(path: Location, content: bytes) -> None:
    final = _resolved(path)
    draft = final.with_name(f".whichml-{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            if final.exists():  # a private file stays private
                draft.chmod(final.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final)
    except OSError as error:
        raise InputError(
            f"Cannot write '{path}' ({error.strerror}); choose another path."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _resolved(path: Location) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))
