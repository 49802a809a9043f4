"""The POSTMORTEM_EVAL_ variables. No message repeats a value, which could be a misplaced key."""

import os
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.evaluation.corpus import Split
from postmortem_lsp.evaluation.datasets import OWN_CORPUS, file_in
from postmortem_lsp.language import Phrase
from postmortem_lsp.model.endpoint import Endpoint, server_of
from postmortem_lsp.settings import ModelSettings

_PREFIX = "POSTMORTEM_EVAL_"
_UNSET = Phrase(
    "set {names}; `postmortem eval models --help` explains the settings",
    "请设置 {names}；`postmortem eval models --help` 有各项设置的说明",
)
_INVALID = Phrase("{name} must be {wanted}", "{name} 必须是 {wanted}")
_OPTIONAL: dict[str, tuple[Any, Phrase]] = {
    "split": (Split, Phrase("development or holdout", "development 或 holdout")),
    "concurrency": (
        Annotated[int, Meta(ge=1, le=256)],
        Phrase("a whole number from 1 to 256", "1 到 256 的整数"),
    ),
    "timeout_ms": (
        Annotated[int, Meta(ge=1, le=86_400_000)],
        Phrase("a whole number from 1 to 86400000", "1 到 86400000 的整数"),
    ),
    "limit": (Annotated[int, Meta(ge=0)], Phrase("a whole number, or 0 for all", "非负整数")),
    "preflight": (bool, Phrase("true or false", "true 或 false")),
}


class RunSettings(Struct, frozen=True):
    # One for each model, all at the same address.
    endpoints: list[Endpoint]
    records: Path
    split: Split = "development"
    concurrency: int = 2
    timeout_ms: int = 10_000
    limit: int = 0
    preflight: bool = True


def settings_from_environment() -> RunSettings:
    url, key = _variable("base_url"), _variable("api_key")
    models = dict.fromkeys(filter(None, map(str.strip, _variable("models").split(","))))
    required = {"BASE_URL": url, "API_KEY": key, "MODELS": models}
    if unset := [_PREFIX + name for name, value in required.items() if not value]:
        raise PostmortemError(_UNSET, {"names": ", ".join(unset)})
    server = server_of(ModelSettings(base_url=url))
    return RunSettings(
        [Endpoint(url, model, key, server) for model in models],
        file_in(Path(_variable("records") or OWN_CORPUS)),
        **{name: _converted(name) for name in _OPTIONAL if _variable(name)},
    )


def _variable(name: str) -> str:
    return os.environ.get(_PREFIX + name.upper(), "").strip()


def _converted(name: str) -> Any:
    kind, wanted = _OPTIONAL[name]
    try:
        return msgspec.convert(_variable(name), kind, strict=False)
    except msgspec.ValidationError:
        fields = {"name": _PREFIX + name.upper(), "wanted": wanted}
        raise PostmortemError(_INVALID, fields) from None
