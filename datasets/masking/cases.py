"""Fill the templates with fake secrets. They are made at run time, so no file holds a key."""

import random
import string
import textwrap
from dataclasses import dataclass
from pathlib import Path

ALPHANUMERIC = string.ascii_letters + string.digits
PREFIXES = (
    "sk- sk-proj- sk-ant-api03- sk-or-v1- sk_live_ rk_test_ whsec_ ghp_ gho_ ghs_ github_pat_"
    " xoxb- xoxp- AKIA ASIA AIza ya29. GOCSPX- LTAI AKID hf_ npm_ pypi-Ag gsk_ xai- pplx- tvly- r8_"
    " nvapi- dckr_pat_ dop_v1_ shpat_ lin_api_ sntrys_ sbp_ ntn_ ATATT glpat-"
)
KEY_CONTEXTS = ("«»", "Incorrect key «».", "请用«»调用", "a\\n«»\\n", "x=%22«»", "['«»']")


@dataclass(frozen=True)
class Case:
    group: str
    text: str
    secret: str

    def leaks_in(self, masked: str) -> bool:
        """Whether any four characters in a row of the secret are left, other than by chance."""
        around = self.text.replace(self.secret, "\0")
        pieces = (self.secret[start : start + 4] for start in range(len(self.secret) - 3))
        return any(piece in masked and piece not in around for piece in pieces)


def templates(file_name: str) -> list[tuple[str, str]]:
    """Each line with the `## heading` above it. `↵` stands for a line break."""
    rows, group = [], ""
    for line in Path(__file__).with_name(file_name).read_text("utf-8").splitlines():
        if line.startswith("## "):
            group = line[3:]
        else:
            rows.append((group, line.replace("↵", "\n")))
    return rows


def lookalikes() -> list[tuple[str, str]]:
    return templates("lookalikes.txt")


def secrets(seed: int = 0) -> list[Case]:
    chance = random.Random(seed)
    filled = [_fill(group, template, chance) for group, template in templates("secrets.txt")]
    return filled + _prefixed_keys(chance) + _blocks(chance)


def private_key(chance: random.Random, lines: int = 6) -> tuple[str, str, str]:
    """The first line, the body and the last line."""
    body = _draw(chance, ALPHANUMERIC + "+/", 64 * lines + 10) + "=="
    begin, end = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    return begin, "\n".join(textwrap.wrap(body, 64)), end


def _draw(chance: random.Random, alphabet: str, length: int) -> str:
    return "".join(chance.choices(alphabet, k=length))


def _fill(group: str, template: str, chance: random.Random) -> Case:
    def word() -> str:
        return "".join(chance.choice("bdfkmvz") + chance.choice("aiou") for _ in range(4))

    def hexadecimal(length: int) -> str:
        return _draw(chance, "0123456789abcdef", length)

    values = {
        "word": word(),
        "user": word(),
        "phrase": f"{word()} {word()} {word()}",
        "password": word().title() + chance.choice("!#%^*@+_-") + _draw(chance, string.digits, 4),
        "digits": _draw(chance, string.digits, 8),
        "token": _draw(chance, ALPHANUMERIC, chance.randint(20, 48)),
        "base64": _draw(chance, ALPHANUMERIC + "+/", 40),
        "hex": hexadecimal(32),
        "uuid": "-".join(map(hexadecimal, (8, 4, 4, 4, 12))),
    }
    before, _, rest = template.partition("«")
    kind, _, after = rest.partition("»")
    return Case(group, before + values[kind] + after, values[kind])


def _prefixed_keys(chance: random.Random) -> list[Case]:
    cases = []
    for prefix in PREFIXES.split():
        for context, length in zip(KEY_CONTEXTS, (12, 16, 20, 36, 48, 160), strict=True):
            body = _draw(chance, ALPHANUMERIC, length)
            cases.append(Case("Prefixed keys", context.replace("«»", prefix + body), body))
    return cases


def _blocks(chance: random.Random) -> list[Case]:
    begin, body, end = private_key(chance)
    token = ".".join(start + _draw(chance, ALPHANUMERIC + "-_", 40) for start in ("eyJ", "eyJ", ""))
    escaped, numbered = body.replace("\n", "\\n"), body.replace("\n", "\n    12→")
    forms = (
        (f"{begin}\n{body}\n{end}", body),
        (f"{begin}\n{body}\n[exit code: 1]", body),
        (f"{body}\n{end}", body),
        (f'"{begin}\\n{escaped}\\n{end}\\n"', escaped),
        (f'"{begin}\\n{escaped}', escaped),
        (f"{begin}\n    12→{numbered}", numbered),
        (f"{begin}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n{body}", body),
        (f"令牌{token}过期", token),
        (f"rejected {token}", token),
    )
    return [Case("Private keys and JWTs", text, secret) for text, secret in forms]
