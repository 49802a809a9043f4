"""Whether a session can be tried again on this machine. Cheap, and imports no SDK."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from postmortem_lsp.errors import PostmortemError, how_to_install
from postmortem_lsp.language import Phrase
from postmortem_lsp.readers.transcript import Transcript

_MODULES = ("deepseek_harness", "deepseek_harness_runtime", "yaml")
# For each other agent: its name, and the command that opens a fresh session.
_OTHER_AGENTS = {"claude-code": ("Claude Code", "claude"), "codex": ("Codex", "codex")}

_OTHER_AGENT = Phrase(
    "only a DSH session can be started from here; for {agent}, run `{program}` in the project's "
    "directory and paste what `{repair} --with-context` prints as the first message",
    "这里只能启动 DSH 会话；对于 {agent}，请在项目目录中运行 `{program}`，"
    "并把 `{repair} --with-context` 的输出粘贴为第一条消息",
)
_NOT_INSTALLED = Phrase(
    "the DSH runtime is not installed; {install}, "
    "or paste what `{repair} --with-context` prints into a new session",
    "未安装 DSH 运行时；{install}，或把 `{repair} --with-context` 的输出粘贴到新会话中",
)
_NO_DIRECTORY = Phrase(
    "the directory in which the session ran does not exist on this machine",
    "该会话运行时所在的目录在本机上不存在",
)
_ODD_DIRECTORY = Phrase(
    "the log does not name its directory as a plain, absolute, local path",
    "日志给出的目录不是普通的本地绝对路径",
)


def can_recover(transcript: Transcript) -> bool:
    try:
        require_runtime(transcript)
        directory_of(transcript)
    except PostmortemError:
        return False
    return True


def require_runtime(transcript: Transcript, command: str = "postmortem {verb}") -> None:
    repair = command.format(verb="repair")
    if (name := transcript.agent.name) != "dsh":
        agent, program = _OTHER_AGENTS.get(name, (name, name))
        raise PostmortemError(_OTHER_AGENT, {"agent": agent, "program": program, "repair": repair})
    if not all(map(find_spec, _MODULES)):
        raise PostmortemError(_NOT_INSTALLED, {"install": how_to_install("dsh"), "repair": repair})


def directory_of(transcript: Transcript) -> Path:
    """Where the session ran, with links resolved. A terminal shows it as it is."""
    from postmortem_lsp.excerpts.inert import printable

    def is_plain(path: Path) -> bool:
        text = str(path)
        # On Windows, merely looking at a network path sends the user's credentials to its host.
        is_local = path.is_absolute() and not path.drive.startswith("\\\\")
        return is_local and "\n" not in text and printable(text) == text

    named = Path(transcript.directory())
    if not is_plain(named):
        raise PostmortemError(_ODD_DIRECTORY)
    with suppress(OSError):
        if named.is_dir():
            if is_plain(resolved := named.resolve()):
                return resolved
            raise PostmortemError(_ODD_DIRECTORY)
    raise PostmortemError(_NO_DIRECTORY)
