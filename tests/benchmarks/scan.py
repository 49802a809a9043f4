"""The benchmark's part for many sessions."""

import json
import shutil

from platformdirs import user_cache_path

from postmortem_lsp.sessions import analyse
from tests.benchmarks.table import compared, row, verdict
from tests.benchmarks.timing import compare, parsing
from tests.support.cli import COMMAND, postmortem

_SESSIONS = 2000


def scan(shelf):
    """A scan of 2,000 DSH sessions, against parsing them in one process"""
    root = shelf.sessions(_SESSIONS)
    command = [*COMMAND, "scan", root]
    cold, repeated, yardstick = compare(command, command, parsing(root), before_round=_forget)
    yield compared("cold", cold, yardstick, most=0.5)
    yield compared("repeated", repeated, yardstick, most=0.1)
    count = agreeing(root, root.rglob("*.zstd"))
    target = verdict("all", count == _SESSIONS)
    yield row(f"{count:,} rows agree with their log's own report", targets=[target])


def agreeing(root, logs):
    """How many logs have a row with the decision and first cause of their own report."""
    lines = postmortem("scan", "--json", root).stdout.splitlines()
    rows = {(row["sessionId"], row["decision"], row["cause"]) for row in map(json.loads, lines)}
    reports = (analyse(log).last_report for log in logs)
    return sum(
        (report.session.id, report.decision, next((f.cause for f in report.findings), None)) in rows
        for report in reports
    )


def _forget():
    shutil.rmtree(user_cache_path("postmortem-lsp"), ignore_errors=True)
