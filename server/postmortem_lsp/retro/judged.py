"""The model's part of the page, kept apart from what the log itself supports."""

from collections.abc import Iterator

from postmortem_lsp.excerpts.inert import markdown_code
from postmortem_lsp.language import Phrase
from postmortem_lsp.model.endpoint import Endpoint, host_of
from postmortem_lsp.model.prose import markdown_prose
from postmortem_lsp.retro.decisions import DECISION, VERDICTS, WHY
from postmortem_lsp.retro.digest import Digest
from postmortem_lsp.retro.judgement import Item, Judgement
from postmortem_lsp.retro.pitfalls import LESSON
from postmortem_lsp.retro.practices import WHEN
from postmortem_lsp.retro.statements import Joined, Statement, cited, counted, section

_TITLES = {
    "summary": Phrase("Summary (model)", "总结（模型）"),
    "decisions": Phrase("Decision points (model)", "决策点（模型）"),
    "pitfalls": Phrase("Pitfalls (model)", "踩过的坑（模型）"),
    "practices": Phrase("Practices (model)", "可复用的做法（模型）"),
}
_SOURCE = Phrase(
    "This section was written by {model} at {host}. The steps that it cites exist; what it says "
    "of them is unchecked.",
    "本节由 {host} 上的 {model} 撰写。它引用的步骤确实存在，但它的说法未经核实。",
)
_WHOLE = Phrase(
    "The request lists all {all_events} events, within a budget of {budget} tokens.",
    "请求列出了全部 {all_events} 个事件，未超出 {budget} token 的预算。",
)
_PARTIAL = Phrase(
    "To fit {budget} tokens, the request lists {events} of {all_events} events, from {turns} of "
    "{all_turns} turns across the session: failures and their fixes first, routine steps last.",
    "为控制在 {budget} token 以内，请求只列出 {all_events} 个事件中的 {events} 个，取自整个会话 "
    "{all_turns} 轮中的 {turns} 轮：失败及其修复优先，常规步骤最后。",
)
_EXCERPTS = Phrase(
    "Its excerpts are masked and cut short, and it leaves out reasoning and successful output.",
    "其中的摘录经过脱敏和截短，不含推理过程和成功调用的输出。",
)
_NO_EXCERPTS = Phrase("It holds no text from the log.", "其中不含任何日志原文。")
_DROPPED = (
    Phrase(
        "1 item was dropped: it cited no step that was sent, or was malformed or surplus.",
        "有 1 项被丢弃：引用了未发送的步骤、格式不符或属于多余内容。",
    ),
    Phrase(
        "{count} items were dropped: they cited no step that was sent, or were malformed or "
        "surplus.",
        "有 {count} 项被丢弃：引用了未发送的步骤、格式不符或属于多余内容。",
    ),
)
_SPACE = Phrase(" ", "")
_CITED = Phrase("- {text} ({place})", "- {text}（{place}）")


def coverage(digest: Digest, budget: int, *, excerpts: bool) -> Joined:
    """What a request holds, and what it leaves out."""
    names = ("events", "all_events", "turns", "all_turns")
    counts = {name: f"{getattr(digest, name):,}" for name in names}
    phrase = _PARTIAL if digest.events < digest.all_events else _WHOLE
    size = Statement(phrase, budget=f"{budget:,}", **counts)
    return Joined([size, _EXCERPTS if excerpts else _NO_EXCERPTS], _SPACE)


def judged(judgement: Judgement, endpoint: Endpoint, covered: Joined) -> Iterator[object]:
    model, host = map(markdown_code, (endpoint.model, host_of(endpoint.base_url)))
    dropped = [counted(_DROPPED, judgement.dropped)] * bool(judgement.dropped)
    yield Joined([Statement(_SOURCE, model=model, host=host), covered, *dropped], _SPACE)
    for key, items in judgement.items.items():
        yield from section(_TITLES[key], [line for item in items for line in _lines(item)], 3)


def _lines(item: Item) -> Iterator[Statement]:
    texts = {name: markdown_prose(text) for name, text in item.texts.items()}
    place = cited(item.places)
    if "verdict" in texts:
        verdict = VERDICTS[texts["verdict"]]
        yield Statement(DECISION, verdict=verdict, choice=texts["choice"], place=place)
    else:
        yield Statement(_CITED, text=next(iter(texts.values())), place=place)
    for name, phrase in (("why", WHY), ("lesson", LESSON), ("when", WHEN)):
        if name in texts:
            yield Statement(phrase, **{name: texts[name]})
