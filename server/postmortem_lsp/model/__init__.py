"""Asking an OpenAI-compatible endpoint, and only when the user says so."""
