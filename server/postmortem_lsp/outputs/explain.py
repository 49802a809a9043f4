"""A cause's page in Markdown, as `explain` prints it and the manual lists it."""

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.diagnosis.causes.cause import Cause, Fixer
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.titles import general_title

FIXERS: dict[Fixer, Phrase] = {
    "agent": Phrase("the agent", "智能体"),
    "user": Phrase("you", "你"),
    "provider": Phrase("the model provider", "模型服务商"),
}
_PAGE = Phrase(
    """## {name}

{title}. {meaning}

- What to do: {advice}
- How to tell: {verification}
- Who can fix it: {fixer}. Code: {codes}. Plan kind: `{kind}`.""",
    """## {name}

{title}。{meaning}

- 怎么办：{advice}
- 如何确认：{verification}
- 谁能解决：{fixer}。代码：{codes}。计划类型：`{kind}`。""",
)
_VARIANT_OF = Phrase("- Reported as a variant of `{name}`.", "- 作为 `{name}` 的细分原因报告。")
_VARIANTS = Phrase("- Variants: {names}.", "- 细分原因：{names}。")


def page_of(cause: Cause, language: Language) -> str:
    lines = [
        _PAGE.say(
            language,
            name=cause.name,
            title=general_title(cause, language),
            meaning=cause.meaning,
            advice=cause.advice,
            verification=cause.verification,
            fixer=FIXERS[cause.fixer],
            codes=", ".join(f"`{code}`" for code in cause.codes),
            kind=cause.kind,
        )
    ]
    if cause.refines:
        lines.append(_VARIANT_OF.say(language, name=cause.refines))
    if variants := [f"`{other.name}`" for other in CAUSES.values() if other.refines == cause.name]:
        lines.append(_VARIANTS.say(language, names=", ".join(variants)))
    return "\n".join(lines)
