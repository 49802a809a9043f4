"""Find out why a coding agent's run failed."""

__version__ = "0.1.0"
