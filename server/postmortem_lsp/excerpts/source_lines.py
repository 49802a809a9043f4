"""The files and lines that a failed call's output points at, among the user's open folders."""

import os
import re
from contextlib import suppress
from pathlib import Path

from postmortem_lsp.excerpts.inert import printable
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.trace import Call

# Python's `File "a.py", line 3`; then `a.py:3` and `a.ts(3,1)`, as most other tools write it.
_PLACE = re.compile(
    r'File "([^"\n]{1,500})", line ([0-9]{1,9})'
    r"|(?<![\w./\\@+~-])((?:[A-Za-z]:)?[\w./\\@+~-]{1,500}+)[:(]([0-9]{1,9})"
)
_SEARCHED_CHARACTERS = 100_000
_MOST_PLACES = 200
_DEPENDENCIES = {"node_modules", "site-packages"}


def source_lines(
    transcript: Transcript, call: Call, folders: list[Path], shown: str | None = None
) -> list[tuple[Path, int]]:
    """Only files that exist inside `folders`, the likeliest first. Lines count from 1.

    `shown`, a masked line of the output, keeps those that this line names.
    """
    output = printable(transcript.text(call.result).body[-_SEARCHED_CHARACTERS:])
    places = _places(output)
    if shown is not None:
        wanted = {(_file_name(name), line) for name, line in _places(shown)}
        places = [(name, line) for name, line in places if (_file_name(name), line) in wanted]
    directory = transcript.directory()
    found = [
        (file, line)
        for name, line in places[:_MOST_PLACES]
        if (file := _inside(name, directory, folders))
    ]
    return sorted(dict.fromkeys(found), key=lambda each: bool(_DEPENDENCIES & set(each[0].parts)))


def _places(text: str) -> list[tuple[str, int]]:
    matches = _PLACE.findall(text.replace("file://", ""))
    places = [(a or b, max(1, int(m or n))) for a, m, b, n in matches if "." in (a or b)]
    # Python names the innermost frame last, and other languages first.
    is_python = any(name.endswith(".py") for name, _ in places)
    return list(dict.fromkeys(places[::-1] if is_python else places))


def _file_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def _inside(name: str, directory: str, folders: list[Path]) -> Path | None:
    """The disk is not asked about a path outside the folders, which could be a network share."""
    file = Path(os.path.normpath(Path(directory, name)))
    with suppress(OSError, ValueError, RuntimeError):
        for folder in folders:
            real = folder.resolve()
            is_named_inside = file.is_relative_to(folder) or file.is_relative_to(real)
            if is_named_inside and file.resolve().is_relative_to(real) and file.is_file():
                return file
    return None
