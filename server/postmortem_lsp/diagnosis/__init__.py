"""From a trace to ranked findings. Pure: no log format, no I/O."""
