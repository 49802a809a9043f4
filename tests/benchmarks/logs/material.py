"""Text and command lines for generated logs. They repeat no more than those of real logs do."""

import random
import re
import sysconfig
from functools import cache
from pathlib import Path

from tests.support.dsh import TESTS_FAIL, TESTS_PASS

_LOOKS = (
    "sed -n '{number},{number}0p' {path}",
    "nl -ba {path} | sed -n '1,{number}p'",
    'rg -n "{name}|{other}|def {name}_of\\(" {folder} tests -g "*.py"',
    'grep -n "class {name}" {path}',
    "ls -la {folder}/{name}/ 2>&1",
    "git diff -- {path} | head -{number}",
    "git status --short && git log --oneline -{number} && ls {folder}",
    'ls {folder} 2>/dev/null | head -20; echo "---"; cat {path} 2>/dev/null | head -{number}',
)
_OTHERS = (
    "cd {folder} && go build -o bin/{name} ./cmd/{other} 2>&1",
    "sleep 2 && curl -s http://localhost:7{number}/api/{name} | python3 -m json.tool | head -40",
    "git add {path} && git commit -m \"$(cat <<'EOF'\nRound {name} once\n\n{other}\nEOF\n)\"",
    "python3 - <<'EOF'\n{script}\nEOF",
)
_TESTS = (
    "uv run pytest tests/test_{name}.py -v",
    "cd {folder} && python -m pytest tests/test_{name}.py -q 2>&1 | tail -{number}",
)
# Of the 196 command lines in the long public logs of Claude Code and Codex, 9% had come before.
_REPEATS = 0.09


@cache
def _source():
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return "".join(module.read_text("utf-8") for module in modules)


@cache
def _names():
    return sorted(set(re.findall(r"def ([a-z_]{5,20})\(", _source())))


class Material(random.Random):
    """The text is the standard library's source, so that it compresses as code does."""

    _earlier = None

    def text(self, size):
        start = self.randrange(len(_source()) - size)
        return _source()[start : start + size]

    def about(self, size):
        """Text of this size on average, and often much less or more."""
        return self.text(min(50_000, int(self.expovariate(1 / size)) + 20))

    def name(self):
        return self.choice(_names())

    def path(self):
        return f"/srv/app/src/{self.name()}/{self.name()}.py"

    def shell(self, size, looks):
        """A command line, its output and its exit status. `looks` is the share that only read."""
        if not self._earlier or self.random() > _REPEATS:
            self._earlier = self._run(self.about(size), looks)
        return self._earlier

    def _run(self, output, looks):
        kinds = _LOOKS if self.random() < looks else self.choice([_OTHERS, _TESTS])
        names = {"name": self.name(), "other": self.name(), "folder": f"/srv/app/{self.name()}"}
        names |= {"path": self.path(), "number": self.randrange(10, 400)}
        line = self.choice(kinds).format(**names, script=self.about(1500))
        has_failed = self.random() < (0.06 if kinds is _LOOKS else 0.25)
        if kinds is _TESTS:
            output += f"\n{TESTS_FAIL if has_failed else TESTS_PASS}"
        elif has_failed:
            output = f"{line.split()[0]}: {names['path']}: No such file or directory"
        return line, output, int(has_failed and "|" not in line)
