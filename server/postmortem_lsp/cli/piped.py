"""A log that arrives through a pipe: `postmortem -` or `postmortem <(zstdcat log)`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.logs import files, limits

_NOTHING_PIPED = Phrase("no log is piped to standard input", "标准输入中没有传入日志")


@contextmanager
def saved(name: str) -> Iterator[Path]:
    """A private copy, since a pipe can be read only once and excerpts go back to their lines."""
    with tempfile.TemporaryDirectory(prefix="postmortem-") as folder:
        copy = Path(folder, "log")
        try:
            _copy(name, copy)
        except OSError as error:
            raise files.plain_error(error) from error
        yield copy


def _copy(name: str, copy: Path) -> None:
    with click.open_file(name, "rb") as pipe, copy.open("wb") as file:
        if pipe.isatty():
            raise PostmortemError(_NOTHING_PIPED)
        while piece := pipe.read(limits.MIB):
            file.write(piece)
            limits.check_progress(file.tell(), 0, 0)
