"""The options that commands share, gathered into one argument."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from msgspec import Struct, structs

from postmortem_lsp.language import Language
from postmortem_lsp.settings import Settings, load_settings, locale_language

# Where in the context's object `main` finds the language for an error.
LANGUAGE_KEY = "language"

Handler = Callable[..., int | None]


class Preferences(Struct, frozen=True):
    settings: Settings
    language: Language


def with_preferences(handler: Handler) -> Handler:
    """Adds `--lang` and `--no-excerpts`, and passes `Preferences` as the first argument."""

    @click.option("--lang", type=click.Choice(["en", "zh"]), help="English or Chinese output.")
    @click.option("--no-excerpts", is_flag=True, help="Show no text from the log at all.")
    @wraps(handler)
    def command(lang: Language | None, no_excerpts: bool, **others: Any) -> int | None:
        settings = load_settings()
        if no_excerpts:
            settings = structs.replace(settings, excerpts=False)
        language = lang or settings.language or locale_language()
        click.get_current_context().obj[LANGUAGE_KEY] = language
        return handler(Preferences(settings, language), **others)

    return command
