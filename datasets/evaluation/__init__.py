"""The scripted sets for `postmortem eval`."""
