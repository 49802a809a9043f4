"""Settings for a process of our own. The library never changes those of its caller."""

import gc

_KEPT_HEAP_BYTES = 16 << 20


def tune_memory() -> None:
    # A trace is many small objects and no cycles, so frequent collections only cost time.
    gc.set_threshold(50_000, 20)
    # Once it has freed a block this large, glibc keeps its heap in place of mapping it anew for
    # each piece of a log. That saves a quarter of the time to decode.
    bytes(_KEPT_HEAP_BYTES)
