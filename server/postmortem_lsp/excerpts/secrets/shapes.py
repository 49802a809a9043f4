"""Secrets that their own shape gives away: prefixed keys, JWTs and private keys."""

import re
from collections.abc import Iterator

from postmortem_lsp.excerpts.secrets.rule import (
    WORD_START,
    Span,
    compiled,
    looks_generated,
    matching,
)

# No word starts like these, so whatever follows is masked.
_SURE_PREFIXES = (
    r"sk-(?!learn\b)|[sr]k_(?:live|test|prod)_|whsec_|gh[pousr]_|github_pat_"
    r"|gl(?:pat|ptt|rt|dt|cbt|oas|soat|agent)-|glsa_|xox[a-z](?:\.xox[a-z])?-|xapp-(?=\d)"
    r"|AKIA|AIza|ya29\.|GOCSPX-|LTAI|AKID|AKLT|pypi-(?=Ag)|dckr_(?:pat|oat)_|do[opr]_v1_"
    r"|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|lin_api_|sntry[su]_|nvapi-|pplx-|tvly-|gsk_|lsv2_"
    r"|pcsk_|sb_secret_|tskey-|hv[sbr]\.(?=\w{8})|dp\.(?:pt|st|sa|ct)\.|PMAK-|NRAK-|ATATT|ATBB"
    r"|xkeysib-|pscale_(?:tkn|pw|oauth)_|AGE-SECRET-KEY-|bce-v3/|fm[12]_|cfut_"
)
# These also start ordinary names, such as `hf_hub_download` or `npm_config_cache`.
_LIKELY_PREFIXES = (
    r"hf_|npm_|xai-|r8_|sk_|csk-|fw_|jina_|sbp_|ntn_|secret_|figd_|glc_|nfp_|pul-|rubygems_|dapi"
    r"|vc[pk]_|phx_|hch-|tgp_v1_|ASIA|SG\.(?=[\w-]{8,40}\.)|(?:re_|key-|fc-|pat|EAA)(?=\w{24})"
)
_BODY = r"[A-Za-z0-9][\w+=-]{2,}+(?:\.[\w-]{12,}+|/[\w+=-]{16,}+)*+"
_KEY = rf"{WORD_START}(?:(?:{_SURE_PREFIXES})([_-]*+{_BODY})|(?:{_LIKELY_PREFIXES})([_-]{{0,2}}{_BODY}))"
_KEY_MARKER = r"(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-*"
# Lines of base64, with room between them for line numbers, diff signs, quotes and `\n`.
_KEY_LINES = r"(?:[\s\S]{0,24}?[A-Za-z0-9+/=]{16,}+)++"
_KEY_HEADERS = r"(?:(?:\s|\\+[nr]){1,8}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,120})*+"
_SHORT_KEY_LINE = r"(?:(?:\r?\n|\\+n)[A-Za-z0-9+/=]++(?![^\n\\\"']))?"


def prefixed_keys(text: str) -> Iterator[Span]:
    pattern = compiled(_KEY)
    for match in pattern.finditer(text):
        if match[1]:
            yield match.span(1)
        elif looks_generated(match[2]):
            yield match.span(2)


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


def _is_random(run: str) -> bool:
    """Paths and long names use the same characters, but have far fewer capitals."""
    capitals, small = (len(re.findall(letters, run)) for letters in ("[A-Z]", "[a-z]"))
    return (
        min(capitals, small) >= len(run) / 5
        and len(re.findall("[A-Z][a-z]{3}", run)) < len(run) / 9
    )


# A cloud secret key, or a line from the middle of a private key. Checksums and ids have a label.
random_base64 = matching(
    r"(?<![\w+/-])(?=[A-Za-z0-9+/]{40})(?<!h1:)(?<!(?i:sha256):)([A-Za-z0-9+/]++=*+)(?![_-])",
    _is_random,
)
web_tokens = matching(rf"(?=eyJ){WORD_START}(eyJ[\w+/=-]{{8,}}+(?:\.{{1,2}}[\w+/=-]++){{0,4}})")
