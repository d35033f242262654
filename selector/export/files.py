"""Writing the user's files without ever leaving half of one."""

import os
import uuid
from pathlib import Path

from selector.errors import InputError


def write(path: str | os.PathLike[str], content: bytes) -> None:
    final = Path(path).expanduser()
    draft = final.with_name(f".{final.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            os.fsync(file.fileno())
        draft.replace(final)
    except OSError as error:
        raise InputError(
            f"Cannot write '{final}' ({error.strerror}); choose another path."
        ) from None
    finally:
        draft.unlink(missing_ok=True)
