"""The one error that users see."""

from postmortem_lsp.language import Language, Phrase


class PostmortemError(Exception):
    """A request that cannot be met. Its message is one line, free of log text and paths."""

    def __init__(self, phrase: Phrase, fields: dict[str, object] | None = None) -> None:
        super().__init__(phrase, fields)
        self.phrase = phrase
        self.fields = fields or {}

    def say(self, language: Language) -> str:
        return self.phrase.say(language, **self.fields)

    def __str__(self) -> str:
        return self.say("en")
