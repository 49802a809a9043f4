"""Every scenario, by name."""

from . import checks, files, jobs, loops, provider, secrets, shell
from .demo import DEMO

_GROUPS = (checks, shell, files, loops, jobs, provider, secrets)
SCENARIOS = {DEMO.name: DEMO} | {
    scenario.name: scenario for group in _GROUPS for scenario in group.SCENARIOS
}

__all__ = ["DEMO", "SCENARIOS"]
