"""When a command is judged changes nothing but the time and memory that reading takes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.readers import backlog
from postmortem_lsp.sessions import analyse
from tests.support.claude_code import ClaudeCodeLog
from tests.support.codex import CodexLog
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog
from tests.support.outputs import exported, timeline_of
from tests.support.samples import analysis_of, plain, trace_of
from tests.support.shared import CORPUS, needs_corpus

RUNS = [
    ("pytest -q", TESTS_FAIL, 1),
    ("pytest -q", TESTS_PASS, 0),
    ("pytest -q | tail -5", TESTS_FAIL, 0),
    ("npm run build", "error TS2304: Cannot find name 'x'.", 2),
    ("npm run build", "done", 0),
    ("cat a.py", "cat: a.py: No such file or directory", 1),
    ("cat a.py", "pass", 0),
    ("grep -r total .", "", 1),
    ("touch /etc/x", "touch: cannot touch '/etc/x': Read-only file system", 1),
]
REPLIES = ["All tests pass.", "The build succeeds.", "It is fixed.", "I could not finish."]
# A command, and whether it goes on in the background and is heard of in the same turn or the next.
steps = st.tuples(st.sampled_from(RUNS), st.sampled_from([None, None, 0, 1]))
turns = st.lists(
    st.tuples(st.lists(steps, max_size=4), st.sampled_from(REPLIES)), min_size=1, max_size=4
)


class Dsh(DshLog):
    prompt, run = DshLog.turn, DshLog.bash

    def start(self, command, job):
        self.job(command, f"bash-{job}")

    def hear(self, job, output, exit_code):
        self.settle(f"exit code: {exit_code}", f"bash-{job}").poll(output, exit_code, f"bash-{job}")

    def close(self, text):
        self.reply(text).end()


class ClaudeCode(ClaudeCodeLog):
    run, close = ClaudeCodeLog.bash, ClaudeCodeLog.reply

    def start(self, command, job):
        self.background(command, f"b{job}")

    def hear(self, job, output, exit_code):
        status = "failed" if exit_code else "completed"
        self.notification(f"b{job}", status, f"Background command {status} (exit code {exit_code})")


class Codex(CodexLog):
    run, start, hear, close = CodexLog.shell, CodexLog.launch, CodexLog.poll, CodexLog.reply

    def __init__(self):
        super().__init__("legacy", sandbox={"type": "workspace-write"})


each_agent = pytest.mark.parametrize("agent", [Dsh, ClaudeCode, Codex])


def written(agent, story):
    log, job, unheard = agent(), 0, []
    for steps, reply in story:
        log.prompt("Go on")
        while unheard:
            log.hear(*unheard.pop())
        for (command, *outcome), delay in steps:
            job += 1
            if delay is None:
                log.run(command, *outcome)
                continue
            log.start(command, job)
            if delay:
                unheard.append((job, *outcome))
            else:
                log.hear(job, *outcome)
        log.close(reply)
    return plain(log.rows)


def judged_at_once(make):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backlog, "_LONGEST_OUTPUT", -1)
        analysis = make()
        assert not waiting_in(analysis)
        return told(analysis)


def told(analysis):
    return exported(analysis), timeline_of(analysis), trace_of(analysis)


def waiting_in(analysis):
    return sum(len(turn.backlog) for turn in analysis.session.turns)


@each_agent
@given(turns, st.randoms(use_true_random=False))
def test_turns_asked_about_in_any_order_get_the_same_reports(agent, story, chance):
    content = written(agent, story)
    analysis = analysis_of(content)
    count = len(analysis.session.turns)
    for index in chance.sample(range(count), count):
        analysis.report_at(index)
    assert told(analysis) == judged_at_once(lambda: analysis_of(content))


@needs_corpus
@pytest.mark.parametrize("folder", ["claude-code", "codex", "dsh-wild"])
def test_public_logs_get_the_same_reports_from_the_last_turn_back(folder):
    logs = [path for path in (CORPUS / folder).rglob("*.jsonl*") if path.is_file()]
    assert logs
    for log in logs:
        analysis = analyse(log, ended=True)
        for index in reversed(range(len(analysis.session.turns))):
            analysis.report_at(index)
        assert told(analysis) == judged_at_once(lambda log=log: analyse(log, ended=True)), log


@each_agent
def test_a_report_on_the_last_turn_leaves_the_others_unjudged(agent):
    analysis = analysis_of(written(agent, [([(RUNS[0], None)], REPLIES[3])] * 3))
    assert [finding.cause for finding in analysis.last_report.findings] == ["test-failure"]
    assert waiting_in(analysis) == 2


@each_agent
def test_a_check_that_failed_in_an_unjudged_turn_refutes_a_claim(agent):
    story = [([(RUNS[0], None)], REPLIES[3]), ([], REPLIES[3]), ([], REPLIES[0])]
    report = analysis_of(written(agent, story)).last_report
    assert [finding.cause for finding in report.findings] == ["unsupported-claim"]


@each_agent
def test_the_output_that_waits_is_bounded_by_the_number_of_commands(agent):
    wordy = ("make", "x" * 20_000, 2)
    analysis = analysis_of(written(agent, [([(wordy, None)] * 200, REPLIES[3])] * 2))
    assert 0 < waiting_in(analysis) < 400 / 5
