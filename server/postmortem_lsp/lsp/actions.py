"""What can be done with a turn: one table, for code actions, code lenses and links in hovers."""

from collections.abc import Callable

from lsprotocol import types
from msgspec import Struct

from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.lsp.editor import Editor
from postmortem_lsp.lsp.pages import SessionPage
from postmortem_lsp.lsp.protocol import ACTION_COMMAND
from postmortem_lsp.outputs.feedback import feedback_text
from postmortem_lsp.outputs.next_step import first_step
from postmortem_lsp.outputs.plan import handoff_of, plan_of
from postmortem_lsp.outputs.records import to_json
from postmortem_lsp.outputs.repair import repair_prompt
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.sessions.views import prompt_with_context

COPY = Phrase("Copy {what}", "复制{what}")
OPEN = Phrase("Open {what}", "打开{what}")
SHOW = Phrase("Show {what}", "显示{what}")


class Case(Struct, frozen=True):
    analysis: Analysis
    report: Report
    language: Language


class Action(Struct, frozen=True, kw_only=True):
    # Also the name of the temporary file that it opens.
    name: str
    what: Phrase
    # COPY becomes OPEN in a client without a clipboard command. SHOW gives a message.
    verb: Phrase = COPY
    text: Callable[[Case], str]
    applies: Callable[[Report], bool] = lambda report: report.can_be_repaired
    quotes_log: bool = False

    def is_offered(self, report: Report, editor: Editor) -> bool:
        return self.applies(report) and (editor.settings.excerpts or not self.quotes_log)


def _handoff(case: Case) -> str:
    prompt = repair_prompt(case.report, case.language)
    return to_json(handoff_of(case.report, prompt, case.language))


ACTIONS = (
    Action(
        name="recovery-prompt.md",
        what=Phrase("recovery prompt", "恢复提示词"),
        text=lambda case: repair_prompt(case.report, case.language),
    ),
    Action(
        name="recovery-prompt-with-context.md",
        what=Phrase("recovery prompt with context", "带上下文的恢复提示词"),
        text=lambda case: prompt_with_context(case.analysis, case.report, case.language),
        quotes_log=True,
    ),
    Action(
        name="next-step",
        what=Phrase("next step", "下一步"),
        verb=SHOW,
        text=lambda case: " ".join(first_step(case.report, case.language)),
        applies=lambda report: bool(report.findings),
    ),
    Action(
        name="repair-plan.json",
        what=Phrase("repair plan", "修复计划"),
        text=lambda case: to_json(plan_of(case.report, case.language)),
    ),
    Action(
        name="handoff.json",
        what=Phrase("handoff", "交接记录"),
        text=_handoff,
    ),
    Action(
        name="issue-report.md",
        what=Phrase("issue report", "问题反馈"),
        text=lambda case: feedback_text([case.report], case.language),
        # A failure that was missed is a wrong diagnosis too.
        applies=lambda report: True,
    ),
)


def commands_for(page: SessionPage, report: Report) -> list[types.Command]:
    """The only argument of each is an id: of the reading, the turn and the action."""
    editor, commands = page.editor, []
    for action in ACTIONS:
        if action.is_offered(report, editor):
            verb, command = action.verb, ACTION_COMMAND
            if verb is COPY and editor.abilities.clipboard_command:
                command = editor.abilities.clipboard_command
            elif verb is COPY:
                verb = OPEN
            title = verb.say(editor.language, what=action.what)
            action_id = f"{page.serial}:{report.turn.line}:{action.name}"
            commands.append(types.Command(title=title, command=command, arguments=[action_id]))
    return commands
