"""A scan reads thousands of logs and seldom collects garbage, so a trace must go by itself."""

import gc

from postmortem_lsp.trace import Session
from tests.support.samples import analysis_of, each_sample, plain


def sessions_in_memory():
    return sum(type(each) is Session for each in gc.get_objects())


@each_sample
def test_a_trace_is_freed_without_a_collection(rows):
    gc.disable()
    try:
        before = sessions_in_memory()
        analysis = analysis_of(plain(rows))
        assert analysis.reports and sessions_in_memory() > before
        del analysis
        assert sessions_in_memory() == before
    finally:
        gc.enable()
