"""A fresh session for a failed turn: show it, ask, run it, and say how it went."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from lsprotocol import types

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.inert import markdown_block
from postmortem_lsp.excerpts.timeline import Row
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.lsp.addresses import TIMELINE, Address
from postmortem_lsp.lsp.case import Case
from postmortem_lsp.lsp.errands.stage import Stage
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.recovery.proposal import Proposal, propose, require_stopped
from postmortem_lsp.recovery.status import Status
from postmortem_lsp.recovery.text import cause_lines, headline
from postmortem_lsp.sessions import Analysis

if TYPE_CHECKING:
    from postmortem_lsp.recovery.attempt import Attempt

# Editors obey modelines in the first and last five lines of a file, so those are our own.
_PREVIEW = Phrase(
    "# Recover turn {turn} in a fresh DSH session\n\n## Where and how it runs\n\n{facts}\n\n"
    "## Its only message\n\n{prompt}\n\n## Before you answer\n\n{advice}\n"
    "Editing this file changes nothing.",
    "# 在新的 DSH 会话中恢复第 {turn} 轮\n\n## 运行位置和方式\n\n{facts}\n\n"
    "## 它收到的唯一消息\n\n{prompt}\n\n## 回答之前\n\n{advice}\n编辑此文件不会有任何效果。",
)
_QUOTES = Phrase(
    "The message quotes the log. If that is a stranger's, read all of it.",
    "这条消息引用了日志。如果日志来自他人，请通读全文。",
)
_NO_TASK = Phrase(
    'The message does not say what the task was. The action "with context" adds that.',
    "这条消息没有说明任务是什么。“带上下文”的操作会加上它。",
)
_QUESTION = Phrase(
    "Start a new DSH session for turn {turn}, {context}, as recovery.md shows?",
    "是否按 recovery.md 所示，为第 {turn} 轮启动新的 DSH 会话（{context}）？",
)
_WITH, _WITHOUT = Phrase("with context", "带上下文"), Phrase("without context", "不带上下文")
_START, _CANCEL = Phrase("Start", "启动"), Phrase("Cancel", "取消")
_OPEN, _CLOSE = Phrase("Open its timeline", "打开其时间线"), Phrase("Close", "关闭")
_RECOVERING = Phrase("Recovering", "正在恢复")
_STARTING, _STOPPING = Phrase("starting DSH", "正在启动 DSH"), Phrase("stopping", "正在停止")
_NOT_STARTED = Phrase("Nothing was started.", "没有启动任何会话。")
_UNSEEN = Phrase(
    "nothing was started: the editor could not show the prompt; use `postmortem recover`",
    "没有启动任何会话：编辑器无法显示提示词；请使用 `postmortem recover`",
)
_ALREADY = Phrase("an attempt on this session has already been started", "此会话的一次尝试已经启动")


class _Claim:
    """Shared by the open questions about one session. The first yes takes it."""

    is_taken = False


_claims: WeakValueDictionary[str, _Claim] = WeakValueDictionary()


class Recovery:
    """An errand. It outlives the log's document, which the preview may well replace."""

    def __init__(self, case: Case, *, with_context: bool) -> None:
        self._language, self._settings = case.language, case.settings
        self._log = case.analysis.path
        self._proposal = propose(
            case.analysis, case.report, case.language, with_context=with_context
        )
        self._latest = _STARTING.say(case.language)

    async def __call__(self, stage: Stage) -> None:
        claim = _claims.setdefault(self._proposal.parent, _Claim())
        if not claim.is_taken and not await self._is_wanted(stage):
            return
        if claim.is_taken:
            raise PostmortemError(_ALREADY)
        claim.is_taken = True
        try:
            attempt = await asyncio.to_thread(self._attempt)
            status = await self._run(stage, attempt)
        finally:
            del _claims[self._proposal.parent]
        if status and attempt.log:
            await self._conclude(stage, status, attempt.log)
        else:
            stage.connection.tell(_NOT_STARTED.say(self._language))

    async def _is_wanted(self, stage: Stage) -> bool:
        proposal, language = self._proposal, self._language
        if not await stage.show_text("recovery.md", _preview(proposal, language)):
            raise PostmortemError(_UNSEEN)
        context = _WITH if proposal.has_task else _WITHOUT
        question = _QUESTION.say(language, turn=proposal.handoff.source_turn, context=context)
        yes, no = _START.say(language), _CANCEL.say(language)
        return await stage.agrees(question, yes, no, types.MessageType.Warning)

    def _attempt(self) -> "Attempt":
        from postmortem_lsp.recovery.attempt import Attempt

        # The agent may have gone on while the question was open, or since a buffer was loaded.
        now = None
        with suppress(PostmortemError):
            now = Analysis(Transcript(self._log), idle_minutes=self._settings.idle_minutes)
        if now:
            require_stopped(now)
        # Its rows go into the progress, of whose text editors make links.
        return Attempt(self._proposal, self._language, excerpts=False)

    async def _run(self, stage: Stage, attempt: "Attempt") -> Status | None:
        from postmortem_lsp.recovery.runtime import StartError

        def note(row: Row) -> None:
            self._latest = " ".join(row.text.split())

        def describe() -> str:
            return _STOPPING.say(self._language) if attempt.is_stopped else self._latest

        try:
            return await stage.see_through(
                _RECOVERING, describe, lambda: attempt.run(note), attempt.stop
            )
        except StartError as error:
            if self._settings.excerpts:
                await stage.show_text("dsh-error.txt", error.excerpt)
            raise

    async def _conclude(self, stage: Stage, status: Status, log: Path) -> None:
        language = self._language
        causes = "; ".join(cause_lines(status, language))
        message = f"{headline(status, language)} {causes}".rstrip()
        kind = types.MessageType.Info if status.went_well else types.MessageType.Warning
        if await stage.agrees(message, _OPEN.say(language), _CLOSE.say(language), kind):
            await stage.show(await stage.documents.uri_for(Address(log, TIMELINE)))


def _preview(proposal: Proposal, language: Language) -> str:
    return _PREVIEW.say(
        language,
        turn=proposal.handoff.source_turn,
        facts=markdown_block("\n".join(proposal.facts(language))),
        prompt=markdown_block(proposal.handoff.prompt),
        advice=_QUOTES if proposal.has_task else _NO_TASK,
    )
