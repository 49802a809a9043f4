"""URIs, and the log and view that each stands for. Clients spell one URI in many ways."""

import re
from pathlib import Path, PurePath, PureWindowsPath
from typing import Literal, NamedTuple, TypeVar
from urllib.parse import unquote

SCHEME = "postmortem"

_URI = re.compile(r"([\w+.-]+):(?://([^/]*))?(/.*)", re.DOTALL)
_VIEW = re.compile(r"(.+?)\.(?:(problems\.)?timeline|([0-9]{1,9})-([0-9]{1,9})\.result)", re.DOTALL)
_Path = TypeVar("_Path", bound=PurePath)


class View(NamedTuple):
    # `text` is the log itself, as an editor's buffer holds it.
    kind: Literal["timeline", "problems", "result", "text"]
    # For a result, where its call is in the log.
    line: int = 0
    part: int = 0

    @property
    def suffix(self) -> str:
        if self.kind == "result":
            return f".{self.line}-{self.part}.result"
        return ".problems.timeline" if self.kind == "problems" else ".timeline"


TIMELINE, PROBLEMS, TEXT = View("timeline"), View("problems"), View("text")


class Address(NamedTuple):
    log: Path
    view: View


def address_of(uri: str) -> Address | None:
    """Of a file, or of a document in our scheme."""
    scheme = uri.partition(":")[0].lower()
    if scheme == "file":
        path = path_of(uri, Path)
        return Address(path, TEXT) if path else None
    if scheme != SCHEME or not (named := _VIEW.fullmatch(uri)):
        return None
    view = PROBLEMS if named[2] else TIMELINE
    if named[3]:
        view = View("result", int(named[3]), int(named[4]))
    path = path_of(named[1], Path)
    return Address(path, view) if path else None


def path_of(uri: str, flavour: type[_Path]) -> _Path | None:
    """Some clients escape nothing, so `?` and `#` are part of the path."""
    if not (parts := _URI.fullmatch(uri)):
        return None
    host, path = parts[2], unquote(parts[3], errors="surrogateescape")
    if not issubclass(type(flavour()), PureWindowsPath):
        return flavour(path)
    if host and host != "localhost":
        return flavour(f"//{unquote(host)}{path}")
    return flavour(path[1:] if re.match(r"/[A-Za-z]:", path) else path)


def uri_of(log: PurePath, view: View = TIMELINE) -> str:
    return SCHEME + log.as_uri().removeprefix("file") + view.suffix
