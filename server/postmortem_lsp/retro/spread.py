"""An order in which to take things, so that however few are taken they cover the whole."""

from collections import deque
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T]) -> list[T]:
    """The last, the first, the middle, the quarters, and so on."""
    if len(items) < 2:
        return list(items)
    order, gaps = [items[-1], items[0]], deque([(0, len(items) - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            middle = (low + high) // 2
            order.append(items[middle])
            gaps += (middle, high), (low, middle)
    return order
