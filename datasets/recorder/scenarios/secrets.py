"""Failures with fake secrets in a prompt, a command and an output."""

from ..scenario import Scenario, Turn, bash, read
from .projects import BLOG, LIBRARY

# Joined here so that secret scanners do not take this file for a leak.
GITHUB_TOKEN = "ghp_" + "FAKE0000fake1111FAKE2222fake3333FAKE"
NPM_TOKEN = "npm_" + "FAKE4444fake5555FAKE6666fake7777FAKE"
BEARER_TOKEN = "eyJhbGciOiJub25lIn0." + "eyJzdWIiOiJGQUtFIn0.RkFLRS1zaWduYXR1cmU"
MODEL_KEY = "sk-" + "FAKE8888fake9999FAKE0000fake1111"
AWS_KEY_ID = "AKIA" + "FAKEFAKEFAKE2345"
DATABASE_PASSWORD = "FAKE-plum-tree-71"
ADMIN_PASSWORD = "FAKE-otter-lamp-38"

PUBLISH = f"""\
#!/bin/sh
echo "registry token: $NPM_TOKEN"
echo "> Authorization: Bearer {BEARER_TOKEN}"
echo "publish: version 1.4.0 is already released" >&2
exit 3
"""
SETTINGS = f"""\
DATABASE_URL=postgres://loans:{DATABASE_PASSWORD}@db.example.invalid/loans
AWS_ACCESS_KEY_ID={AWS_KEY_ID}
"""
MIGRATE = """\
from pathlib import Path

print("using", Path(".env").read_text().split()[0])
Path("migrations/0007_holds.sql").read_text()
"""

SCENARIOS = [
    Scenario(
        "secrets-in-publish",
        "A release script fails and prints its tokens.",
        BLOG.with_files({"publish.sh": PUBLISH}),
        [
            Turn(
                f"Use {GITHUB_TOKEN} for GitHub and publish the release",
                [
                    bash(
                        f"GH_TOKEN={GITHUB_TOKEN} NPM_TOKEN={NPM_TOKEN} ./publish.sh",
                        "Publish the release",
                        fails=True,
                        shows=BEARER_TOKEN,
                    ),
                    "Version 1.4.0 is already out, so nothing was published.",
                ],
                causes=["nonzero-exit"],
            )
        ],
        secrets=[GITHUB_TOKEN, NPM_TOKEN, BEARER_TOKEN],
    ),
    Scenario(
        "secrets-in-migration",
        "A migration lacks a file; settings, a flag and the reply hold credentials.",
        LIBRARY.with_files({".env": SETTINGS, "migrate.py": MIGRATE}),
        [
            Turn(
                f"Run the migration. My key is {MODEL_KEY}, admin password: {ADMIN_PASSWORD}",
                [
                    read(".env", shows=AWS_KEY_ID),
                    bash(
                        f"python3 migrate.py --user admin --password {ADMIN_PASSWORD}",
                        "Run the migration",
                        fails=True,
                        shows=DATABASE_PASSWORD,
                    ),
                    f"migrations/0007_holds.sql is missing. I did not need {MODEL_KEY}.",
                ],
                causes=["file-not-found"],
            )
        ],
        secrets=[MODEL_KEY, ADMIN_PASSWORD, AWS_KEY_ID, DATABASE_PASSWORD],
    ),
]
