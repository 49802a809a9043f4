"""Whose exit status becomes that of a command line."""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from postmortem_lsp.signals.launchers import Launch
from postmortem_lsp.signals.programs import PASSIVE, Role
from postmortem_lsp.signals.shell import Simple
from postmortem_lsp.trace import Check

_STATUS_VARIABLES = ("$?", "$lastexitcode")
_CONDITIONS = ("if", "elif", "while", "until", "!")


class Part(Struct, eq=False):
    simple: Simple
    launch: Launch
    operands: list[str]
    role: Role
    check: Check | None
    # Its joint, but "&&" wherever its failure goes on to be that of what follows.
    carries: str = ";"


def apply_shell_options(parts: list[Part]) -> None:
    """Set `carries`, heeding `set -e`, `pipefail` and a following `exit`."""
    errexit = pipefail = False
    before = ";"
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        joint = part.carries = part.simple.joint
        if part.launch.program == "set":
            words = part.launch.arguments
            for word in words:
                if word[:1] in ("-", "+") and "e" in word:
                    errexit = word[0] == "-"
            if "pipefail" in words:
                pipefail = words[0].startswith("-")
        is_tested = before in ("&&", "||") or any(w in _CONDITIONS for w in part.simple.words[:1])
        if following and (
            (joint == "|" and pipefail and following.role != "probe")
            or (joint == ";" and errexit and not is_tested)
            or _exits_with(joint, following)
        ):
            part.carries = "&&"
        before = joint


def _deciding(parts: list[Part]) -> list[Part]:
    """The commands whose failure would become the exit status of the line."""
    deciding = parts[-1:]
    for part in reversed(parts[:-1]):
        if part.carries == "&&":
            deciding.append(part)
        elif part.carries != "|":
            break
    return [part for part in reversed(deciding) if part.carries != "&"]


def hides_status(parts: list[Part]) -> bool:
    hidden = _unheard(parts)
    if not hidden or any(part.check for part in hidden):
        return bool(hidden)
    # Errors in the output prove nothing if the line also prints a file, which may quote them.
    piped = {after for before, after in pairwise(parts) if before.simple.joint == "|"}
    return not any(part.role in ("look", "probe") and part not in piped for part in parts)


def prints_status(parts: list[Part]) -> bool:
    """Whether a line of several parts ends in `; echo $?` for all that matters in it."""
    if parts[-1].role != "setup" or not _names_status(parts[-1]):
        return False
    rest = parts[:-1]
    return rest[-1].simple.joint == ";" and rest[-1].role not in PASSIVE and not _unheard(rest)


def probe_of(parts: list[Part]) -> Literal["never", "if-silent", "unless-complaint", "always"]:
    if not any(map(_asks, parts)):
        return "never"
    deciding = _deciding([part for part in parts if part.launch.program not in ("done", "fi")])
    asks = list(filter(_asks, deciding))
    if not asks:
        return "never"
    if all(part.role in PASSIVE for part in deciding):
        plain = all(part.role in ("lookup", "setup", "look") for part in deciding)
        return "always" if plain and any(p.role == "lookup" for p in asks) else "unless-complaint"
    first = next(part for part in deciding if part.role != "setup")
    return "if-silent" if first is asks[0] else "never"


def _asks(part: Part) -> bool:
    return part.role in ("probe", "lookup") or (part.role == "look" and part.simple.discards_errors)


def _matters(part: Part) -> bool:
    return part.role not in PASSIVE and part.role != "change"


def _unheard(parts: list[Part]) -> list[Part]:
    matter = list(filter(_matters, parts))
    if not matter:
        return []
    heard = set(_deciding(parts))
    # In `python x || python3 x` the second attempt answers for both.
    heard.update(
        first
        for first, second in pairwise(parts)
        if first.carries == "||" and _matters(second) and (second.check or not first.check)
    )
    return [part for part in matter if part not in heard]


def _exits_with(joint: str, following: Part) -> bool:
    if following.launch.program != "exit" or following.operands == ["0"]:
        return False
    return joint == "||" or (joint == ";" and _names_status(following))


def _names_status(part: Part) -> bool:
    return any(word.lower().endswith(_STATUS_VARIABLES) for word in part.operands[-1:])
