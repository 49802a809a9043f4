"""Real output of common tools, with scripted labels."""
