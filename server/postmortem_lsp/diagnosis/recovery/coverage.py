"""Whether a check that passed includes one that failed."""

from collections import defaultdict
from itertools import islice

from msgspec import structs

from postmortem_lsp.signals.checks import ALL_FEATURES, WITH_TESTS
from postmortem_lsp.trace import Call, Check, CheckKind, Digest

# Running these languages' tests compiles the code.
_COMPILED = ("rust", "go", "jvm", "dotnet", "swift", "c")
# Keeps a turn of thousands of different checks linear.
_MOST_CANDIDATES = 40


class Passes:
    def __init__(self) -> None:
        # By the last component of a target and one of the filters; None stands for "has none".
        self._index: defaultdict[tuple[Digest | None, Digest | None], dict[Check, Call]]
        self._index = defaultdict(dict)
        self.of_kind: dict[CheckKind, Call] = {}

    def add(self, check: Check, call: Call) -> None:
        if check.kind == "build" and WITH_TESTS in check.modes:
            self.add(structs.replace(check, kind="test"), call)
        self.of_kind[check.kind] = call
        leaves: list[Digest | None] = [target[-1] for target in check.targets]
        for leaf in leaves or [None]:
            self._index[leaf, min(check.filters, default=None)][check] = call

    def covering(self, failed: Check) -> Call | None:
        """The pass that completes the cover. Each target may have passed in a run of its own."""
        calls = [self._covering(failed, target) for target in failed.targets or [()]]
        found = [call for call in calls if call]
        return max(found, key=lambda call: call.line) if len(found) == len(calls) else None

    def _covering(self, failed: Check, target: tuple[Digest, ...]) -> Call | None:
        for leaf in (*target[::-1], None):
            for chosen in (None, *failed.filters):
                candidates = self._index.get((leaf, chosen), {}).items()
                for check, call in islice(candidates, _MOST_CANDIDATES):
                    if _is_alike(check, failed) and check.filters <= failed.filters:
                        return call
        return None


def _is_alike(passed: Check, failed: Check) -> bool:
    if passed.folder and failed.folder and passed.folder != failed.folder:
        return False
    if passed.family and failed.family and passed.family != failed.family:
        return False
    # A task may turn on any mode.
    if not (passed.modes >= failed.modes or ALL_FEATURES in passed.modes or passed.is_task):
        return False
    if passed.kind != failed.kind:
        compiles = (passed.family or failed.family) in _COMPILED
        return compiles and (passed.kind, failed.kind) == ("test", "build")
    if passed.is_task or failed.is_task:
        return True
    # One linter's silence says nothing of another's complaints, nor unit tests of a browser's.
    if passed.kind == "lint" or "playwright" in (passed.program, failed.program):
        return (passed.program, passed.formats) == (failed.program, failed.formats)
    return True
