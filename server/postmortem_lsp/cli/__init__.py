"""The command line: a thin front. A command's module is imported only when it runs."""
