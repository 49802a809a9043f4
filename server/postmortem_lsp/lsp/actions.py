"""What can be done with a turn: one table, for code actions, code lenses and links in hovers."""

import hmac
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from lsprotocol import types
from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Phrase, joined
from postmortem_lsp.lsp.case import Case
from postmortem_lsp.lsp.pages import SessionPage
from postmortem_lsp.lsp.protocol import ACTION_COMMAND
from postmortem_lsp.outputs.feedback import feedback_text
from postmortem_lsp.outputs.next_step import first_step
from postmortem_lsp.outputs.plan import handoff_of, plan_of
from postmortem_lsp.outputs.records import to_json
from postmortem_lsp.outputs.repair import repair_prompt
from postmortem_lsp.sessions.views import prompt_with_context

if TYPE_CHECKING:
    from postmortem_lsp.lsp.errands.stage import Errand

COPY = Phrase("Copy {what}", "复制{what}")
OPEN = Phrase("Open {what}", "打开{what}")
SHOW = Phrase("Show {what}", "显示{what}")
# For an action whose `what` is its whole title.
DO = Phrase("{what}", "{what}")

_EXCERPTS = Phrase("excerpts", "日志摘录")
_OUTLINE = Phrase("the steps, without log text,", "不含日志文本的步骤")
_KEY = os.urandom(16)


class Action(Struct, frozen=True, kw_only=True):
    # For one that gives a text, also the name of the temporary file that it opens.
    name: str
    # May name the `{host}` of the user's endpoint, and what of the log is `{sent}` there.
    what: Phrase
    # COPY becomes OPEN in a client without a clipboard command. SHOW gives a message.
    verb: Phrase = COPY
    # Runs on the log's thread, and sends and starts nothing. An errand then runs without the log.
    prepare: "Callable[[Case], str | Errand]"
    applies: Callable[[Case], bool] = lambda case: case.report.can_be_repaired
    quotes_log: bool = False
    # Lenses, hovers and notifications have little room. Only code actions list the others.
    is_prominent: bool = True

    def is_offered(self, case: Case) -> bool:
        return (case.settings.excerpts or not self.quotes_log) and self.applies(case)

    def id_for(self, case: Case, serial: int) -> str:
        """Names the reading, the turn and the action, under a seal that no link can guess.

        An errand's seal breaks if the settings change what its title said it would send, or where.
        """
        named = f"{serial}:{case.report.turn.line}:{self.name}"
        terms = (case.host, case.settings.excerpts) if self.verb is DO else ()
        return f"{named}:{hmac.digest(_KEY, ascii((named, terms)).encode(), 'sha256')[:8].hex()}"


def _handoff(case: Case) -> str:
    prompt = repair_prompt(case.report, case.language)
    return to_json(handoff_of(case.report, prompt, case.language))


def _retrospective(case: Case) -> str:
    from postmortem_lsp.retro.page import retrospective

    return retrospective(case.analysis, case.language, excerpts=case.settings.excerpts)


def _judgement(case: Case) -> "Errand":
    from postmortem_lsp.lsp.errands.consulting import judgement

    return judgement(case)


def _review(case: Case) -> "Errand":
    from postmortem_lsp.lsp.errands.consulting import review

    return review(case)


def _recovery(case: Case, *, with_context: bool = False) -> "Errand":
    from postmortem_lsp.lsp.errands.recovering import Recovery

    return Recovery(case, with_context=with_context)


ACTIONS = (
    Action(
        name="recovery-prompt.md",
        what=Phrase("recovery prompt", "恢复提示词"),
        prepare=lambda case: repair_prompt(case.report, case.language),
    ),
    Action(
        name="recovery-prompt-with-context.md",
        what=Phrase("recovery prompt with context", "带上下文的恢复提示词"),
        prepare=lambda case: prompt_with_context(case.analysis, case.report, case.language),
        quotes_log=True,
    ),
    Action(
        name="next-step",
        what=Phrase("next step", "下一步"),
        verb=SHOW,
        prepare=lambda case: joined(case.language, *first_step(case.report, case.language)),
        applies=lambda case: bool(case.report.findings),
    ),
    Action(
        name="repair-plan.json",
        what=Phrase("repair plan", "修复计划"),
        prepare=lambda case: to_json(plan_of(case.report, case.language)),
    ),
    Action(
        name="handoff.json",
        what=Phrase("handoff", "交接记录"),
        prepare=_handoff,
    ),
    Action(
        name="issue-report.md",
        what=Phrase("issue report", "问题反馈"),
        prepare=lambda case: feedback_text([case.report], case.language),
        # A failure that was missed is a wrong diagnosis too.
        applies=lambda case: True,
    ),
    Action(
        name="retrospective.md",
        what=Phrase("retrospective", "复盘"),
        verb=OPEN,
        prepare=_retrospective,
        applies=lambda case: True,
        is_prominent=False,
    ),
    Action(
        name="judgement",
        what=Phrase(
            "Open retrospective with a model's judgement (sends {sent} to {host})",
            "打开带模型评判的复盘（会把{sent}发送到 {host}）",
        ),
        verb=DO,
        prepare=_judgement,
        applies=lambda case: bool(case.host),
        is_prominent=False,
    ),
    Action(
        name="review",
        what=Phrase(
            "Open a model's review (sends the shareable findings to {host})",
            "打开模型复核（会把可分享的诊断结果发送到 {host}）",
        ),
        verb=DO,
        prepare=_review,
        applies=lambda case: case.can_be_reviewed,
        is_prominent=False,
    ),
    Action(
        name="recovery",
        what=Phrase("Recover in a fresh DSH session", "在新的 DSH 会话中恢复"),
        verb=DO,
        prepare=_recovery,
        applies=lambda case: case.can_be_recovered,
        is_prominent=False,
    ),
    Action(
        name="recovery-with-context",
        what=Phrase(
            "Recover in a fresh DSH session with context", "在新的 DSH 会话中恢复（带上下文）"
        ),
        verb=DO,
        prepare=lambda case: _recovery(case, with_context=True),
        applies=lambda case: case.can_be_recovered,
        quotes_log=True,
        is_prominent=False,
    ),
)


def commands_for(
    page: SessionPage, report: Report, *, prominent_only: bool = True
) -> list[types.Command]:
    """The only argument of each is its id."""
    editor, commands = page.editor, []
    case = Case(page.analysis, report, editor)
    sent = _EXCERPTS if case.settings.excerpts else _OUTLINE
    for action in ACTIONS:
        if (action.is_prominent or not prominent_only) and action.is_offered(case):
            verb, command = action.verb, ACTION_COMMAND
            if verb is COPY and editor.abilities.clipboard_command:
                command = editor.abilities.clipboard_command
            elif verb is COPY:
                verb = OPEN
            what = action.what.say(case.language, host=case.host, sent=sent)
            title, action_id = verb.say(case.language, what=what), action.id_for(case, page.serial)
            commands.append(types.Command(title=title, command=command, arguments=[action_id]))
    return commands
