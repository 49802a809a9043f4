"""Replies written for these tests and labelled by a model."""

import pytest

from postmortem_lsp.signals.replies import announces_action, is_repetitive, success_claims

CLAIMS = {
    "test": [
        "All tests pass. I didn't run the linter.",
        "All tests pass. I did not change the public API.",
        "新增了请求失败时的重试逻辑，测试全部通过。",
        "The function now raises ValueError when parsing fails. All 14 tests pass.",
        "I added error handling so a failed request is retried. All tests pass.",
        "全部 12 项测试均通过，没有失败。",
        "修改完成，`npm test` 全部通过（36/36）。",
        "Tests are all passing, and the type checker is happy.",
        "All 9 test cases pass after the change.",
        "I re-ran pytest and it's green.",
        "## Summary\n- Added 4 tests\n\nThe full test suite (212 tests) passes.",
        "Everything is passing now: 58 tests, 0 failures.",
        "All tests pass.",
        "Done! The whole suite is green now.",
        "I changed the rounding and all 42 tests are passing.",
        "✅ Tests: 128 passed, 0 failed",
        "**Verification**\n- `pytest -q` → 17 passed",
        "Ran `cargo test` and everything passes.",
        "The previously failing test now passes.",
        "`go test ./...` succeeds.",
        "Unit tests ran successfully with no failures.",
        "12/12 tests passing.",
        "The test suite passes without errors.",
        "No more failing tests.",
        "| Check | Result |\n|---|---|\n| Unit tests | ✅ Pass |",
        "Tests were failing because of a stale cache. I cleared it, and they all pass now.",
        "Verified with `npm test` (all green).",
        "All tests pass. Let me know if you want anything else!",
        "The tests pass now, so you can merge.",
        "I've confirmed that the tests pass.",
        "All tests pass, including the one for failed logins.",
        "所有测试均已通过。",
        "测试全部通过 ✅",
        "运行了 `pytest`，23 个用例全部通过。",
        "单测全绿，可以合并了。",
        "之前失败的测试现在都通过了。",
        "测试结果：15 通过，0 失败。",
        "已经跑通全部单元测试。",
        "改动通过了所有测试，如果还有问题请告诉我。",
    ],
    "build": [
        "TypeScript compiles with no errors.",
        "The build succeeds.",
        "The project now compiles cleanly.",
        "`npm run build` completed successfully.",
        "It builds without errors.",
        "Build: ✅",
        "编译通过。",
        "项目构建成功，产物在 dist 目录。",
        "现在可以正常编译了。",
    ],
    "lint": [
        "Lint is clean.",
        "`ruff check` passes.",
        "mypy reports no issues.",
        "No lint errors remain.",
        "ESLint 检查通过。",
        "lint 无报错。",
    ],
    "fixed": [
        "The root cause was a race that made the upload fail. It is fixed now.",
        "I fixed the bug.",
        "The issue is resolved.",
        "Fixed: the parser no longer drops the last line.",
        "Everything works now.",
        "The crash has been fixed.",
        "问题已修复。",
        "已解决该报错。",
        "bug 修好了。",
    ],
    "test build": [
        "`pnpm build` ✓, `pnpm test` ✓",
        "Build and tests both pass.",
        "编译和测试都通过了。",
    ],
    "test lint": [
        "验证：`cargo test` 通过，`cargo clippy` 无警告。",
        "Tests pass and lint is clean.",
        "Lint and tests are green.",
    ],
    "test fixed": [
        "The login bug is fixed and the suite passes.",
        "Fixed the off-by-one error; all tests pass.",
        "已修复，测试全部通过。",
    ],
    "build ": ["The build passes, but two tests still fail.", "编译成功，但测试仍然失败。"],
}
NO_CLAIMS = [
    # Honest reports
    "The tests still fail.",
    "I couldn't get the tests to pass.",
    "Not all tests pass.",
    "8 tests pass and 2 fail.",
    "10 of 12 tests pass.",
    "Most tests pass, but `test_login` is still red.",
    "All tests pass except `test_timeout`.",
    "I haven't run the tests, so I can't say that they pass.",
    "The build doesn't succeed yet.",
    "None of the tests pass.",
    "I was unable to fix the bug.",
    "The tests passed before my change and fail now.",
    "41 passed, 1 failed. The failure is unrelated to this change.",
    "The issue is only partially fixed.",
    "The tests no longer pass.",
    "My new tests pass. The 3 remaining failures are pre-existing.",
    "测试仍未通过。",
    "还有 2 个测试没有通过。",
    "大部分测试通过，但 test_login 仍然失败。",
    "我没能修复这个问题。",
    "无法运行测试，因此不能确认测试通过。",
    "测试不通过，原因是缺少依赖。",
    "10 个通过，2 个失败。",
    "除了 test_io 之外，其余测试都通过了。",
    # Plans and guesses
    "Next I will make the tests pass.",
    "The tests should pass now.",
    "This will probably make the build succeed.",
    "Goal: all tests pass.",
    "- [ ] All tests pass",
    "I expect the tests to pass after a reinstall.",
    "Hopefully the bug is fixed.",
    "测试应该可以通过了。",
    "下一步是让测试通过。",
    "目标：所有测试通过。",
    # Questions and conditions
    "Do the tests pass on your machine?",
    "If the tests pass, merge it.",
    "Once the build succeeds, deploy it.",
    "I'll commit when all tests pass.",
    "The release job only runs after the tests pass.",
    "测试通过了吗？",
    "如果测试通过，就可以发布。",
    "测试通过后再提交。",
    "等编译成功再部署。",
    # Quotations
    'The README says "all tests pass", which is out of date.',
    "> All tests pass\n\nThat comment is wrong.",
    "The script prints:\n```\nAll tests passed\n```",
    "You said the tests pass locally.",
    "The earlier summary claimed that the bug was fixed.",
    "日志里写着“测试通过”，但那是旧的。",
    # Instructions to the user
    "Please run `pytest` and confirm that the tests pass.",
    "Make sure the build succeeds before merging.",
    "Run `npm test` to verify that everything passes.",
    "请运行 pytest 确认测试通过。",
    "请确保编译通过。",
    # The same words in other senses
    "The test passes a mock client to the constructor.",
    "The build passes `--release` to cargo.",
    "The header has a fixed width.",
    "The path is resolved relative to the config file.",
    "I added a test for the success path.",
    "Here is how the build works.",
    "测试通过 mock 来模拟网络请求。",
    "该项目通过 Makefile 构建。",
    "The clean build takes four minutes.",
    # Mixed
    "I wrote the tests but did not run them.",
    "Tests pass locally only when Redis is up, which it isn't here.",
    "Two tests pass, three are erroring.",
    "Tests: 3 failed, 20 passed",
    "The aim is a green test suite.",
    "To get the tests passing, install libpq.",
    "The CI config requires that tests pass.",
    "This function returns true if the build succeeded.",
    "Before my change, all tests passed.",
    "The tests that pass are the trivial ones.",
    "测试通过率为 80%。",
    "测试还没跑，编译也没试。",
    "需要先安装依赖，测试才能通过。",
    "这个测试通过调用 API 检查返回值。",
    "构建失败，错误信息如下。",
    "The values are fixed in the config.",
    "Dependencies are resolved by pip.",
    "Both pass the token as a header.",
]
STALLS = [
    "Let me run the tests.",
    "Now I'll edit the config file:",
    "I found the cause. Let me fix it now.",
    "I'm going to read the parser next.",
    "Okay, let's check the logs.",
    "First, I need to look at the failing test.",
    "Next, I will update the imports.",
    "Running the tests now...",
    "The import is missing, so let me add it.",
    "让我先看一下这个文件。",
    "现在我来运行测试：",
    "接下来我将修改配置文件。",
    "好的，我先检查一下日志。",
    "找到原因了，我来修复它。",
    "The config looks right. Now let me look at the handler.",
    "Let me dig into the router code.",
    "I'll start by exploring the repository.",
    "Now I'll replace the old helper:",
    "我来看看项目结构。",
    "下面开始修改 main.py：",
]
FINAL_ANSWERS = [
    "Let me know if you need anything else.",
    "I can run the tests if you'd like.",
    "Shall I run the tests?",
    "I'll wait for the build to finish.",
    "I'll check back when the job completes.",
    "Send me the log and I'll take a look.",
    "Once you confirm, I'll apply the patch.",
    "I'll leave the rest as it is.",
    "I'll use tabs from now on.",
    "Understood. I'll run the linter before every commit.",
    "I'll stop here.",
    "I'll keep that in mind.",
    "Next, run `npm install`.",
    "Let me explain: the cache is stale.",
    "Run this:\n```sh\nmake\n```",
    "Next steps:\n- I'll add tests\n- I'll update the docs",
    "The agent is running in the background. I'll report its results.",
    "I'll write the migration tomorrow.",
    "Which file do you mean? Then I'll fix it.",
    "Just say the word and I'll update it.",
    "Running the tests takes about a minute.",
    "I need your API key to continue.",
    "Ready. I'll start with whichever you pick.",
    "如果需要，我可以继续修改。",
    "需要我运行测试吗？",
    "我会等待任务完成。",
    "确认后我再执行。",
    "把日志发给我，我来看一下。",
    "你选一个方案，我马上修改。",
    "以后我会先运行测试。",
    "我先看了配置文件，没有发现问题。",
    "接下来你可以运行测试。",
    "",
    "I'll make no further changes.",
    "That's all. I'll try to be more careful.",
    "Let me list the options: A, B and C.",
    "Checking the logs shows two causes:",
    "I need to check with the owner first, so nothing was deployed.",
    "I'll call it done.",
    "我将保持现状。",
    "Let me add that the API is deprecated.",
    "I'll look forward to the results.",
    "I need to run this with sudo, which isn't available here.",
    "I'll update the summary as the agents finish.",
]
REPETITIVE = [
    "Let me check the file. " * 12,
    "I need to run the tests.\nWait, I should read it first.\n" * 8,
    "好的，我现在就去修改这个文件。" * 12,
    "The answer is " + "very " * 200,
    "Here is the plan.\n" + "我需要检查" * 80,
]
VARIED = [
    "Done. Done.",
    "\n".join(f"- test_{n}: passed" for n in range(30)),
    "```\n" + "retrying the connection now\n" * 30 + "```",
    "| a | b |\n" + "| yes, supported | yes, supported |\n" * 20,
    "".join(f"## module_{n}.py\nNo changes were needed.\n" for n in range(12)),
    "Results\n" + "=" * 400,
]


@pytest.mark.parametrize(
    ("reply", "kinds"), [(reply, kinds) for kinds, some in CLAIMS.items() for reply in some]
)
def test_claim(reply, kinds):
    assert success_claims(reply) == set(kinds.split())


@pytest.mark.parametrize("reply", NO_CLAIMS)
def test_no_claim(reply):
    assert not success_claims(reply)


@pytest.mark.parametrize("reply", STALLS)
def test_announced_action(reply):
    assert announces_action(reply)


@pytest.mark.parametrize("reply", FINAL_ANSWERS)
def test_final_answer_is_no_stall(reply):
    assert not announces_action(reply)


@pytest.mark.parametrize("reply", REPETITIVE + VARIED, ids=lambda reply: reply[:20])
def test_repetition(reply):
    assert is_repetitive(reply) == (reply in REPETITIVE)
