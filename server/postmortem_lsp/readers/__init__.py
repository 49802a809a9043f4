"""One package for each agent, from its log's lines to a trace. Knows no rule of diagnosis."""

from collections.abc import Iterator
from importlib import import_module

from postmortem_lsp.readers.agent import Agent

_PACKAGES = ("dsh", "claude_code", "codex")


def agents() -> Iterator[Agent]:
    """Each is imported only once the ones before it would not do."""
    for package in _PACKAGES:
        yield import_module(f"{__name__}.{package}").AGENT
