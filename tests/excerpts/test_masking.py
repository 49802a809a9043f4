import json
import random
from pathlib import Path

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from datasets.masking import cases
from datasets.masking.hostile import PIECES
from postmortem_lsp.excerpts.masking import mask, mask_part

RECORDED = Path(__file__).parents[3] / "shared" / "corpus" / "recorded"


@pytest.mark.parametrize("seed", range(5))
def test_no_piece_of_a_secret_survives(seed):
    assert [case.text for case in cases.secrets(seed) if case.leaks_in(mask(case.text))] == []


def test_the_leak_check_sees_a_secret_that_is_only_partly_masked():
    for case in cases.secrets():
        assert case.leaks_in(case.text.replace(case.secret[:3], "***", 1))


def test_secrets_are_found_among_other_lines():
    for case in cases.secrets():
        assert not case.leaks_in(mask(f"$ ls\n{case.text}\n$ ls")), case.text


@pytest.mark.parametrize("text", [text for _, text in cases.lookalikes()])
def test_innocent_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("key sk-" + "a1b2 was refused", "key sk-*** was refused"),
        ("请用ghp_" + "abcd登录", "请用ghp_***登录"),
        ("A_TOKEN=abc make test", "A_TOKEN=*** make test"),
        ("DB_PASSWORD=Winter(2024)", "DB_PASSWORD=***"),
        ("password=我爱北京", "password=***"),
        ('{"password": "a \\" b", "port": 1}', '{"password": "***", "port": 1}'),
        ('password="never closed', 'password="***'),
        ("postgres://app:p@ss@db.example.com/x", "postgres://app:***@db.example.com/x"),
        ("/v1?token=abc123&page=2", "/v1?token=***&page=2"),
        ("Set-Cookie: sid=abc; Path=/app", "Set-Cookie: sid=***; Path=/app"),
        ("C:\\Users\\Jo Doe\\a.txt", "C:\\Users\\***\\a.txt"),
        ("/home/张三/a.txt", "/home/***/a.txt"),
        ("--home-jo-app--", "--home-***-app--"),
        ("mail jo@example.com.", "mail ***."),
    ],
)
def test_what_is_around_a_secret_stays_readable(text, masked):
    assert mask(text) == masked


def test_output_after_an_unfinished_private_key_is_kept():
    begin, body, _ = cases.private_key(random.Random(0))
    assert mask(f"{begin}\n{body}\n[exit code: 1]") == f"{begin}\n***\n[exit code: 1]"


def test_a_part_is_masked_by_what_lies_outside_it():
    text = "PASSWORD=swordfish make"
    assert mask_part(text, 12, len(text)) == "*** make"
    assert mask_part(text, 0, 12) == "PASSWORD=***"


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_key_is_masked_after_any_text(noise):
    assert "Zq81" not in mask(f"{noise} sk-" + "Zq81Zq81")


@pytest.mark.skipif(not RECORDED.is_dir(), reason="needs the recorded corpus")
def test_secrets_planted_in_recorded_sessions_are_masked():
    seen = 0
    for truth in RECORDED.glob("*/*/truth.json"):
        canaries = json.loads(truth.read_text("utf-8"))["canaries"]
        planted = [canary for canary in canaries if not canary.startswith("CANARY_")]
        for log in truth.parent.rglob("*.jsonl.zstd"):
            with zstandard.open(log, "rt", encoding="utf-8", newline="\n") as lines:
                for line in lines:
                    for secret in (secret for secret in planted if secret in line):
                        seen += 1
                        assert secret[-8:] not in mask(line), log
    assert seen
