"""Writes the files that are made from the code: `python -m docs.generate`."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.evaluation import records as evaluated
from postmortem_lsp.evaluation.models.comparison import Comparison
from postmortem_lsp.language import Language, Phrase
from postmortem_lsp.outputs import records
from postmortem_lsp.outputs.explain import page_of
from postmortem_lsp.recovery.records import RecoveryState

REPOSITORY = Path(__file__).resolve().parents[1]
SCHEMA_FOLDER = REPOSITORY / "server" / "postmortem_lsp" / "schemas"

SCHEMAS: dict[str, type[msgspec.Struct]] = {
    "report-v2": records.ReportRecord,
    "report-envelope-v1": records.ReportEnvelope,
    "repair-plan-v1": records.Plan,
    "plan-envelope-v1": records.PlanEnvelope,
    "handoff-v1": records.Handoff,
    "recovery-state-v1": RecoveryState,
    "session-v1": records.SessionRecord,
    "model-review-v1": records.ModelReview,
    "paired-run-v1": evaluated.PairedRun,
    "verified-paired-run-v1": evaluated.VerifiedRunOfItsArm,
    "diagnosis-annotation-v1": evaluated.Annotation,
    "diagnosis-adjudication-v1": evaluated.Adjudication,
    "dataset-record-v1": evaluated.DatasetRecord,
    "model-evaluation-v1": Comparison,
}

_CAUSES_OPENING = Phrase(
    "# Causes\n\nGenerated from the catalogue by `python -m docs.generate`. "
    "`postmortem explain CAUSE` prints one entry.",
    "# 失败原因\n\n由 `python -m docs.generate` 根据原因目录生成。"
    "`postmortem explain CAUSE --lang zh` 可查看单个条目。",
)


def generated_files() -> Iterator[tuple[Path, str]]:
    yield REPOSITORY / "docs" / "causes.md", _causes("en")
    yield REPOSITORY / "docs" / "causes.zh.md", _causes("zh")
    for name, record in SCHEMAS.items():
        schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        text = msgspec.json.format(msgspec.json.encode(schema | msgspec.json.schema(record)))
        yield SCHEMA_FOLDER / f"{name}.schema.json", text.decode() + "\n"


def _causes(language: Language) -> str:
    pages = [page_of(cause, language) for cause in CAUSES.values()]
    return "\n\n".join([_CAUSES_OPENING.say(language), *pages]) + "\n"


if __name__ == "__main__":
    for path, content in generated_files():
        path.write_text(content, "utf-8", newline="\n")
