"""The benchmark's part for the language server, timed through its protocol."""

import asyncio

from tests.benchmarks import lsp
from tests.benchmarks.table import at_most, row

# By the name of its figure: each request, and its target in milliseconds on the large log.
_REQUESTS = {
    "hover_p95_ms": ("hover, 95th percentile", 20),
    "actions_p95_ms": ("code actions, 95th percentile", 20),
    "definition_p95_ms": ("definition, 95th percentile", None),
    "tokens_ms": ("semantic tokens", None),
    "lenses_ms": ("code lenses", None),
    "outline_ms": ("outline", None),
    "folds_ms": ("folding", None),
    "append_max_ms": ("an append shows, slowest of 10", 300),
}


def server(shelf):
    """The language server; opening is against parsing the log"""
    yield from _rows("small", shelf.small, rounds=3)
    yield from _rows("large", shelf.large(), rounds=5, has_targets=True)
    yield from _rows("tenfold", shelf.tenfold(), rounds=1)


def _rows(size, log, rounds, has_targets=False):
    figures = asyncio.run(lsp.measure(log, rounds))
    ratio, peak = figures["open_ratio"], figures.get("peak_mib")
    targets = [*at_most(ratio, 1.5), *(at_most(peak, 150, " MiB") if peak else ())]
    yield row(
        f"{size}, open to first diagnostics",
        seconds=figures["open_ms"] / 1000,
        ratio=ratio,
        peak_mib=peak,
        targets=targets * has_targets,
    )
    for name, (request, most) in _REQUESTS.items():
        targets = at_most(figures[name], most, " ms") * has_targets
        yield row(f"{size}, {request}", seconds=figures[name] / 1000, targets=targets)
