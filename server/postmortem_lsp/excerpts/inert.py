"""Keep log text mere text, in a terminal and in Markdown."""

import re

_ESCAPE_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"
    r"|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90-\x9f\n]*+(?:\x07|\x1b\\|\x9c)"
    r"|\x1b[ -/]*+[0-~]"
)
# Removed, not replaced, so that a secret split by one is whole again when it is masked.
_INVISIBLE = (
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0d\ufeff\uffa0\ufff9-\ufffb"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Emoji and some scripts need joiners and selectors, but never next to ASCII or in a row.
_STRAY_JOINER = (
    r"(?<![^\x00-\x7f\u200c\u200d])[\u200c\u200d]|[\u200c\u200d](?![^\x00-\x7f])"
    r"|(?<![^\x00-\x7f\u200c\u200d\ufe0e\ufe0f])[\ufe0e\ufe0f](?!\u20e3)"
)
_MARKUP = re.compile(
    r"[\\`*_\[\]<>|~&$@#]|:(?=\S)|(?<=[Ww]{3})\.|^[-+=]|(?<=\d)[.)](?= |$)|(?<=\$)\("
)


def printable(text: str) -> str:
    """Without anything that a terminal obeys, or that hides or reorders text."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    text = re.sub(_INVISIBLE, "", _ESCAPE_SEQUENCE.sub("", text))
    if not text.isascii():
        text = re.sub(r"[\ud800-\udfff]", "\ufffd", re.sub(_STRAY_JOINER, "", text))
    text = re.sub(r"[\x0b\x0c\x85\u2028\u2029]", " ", text)
    return re.sub(r"\r++\n?", "\n", text).expandtabs(4)


def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is."""
    return _MARKUP.sub(r"\\\g<0>", _single_line(text).strip())


def markdown_code(text: str) -> str:
    """An inline code span. It is not for table cells, which `|` ends even inside a span."""
    text = _single_line(text) or " "
    ticks = _longer_than_any_ticks(text, 1)
    # Markdown strips one space from each end, if both have one.
    padding = " " if text.strip(" ") and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def markdown_block(text: str, info: str = "text") -> str:
    """A fenced block that the text cannot close."""
    text = printable(text).removesuffix("\n")
    fence = _longer_than_any_ticks(text, 3)
    return f"{fence}{info}\n{text}\n{fence}"


def _single_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def _longer_than_any_ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
