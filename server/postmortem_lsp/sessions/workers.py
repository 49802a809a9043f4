"""Spreading a scan's reading over processes, and outliving one that crashes."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import contextmanager

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase
from postmortem_lsp.memory import tune_memory
from postmortem_lsp.sessions.discovery import Found
from postmortem_lsp.sessions.summarising import Reading, unreadable

Read = Callable[[list[Found]], list[Reading]]
Results = Generator[tuple[Found, Reading], None, None]

_CRASHED = Phrase("the process that read this log was killed", "读取此日志的进程被终止")
# Opening a log costs as much as reading this many of its bytes.
_OPENING_BYTES = 10_000
_BATCH_BYTES = 16_000_000
_LEAST_BATCH_BYTES = 500_000


def read_in_parallel(logs: list[Found], read: Read, executor: Executor | None) -> Results:
    """In any order. What a failed executor leaves is read in processes of our own."""
    batches = list(_batches(logs))
    count = min(_cores(), len(batches))
    if executor:
        left = yield from _spread(executor, batches, read)
    elif len(batches) > 1:
        with _processes(count) as pool:
            left = yield from _spread(pool, batches, read)
    else:
        for batch in batches:
            yield from zip(batch, read(batch), strict=True)
        return
    yield from _one_by_one(left, read)


def _batches(logs: list[Found]) -> Iterator[list[Found]]:
    """Neighbours stay together. Batches shrink towards the end, so that workers finish together."""
    left, shares = sum(found.stamp.size + _OPENING_BYTES for found in logs), 2 * _cores()
    batch, size = [], 0
    for found in logs:
        batch.append(found)
        size += found.stamp.size + _OPENING_BYTES
        if size >= min(_BATCH_BYTES, max(_LEAST_BATCH_BYTES, left // shares)):
            yield batch
            batch, size, left = [], 0, left - size
    if batch:
        yield batch


def _spread(
    executor: Executor, batches: list[list[Found]], read: Read
) -> Generator[tuple[Found, Reading], None, list[Found]]:
    """Returns the logs of the batches that failed."""
    futures, left = {}, []
    try:
        for batch in batches:
            try:
                futures[executor.submit(read, batch)] = batch
            except BrokenExecutor:
                left += batch
        for future in as_completed(futures):
            if future.cancelled() or future.exception():
                left += futures[future]
            else:
                yield from zip(futures[future], future.result(), strict=True)
    finally:
        for future in futures:
            future.cancel()
    return left


def _one_by_one(logs: list[Found], read: Read) -> Results:
    """With one log at a time in one process, a crash shows which log caused it."""
    waiting = logs[::-1]
    while waiting:
        with _processes(1) as pool:
            while waiting:
                found = waiting.pop()
                try:
                    yield found, pool.submit(read, [found]).result()[0]
                except BrokenExecutor:
                    yield found, unreadable(found, PostmortemError(_CRASHED))
                    break


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A fork starts with everything imported, but is safe only on Linux and without other threads.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = get_context("fork" if can_fork else "spawn")
    with ProcessPoolExecutor(count, context, _start_worker) as pool:
        yield pool


def _start_worker() -> None:
    # Ctrl-C is for the scan to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_memory()
    gc.freeze()  # what the parent had is never garbage here
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """The workers of a killed scan would otherwise wait for more work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # Windows allows no more workers
