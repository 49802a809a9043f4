"""Stand-ins for text that must be compared but not kept."""

import re

from postmortem_lsp.trace import Digest, File

# Salted for each process, so a digest says nothing outside it.
digest = hash

_NO_DIGITS = str.maketrans("", "", "0123456789")
_SAMPLE = 1024


def output_digest(text: str) -> Digest:
    """Looks at the length and both ends only, to cost the same for an output of any size."""
    return digest((len(text), text[:_SAMPLE], text[-_SAMPLE:]))


def shape_digest(text: str) -> Digest:
    """The same for texts that differ only in their numbers."""
    return digest(text[:_SAMPLE].translate(_NO_DIGITS))


def file_of(path: str) -> File:
    folders, _, name = path.replace("\\", "/").rstrip("/").rpartition("/")
    folder = folders.rpartition("/")[2]
    stem = name.rpartition(".")[0] or name
    return File(digest(name), digest(stem.lower()), digest(folder) if folder.strip(".") else None)


def shareable_id(raw: str, standard_shape: re.Pattern[str]) -> str:
    """An id as it is if its agent made it, else a digest that is the same in every process."""
    if standard_shape.fullmatch(raw):
        return raw
    import hashlib

    return "sha256-" + hashlib.sha256(raw.encode(errors="replace")).hexdigest()[:16]
