import hashlib
import json
import re

import jsonschema
import pytest
import yaml

from docs.generate import SCHEMA_FOLDER, generated_files
from tests.support.cli import json_from, postmortem
from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.shared import CORPUS, REPOSITORY, needs_corpus


@pytest.fixture
def log(tmp_path):
    built = DshLog().turn().reply("Hello.").end()
    built.turn().edit("a.py", "FS_NOT_OBSERVED").read("a.py").edit("a.py")
    for _ in range(3):
        built.bash("pytest", TESTS_FAIL, 1)
    return built.fail("RATE_LIMIT", status=429).write(tmp_path)


def test_generated_files_are_current():
    stale = [path.name for path, text in generated_files() if path.read_text("utf-8") != text]
    assert not stale, "run `python -m docs.generate`"


@pytest.mark.parametrize(
    ("arguments", "schema"),
    [
        (["export"], "report-v2"),
        (["export", "--turn", "all"], "report-envelope-v1"),
        (["plan"], "repair-plan-v1"),
        (["plan", "--turn", "all"], "plan-envelope-v1"),
        (["handoff"], "handoff-v1"),
    ],
)
def test_each_record_fits_its_schema(log, arguments, schema):
    published = json.loads((SCHEMA_FOLDER / f"{schema}.schema.json").read_bytes())
    record = json_from(*arguments, log)
    jsonschema.validate(record, published)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(record | {"schemaVersion": "9"}, published)


@needs_corpus
def test_the_plan_fits_the_schema_of_dsh_postmortem(log):
    schema = CORPUS / "dsh-postmortem" / "schemas" / "repair-plan-v1.schema.json"
    jsonschema.validate(json_from("plan", log), json.loads(schema.read_bytes()))


def test_a_finding_points_at_its_rows(tmp_path):
    built = DshLog().turn().bash("pytest", TESTS_FAIL, 1).reply("It fails.").end()
    [finding] = json_from("export", built.write(tmp_path))["findings"]
    rows = [built.rows[line - 1] for line in finding["lines"]]
    assert [row["type"] for row in rows] == ["tool/call", "tool/result"]
    assert finding["eventSeqs"] == [row["seq"] for row in rows]
    assert finding["evidence"][0] == f"tool=bash, call={built.call_id}"
    assert "exit_code=1" in finding["evidence"]


def test_the_plan_follows_the_findings_and_the_handoff_fingerprints_it(log):
    plan = json_from("plan", log)
    kinds = [action["kind"] for action in plan["actions"]]
    assert kinds == ["wait_for_rate_limit", "inspect_tool_arguments", "stop_unchanged_retry"]
    compact = json.dumps(plan, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    digest = hashlib.sha256(compact.encode()).hexdigest()
    assert json_from("handoff", log)["repairPlanFingerprint"] == f"sha256:{digest}"


def test_the_prompt_stands_without_the_log(log):
    prompt = postmortem("repair", log).stdout
    assert "2. pytest reported failing tests (1 failed, exit 1, 3 times)." in prompt
    assert not re.search(r"\bstep \d", prompt)
    assert json_from("export", log)["repairPrompt"] == prompt.strip()


def test_next_keeps_to_one_finding(log):
    first = json_from("export", log)["findings"][0]
    lines = postmortem("next", log).stdout.splitlines()
    assert lines[0].endswith(first["title"])
    assert lines[1:3] == [first["recommendation"], first["verification"]]


def test_a_pending_retry_is_status_with_no_prompt(tmp_path):
    log = DshLog().turn().next_step().retry("RATE_LIMIT", attempt=2).write(tmp_path)
    report = json_from("export", log)
    assert "repairPrompt" not in report
    assert [finding["code"] for finding in report["findings"]] == ["model_retry"]
    assert "retry 2 of 5" in postmortem("next", log).stdout


def test_feedback_has_the_sections_of_the_issue_form(log):
    form = yaml.safe_load((REPOSITORY / ".github/ISSUE_TEMPLATE/wrong-diagnosis.yml").read_bytes())
    fields = [item for item in form["body"] if item["type"] in ("input", "textarea")]
    text = postmortem("feedback", log).stdout
    assert re.findall("(?m)^### (.+)", text) == [field["attributes"]["label"] for field in fields]
    assert json.loads(text.split("```json")[1].split("```")[0]) == json_from("export", log)
