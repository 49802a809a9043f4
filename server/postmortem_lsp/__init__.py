"""Find out why a coding agent's run failed."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Every command imports this module, so the API is imported only when it is first used.
if TYPE_CHECKING:
    from postmortem_lsp.diagnosis.finding import Finding, Report
    from postmortem_lsp.errors import PostmortemError
    from postmortem_lsp.outputs.export import report_record
    from postmortem_lsp.outputs.report import report_text
    from postmortem_lsp.sessions import (
        Analysis,
        EndedTurn,
        Recurrence,
        Summary,
        Watcher,
        analyse,
        analyse_events,
        recurring,
        scan,
    )
else:
    _MODULES = {
        "Finding": "diagnosis.finding",
        "Report": "diagnosis.finding",
        "PostmortemError": "errors",
        "report_record": "outputs.export",
        "report_text": "outputs.report",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'sessions')}"), name)


__all__ = [
    "Analysis",
    "EndedTurn",
    "Finding",
    "PostmortemError",
    "Recurrence",
    "Report",
    "Summary",
    "Watcher",
    "analyse",
    "analyse_events",
    "recurring",
    "report_record",
    "report_text",
    "scan",
]
