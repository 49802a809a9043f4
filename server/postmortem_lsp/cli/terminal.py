"""Colour and wrapping on a terminal; neither in a pipe."""

import os
import re
import sys
from typing import Any

import click

from postmortem_lsp.columns import display_width

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "recovered": {"fg": "blue"},
    "ok": {"fg": "green"},
    "tool": {"fg": "cyan"},
    "quote": {"italic": True},
    "dim": {"dim": True},
}
# What a line's continuation is indented past: a bullet, or a finding's severity and step.
_HANGING = r" *- |\S+ {2,}\S.*? {2,}| +"
_WIDE = r"\u2e80-\u9fff\uff00-\uffef"
# What no break may part: a command to copy, a word or a Chinese character, with its punctuation.
_PIECE = rf"[（“]*(?:postmortem [ -~]+(?=\x1b|$)|[^ {_WIDE}]+|.)[，。；：、！？）”]*(?:\x1b\[0m)? *"


def columns() -> int | None:
    """The terminal's width, if output goes to one."""
    return os.get_terminal_size().columns or None if sys.stdout.isatty() else None


def paint(text: str, style: str) -> str:
    if style not in _STYLES or not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return text
    return click.style(text, **_STYLES[style])


def echo_prose(text: str) -> None:
    """Breaks long lines between words, where a terminal would break them anywhere."""
    if width := columns():
        text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
    click.echo(text)


def wrap(text: str, indent: str = "") -> str:
    """One plain paragraph in any language, with each of its lines indented."""
    width = columns()
    if not width or display_width(indent + text) <= width:
        return indent + text
    from wcwidth import wrap as wrap_wide

    lines = wrap_wide(text, max(width - len(indent), 10), break_on_hyphens=False)
    return "\n".join(indent + line for line in lines)


def _wrapped(line: str, width: int) -> str:
    if _width(line) <= width:
        return line
    start = match[0] if (match := re.match(_HANGING, line)) else ""
    if 2 * _width(start) > width:
        start = ""
    lines, indent = [start], " " * _width(start)
    for piece in re.findall(_PIECE, re.sub(" {3,}", "  ", line[len(start) :])):
        if _width(lines[-1] + piece.rstrip()) > width and lines[-1] != start:
            lines.append(indent)
        lines[-1] += piece
    return "\n".join(each.rstrip() for each in lines)


def _width(text: str) -> int:
    return display_width(click.unstyle(text))
