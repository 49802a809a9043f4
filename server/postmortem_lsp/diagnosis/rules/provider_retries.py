"""Failed model requests that no ending accounts for: one finding for each chain of them."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from postmortem_lsp.diagnosis.case import Case
from postmortem_lsp.diagnosis.finding import Finding, Resolution
from postmortem_lsp.trace import FailedRequest


def find(case: Case) -> Iterator[Finding]:
    replies = case.turn.replies
    # By the reply that came next.
    chains: defaultdict[int, list[FailedRequest]] = defaultdict(list)
    for request in case.turn.failed_requests:
        chains[bisect(replies, request.line, key=lambda reply: reply.line)].append(request)
    for index, chain in chains.items():
        last = chain[-1]
        if index < len(replies):
            resolution = Resolution("fixed", replies[index])
            yield Finding(name=last.cause or "turn-failed", events=(*chain,), resolution=resolution)
        elif case.is_live and last.retry and not last.retry.started:
            yield Finding(name="retry-pending", events=(*chain,), severity="warning")
        elif case.outcome is None and not case.is_live:
            # Whoever stopped the agent likely did so because of these.
            yield Finding(name=last.cause or "turn-failed", events=(*chain,))
