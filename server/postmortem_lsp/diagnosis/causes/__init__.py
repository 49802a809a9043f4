"""The catalogue: every cause that a finding can have, by name."""

from postmortem_lsp.diagnosis.causes import (
    calls,
    checks,
    commands,
    files,
    logs,
    loops,
    machine,
    permissions,
    provider,
    turns,
)
from postmortem_lsp.diagnosis.causes.cause import Cause

_THEMES = (checks, commands, machine, files, permissions, calls, provider, turns, loops, logs)

CAUSES: dict[str, Cause] = {cause.name: cause for theme in _THEMES for cause in theme.CAUSES}
