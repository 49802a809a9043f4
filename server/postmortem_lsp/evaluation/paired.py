"""Whether attempts with the advice do better than attempts without it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import TypeVar, get_args

from msgspec import structs

from postmortem_lsp.evaluation import inference
from postmortem_lsp.evaluation.inference import Interval
from postmortem_lsp.evaluation.reading import Entry, read
from postmortem_lsp.evaluation.records import Arm, PairedRun, VerifiedRun
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.records import Record

Run = TypeVar("Run", bound=PairedRun)

_NOT_ONE_EACH = Phrase(
    "needs one run of each arm, but has {baseline} baseline and {postmortem} postmortem",
    "每组应恰有一次运行，但 baseline 有 {baseline} 次，postmortem 有 {postmortem} 次",
)
_DIFFERS = Phrase("{field} differs between the arms", "两组的 {field} 不同")
_WRONG_FOR_ARM: dict[Arm, Phrase] = {
    "baseline": Phrase(
        "a baseline run needs intervention none and no repairPlanFingerprint",
        "baseline 运行的 intervention 必须是 none，且不能有 repairPlanFingerprint",
    ),
    "postmortem": Phrase(
        "a postmortem run needs intervention repair_plan and a repairPlanFingerprint",
        "postmortem 运行的 intervention 必须是 repair_plan，且必须有 repairPlanFingerprint",
    ),
}
_SAME_TASK = ("task_id", "task_fingerprint")
_SAME_PROTOCOL = (
    "protocol_id",
    *_SAME_TASK,
    "environment_fingerprint",
    "success_criterion_fingerprint",
)


class PairIssue(Record):
    pair_id: str
    reason: str


class Cost(Record, kw_only=True):
    """Over the pairs that state it in both arms. A delta is postmortem minus baseline."""

    pairs: int
    baseline_mean: float
    postmortem_mean: float
    mean_delta: float
    median_delta: float
    median_delta_interval: Interval | None = None
    p_value: float | None = None


class PairedResult(Record, kw_only=True):
    eligible_pairs: int
    verified_pairs: int | None = None
    excluded_pairs: int
    baseline_success_rate: float | None = None
    postmortem_success_rate: float | None = None
    success_rate_delta: float | None = None
    confidence_level: float | None = None
    success_rate_delta_interval: Interval | None = None
    p_value: float | None = None
    paired_wins: int
    paired_losses: int
    ties: int
    tool_calls: Cost | None = None
    elapsed_ms: Cost | None = None
    issues: list[PairIssue]


def evaluate_paired(path: Path, language: Language = "en") -> PairedResult:
    return _evaluate(read(path, PairedRun), _SAME_TASK, language)


def evaluate_verified(path: Path, language: Language = "en") -> PairedResult:
    entries = [_judged_by_arm(entry) for entry in read(path, VerifiedRun, keep_flawed=True)]
    result = _evaluate(entries, _SAME_PROTOCOL, language)
    result.verified_pairs = result.eligible_pairs
    return result


def _judged_by_arm(entry: Entry[VerifiedRun]) -> Entry[VerifiedRun]:
    run = entry.record
    signs_of_a_plan = {run.intervention == "repair_plan", run.repair_plan_fingerprint is not None}
    if entry.flaw or signs_of_a_plan == {run.arm == "postmortem"}:
        return entry
    return structs.replace(entry, flaw=_WRONG_FOR_ARM[run.arm])


def _evaluate(entries: list[Entry[Run]], same: Sequence[str], language: Language) -> PairedResult:
    by_pair: defaultdict[str, list[Entry[Run]]] = defaultdict(list)
    for entry in entries:
        by_pair[entry.record.pair_id].append(entry)
    pairs: list[tuple[PairedRun, PairedRun]] = []
    issues = []
    for pair_id, group in by_pair.items():
        if reason := _exclusion(group, same, language):
            issues.append(PairIssue(pair_id, reason))
        else:
            by_arm = {entry.record.arm: entry.record for entry in group}
            pairs.append((by_arm["baseline"], by_arm["postmortem"]))
    return _compared(pairs, issues)


def _exclusion(group: list[Entry[Run]], same: Sequence[str], language: Language) -> str | None:
    runs = [entry.record for entry in group]
    counts = {arm: sum(run.arm == arm for run in runs) for arm in get_args(Arm)}
    if set(counts.values()) != {1}:
        return _NOT_ONE_EACH.say(language, **counts)
    for entry in group:
        if entry.flaw:
            return entry.blame(entry.flaw, language)
    for name in same:
        if getattr(runs[0], name) != getattr(runs[1], name):
            field = next(each for each in structs.fields(runs[0]) if each.name == name)
            return _DIFFERS.say(language, field=field.encode_name)
    return None


def _compared(pairs: list[tuple[PairedRun, PairedRun]], issues: list[PairIssue]) -> PairedResult:
    outcomes = Counter((baseline.success, treated.success) for baseline, treated in pairs)
    both, neither = outcomes[True, True], outcomes[False, False]
    wins, losses = outcomes[False, True], outcomes[True, False]
    result = PairedResult(
        eligible_pairs=len(pairs),
        excluded_pairs=len(issues),
        paired_wins=wins,
        paired_losses=losses,
        ties=both + neither,
        tool_calls=_cost(pairs, lambda run: run.tool_calls),
        elapsed_ms=_cost(pairs, lambda run: run.elapsed_ms),
        issues=issues,
    )
    if not pairs:
        return result
    result.baseline_success_rate = (both + losses) / len(pairs)
    result.postmortem_success_rate = (both + wins) / len(pairs)
    result.success_rate_delta = (wins - losses) / len(pairs)
    if inference.is_available():
        interval = inference.rate_difference_interval(both, wins, losses, neither)
        result.confidence_level, result.success_rate_delta_interval = inference.CONFIDENCE, interval
        result.p_value = inference.sign_test([1] * wins + [-1] * losses)
    return result


def _cost(
    pairs: list[tuple[PairedRun, PairedRun]], measure: Callable[[PairedRun], float | None]
) -> Cost | None:
    measured = ((measure(baseline), measure(treated)) for baseline, treated in pairs)
    known = [
        (before, after) for before, after in measured if before is not None if after is not None
    ]
    if not known:
        return None
    differences = [after - before for before, after in known]
    cost = Cost(
        pairs=len(known),
        baseline_mean=fmean(before for before, _ in known),
        postmortem_mean=fmean(after for _, after in known),
        mean_delta=fmean(differences),
        median_delta=float(median(differences)),
    )
    if inference.is_available():
        cost.median_delta_interval = inference.median_interval(differences)
        cost.p_value = inference.sign_test(differences)
    return cost
