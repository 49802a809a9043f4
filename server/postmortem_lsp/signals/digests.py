"""Stand-ins for text that must be compared but not kept."""

import re
from functools import lru_cache

from postmortem_lsp.trace import Digest, File

# Salted for each process, so a digest says nothing outside it.
digest = hash

_SAMPLE = 1024


def output_digest(text: str) -> Digest:
    """Looks at the length and both ends only, to cost the same for an output of any size."""
    return digest((len(text), text[:_SAMPLE], text[-_SAMPLE:]))


def shape_digest(text: str | bytes) -> Digest:
    """The same for texts that differ only in their numbers."""
    start = text[:_SAMPLE].encode(errors="replace") if isinstance(text, str) else text[:_SAMPLE]
    return digest(start.translate(None, b"0123456789"))


@lru_cache(1024)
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
