"""The command line: a thin front. A command's module is imported only when it runs."""

from postmortem_lsp.memory import tune_memory

# Before click is imported, during which the collector would run many times for nothing.
tune_memory()
