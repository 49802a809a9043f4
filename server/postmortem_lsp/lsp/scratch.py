"""Private temporary files, for editors that have neither our clipboard command nor our scheme."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

_CANNOT_WRITE = Phrase("a temporary file cannot be written: {reason}", "无法写入临时文件：{reason}")


class Scratch:
    """Each file has a folder that only the user can enter."""

    def __init__(self) -> None:
        self._files: set[Path] = set()

    def write(self, name: str, text: str) -> Path:
        try:
            file = Path(tempfile.mkdtemp(prefix="postmortem-")).resolve() / name
            self._files.add(file)
            file.touch(0o600)
            file.write_bytes(text.encode(errors="replace"))
        except OSError as error:
            raise PostmortemError(_CANNOT_WRITE, {"reason": error.strerror}) from error
        return file

    def remove(self, file: Path) -> None:
        if file in self._files:
            self._files.remove(file)
            shutil.rmtree(file.parent, ignore_errors=True)

    def clear(self) -> None:
        for file in list(self._files):
            self.remove(file)


def rewrite(file: Path, text: str) -> None:
    """Never brings back a file that has been removed."""
    with suppress(OSError), file.open("r+b") as opened:
        opened.write(text.encode(errors="replace"))
        opened.truncate()
