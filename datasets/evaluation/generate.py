"""Writes the sets, and the package's copies: `python -m datasets.evaluation.generate`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from postmortem_lsp.evaluation import datasets

from .scripts import annotations, corpus, pairs

FOLDER = Path(__file__).parent
_PACKAGE_FOLDER = FOLDER.parents[1] / "server" / "postmortem_lsp" / "evaluation" / "bundled"
_BUNDLED = (datasets.OWN_CORPUS.name, datasets.OWN_ANNOTATIONS.name)
_CREATED = "2027-01-04"
_MADE_UP = "Made-up runs that test the evaluator. These are not success rates of postmortem-lsp."


def generated_files() -> Iterator[tuple[Path, str]]:
    yield from _set(
        "corpus-v1",
        "Scripted turns that guard against regressions. This is not accuracy on real runs.",
        {datasets.RECORDS: corpus.records(_CREATED)},
    )
    yield from _set(
        "annotations-v1",
        "Scripted labels that test the evaluator. No person gave them, whatever `source` says.",
        {
            datasets.ANNOTATIONS: annotations.annotations(),
            datasets.ADJUDICATIONS: annotations.adjudications(),
        },
    )
    yield from _set("paired-v1", _MADE_UP, {datasets.RECORDS: pairs.paired()})
    yield from _set("verified-paired-v1", _MADE_UP, {datasets.RECORDS: pairs.verified()})


def _set(
    name: str, purpose: str, files: dict[str, Iterable[dict[str, Any]]]
) -> Iterator[tuple[Path, str]]:
    texts = {
        file: "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
        for file, records in files.items()
    }
    manifest = {
        "schemaVersion": "1",
        "name": name,
        "purpose": purpose,
        "origin": "synthetic: written by datasets/evaluation/scripts, which a language model wrote",
        "labelStatus": "scripted",
        "license": "MIT",
        "createdAt": _CREATED,
        "recordCount": sum(text.count("\n") for text in texts.values()),
    }
    texts[datasets.MANIFEST] = json.dumps(manifest, indent=2) + "\n"
    for folder in (FOLDER, _PACKAGE_FOLDER) if name in _BUNDLED else (FOLDER,):
        for file, text in texts.items():
            yield folder / name / file, text


if __name__ == "__main__":
    for path, content in generated_files():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8", newline="\n")
