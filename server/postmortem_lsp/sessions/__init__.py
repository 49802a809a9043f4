"""The public API: find a log, analyse it, follow it, scan many. Knows neither CLI nor LSP."""

from postmortem_lsp.sessions.analysis import Analysis, analyse, analyse_events

__all__ = ["Analysis", "analyse", "analyse_events"]
