"""Records for the evaluators, and the project's own sets."""

import json

from tests.support.shared import REPOSITORY

SETS = REPOSITORY / "datasets" / "evaluation"


def records_in(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def saved(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def run(pair, arm, success=True, **fields):
    ids = {"schemaVersion": "1", "pairId": str(pair), "taskId": "task", "taskFingerprint": "same"}
    return ids | {"arm": arm, "success": success, "toolCalls": 1} | fields


def review(record, reviewer, issue="tool_error", steps=(1,), **fields):
    labels = {"primaryIssue": issue, "evidenceSteps": steps, "actionability": "actionable"}
    return {"schemaVersion": "1", "recordId": str(record), "reviewerId": reviewer} | labels | fields
