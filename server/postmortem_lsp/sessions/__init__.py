"""The public API: find a log, analyse it, follow it, scan many. Knows neither CLI nor LSP."""

from importlib import import_module
from typing import TYPE_CHECKING

from postmortem_lsp.sessions.analysis import Analysis, analyse, analyse_events

# The report on one log needs none of these, so they are imported when first used.
if TYPE_CHECKING:
    from postmortem_lsp.sessions.families import Recurrence, recurring
    from postmortem_lsp.sessions.scanning import scan
    from postmortem_lsp.sessions.summary import Summary
    from postmortem_lsp.sessions.watching import EndedTurn, Watcher
else:
    _MODULES = {
        "Recurrence": "families",
        "recurring": "families",
        "scan": "scanning",
        "Summary": "summary",
        "EndedTurn": "watching",
        "Watcher": "watching",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


__all__ = [
    "Analysis",
    "EndedTurn",
    "Recurrence",
    "Summary",
    "Watcher",
    "analyse",
    "analyse_events",
    "recurring",
    "scan",
]
