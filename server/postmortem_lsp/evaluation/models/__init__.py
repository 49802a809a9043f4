"""Comparing models on the review of a corpus's reports."""
