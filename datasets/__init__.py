"""Labelled logs, and the tools that make them."""
