"""The language server: a thin front on `sessions`, with no analysis of its own."""
