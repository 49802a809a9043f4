"""How turns end, and what in earlier turns explains it."""

from tests.support.stories import DONE, RED, bash, do, each, edit, read, reply, story


def provider(cause, code, message="Request failed", **failure):
    ending = do.next_step(), do.fail(code, message, **failure)
    return story(f"{code}: {message}", end=ending, causes=cause)


def refused(message, code="INVALID_REQUEST"):
    return do.turn("Go on"), do.next_step(), do.fail(code, message, status=400)


def retries(code, count):
    started = [do.in_step("llm/retry-started", retry=n + 1) for n in range(count)]
    return [(do.retry(code, attempt=n + 1), started[n]) for n in range(count)]


TOO_LONG = (
    "This model's maximum context length is 131072 tokens. However, you requested 140000 tokens."
)
UNANSWERED = (
    "An assistant message with 'tool_calls' must be followed by tool messages "
    "responding to each 'tool_call_id'."
)
LOST_CALL = (
    do.ask("bash", {"command": "ls"}),
    do.fail("UNKNOWN", "Cannot read properties of undefined (reading 'prepare')"),
)
RUNNING = do.ask("bash", {"command": "make"})
ABORTED = RUNNING, do.answer("Error: tool call aborted", "ABORTED")
OVERFLOW = do.next_step(), do.attempt("CONTEXT_WINDOW_EXCEEDED", TOO_LONG, status=400)
GROWTH = (
    do.model(window=128_000),
    [reply("Working.", tokens) for tokens in (60_000, 100_000, 127_000)],
)

STORIES = [
    provider("provider-auth", "AUTH", status=401),
    provider("provider-auth", "ACCOUNT_SIGN_IN_REQUIRED"),
    provider("missing-credential", "MISSING_CREDENTIAL"),
    provider("provider-quota", "HTTP_402", status=402),
    provider("provider-rate-limit", "RATE_LIMIT", status=429),
    provider("provider-server", "SERVER", status=503),
    provider("provider-timeout", "TIMEOUT"),
    provider("provider-unreachable", "TRANSPORT", "connect ECONNREFUSED"),
    provider(
        "provider-bad-request", "INVALID_REQUEST", "temperature must be at most 2", status=400
    ),
    provider("provider-not-found", "UNKNOWN_MODEL"),
    provider("wrong-base-url", "PI_AI_ERROR", "404 Cannot POST /v1/v1/messages"),
    provider("content-filtered", "INVALID_REQUEST", "Content Exists Risk", status=400),
    provider("empty-response", "EMPTY_RESPONSE"),
    provider("stream-cut", "STREAM_CLOSED"),
    provider("invalid-tool-json", "MALFORMED_RESPONSE", "tool input is invalid JSON"),
    provider("context-overflow", "CONTEXT_WINDOW_EXCEEDED"),
    provider(
        "context-overflow",
        "INVALID_REQUEST",
        "prompt is too long: 210000 tokens > 200000 maximum",
        status=400,
    ),
    provider("provider-rate-limit", "PI_AI_ERROR", "429 Too Many Requests"),
    provider("provider-server", "PI_AI_ERROR", "500 status code (no body)"),
    provider("provider-quota", "PI_AI_ERROR", "余额不足，请充值"),
    provider("turn-failed", "UNKNOWN", "Cannot read properties of undefined"),
    story(
        "overflow as a bare 400",
        GROWTH,
        do.end(),
        end=refused("Bad request"),
        causes="context-overflow",
    ),
    story(
        "overflow as a quota error",
        GROWTH,
        do.end(),
        end=refused("Request exceeds the limit", "QUOTA"),
        causes="context-overflow",
    ),
    story(
        "no balance in a long session",
        GROWTH,
        end=[do.fail("QUOTA", "Insufficient Balance", status=402)],
        causes="provider-quota",
    ),
    story(
        "bare 400 in a short session",
        do.model(),
        DONE,
        end=refused("Bad request"),
        causes="provider-bad-request",
    ),
    story("overflow compacted away", OVERFLOW, do.compact(), recovered="context-overflow"),
    story(
        "compaction cannot succeed",
        OVERFLOW,
        [do.compact(TOO_LONG)] * 2,
        end=[do.fail("CONTEXT_WINDOW_EXCEEDED", TOO_LONG)],
        causes="compaction-failed context-overflow",
    ),
    story(
        "compaction fails, then works",
        do.compact("Server error"),
        do.compact(),
        recovered="compaction-failed",
    ),
    story("routine compaction", read("a.py"), do.compact()),
    story(
        "retries succeed", do.next_step(), retries("RATE_LIMIT", 3), recovered="provider-rate-limit"
    ),
    story(
        "retries run out",
        do.next_step(),
        retries("SERVER", 5),
        end=[do.fail("SERVER", status=500)],
        causes="provider-server",
    ),
    story(
        "retries end in another error",
        do.next_step(),
        retries("SERVER", 2),
        end=[do.fail("AUTH", status=401)],
        causes="provider-auth",
    ),
    story(
        "retry pending",
        do.next_step(),
        retries("SERVER", 1),
        do.retry(attempt=2),
        end=[],
        causes="retry-pending",
    ),
    story("retry under way", do.next_step(), retries("SERVER", 1), end=[], decision="inconclusive"),
    story(
        "died while waiting to retry",
        do.next_step(),
        do.retry(),
        end=[],
        ended=True,
        causes="provider-server runtime-killed",
    ),
    story("the turn that lost a call", end=LOST_CALL, causes="missing-result turn-failed"),
    story("400 after a lost call", LOST_CALL, end=refused(UNANSWERED), causes="poisoned-history"),
    story(
        "400s long after a lost call",
        LOST_CALL,
        end=[refused(UNANSWERED)] * 3,
        causes="poisoned-history",
    ),
    story(
        "lost call was forgiven",
        LOST_CALL,
        do.turn(),
        DONE,
        end=refused("temperature must be at most 2"),
        causes="provider-bad-request",
    ),
    story(
        "401 after a lost call",
        LOST_CALL,
        do.turn(),
        end=[do.fail("AUTH", status=401)],
        causes="provider-auth",
    ),
    story(
        "lone surrogate",
        read("a.bin"),
        DONE,
        end=[
            refused(
                "Failed to parse the request body as JSON: lone leading surrogate in hex escape"
            )
        ]
        * 3,
        causes="poisoned-history",
    ),
    story(
        "filter refuses each turn",
        read("news.txt"),
        DONE,
        end=[refused("Content Exists Risk")] * 3,
        causes="poisoned-history",
    ),
    story(
        "bad setting from the first turn",
        do.fail("INVALID_REQUEST", "Bad temperature", status=400),
        end=[refused("Bad temperature")] * 2,
        causes="provider-bad-request",
    ),
    story("cut off", reply("The cause is"), end=[do.end("max-tokens")], causes="max-tokens"),
    story(
        "cut off while reasoning",
        do.think(),
        end=[do.end("max-tokens")],
        causes="reasoning-exhausted",
    ),
    story("ends on reasoning", read("a.py"), do.think(), end=[do.end()], causes="silent-ending"),
    story(
        "ends on structured output",
        do.think(),
        do.call("structured_output", {"answer": 1}),
        end=[do.end()],
    ),
    story("ends with no reply", end=[do.end()]),
    story(
        "announces and stops",
        reply("Let me run the tests now. " * 12),
        end=[do.end()],
        causes="talk-without-action",
    ),
    story(
        "ends with an offer",
        edit("a.py"),
        reply("Renamed it. Let me know if you want more."),
        end=[do.end()],
    ),
    story(
        "prompt blocked",
        do.hook("UserPromptSubmit", "block"),
        end=[do.end("blocked")],
        causes="hook-denied",
    ),
    story("aborted by a hook", end=[do.cancel("hook")], causes="hook-denied"),
    *(
        story(f"stopped by {by}", ABORTED, end=[do.cancel(by)], decision="cancelled")
        for by in ("user", "parent", "disposed")
    ),
    story("stopped with a call open", RUNNING, end=[do.cancel()], decision="cancelled"),
    story("stopped while reasoning", do.think(), end=[do.cancel()], decision="cancelled"),
    story(
        "stopped while asked for approval",
        do.escalate("make install", "cancelled"),
        end=[do.cancel()],
        decision="cancelled",
    ),
    story(
        "stop kills the command",
        bash("make", "[killed by signal: SIGTERM]"),
        end=[do.cancel()],
        decision="cancelled",
    ),
    story("stopped after failed tests", RED, ABORTED, end=[do.cancel()], causes="test-failure"),
    story("old style shutdown", end=[do.end("disposed")], decision="cancelled", version=0),
    story(
        "abort with no cause", ABORTED, end=[do.end("aborted")], causes="turn-aborted call-aborted"
    ),
    story(
        "closed on resume",
        RUNNING,
        do.answer("Interrupted", "TOOL_OUTCOME_UNKNOWN"),
        end=[do.end("interrupted")],
        causes="runtime-killed outcome-unknown",
    ),
    story("a plugin's own ending", end=[do.end("budget-exceeded")], causes="turn-failed"),
    story("still running", RUNNING, end=[], decision="inconclusive"),
    story("still running after a failure", RED, end=[], causes="test-failure"),
    story("died in a call", RUNNING, end=[], ended=True, causes="runtime-killed"),
    story("died after failed tests", RED, end=[], ended=True, causes="runtime-killed test-failure"),
    story(
        "one result fills the window",
        do.model(window=128_000),
        reply("Reading.", 100_000),
        read("big.txt", output="x " * 50_000, same_step=True),
        end=[do.fail("INVALID_REQUEST", status=400)],
        causes="context-overflow",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)
