"""Putting subagents under their parents, and counting causes once for each such family."""

import os
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct, structs

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.sessions.summary import Summary


class Recurrence(Struct, frozen=True):
    cause: str
    # The catalogue's entry: that of a variant, if all of the sessions have the same one.
    entry: Cause
    # One for each family with this cause, newest first.
    sessions: list[Summary]


def arranged(summaries: Iterable[Summary]) -> list[Summary]:
    """Newest first, with each subagent after its parent."""
    rows = sorted(summaries, key=lambda row: -row.time)
    by_id = defaultdict(list)
    for index, row in enumerate(rows):
        by_id[row.agent, row.session_id].append(index)
    tops, children = [], defaultdict[int, list[int]](list)
    for index, row in enumerate(rows):
        parents = by_id.get((row.agent, row.parent_id or ""))
        if parents and row.parent_id != "unknown":
            # A session can have copies. The nearest is this subagent's own.
            children[max(parents, key=lambda other: _nearness(row, rows[other]))].append(index)
        else:
            tops.append(index)
    placed: dict[int, Summary] = {}
    # Logs that name each other as parents have no top, and come last.
    waiting = [(index, 0) for index in reversed([*tops, *range(len(rows))])]
    while waiting:
        index, depth = waiting.pop()
        if index not in placed:
            placed[index] = structs.replace(rows[index], depth=depth)
            waiting += ((child, depth + 1) for child in reversed(children.get(index, ())))
    return list(placed.values())


def recurring(summaries: Iterable[Summary]) -> list[Recurrence]:
    """The first causes of a scan's rows, the most frequent first.

    A parent's report repeats its subagents' failures, so they count as one session together.
    """
    by_cause = defaultdict[str, dict[object, Summary]](dict)
    family: object = None
    for row in summaries:
        if row.depth == 0:
            family = row.path if row.parent_id in (None, "unknown") else row.parent_id
        if row.cause:
            by_cause[row.cause].setdefault(family, row)
    found = []
    for cause, families in by_cause.items():
        names = {row.variant or cause for row in families.values()}
        entry = CAUSES[names.pop() if len(names) == 1 else cause]
        found.append(Recurrence(cause, entry, list(families.values())))
    return sorted(found, key=lambda recurrence: -len(recurrence.sessions))


def _nearness(one: Summary, other: Summary) -> int:
    return len(os.path.commonprefix([one.path.parts, other.path.parts]))  # noqa: RUF071
