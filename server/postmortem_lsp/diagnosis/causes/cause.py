"""What the catalogue says of one cause."""

from typing import Literal

from msgspec import Struct

from postmortem_lsp.language import Phrase

FindingCode = Literal[
    "tool_error", "retry_loop", "missing_result", "turn_failed", "model_retry", "compat_mismatch"
]
ActionKind = Literal[
    "check_resource",
    "check_permission",
    "check_external_state",
    "inspect_tool_arguments",
    "stop_unchanged_retry",
    "correct_credential",
    "wait_for_rate_limit",
    "reduce_context",
    "review_prior_findings",
    "check_compatibility",
]
Fixer = Literal["agent", "user", "provider"]


class Cause(Struct, frozen=True, kw_only=True):
    name: str
    # The broader cause under which this one is published, if it is only a variant.
    refines: str | None = None
    codes: tuple[FindingCode, ...]
    kind: ActionKind
    fixer: Fixer
    # A clause with no full stop, so that details can follow. It may hold `{subject}`.
    title: Phrase
    # What in a log shows this cause.
    meaning: Phrase
    # These two must make sense to a reader who has not seen the log.
    advice: Phrase
    verification: Phrase
