"""How a DSH session was set up when its log ends: where it ran, on what model, with what rights."""

from typing import Any, Literal

from msgspec import Struct

from postmortem_lsp.logs.log import Log
from postmortem_lsp.logs.rows import as_object
from postmortem_lsp.readers.facts import string_at

Sandbox = Literal["read-only", "workspace-write", "danger-full-access"]
# From the narrowest to the widest.
SANDBOXES: tuple[Sandbox, ...] = ("read-only", "workspace-write", "danger-full-access")

_PERMISSIONS = {"sandbox/mode": "mode", "approval/policy": "policy", "permission/preset": "preset"}


class Setup(Struct, kw_only=True):
    """The strings are raw log text, and are empty where the log does not say."""

    id: str = ""
    directory: str = ""
    provider: str = ""
    model: str = ""
    reasoning_effort: str = ""
    max_tokens: int | None = None
    # The most that the agent could do with nobody watching.
    sandbox: Sandbox = "read-only"
    may_ask: bool = False


def setup_of(log: Log) -> Setup:
    setup, is_planning = Setup(), False
    permissions: dict[str, str] = {}
    for _, line in Log(log.path, log.content).new_lines():
        row = as_object(line)
        kind, data = string_at(row, "type"), _object_at(row, "data")
        if row is None and line.strip():
            permissions.clear()  # the lost row may have narrowed them
        elif kind == "session" and not setup.id:
            setup.id, setup.directory = string_at(row, "id"), string_at(row, "cwd")
        elif kind == "request/header":
            _take_options(setup, _object_at(data, "header"))
        elif kind == "request/context":
            setup.provider, setup.model = string_at(data, "provider"), string_at(data, "model")
        elif kind == "plan/mode":
            is_planning = data.get("active") is not False
        elif key := _PERMISSIONS.get(kind):
            permissions[key] = string_at(data, key)
    setup.sandbox = "read-only" if is_planning else sandbox_named(permissions.get("mode"))
    if permissions.get("preset") == "auto":
        setup.sandbox = narrowest(setup.sandbox, sandbox_named("auto"))
    setup.may_ask = permissions.get("policy") == "ask"
    return setup


def sandbox_named(name: object) -> Sandbox:
    """The sandbox for a mode or a preset. An unknown one gets the narrowest."""
    if name == "auto":  # full access, but only for calls that a reviewing model lets through
        return "workspace-write"
    return next((sandbox for sandbox in SANDBOXES if sandbox == name), SANDBOXES[0])


def narrowest(*sandboxes: Sandbox) -> Sandbox:
    return min(sandboxes, key=SANDBOXES.index)


def _take_options(setup: Setup, header: dict[str, Any]) -> None:
    defaults = _object_at(header, "adapterDefaults")
    chosen = {k: v for k, v in _object_at(header, "config").items() if not defaults.get(k)}
    setup.provider, setup.model = string_at(chosen, "provider"), string_at(chosen, "model")
    setup.reasoning_effort = string_at(chosen, "reasoningEffort")
    setup.max_tokens = tokens if type(tokens := chosen.get("maxTokens")) is int else None


def _object_at(mapping: dict[str, Any] | None, key: str) -> dict[str, Any]:
    value = (mapping or {}).get(key)
    return value if isinstance(value, dict) else {}
