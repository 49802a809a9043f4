"""The commands on single logs. Each function is a part of the benchmark, and gives its rows."""

import os

from tests.benchmarks.logs import long, odd
from tests.benchmarks.table import at_most, compared
from tests.benchmarks.timing import compare, parsing, python
from tests.support.cli import COMMAND

_ALL = "report --turn all"
_ON_A_LOG = (
    *("report", _ALL, "export --turn all", "feedback", "next --last-failed"),
    *("repair --last-failed", "handoff --last-failed", "plan --last-failed"),
    *("show", "retro", "scan --no-cache"),
)
_WITHOUT_LOG = ("--version", "explain test-failure", "demo", "eval corpus")
# These three do, between them, all the work that depends on a log's shape.
_ON_ODD_LOGS = (_ALL, "show", "retro")
_MOST_GROWTH = 11
_MOST_MEMORY_FOR_TEXT = 1.25

# Readers put work off until a turn is asked about, so reading counts only with a report.
_READ = """
import sys
from postmortem_lsp.memory import tune_memory
from postmortem_lsp.readers import agents
from postmortem_lsp.sessions import analyse
tune_memory()
list(agents())
for path in sys.argv[1:]:
    analyse(path).last_report
"""


def small(shelf):
    """A small log, against `python -c "import zstandard, json"`"""
    commands = {words: _on(shelf.small, words) for words in _ON_A_LOG}
    commands |= {words: [*COMMAND, *words.split()] for words in _WITHOUT_LOG}
    yardstick, *costs = compare(python("import zstandard, json"), *commands.values())
    for words, cost in zip(commands, costs, strict=True):
        yield compared(f"`{words}`", cost, yardstick, most=4 if words == "report" else None)


def large(shelf):
    """Large DSH logs, against parsing them"""
    v4, v0 = shelf.large(4), shelf.large(0)
    targets = {_ALL: {"most": 0.75, "most_mib": 60}, "retro": {"most": 2}}
    yardstick, *costs = compare(parsing(v4), *(_on(v4, words) for words in _ON_A_LOG))
    for words, cost in zip(_ON_A_LOG, costs, strict=True):
        yield compared(f"v4, `{words}`", cost, yardstick, **targets.get(words, {}))
    yield compared(f"v0, `{_ALL}`", *compare(_on(v0, _ALL), parsing(v0)), most=1)


def tenfold(shelf):
    """Ten times the large v4 log, against the same command on that log"""
    for words in _ON_A_LOG:
        costs = compare(_on(shelf.tenfold(), words), _on(shelf.large(), words))
        yield compared(f"`{words}`", *costs, most=_MOST_GROWTH)


def shapes(shelf):
    """Odd shapes, against parsing them; growth is against a tenth of the same shape"""
    for name, build in odd.SHAPES.items():
        whole, tenth = shelf.shaped(build, 10), shelf.shaped(build, 1)
        commands = [_on(log, words) for words in _ON_ODD_LOGS for log in (whole, tenth)]
        yardstick, *costs = compare(parsing(whole), *commands)
        for words, cost, less in zip(_ON_ODD_LOGS, costs[::2], costs[1::2], strict=True):
            growth = cost.wall / less.wall
            [target] = at_most(growth, _MOST_GROWTH)
            targets = [f"growth {growth:.1f} of {target}"]
            yield compared(f"{name}, `{words}`", cost, yardstick, targets=targets)
    wordy, terse = shelf.shaped(odd.wordy_calls, 10), shelf.shaped(odd.wordy_calls, 1)
    cost, less, yardstick = compare(_on(wordy, _ALL), _on(terse, _ALL), parsing(wordy))
    growth = cost.peak_mib / less.peak_mib
    [target] = at_most(growth, _MOST_MEMORY_FOR_TEXT)
    targets = [f"growth of memory {growth:.2f} of {target}"]
    yield compared(f"the same calls with more text, `{_ALL}`", cost, yardstick, targets=targets)


def agents(shelf):
    """50 MB of each agent, against parsing it; reading includes the last report, but no start-up"""
    logs = {
        "DSH": shelf.of_50_mb(long.dsh, ".jsonl.zstd"),
        "Claude Code": shelf.of_50_mb(long.claude_code),
        "Codex": shelf.of_50_mb(long.codex),
    }
    for agent, log in logs.items():
        reports = {words: _on(log, words) for words in ("report", _ALL)}
        yardstick, its_start, reading, our_start, *costs = compare(
            parsing(log), parsing(os.devnull), python(_READ, log), python(_READ), *reports.values()
        )
        net = reading.beyond(our_start), yardstick.beyond(its_start)
        yield compared(f"{agent}, reading", *net, most=1)
        for words, cost in zip(reports, costs, strict=True):
            yield compared(f"{agent}, `{words}`", cost, yardstick)


def _on(log, words):
    return [*COMMAND, *words.split(), log]
