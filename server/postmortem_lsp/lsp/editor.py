"""What the client can do, and what its user wants."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field, structs

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.timeline import SUBJECT_WIDTH
from postmortem_lsp.language import Language, Phrase, language_of
from postmortem_lsp.settings import Settings, load_settings, locale_language

_BAD_OPTIONS = Phrase(
    "the client's initializationOptions are not valid: {reason}",
    "客户端的 initializationOptions 无效：{reason}",
)


class Abilities(Struct, frozen=True, rename="camel"):
    """As declared in `initializationOptions`."""

    clipboard_command: Annotated[str, Meta(pattern=r"^[\w.-]+$")] | None = None
    command_links: bool = False
    # Its hovers are small, and start with the diagnostics under the pointer.
    compact_hovers: bool = False
    # Whether it opens documents in our scheme.
    timelines: bool = False
    turn_ended_notification: bool = False
    subject_width: Annotated[int, Meta(ge=16, le=200)] = SUBJECT_WIDTH


class Editor(Struct, frozen=True):
    """Frozen, so that work on another thread sees one state from start to end."""

    abilities: Abilities = field(default_factory=Abilities)
    settings: Settings = field(default_factory=Settings)
    locale: str | None = None
    encoding: str = "utf-16"

    @property
    def language(self) -> Language:
        if self.settings.language:
            return self.settings.language
        return language_of(self.locale) if self.locale else locale_language()

    def declaring(self, options: Mapping[str, Any]) -> "Editor":
        try:
            return structs.replace(self, abilities=msgspec.convert(options, Abilities))
        except msgspec.ValidationError as error:
            raise PostmortemError(_BAD_OPTIONS, {"reason": str(error)}) from error

    def with_timelines(self) -> "Editor":
        return structs.replace(self, abilities=structs.replace(self.abilities, timelines=True))

    def configured(self, options: Mapping[str, Any]) -> tuple["Editor", list[PostmortemError]]:
        """With the user's settings, and the editor's on top. A bad value spoils no other."""
        errors = []
        try:
            settings = load_settings()
        except PostmortemError as error:
            # The file that cannot be read may be the one that turns excerpts off.
            settings, errors = Settings(excerpts=False), [error]
        for key, value in options.items():
            try:
                settings = settings.with_editor({key: value})
            except PostmortemError as error:
                errors.append(error)
        return structs.replace(self, settings=settings), errors
