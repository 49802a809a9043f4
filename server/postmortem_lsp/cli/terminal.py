"""Colour and wrapping on a terminal; neither in a pipe."""

import os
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
    plain = click.unstyle(line)
    is_table_row = "  " in plain
    if len(plain) <= width or is_table_row or not plain.isascii():
        return line
    return click.wrap_text(line, width)
