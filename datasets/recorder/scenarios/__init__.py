"""Every scenario, by name."""

from .demo import DEMO

SCENARIOS = {scenario.name: scenario for scenario in (DEMO,)}

__all__ = ["DEMO", "SCENARIOS"]
