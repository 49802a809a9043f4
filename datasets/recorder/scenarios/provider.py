"""Turns that the model or its provider spoils."""

from ..model import HttpError, Reply
from ..scenario import Scenario, Turn, bash
from .projects import BLOG, LIBRARY, READ_FEES, READ_SLUG

RATE_LIMITED = HttpError(429, "rate_limit_error", "Too many requests. Please slow down.")
SERVER_ERROR = HttpError(500, "api_error", "The server had an error processing the request.")
ATTEMPTS = 6

SCENARIOS = [
    Scenario(
        "provider-401",
        "The provider rejects the key on the first request.",
        BLOG,
        [
            Turn(
                "Add an RSS feed",
                [HttpError(401, "authentication_error", "Your api key is invalid.")],
                causes=["provider-auth"],
            )
        ],
    ),
    Scenario(
        "provider-429-then-ok",
        "Two rate limits are retried, and the turn completes.",
        BLOG,
        [
            Turn(
                "Does slug() drop punctuation?",
                [READ_SLUG, RATE_LIMITED, RATE_LIMITED, "No, punctuation is kept."],
                recovered=["provider-rate-limit"],
            )
        ],
    ),
    Scenario(
        "provider-500-after-failed-tests",
        "The tests fail, then server errors use up every retry and end the turn.",
        LIBRARY,
        [
            Turn(
                "Fix whatever is failing",
                [
                    bash("pytest -q --tb=no", "Run the tests", fails=True),
                    *[SERVER_ERROR] * ATTEMPTS,
                ],
                causes=["provider-server", "test-failure"],
            )
        ],
    ),
    Scenario(
        "max-tokens",
        "One turn is cut off in its reply; the next spends the whole budget on reasoning.",
        LIBRARY,
        [
            Turn(
                "Write a full guide to our fee rules",
                [READ_FEES, Reply("# Late fees\n\nEach day past the due date", cut_off=True)],
                causes=["max-tokens"],
            ),
            Turn(
                "continue",
                [Reply(reasoning="First I should list every case. Day one is", cut_off=True)],
                causes=["reasoning-exhausted"],
            ),
        ],
    ),
]
