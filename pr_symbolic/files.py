"""Writes a file whole or not at all."""

import os
import shutil
import tempfile
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    """Text is written as UTF-8. An interruption or an error leaves what was there before."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def _replace(target: Path, data: bytes) -> None:
    if target.exists():
        # Renaming would overwrite a read-only file, which opening it refuses to do.
        os.close(os.open(target, os.O_WRONLY))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".pr-symbolic-") as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
