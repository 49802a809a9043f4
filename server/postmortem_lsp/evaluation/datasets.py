"""Where a dataset's files lie, and what it says of itself."""

from contextlib import suppress
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.evaluation.reading import read
from postmortem_lsp.evaluation.records import Manifest

RECORDS = "records.jsonl"
ANNOTATIONS = "annotations.jsonl"
ADJUDICATIONS = "adjudications.jsonl"
MANIFEST = "manifest.json"

BUNDLED = Path(__file__).parent / "bundled"
OWN_CORPUS = BUNDLED / "corpus-v1"
OWN_ANNOTATIONS = BUNDLED / "annotations-v1"


def file_in(path: Path, name: str = RECORDS) -> Path:
    """A folder stands for its file of that name."""
    return path / name if path.is_dir() else path


def manifest_of(file: Path) -> Manifest:
    """Empty if there is none. Other tools use its name too, so one that does not fit is none."""
    if file.name in (RECORDS, ANNOTATIONS):
        with suppress(PostmortemError):
            return read(file.parent / MANIFEST, Manifest)[0].record
    return Manifest()
