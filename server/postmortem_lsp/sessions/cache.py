"""The readings of the last scan, kept for as long as all that they rest on is unchanged.

Each set of scanned places has one file, which is replaced whole. So two scans can share it, and
the text of a deleted log does not outlast the next scan.
"""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from postmortem_lsp import __version__
from postmortem_lsp.logs import files
from postmortem_lsp.readers import agents
from postmortem_lsp.sessions.discovery import Found
from postmortem_lsp.sessions.summarising import Reading, key_of

# By the key of its path: a log's reading, and the key of the circumstances in which it holds.
_Entries = dict[bytes, tuple[Reading, bytes]]

_UNUSED_SECONDS = 30 * 24 * 3600


class Cache:
    """`logs` must have been stamped before any of them is read."""

    def __init__(self, places: list[Path], logs: list[Found], idle_minutes: float) -> None:
        scope = sorted(map(str, places or (agent.root() for agent in agents())))
        self._file = platformdirs.user_cache_path("postmortem-lsp", appauthor=False) / (
            f"scan-{key_of(repr(scope)).hex()}"
        )
        self._code = _code_key()
        self._keys = {found.path: key_of(found.path) for found in logs}
        self._stamps = {self._keys[found.path]: found.stamp for found in logs}
        self._idle_since = time.time() - 60 * idle_minutes
        self._stored = self._load()
        self._current: _Entries = {}

    def get(self, found: Found, *, excerpts: bool) -> Reading | None:
        key = self._keys[found.path]
        if entry := self._stored.get(key):
            reading, circumstances = entry
            suffices = reading.has_excerpts or not excerpts
            if suffices and circumstances == self._circumstances(found, reading):
                self._current[key] = entry
                return reading
        return None

    def put(self, found: Found, reading: Reading) -> None:
        if reading.can_be_kept and (circumstances := self._circumstances(found, reading)):
            self._current[self._keys[found.path]] = reading, circumstances

    def save(self) -> None:
        if self._current == self._stored:
            return
        import tempfile

        content = msgspec.msgpack.encode(self._current, enc_hook=str)
        folder = self._file.parent
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            handle, draft = tempfile.mkstemp(prefix="scan-", dir=folder)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(self._seal(content) + content)
                Path(draft).replace(self._file)
            finally:
                Path(draft).unlink(missing_ok=True)
            for other in folder.glob("scan-*"):
                if files.modified(other) < time.time() - _UNUSED_SECONDS:
                    other.unlink()

    def _load(self) -> _Entries:
        with suppress(OSError, msgspec.DecodeError):
            data = self._file.read_bytes()
            content = data[len(self._code) + 4 :]
            if data.startswith(self._seal(content)):
                # A stored summary has no path.
                none = Path()
                return msgspec.msgpack.decode(content, type=_Entries, dec_hook=lambda *_: none)
        return {}

    def _seal(self, content: bytes) -> bytes:
        return self._code + zlib.crc32(content).to_bytes(4)

    def _circumstances(self, found: Found, reading: Reading) -> bytes | None:
        """None if the reading rests on a log that this scan does not see."""
        own = [self._keys[found.path], *reading.children]
        stamps = [self._stamps.get(key) for key in own + self._possible_children(found, reading)]
        if None in stamps:
            return None
        timed = stamps[: len(own)] if reading.can_expire else []
        are_live = [stamp.modified > self._idle_since for stamp in timed if stamp]
        return key_of(msgspec.json.encode([stamps, are_live]).decode())

    def _possible_children(self, found: Found, reading: Reading) -> list[bytes]:
        """The logs among which a missing subagent's would turn up."""
        if not reading.missing or not reading.summary:
            return []
        agent = next(agent for agent in agents() if agent.name == reading.summary.agent)
        logs = (
            log for child in reading.missing for log in agent.child_logs(Path(found.path), child)
        )
        return sorted({self._keys.get(str(log), b"") for log in logs})


def _code_key() -> bytes:
    """Changes with the version, and with any edit to an installed copy."""
    stamps = [
        (name, (status := Path(folder, name).stat()).st_size, status.st_mtime_ns)
        for folder, _, names in os.walk(Path(__file__).parents[1])
        for name in names
        if name.endswith(".py")
    ]
    return key_of(repr([__version__, sorted(stamps)]))
