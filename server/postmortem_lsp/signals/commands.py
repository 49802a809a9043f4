"""What a whole command line sets out to do, and whether its exit status can be believed."""

from collections.abc import Iterator
from typing import Literal

from postmortem_lsp.signals import scripts, shell, statuses
from postmortem_lsp.signals.checks import check_of, formatter_of
from postmortem_lsp.signals.digests import digest, file_of
from postmortem_lsp.signals.launchers import SHELLS, Launch, launch_of
from postmortem_lsp.signals.operands import files_among, operands_of
from postmortem_lsp.signals.programs import PASSIVE, public_name, role_of
from postmortem_lsp.signals.signatures import compiled
from postmortem_lsp.signals.statuses import Part
from postmortem_lsp.trace import Command, Digest

# Among a command's words if its output ends with the exit status that it hides.
PRINTS_STATUS = digest(("$?",))
# Among its words if it tells Git not to run the project's hooks.
SKIPS_HOOKS = digest(("--no-verify",))
# Among its words if it fetches from a server on this machine.
ASKS_LOCALLY = digest(("localhost",))
# Among its words if it runs a script whose name or place says that it is a throwaway.
RUNS_SCRATCH = digest(("scratch",))

_LOCAL_URL = r"(?:https?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)"
# A script that reproduces the fault is no throwaway: it has to pass.
_SCRATCH = r"/tmp/(?!repro)[^/]+$|(?:.*[/\\])?_?(?:debug|scratch|te?mp)(?![a-z])[^/\\]*$"
_FETCHERS = frozenset(("curl", "wget", "invoke-webrequest", "iwr", "invoke-restmethod", "irm"))
_WITH_SUBCOMMANDS = frozenset(("gh", "glab", "docker", "kubectl", "prisma", "aws"))
_SCRIPT_RUNNERS = frozenset(("npm", "pnpm", "yarn", "bun"))
_VERSION_MARKS = str.maketrans("<>!~[;@", "=======")
_DEEPEST_SHELL = 3


def command_of(line: str, directory: str | None = None) -> Command:
    """`directory` is where the call asked to run, if it did."""
    parts = list(_parts(line, directory))
    is_compound = len(parts) > 1
    if is_compound:
        statuses.apply_shell_options(parts)
    active = [part for part in parts if part.role not in PASSIVE]
    checks = tuple(part.check for part in active if part.check)
    writes = [path for part in parts for path in _written_by(part)]
    looks = [part for part in parts if part.role in ("look", "probe", "lookup")]
    own_logs = {path for part in active for path in part.simple.writes}
    reads = [path for part in looks for path in files_among(part.operands, part.launch)]
    aims = [part for part in active if part.role != "change"] or active or looks[:1]
    # A bare `exit 1` is no aim, but leaves the line a failure of its own making.
    named = [part for part in aims if part.launch.program != "exit"] or looks[:1]
    words = [digest(w) for part in (*active, *looks) for w in (part.launch.program, *part.operands)]
    if is_compound and statuses.prints_status(parts):
        words.append(PRINTS_STATUS)
    if "--no-verify" in line:
        words.append(SKIPS_HOOKS)
    words += [mark for part in active if (mark := _mark(part))]
    return Command(
        purpose=_purpose(active, bool(checks), bool(writes)),
        program=public_name(named[-1].launch.program) if len(named) == 1 else None,
        checks=checks,
        goals=tuple(map(_goal, named)),
        words=frozenset(words),
        reads=tuple([file_of(path) for path in reads if path not in own_logs]),
        writes=tuple(map(file_of, writes)),
        formatters=tuple([name for part in active if (name := formatter_of(part.launch))]),
        hides_status=is_compound and statuses.hides_status(parts),
        waits="wait" in [part.role for part in parts],
        probe=statuses.probe_of(parts),
    )


def _mark(part: Part) -> Digest | None:
    launch = part.launch
    if launch.is_script:
        path = part.simple.words[-len(launch.arguments) - 1]
        return RUNS_SCRATCH if compiled(_SCRATCH).match(path[:200]) else None
    is_local = launch.program in _FETCHERS and any(map(_is_local, part.operands))
    return ASKS_LOCALLY if is_local else None


def _is_local(word: str) -> bool:
    return compiled(_LOCAL_URL).match(word) is not None


def _parts(line: str, directory: str | None, depth: int = 0) -> Iterator[Part]:
    is_stashed = is_fed = False
    for simple in shell.split(line):
        launch = launch_of(simple.words)
        if simple.starts_quoted and len(simple.words) == 1 and not launch.is_script:
            launch = Launch("echo", simple.words)  # PowerShell prints a lone string
        inner = _inner_line(simple, launch) if depth < _DEEPEST_SHELL else ""
        if inner and (nested := list(_parts(inner, directory, depth + 1))):
            nested[-1].simple.joint = simple.joint
            yield from nested
            continue
        operands = operands_of(launch)
        role = role_of(launch, operands)
        if launch.program in ("cd", "pushd", "set-location") and operands:
            directory = operands[0]
        if launch.program == "git" and operands[:1] == ["stash"]:
            is_stashed, role = operands[1:2] not in (["pop"], ["apply"]), "setup"
        if is_fed and launch.program in ("tee", "tee-object", "out-file"):
            role = "setup"  # saving a program's output changes nothing in the project
        is_fed = simple.joint == "|" and (is_fed or role not in PASSIVE)
        check = None
        if role == "run":
            folder = file_of(directory).name if directory and directory.strip("./") else None
            check = check_of(launch, folder)
        if check and is_stashed:
            check, role = None, "look"  # it asks how things stood before the agent's changes
        yield Part(simple, launch, operands, role, check)


def _inner_line(simple: shell.Simple, launch: Launch) -> str:
    """The command line inside `bash -c '...'`, `bash <<EOF` or `out=$(...)`."""
    if launch.is_inline and launch.program in SHELLS:
        if not launch.arguments:
            return simple.heredoc
        return launch.arguments[0] if " " in launch.arguments[0] else " ".join(launch.arguments)
    if not launch.program and simple.words:
        return simple.words[-1].partition("=$(")[2].removesuffix(")")
    return ""


def _written_by(part: Part) -> list[str]:
    launch, given = part.launch, part.simple.heredoc
    if part.role == "inline":
        return scripts.written_by_script(given or " ".join(launch.arguments))
    if given and (launch.program in ("patch", "apply_patch") or part.operands[:1] == ["apply"]):
        return [] if "--check" in launch.arguments else scripts.written_by_patch(given)
    if part.role != "change":
        return part.simple.writes if part.role in PASSIVE else []
    files = files_among(part.operands, part.launch)
    # Of a copy, only the destination changes.
    is_copy = part.launch.program in ("cp", "ln", "copy-item")
    return [*part.simple.writes, *(files[-1:] if is_copy else files)]


def _purpose(
    active: list[Part], checks: bool, writes: bool
) -> Literal["look", "change", "inline", "install", "run", "check"]:
    if checks:
        return "check"
    roles = {part.role for part in active}
    for role in ("run", "install", "inline"):
        if role in roles:
            return role
    return "change" if writes or roles else "look"


def _goal(part: Part) -> Digest:
    program, operands = part.launch.program, part.operands
    if part.role == "install":
        names = (name.lstrip("@").translate(_VERSION_MARKS) for name in operands[1:])
        return digest(("install", *sorted(name.partition("=")[0].lower() for name in names)))
    if program in ("venv", "virtualenv") or (program, *operands[:1]) == ("uv", "venv"):
        return digest("venv")
    if program in _SCRIPT_RUNNERS:
        return digest(("script", *[word for word in operands if word != "run"][:1]))
    if program in _FETCHERS:
        url = next((word for word in operands if "://" in word or _is_local(word)), "")
        return digest(("fetch", url.partition("?")[0].rstrip("/").rpartition("/")[2]))
    if part.role == "change":
        return digest((program, *(file_of(path).name for path in operands[-1:])))
    if part.role != "run" and program != "git":
        return digest(program)
    if program == "git" and "--abort" in part.launch.arguments:
        return digest((program, "--abort"))
    if program == "git" and operands[:1] == ["switch"]:
        operands = ["checkout"]
    words = operands[: 2 if program in _WITH_SUBCOMMANDS else 1]
    return digest((program, part.role, *(file_of(word).name for word in words)))
