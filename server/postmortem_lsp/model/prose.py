"""A model's own words, made safe to show. Log text may have steered them."""

import re

from postmortem_lsp.excerpts.inert import markdown_code, markdown_text
from postmortem_lsp.excerpts.snippets import one_line

# Each keeps a terminal, or Markdown that the text is pasted into, from making a link or a tag.
_DEFUSED = (
    (r"://", "[:]//"),
    (r"(?i)(?<=www)\.", "[.]"),
    (r"(?i)\b(mailto|xmpp):", r"\1[:]"),
    (r"\](?=[(\[])", "] "),
    (r"<(?=[A-Za-z/!?])", "‹"),
)
# The model's own code spans, and any word that a renderer might take for an address.
_CODE = r"`([^`]+)`|((?<![\w./@-])[\w./-]*\w[.@][\w./@-]*[A-Za-z]\w*)"


def plain_prose(text: str, characters: int) -> str:
    """One masked line, with no control sequence, link, image or tag."""
    line = one_line(text, 2 * characters)
    for pattern, replacement in _DEFUSED:
        line = re.sub(pattern, replacement, line)
    return line if len(line) <= characters else line[: characters - 1] + "…"


def markdown_prose(line: str) -> str:
    """What `plain_prose` gave, as Markdown that holds only text and code spans."""
    pieces = []
    for index, piece in enumerate(re.split(_CODE, line, flags=re.ASCII)):
        if index % 3:
            pieces.append(markdown_code(piece) if piece else "")
        elif words := markdown_text(piece.replace("`", "'")):
            pieces.append(" " * piece.startswith(" ") + words + " " * piece.endswith(" "))
        else:
            pieces.append(" ")  # Spans that touch would run together.
    return "".join(pieces).strip()
