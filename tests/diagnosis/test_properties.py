"""What holds for the whole catalogue, and for any run."""

from hypothesis import given
from hypothesis import strategies as st

from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.sessions import analyse_events
from tests.diagnosis import (
    test_claims,
    test_endings,
    test_failed_calls,
    test_jobs,
    test_loops,
    test_ranking,
    test_recovered_checks,
    test_recovered_commands,
    test_recovered_files,
)
from tests.readers import test_dsh
from tests.sessions import test_children
from tests.support.dsh import DshLog
from tests.support.stories import DONE, play

RECOVERIES = (test_recovered_checks, test_recovered_commands, test_recovered_files)
OF_CALLS = [
    told for module in (test_failed_calls, test_ranking, *RECOVERIES) for told in module.STORIES
]
OTHERS = (test_claims, test_endings, test_jobs, test_loops, test_children, test_dsh)
STORIES = OF_CALLS + [told for module in OTHERS for told in module.STORIES]
mixtures = st.lists(st.sampled_from(OF_CALLS), min_size=1, max_size=6)


def test_each_cause_has_a_story():
    told = {cause for story in STORIES for cause in story.causes + story.recovered}
    # Only Codex leaves errors out of its log; its reader's tests have that one.
    assert told | {*test_dsh.DAMAGE, "unlogged-error"} == set(CAUSES)


def mixed(stories, version=4):
    """The calls of all these stories in one turn."""
    return play(DshLog(version).turn(), [story.steps[0] for story in stories])


def diagnosis(log):
    report = analyse_events(log.rows).reports[0]
    return [[(f.name, f.step) for f in found] for found in (report.findings, report.recovered)]


@given(mixtures, st.integers(0, 3))
def test_the_format_does_not_matter(stories, version):
    assert diagnosis(play(mixed(stories, version), DONE)) == diagnosis(play(mixed(stories), DONE))


@given(mixtures, mixtures)
def test_a_later_turn_changes_nothing(first, second):
    log = play(mixed(first), DONE)
    before = diagnosis(log)
    assert diagnosis(play(log.turn(), [story.steps for story in second])) == before


@given(mixtures)
def test_each_failed_call_is_either_unresolved_or_recovered(stories):
    report = play(mixed(stories), DONE).report()
    failures = [f for f in report.findings + report.recovered if f.code == "tool_error"]
    marked = [event for finding in failures for event in finding.events]
    assert all(marked.count(call) == 1 for call in report.turn.calls if call.status == "failed")
