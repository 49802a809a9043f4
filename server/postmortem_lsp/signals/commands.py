"""What a whole command line sets out to do, and whether its exit status can be believed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from postmortem_lsp.signals import shell
from postmortem_lsp.signals.checks import check_of
from postmortem_lsp.signals.digests import digest, file_of
from postmortem_lsp.signals.launchers import SHELLS, Launch, launch_of
from postmortem_lsp.signals.programs import Role, operands_of, public_name, role_of
from postmortem_lsp.trace import Check, Command, Digest

_PASSIVE = frozenset(("setup", "wait", "look", "probe", "lookup"))
_FETCHERS = frozenset(("curl", "wget", "invoke-webrequest", "iwr", "invoke-restmethod", "irm"))
_WITH_SUBCOMMANDS = frozenset(("gh", "docker", "kubectl", "npm", "pnpm", "yarn"))
_MOST_OPERANDS = 16
_DEEPEST_SHELL = 3


class _Part(Struct):
    simple: shell.Simple
    launch: Launch
    operands: list[str]
    role: Role
    check: Check | None


def command_of(line: str, directory: str | None = None) -> Command:
    """`directory` is where the call asked to run, if it did."""
    parts = list(_parts(line, directory))
    active = [part for part in parts if part.role not in _PASSIVE]
    checks = tuple(part.check for part in active if part.check)
    writes = [path for part in parts for path in _written_by(part)]
    looks = [part for part in parts if part.role in ("look", "probe", "lookup")]
    deciding = _deciding(parts)
    aims = [part for part in active if part.role != "change"] or active or looks[:1]
    # A bare `exit 1` is no aim, but leaves the line a failure of its own making.
    named = [part for part in aims if part.launch.program != "exit"] or looks[:1]
    return Command(
        purpose=_purpose(active, bool(checks), bool(writes)),
        program=public_name(named[-1].launch.program) if len(named) == 1 else None,
        checks=checks,
        goals=tuple(map(_goal, named)),
        words=frozenset(
            digest(word)
            for part in (*active, *looks)
            for word in (part.launch.program, *part.operands)
        ),
        reads=tuple(file_of(path) for part in looks for path in part.operands),
        writes=tuple(map(file_of, writes)),
        hides_status=_hides_status(parts, active, deciding),
        waits=any(part.role == "wait" for part in parts),
        probe=_probe(deciding),
    )


def _parts(line: str, directory: str | None, depth: int = 0) -> Iterator[_Part]:
    is_stashed = False
    for simple in shell.split(line):
        launch = launch_of(simple.words)
        if launch.is_inline and launch.program in SHELLS and launch.arguments:
            inner = (
                launch.arguments[0] if " " in launch.arguments[0] else " ".join(launch.arguments)
            )
            nested = list(_parts(inner, directory, depth + 1)) if depth < _DEEPEST_SHELL else []
            if nested:
                nested[-1].simple.joint = simple.joint
                yield from nested
                continue
        operands = operands_of(launch)[:_MOST_OPERANDS]
        role = role_of(launch, operands)
        if launch.program in ("cd", "pushd", "set-location") and operands:
            directory = operands[0]
        if launch.program == "git" and operands[:1] == ["stash"]:
            is_stashed, role = operands[1:2] not in (["pop"], ["apply"]), "setup"
        folder = file_of(directory).name if directory and directory.strip("./") else None
        check = check_of(launch, folder) if role == "run" else None
        if check and is_stashed:
            check, role = None, "look"  # it asks how things stood before the agent's changes
        yield _Part(simple, launch, operands, role, check)


def _written_by(part: _Part) -> list[str]:
    if part.role != "change":
        return part.simple.writes if part.role in _PASSIVE else []
    # Of a copy, only the destination changes.
    operands = part.operands[-1:] if part.launch.program in ("cp", "ln") else part.operands
    return [*part.simple.writes, *operands]


def _purpose(
    active: list[_Part], checks: bool, writes: bool
) -> Literal["look", "change", "inline", "install", "run", "check"]:
    if checks:
        return "check"
    roles = {part.role for part in active}
    for role in ("run", "install", "inline"):
        if role in roles:
            return role
    return "change" if writes or roles else "look"


def _goal(part: _Part) -> Digest:
    program, operands = part.launch.program, part.operands
    if part.role == "install":
        packages = (name.replace("@", "=").partition("=")[0].lower() for name in operands[1:])
        return digest(("install", *sorted(packages)))
    if program in _FETCHERS:
        url = next((word for word in operands if "://" in word), "")
        return digest(("fetch", url.partition("?")[0].rstrip("/").rpartition("/")[2]))
    if part.role == "change":
        return digest((program, *(file_of(path).name for path in operands[-1:])))
    if part.role != "run" and program != "git":
        return digest(program)
    words = operands[: 2 if program in _WITH_SUBCOMMANDS else 1]
    return digest((program, *(file_of(word).name for word in words)))


def _deciding(parts: list[_Part]) -> list[_Part]:
    """The commands whose failure would become the exit status of the line."""
    deciding = parts[-1:]
    for part in reversed(parts[:-1]):
        if part.simple.joint == "&&":
            deciding.append(part)
        elif part.simple.joint != "|":
            break
    return [part for part in reversed(deciding) if part.simple.joint != "&"]


def _hides_status(parts: list[_Part], active: list[_Part], deciding: list[_Part]) -> bool:
    heard = set(map(id, deciding))
    hidden = [part for part in active if id(part) not in heard and part.role != "change"]
    if any(part.check for part in hidden):
        return True
    # Errors in the output prove nothing if the line also prints a file, which may quote them.
    piped = {id(after) for before, after in pairwise(parts) if before.simple.joint == "|"}
    prints_file = any(part.role in ("look", "probe") and id(part) not in piped for part in parts)
    return bool(hidden) and not prints_file


def _probe(deciding: list[_Part]) -> Literal["never", "if-silent", "unless-complaint", "always"]:
    asks = [
        part
        for part in deciding
        if part.role in ("probe", "lookup") or (part.role == "look" and part.simple.discards_errors)
    ]
    if not asks:
        return "never"
    if all(part.role in _PASSIVE for part in deciding):
        plain = all(part.role in ("lookup", "setup", "look") for part in deciding)
        return "always" if plain and any(p.role == "lookup" for p in asks) else "unless-complaint"
    first = next(part for part in deciding if part.role != "setup")
    return "if-silent" if first is asks[0] else "never"
