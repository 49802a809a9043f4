"""What well-known programs are for. Only these may be named in a shareable output."""

from typing import Literal

from postmortem_lsp.signals.checks import CHECK_PROGRAMS
from postmortem_lsp.signals.launchers import WRAPPERS, Launch
from postmortem_lsp.signals.signatures import compiled

Role = Literal["setup", "wait", "look", "probe", "lookup", "change", "inline", "install", "run"]
PASSIVE = frozenset(("setup", "wait", "look", "probe", "lookup"))

_BY_ROLE: dict[Role, str] = {
    "setup": """cd pushd popd export set unset source . true : trap shopt umask local read for
        done fi case esac in break continue echo printf clear set-location write-host write-output
        out-null out-string activate activate.ps1 deactivate""",
    "wait": "sleep wait start-sleep watch",
    "look": """cat ls dir head tail wc find fd tree pwd sed awk sort uniq shuf cut tr stat file du
        df env printenv date whoami id uname hostname ps ss netstat jq yq less more nl od xxd bat
        hexdump strings realpath readlink dirname basename column tac rev seq paste comm nproc free
        md5sum sha256sum shasum get-content gc get-childitem gci get-item get-location
        select-object select where-object sort-object measure-object format-table format-list
        journalctl dmesg zcat foreach-object resolve-path convertfrom-json convertto-json
        cloc tokei scc""",
    # These answer "no" with exit status 1.
    "probe": """grep egrep fgrep zgrep rg ag ack test [ [[ diff cmp pgrep pidof lsof pkill killall
        findstr select-string test-path""",
    # These also print a complaint when the answer is "no".
    "lookup": "which type whereis where hash get-command get-process pg_isready",
    "change": """cp mv rm rmdir mkdir touch chmod chown ln tee patch truncate apply_patch
        set-content add-content out-file new-item remove-item copy-item move-item""",
}
_ROLES = {name: role for role, names in _BY_ROLE.items() for name in names.split()}

_GIT_BY_ROLE: dict[Role, str] = {
    "look": """status log show branch remote blame ls-tree describe shortlog reflog rev-list
        ls-remote""",
    "probe": "diff diff-index grep check-ignore merge-base config show-ref",
    "lookup": "rev-parse ls-files cat-file",
}
_GIT_ROLES = {name: role for role, names in _GIT_BY_ROLE.items() for name in names.split()}
ERRAND_PROGRAMS = frozenset((*_ROLES, *(f"git {name}" for name in _GIT_ROLES))) - WRAPPERS

_INSTALLERS = frozenset(
    """pip uv poetry pipenv pdm conda mamba npm pnpm yarn bun cargo go gem bundle composer apt
    apt-get apk dnf yum brew winget choco dotnet""".split()
)
_INSTALLS = frozenset(("install", "i", "add", "ci", "sync", "get", "restore", "update"))
_QUERIES = frozenset(("show", "list", "ls", "outdated", "view", "info", "why", "freeze"))
_OTHERS = frozenset("git gh curl wget ssh docker kubectl python node ruby java tar unzip".split())
_NAMED = frozenset(name for name in _ROLES if name[0].isalpha())
KILLERS = frozenset(("kill", "pkill", "killall", "taskkill", "stop-process"))
_NAMED |= _INSTALLERS | _OTHERS | KILLERS | CHECK_PROGRAMS
_ASKS_ABOUT_ITSELF = frozenset(
    "--version -version --help --dry-run --collect-only --co --markers --fixtures".split()
)
_IN_PLACE = ("-i", "-pi", "-Ei", "--in-place")
_ASKS_IN_SHORT = {"tsc": "-v", "node": "-v", "npm": "-v", "make": "-n", "python": "-V"}
# With one of these subcommands, they print what some other program did.
_REPORTERS = frozenset(("gh", "glab", "docker", "podman", "kubectl"))
_REPORTS = frozenset(("logs", "view", "list", "diff", "ps", "images", "inspect", "describe"))
_DATABASE_CLIENTS = frozenset(("psql", "mysql", "mariadb", "sqlite3", "duckdb"))
_QUERY = r"(?i)\s*(?:(?:select|show|explain|describe) |\\[dl]|\.(?:tables|schema))"


def public_name(program: str) -> str | None:
    return program if program in _NAMED else None


def only_prints(program: str | None) -> bool:
    return _ROLES.get(program or "") in ("look", "probe")


def role_of(launch: Launch, operands: list[str]) -> Role:
    program, arguments = launch.program, launch.arguments
    if launch.is_inline:
        return "inline"
    if not program:
        return "setup"
    if program in ("sed", "perl") and any(word.startswith(_IN_PLACE) for word in arguments):
        return "change"
    if program in _ROLES and (not launch.is_script or program == "activate.ps1"):
        return _ROLES[program]
    if program == "command" and arguments[:1] in (["-v"], ["-V"]):
        return "lookup"
    if _only_asks(program, arguments, operands):
        return "look"
    if program == "manage.py" and operands[:1] == ["shell"]:
        return "inline"
    implied = "install" if program == "yarn" else ""
    return _role_of_subcommand(program, operands[0] if operands else implied)


def _only_asks(program: str, arguments: list[str], operands: list[str]) -> bool:
    if not _ASKS_ABOUT_ITSELF.isdisjoint(arguments) or arguments == ["version"]:
        return True
    if program in _REPORTERS:
        return not _REPORTS.isdisjoint(operands[:2])
    if program in _DATABASE_CLIENTS:
        return any(map(compiled(_QUERY).match, arguments))
    if program == "git" and operands[:1] == ["tag"]:
        return len(operands) == 1 or not {"-l", "--list"}.isdisjoint(arguments)
    return _ASKS_IN_SHORT.get(program) in arguments[:1]


def _role_of_subcommand(program: str, subcommand: str) -> Role:
    if program == "git":
        return _GIT_ROLES.get(subcommand, "run")
    if program in _INSTALLERS and subcommand in _QUERIES:
        return "lookup"
    return "install" if program in _INSTALLERS and subcommand in _INSTALLS else "run"
