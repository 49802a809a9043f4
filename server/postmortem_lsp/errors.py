"""The one error that users see."""

from postmortem_lsp.language import Language, Phrase


def how_to_install(extra: str) -> Phrase:
    command = f'`pip install ".[{extra}]"`'
    return Phrase(
        f"run {command} in a clone of postmortem-lsp",
        f"请在 postmortem-lsp 的克隆目录中运行 {command}",
    )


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
