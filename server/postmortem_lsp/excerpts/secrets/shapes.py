"""Secrets that their own shape gives away: private keys, JWTs and random base64."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from postmortem_lsp.excerpts.secrets.rule import (
    WORD_START,
    Span,
    compiled,
    matching,
)

# Checksums and ids have a label before them, such as `sha512-` or `msg_`.
_BASE64 = r"(?<![\w+/-])[A-Za-z0-9+/]{40}(?<!h1:.{40})(?<!(?i:sha256):.{40})[A-Za-z0-9+/]*+=*+"
_KEY_MARKER = r"(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*"
# Lines of base64, with room between them for line numbers, diff signs, quotes and `\n`.
_KEY_LINES = r"(?:[\s\S]{0,24}?[A-Za-z0-9+/=]{16,}+)++"
_KEY_HEADERS = r"(?:(?:\s|\\+[nr]){1,8}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,120})*+"
_SHORT_KEY_LINE = r"(?:(?:\n|\\+n)(?:[ \d]{0,12}[→|: +-] ?)?[A-Za-z0-9+/=]++(?![^\n\\\"']))?"


def private_keys(text: str) -> Iterator[Span]:
    """The bodies of key blocks, also of those that lack their first or last line."""
    opened: int | None = None
    previous = 0
    for marker in compiled(_KEY_MARKER).finditer(text):
        if marker[1] == "BEGIN":
            yield from _body_after(text, opened, marker.start())
        elif opened is not None:
            yield from _body_between(text, opened, marker.start())
        else:
            yield from _body_before(text[previous : marker.start()], marker.start())
        previous = marker.end()
        opened = previous if marker[1] == "BEGIN" else None
    yield from _body_after(text, opened, len(text))


def is_inside_private_key(text: str, position: int) -> bool:
    """Whether the last marker before `position` opens a key. Quick however long the text is."""
    marker = text.rfind("PRIVATE KEY", 0, position)
    return marker >= 0 and "BEGIN " in text[max(0, marker - 26) : marker]


def _body_between(text: str, start: int, end: int) -> Iterator[Span]:
    body = text[start:end].rstrip("-")
    if body.strip():
        yield start + len(body) - len(body.lstrip()), start + len(body.rstrip())


def _body_after(text: str, start: int | None, end: int) -> Iterator[Span]:
    pattern = compiled(f"{_KEY_HEADERS}(?:{_KEY_LINES})?{_SHORT_KEY_LINE}")
    if start is not None and (body := pattern.match(text, start, end)):
        yield from _body_between(text, *body.span())


def _body_before(text: str, end: int) -> Iterator[Span]:
    """Read backwards from a closing marker: the last line may be short, the others are full."""
    body = compiled(rf"[- ]*+\s*+([A-Za-z0-9+/=]*+(?:{_KEY_LINES})?)").match(text[::-1])
    if body and body[1]:
        yield end - body.end(), end - body.start(1)


def random_base64(text: str) -> Iterator[Span]:
    """A cloud secret key, or a line from the middle of a private key."""
    if not text.islower():
        yield from (run.span() for run in compiled(_BASE64).finditer(text) if _is_random(run[0]))


def _is_random(run: str) -> bool:
    """Paths and long names use the same characters, but have far fewer capitals."""
    capitals, small = (len(re.findall(letters, run)) for letters in ("[A-Z]", "[a-z]"))
    return (
        min(capitals, small) >= len(run) / 5
        and ascii_uppercase not in run
        and len(re.findall("[A-Z][a-z]{3}", run)) < len(run) / 9
    )


web_tokens = matching(rf"(?=eyJ){WORD_START}(eyJ[\w+/=-]{{8,}}+(?:\.{{1,2}}[\w+/=-]++){{0,4}})")
