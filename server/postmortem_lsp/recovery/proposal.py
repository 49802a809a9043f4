"""An attempt that is ready to start, and what its user must see first. Changes nothing."""

import os
import re
from pathlib import Path

from msgspec import Struct

from postmortem_lsp.columns import pad
from postmortem_lsp.diagnosis.finding import Report
from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.inert import printable
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs.plan import handoff_of
from postmortem_lsp.outputs.records import Handoff
from postmortem_lsp.outputs.repair import STILL_RUNNING, repair_prompt, repairable
from postmortem_lsp.readers.dsh import layout
from postmortem_lsp.readers.dsh.setup import Sandbox, Setup, narrowest, sandbox_named, setup_of
from postmortem_lsp.recovery import store
from postmortem_lsp.recovery.availability import directory_of, require_runtime
from postmortem_lsp.sessions import Analysis
from postmortem_lsp.sessions.views import prompt_with_context

# DSH writes the model's name into the system prompt, so a name must have no room for a sentence.
_NAME = re.compile(r"(?!.*://)[A-Za-z0-9@~][A-Za-z0-9._:/@+\[\]-]{0,127}")
_TOKEN_LIMITS = range(1, 2**31)

_NO_MODEL = Phrase(
    "the log names no model; paste what `{repair} --with-context` prints into a new session",
    "日志没有记录模型；请把 `{repair} --with-context` 的输出粘贴到新会话中",
)
_ODD_NAME = Phrase(
    "the log's session id, provider, model or model options are not plain values",
    "日志中的会话 ID、服务商、模型或模型选项不是普通的值",
)
_TASK = Phrase("The task, from the user:\n{task}", "用户给出的任务：\n{task}")
_NO_TASK = Phrase(
    "The prompt says what failed, but not what the task was. Give the task with --task TEXT, "
    "or quote it from the log with --with-context.",
    "提示词只说明了失败之处，没有说明任务是什么。请用 --task TEXT 给出任务，"
    "或用 --with-context 从日志中引用。",
)
_DIRECTORY = Phrase("Directory", "目录")
_MODEL = Phrase("Model", "模型")
_PERMISSIONS = Phrase("Permissions", "权限")
_AT_MOST = Phrase("{sandbox} at most", "至多 {sandbox}")
_LABEL_WIDTH = 13


class Proposal(Struct, frozen=True, kw_only=True):
    """What came from the log has been checked, and is plain text in a terminal."""

    handoff: Handoff
    causes: list[str]
    has_task: bool
    directory: Path
    # The old session's id as its log spells it, which the handoff may hold only as a digest.
    parent: str
    provider: str
    model: str
    reasoning_effort: str | None
    max_tokens: int | None
    sandbox: Sandbox
    may_ask: bool
    dsh_home: Path

    def facts(self, language: Language) -> list[str]:
        """Where it will run, on what model and with what rights. Markdown must escape them."""
        options = [
            f"{self.provider} / {self.model}",
            self.reasoning_effort and f"reasoningEffort {self.reasoning_effort}",
            self.max_tokens and f"maxTokens {self.max_tokens}",
        ]
        facts = {
            _DIRECTORY: str(self.directory),
            _MODEL: ", ".join(option for option in options if option),
            _PERMISSIONS: _AT_MOST.say(language, sandbox=self.sandbox),
        }
        return [pad(label.say(language), _LABEL_WIDTH) + fact for label, fact in facts.items()]

    def notice(self, language: Language) -> str | None:
        return None if self.has_task else _NO_TASK.say(language)


def propose(
    analysis: Analysis,
    report: Report,
    language: Language = "en",
    *,
    task: str = "",
    with_context: bool = False,
    command: str = "postmortem {verb}",
) -> Proposal:
    """Raises `PostmortemError` if the turn cannot be tried again from here."""
    require_runtime(analysis.transcript, command)
    from postmortem_lsp.recovery.defaults import saved_defaults

    repairable([report])
    require_stopped(analysis)
    store.require_none_running(report.session.id)
    directory = directory_of(analysis.transcript)
    setup = _checked(setup_of(analysis.transcript.log), command)

    parts = [_TASK.say(language, task=task)] if (task := printable(task).strip()) else []
    if with_context:
        parts.append(prompt_with_context(analysis, report, language))
    else:
        parts.append(repair_prompt(report, language))
    home = layout.home().absolute()
    limits = [setup.sandbox, *saved_defaults(home)]
    limits += map(sandbox_named, filter(None, [os.environ.get("DSH_PERMISSION_MODE")]))
    return Proposal(
        handoff=handoff_of(report, "\n\n".join(parts), language),
        causes=causes_of(report),
        has_task=bool(task) or with_context,
        directory=directory,
        parent=setup.id,
        provider=setup.provider,
        model=setup.model,
        reasoning_effort=setup.reasoning_effort or None,
        max_tokens=setup.max_tokens,
        sandbox=narrowest(*limits),
        may_ask=setup.may_ask,
        dsh_home=home,
    )


def causes_of(report: Report) -> list[str]:
    return list(dict.fromkeys(finding.cause for finding in report.findings))


def require_stopped(analysis: Analysis) -> None:
    """A later turn may be open, and a subagent can outlast the turn that started it."""
    calls = (call for turn in analysis.session.turns for call in turn.calls)
    children = (analysis.child_of(call) for call in calls if call.action == "delegate")
    if any(each.last_report.is_live for each in (analysis, *children) if each):
        raise PostmortemError(STILL_RUNNING)


def _checked(setup: Setup, command: str) -> Setup:
    if not (setup.provider and setup.model):
        raise PostmortemError(_NO_MODEL, {"repair": command.format(verb="repair")})
    names = (setup.id, setup.provider, setup.model, *filter(None, [setup.reasoning_effort]))
    has_sane_limit = setup.max_tokens is None or setup.max_tokens in _TOKEN_LIMITS
    if not (all(map(_NAME.fullmatch, names)) and has_sane_limit):
        raise PostmortemError(_ODD_NAME)
    return setup
