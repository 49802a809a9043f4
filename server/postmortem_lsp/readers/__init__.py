"""One package for each agent, from its log's lines to a trace. Knows no rule of diagnosis."""

from collections.abc import Container, Iterator
from importlib import import_module

from postmortem_lsp.readers.agent import Agent

# Each with a key that most of its rows have.
_PACKAGES = {"dsh": "data", "claude_code": "sessionId", "codex": "payload"}


def agents(keys: Container[str] = ()) -> Iterator[Agent]:
    """Each is imported only when its turn comes, so the likeliest for a row's `keys` is first."""
    for package in sorted(_PACKAGES, key=lambda package: _PACKAGES[package] not in keys):
        yield import_module(f"{__name__}.{package}").AGENT
