"""From bytes to numbered lines. Knows nothing of what a line means."""
