import importlib
import pkgutil
import re
from typing import get_args

import pytest

from postmortem_lsp.diagnosis import causes
from postmortem_lsp.diagnosis.causes import CAUSES
from postmortem_lsp.diagnosis.causes.cause import FindingCode

each_cause = pytest.mark.parametrize("cause", CAUSES.values(), ids=list(CAUSES))
CHINESE = re.compile("[一-鿿]")
CODES_WITH_A_SUBJECT = {"tool_error", "retry_loop", "missing_result"}


def phrases(cause):
    return cause.title, cause.meaning, cause.advice, cause.verification


def sentence_count(english):
    return len(re.findall(r"\.(?: |$)", english))


def test_no_theme_is_left_out_and_no_name_is_used_twice():
    modules = [
        importlib.import_module(f"{causes.__name__}.{module.name}")
        for module in pkgutil.iter_modules(causes.__path__)
    ]
    names = [cause.name for module in modules for cause in getattr(module, "CAUSES", ())]
    assert sorted(names) == sorted(CAUSES)


def test_each_code_has_a_cause():
    assert {code for cause in CAUSES.values() for code in cause.codes} == set(get_args(FindingCode))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_titles_tell_causes_apart(language):
    assert len({getattr(cause.title, language) for cause in CAUSES.values()}) == len(CAUSES)


@each_cause
def test_name_and_codes_are_well_formed(cause):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*", cause.name)
    assert len(cause.codes) == 1 or cause.codes == ("tool_error", "turn_failed")


@each_cause
def test_both_languages_name_the_same_commands_and_settings(cause):
    for phrase in phrases(cause):
        assert phrase.en.isascii()
        assert CHINESE.search(phrase.zh)
        assert set(re.findall("`.+?`", phrase.en)) == set(re.findall("`.+?`", phrase.zh))


@each_cause
def test_the_only_field_is_the_subject_in_a_title_about_a_call(cause):
    assert cause.title.en.count("{subject}") == cause.title.zh.count("{subject}")
    for phrase in phrases(cause):
        text = phrase.en + phrase.zh
        if phrase is cause.title and set(cause.codes) <= CODES_WITH_A_SUBJECT:
            text = text.replace("{subject}", "")
        assert not re.search("[{}]", text)


@each_cause
def test_title_is_a_short_clause_that_details_can_follow(cause):
    assert re.fullmatch(r"[A-Z{][^.]{10,75}", cause.title.en)
    assert re.fullmatch(r"[^。]{5,40}", cause.title.zh)


@each_cause
def test_meaning_and_advice_are_a_few_sentences_that_stand_without_the_log(cause):
    for phrase, most in (cause.meaning, 2), (cause.advice, 3):
        assert 1 <= sentence_count(phrase.en) <= most
        assert 1 <= phrase.zh.count("。") <= most
        assert not re.search(r"\b(step \d|above|below)\b", phrase.en)


@each_cause
def test_verification_is_one_sentence_that_says_when_it_is_done(cause):
    assert cause.verification.en.startswith("Done when ")
    assert sentence_count(cause.verification.en) == 1
    assert re.fullmatch("[^。]+即为完成。", cause.verification.zh)
