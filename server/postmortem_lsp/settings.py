"""One typed tree of settings, from the user's file, the environment and the editor."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import click
import msgspec
from msgspec import Meta, Struct, field

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Language, Phrase, language_of

Notify = Literal["detected", "all", "off"]
Server = Literal["deepseek", "ollama", "llama.cpp", "other"]

IDLE_MINUTES = 30.0
LEAST_BUDGET = 1500
# A project can set an editor's settings, so these hold no endpoint, key or command.
_FROM_EDITOR = {
    "language": "language",
    "excerpts": "excerpts",
    "notify": "notify",
    "idleMinutes": "idle_minutes",
}
_INVALID = Phrase("{source} is not valid: {reason}", "{source}无效：{reason}")
_FILE = Phrase("the settings file config.toml", "设置文件 config.toml ")
_ENVIRONMENT = Phrase("a POSTMORTEM_ variable", "POSTMORTEM_ 环境变量")
_EDITOR = Phrase("an editor setting", "编辑器设置")


class ModelSettings(Struct, frozen=True, forbid_unknown_fields=True):
    base_url: str | None = None
    name: str | None = None
    # The name of the environment variable that holds the key.
    api_key_env: str | None = None
    # Which extensions of the protocol the endpoint takes. None tells by its address.
    server: Server | None = None
    review_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 10
    retro_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 120
    # The most that a retrospective's request may hold.
    budget_tokens: Annotated[int, Meta(ge=LEAST_BUDGET)] = 12_000


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    # None follows the locale, or the editor's language.
    language: Language | None = None
    excerpts: bool = True
    notify: Notify = "detected"
    # How long a log must stay unchanged before its open turn counts as dead.
    idle_minutes: Annotated[float, Meta(ge=0)] = IDLE_MINUTES
    model: ModelSettings = field(default_factory=ModelSettings)

    def with_editor(self, options: Mapping[str, Any]) -> "Settings":
        given = {name: options.get(key) for key, name in _FROM_EDITOR.items()}
        chosen = {name: value for name, value in given.items() if value not in (None, "auto")}
        return _checked(msgspec.to_builtins(self) | chosen, _EDITOR)


def settings_file() -> Path:
    return Path(click.get_app_dir("postmortem-lsp"), "config.toml")


def load_settings() -> Settings:
    tree = msgspec.to_builtins(_checked(_read(settings_file()), _FILE))
    tree["model"] |= _variables("POSTMORTEM_MODEL_", ModelSettings.__struct_fields__)
    return _checked(tree | _variables("POSTMORTEM_", tuple(_FROM_EDITOR.values())), _ENVIRONMENT)


def locale_language() -> Language:
    names = ("LC_ALL", "LC_MESSAGES", "LANG")
    return language_of(next(filter(None, map(os.environ.get, names)), ""))


def _variables(prefix: str, names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name in names if (value := os.environ.get(prefix + name.upper()))}


def _read(path: Path) -> object:
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig")) if path.exists() else {}
    except OSError as error:
        raise PostmortemError(_INVALID, {"source": _FILE, "reason": error.strerror}) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise PostmortemError(_INVALID, {"source": _FILE, "reason": str(error)}) from error


def _checked(tree: object, source: Phrase) -> Settings:
    try:
        return msgspec.convert(tree, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise PostmortemError(_INVALID, {"source": source, "reason": str(error)}) from error
