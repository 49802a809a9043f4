"""A short, varied log of each agent and generation, and ways to alter one."""

import json
from pathlib import Path

import pytest
import zstandard

from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.sessions import Analysis
from tests.support import claude_code, codex
from tests.support.dsh import TESTS_FAIL, DshLog

NOWHERE = Path("/nowhere/project/session/log")


def _varied_dsh(version):
    log = DshLog(version).model().turn("Fix the totals").row("session/title", {"title": "Totals"})
    log.next_step().attempt("SERVER", "Bad gateway", status=502).retry().think()
    log.bash("pytest -q", TESTS_FAIL, 1).edit("a.py", "FS_NOT_OBSERVED").read("a.py").edit("a.py")
    log.call("mcp__db__query", {"sql": "select"}, "Error: down", "ENOENT")
    log.job("npm test").settle("exit code: 1").poll("1 failed", 1)
    log.ask("run_code", {"code": "go()"}).nested("read", {"file_path": "b.py"}, "No", True).answer()
    log.escalate("make install", "rejected").hook("PreToolUse", "deny").compact("Too long")
    log.hear_from(log.delegate("Check"), "failed before it finished")
    log.reply("All tests pass.").end().turn("Again").ask("bash", {"command": "sleep 9"}).cancel()
    return log.turn("Once more").next_step().fail("QUOTA", "No balance", status=402)


SAMPLES = {
    **{f"dsh-v{version}": _varied_dsh(version).rows for version in (0, 4)},
    "claude-code": claude_code.varied_log().rows,
    **{f"codex-{era}": codex.varied_log(era).rows for era in codex.ERAS},
}
each_sample = pytest.mark.parametrize("rows", SAMPLES.values(), ids=list(SAMPLES))


def lines_of(rows, **style):
    return [json.dumps(row, **style).encode() + b"\n" for row in rows]


def plain(rows, **style):
    return b"".join(lines_of(rows, **style))


def frames_of(pieces):
    return list(map(zstandard.ZstdCompressor(write_checksum=True).compress, pieces))


def analysis_of(content, ended=True):
    return Analysis(Transcript(NOWHERE, content), ended=ended)


def trace_of(analysis):
    """All that it knows, once each command is judged."""
    for session in (analysis.session, *analysis.session.inline_children):
        for turn in session.turns:
            turn.catch_up()
    return repr(analysis.session)


def slots(value, path=()):
    """Each holder and key below `value`, with the path to it."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key, (*path, key)
            yield from slots(value[key], (*path, key))


def with_each_field(rows, change):
    """The log once for each field of each kind of row, with `change` done to it in all of them."""
    lines, rows_with = lines_of(rows), {}
    for index, row in enumerate(rows):
        kind = tuple(holder[key] for holder, key, _ in slots(row) if key == "type")
        for *_, path in slots(row):
            rows_with.setdefault((kind, path), []).append(index)
    for field, indices in rows_with.items():
        changed = list(lines)
        for index in indices:
            row = holder = json.loads(lines[index])
            *above, key = field[1]
            for step in above:
                holder = holder[step]
            change(holder, key)
            [changed[index]] = lines_of([row])
        if changed != lines:
            yield field, b"".join(changed)


def with_all_text(value, change):
    """`change` done to each string that does not give the log its structure."""
    if isinstance(value, list):
        return [with_all_text(each, change) for each in value]
    if isinstance(value, dict):
        kept = ("type", "role", "kind", "subtype", "name", "timestamp", "status", "history_mode")
        return {k: v if k in kept else with_all_text(v, change) for k, v in value.items()}
    if isinstance(value, str) and value.startswith('{"'):
        return json.dumps(with_all_text(json.loads(value), change))
    return change(value) if isinstance(value, str) else value
