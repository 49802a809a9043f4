"""Commands, outputs and replies reduced to enums and digests. Knows no log format."""
