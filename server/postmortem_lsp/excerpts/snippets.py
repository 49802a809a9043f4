"""Short pieces of log text that are safe to show: made printable, then masked, then cut."""

from bisect import bisect_left

from postmortem_lsp.columns import display_width
from postmortem_lsp.excerpts.inert import printable
from postmortem_lsp.excerpts.masking import MASK, mask, mask_part
from postmortem_lsp.excerpts.secrets.rule import compiled
from postmortem_lsp.excerpts.secrets.shapes import is_inside_private_key

ELLIPSIS = "…"

# Only a window of a long text is read. The margin at its cut edge is evidence for masking and
# is never shown. What marks a secret mostly comes before it, so that margin is the wider one.
_MARGIN_AFTER = 600
_MARGIN_BEFORE = 8_000
# Room for a few very long lines among those asked for.
_LONG_LINES = 16_000


def one_line(text: str, width: int) -> str:
    """The start of the text on one line, at most `width` columns wide."""
    start, is_cut = _start(text.lstrip(), 4 * width)
    return fit(" ".join(start.split()) + ELLIPSIS * is_cut, width)


def head(text: str, lines: int, columns: int = 200) -> str:
    """The first lines, then a line of `…` if there are more."""
    start, is_cut = _start(text, lines * columns + _LONG_LINES)
    rows = start.rstrip().lstrip("\n").split("\n")
    kept = [fit(row.rstrip(), columns) for row in rows[:lines]]
    return "\n".join(kept + [ELLIPSIS] * (is_cut or len(rows) > lines))


def tail(text: str, lines: int, columns: int = 200) -> str:
    """The last lines, after a line of `…` if there are more."""
    end, is_cut = _end(text.rstrip(), lines * columns + _LONG_LINES)
    rows = end.rstrip().lstrip("\n").split("\n")
    kept = [fit(row.rstrip(), columns) for row in rows[max(0, len(rows) - lines) :]]
    return "\n".join([ELLIPSIS] * (is_cut or len(rows) > lines) + kept)


def whole(text: str, characters: int) -> str:
    """The text, or its start and end around a line of `…`, in at most `characters`."""
    start, is_cut = _start(text, 2 * characters)
    if not is_cut and len(start) <= characters:
        return start
    gap = f"\n{ELLIPSIS}\n"
    room = characters - len(gap)
    if room < 2:
        return ELLIPSIS[:characters]
    end = _end(text, characters)[0] if is_cut else start
    return start[: room - room // 2] + gap + end[-(room // 2) :]


def fit(line: str, width: int) -> str:
    """A line that is safe already, cut to `width` columns."""
    # Combining marks take no room, so length needs a limit of its own.
    longest = 4 * width
    if len(line) <= longest and display_width(line) <= width:
        return line
    if width < 1:
        return ""
    line = line[:longest]
    if line[:width].isascii():
        return line[: width - 1].rstrip() + ELLIPSIS
    too_long = bisect_left(range(len(line) + 1), width, key=lambda end: display_width(line[:end]))
    return line[: too_long - 1].rstrip(" \u200d" + ELLIPSIS) + ELLIPSIS


def _start(text: str, size: int) -> tuple[str, bool]:
    """About `size` safe characters or more from the start, and whether text was left out."""
    reach = size + 2 * _MARGIN_AFTER
    if len(text) <= reach:
        return mask(printable(text)), False
    window = printable(text[:reach])
    if len(window) < size + _MARGIN_AFTER:  # Mostly colour codes: look further, once.
        window = printable(text[: 16 * reach])
        if len(text) <= 16 * reach:
            return mask(window), False
    return mask_part(window, 0, max(0, len(window) - _MARGIN_AFTER)), True


def _end(text: str, size: int) -> tuple[str, bool]:
    """Like `_start`, from the end."""
    reach = size + 2 * _MARGIN_BEFORE
    window = printable(text[-reach:])
    if len(window) < size + _MARGIN_BEFORE:
        reach *= 16
        window = printable(text[-reach:])
    if len(text) <= reach:
        return mask(window), False
    # The window may open in the middle of a private key or of a very long token.
    opening = "BEGIN PRIVATE KEY\n" if is_inside_private_key(text, len(text) - reach) else ""
    window = opening + window
    word = compiled(r"[\w+/=.-]*").match(window, len(opening))
    if word and word.end() > _MARGIN_BEFORE:
        return MASK + mask_part(window, word.end(), len(window)), True
    return mask_part(window, _MARGIN_BEFORE, len(window)), True
