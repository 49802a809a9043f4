"""Replace the secrets and personal names in log text with `***`."""

from postmortem_lsp.excerpts.secrets import people, places, prefixes, shapes
from postmortem_lsp.excerpts.secrets.assignments import assigned_values
from postmortem_lsp.excerpts.secrets.names import NAME_HINTS
from postmortem_lsp.excerpts.secrets.rule import Finder, Span

MASK = "***"

# A rule runs only if the text, in lower case, holds one of its hints. Most texts hold none.
_RULES: tuple[tuple[tuple[str, ...], Finder], ...] = (
    (("",), prefixes.prefixed_keys),
    (("",), shapes.random_base64),
    (("eyj",), shapes.web_tokens),
    (("private key",), shapes.private_keys),
    (NAME_HINTS, assigned_values),
    (("@",), places.url_passwords),
    (("hook", ":aa"), places.webhooks),
    (("?",), places.url_signatures),
    (("authorization",), places.authorization),
    (("bearer",), places.bearer_tokens),
    (("cookie", " -b "), places.cookies),
    (places.COMMAND_HINTS, places.passwords_in_commands),
    (("curl", " -u", " -a ", "--auth"), places.user_and_password),
    (("@", "%40"), people.email_addresses),
    (("home", "users"), people.home_folders),
    (("-home-", "-users-"), people.project_folders),
)
_HINTS = tuple((hint, find) for hints, find in _RULES for hint in hints)


def mask(text: str) -> str:
    return mask_part(text, 0, len(text))


def mask_part(text: str, start: int, end: int) -> str:
    """`text[start:end]`, masked with the help of the text around it."""
    pieces: list[str] = []
    position = start
    for first, last in secret_spans(text):
        if last > position and first < end:
            if first > position or not pieces:
                pieces += text[position:first], MASK
            position = last
    return "".join(pieces) + text[position:end]


def secret_spans(text: str) -> list[Span]:
    """In order of their starts. They may overlap."""
    lowered = text.lower()
    finders = {find for hint, find in _HINTS if hint in lowered}
    return sorted([span for find in finders for span in find(text)])
