"""The product's own sentences, in each language that it speaks."""

from typing import Literal

from msgspec import Struct

Language = Literal["en", "zh"]


class Phrase(Struct, frozen=True):
    """One sentence in English and Simplified Chinese, with the same `{fields}` in both."""

    en: str
    zh: str

    def say(self, language: Language, /, **fields: object) -> str:
        """A field may itself be a phrase."""
        text = self.zh if language == "zh" else self.en
        if not fields:
            return text
        said = {k: v.say(language) if isinstance(v, Phrase) else v for k, v in fields.items()}
        return text.format(**said)


def language_of(locale: str) -> Language:
    """The language for a locale name such as `zh_CN.UTF-8` or `zh-cn`."""
    return "zh" if locale.lower().startswith("zh") else "en"


def joined(language: Language, *sentences: str) -> str:
    """Chinese puts no space between sentences."""
    return ("" if language == "zh" else " ").join(sentences)
