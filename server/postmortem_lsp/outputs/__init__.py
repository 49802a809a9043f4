"""The shareable outputs: pure functions of a report. None of them can reach log text."""
