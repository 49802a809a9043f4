"""Values that follow a telling name, in a shell, a config file, code or a sentence."""

import re
from collections.abc import Iterator

from postmortem_lsp.excerpts.secrets.names import (
    CHINESE_PASSWORDS,
    CHINESE_TOKENS,
    Secrecy,
    secrecy_of,
)
from postmortem_lsp.excerpts.secrets.rule import Span, compiled, is_placeholder, looks_generated

_QUOTE = r"""\\{0,7}["'`]"""
_NAME = (
    r"(?<![\w.-])(?=[\w.-]{0,80}?(?i:pass|pw|secret|token|key|auth|cred|sig|sess|_pat|_sk))"
    rf"[\w.-]{{1,100}}+|{CHINESE_PASSWORDS}|{CHINESE_TOKENS}"
)
_LINK = (
    rf"(?:{_QUOTE})?(?:\]|\*\*)?(?:"
    rf"(?P<field>(?:,\s{{0,40}}|\s{{1,40}})(?:{_QUOTE})?(?i:value)(?:{_QUOTE})? ?[:=] ?)"
    r"|(?P<equals>=(?![=>~])|%3[Dd])"
    r"|(?P<code>(?:: ?&?[A-Za-z]{3,12})?[ \t]{0,40}(?:=>|[:?!=]?==?)[ \t]{0,40})"
    r"|(?P<wrapped>:\n[ \t]{1,40})"
    r"|(?P<colon>[ \t]{0,4}(?::(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}(?:[|>]-?\n[ \t]{1,40})?)"
    r"|(?P<element>>(?=[^<\n]{1,500}</))"
    rf"|(?P<comma>, ?(?={_QUOTE}))"
    r"|(?P<prose>(?: (?:for|of|on)(?: [!-~]{1,40}){1,4}?)?(?: (?:is|was)(?: now)?:? |: )"
    r"| ?(?:就是|是|[改设]置?[为成]|为)[:：]? ?)"
    r"|(?P<space> to |[ \t]{1,40}|(?<![ -~])))"
)
_QUOTED = (
    r"""(?:[bru$@]?(?P<quote>"{3}|'{3}|\\{0,7}["'`])(?P<text>(?:(?!(?P=quote))(?:\\.|.))*+)"""
    r"|[“‘「](?P<wide>[^”’」\n]*+))"
)
# A bare value ends at a space, at a Chinese sentence, or where the next field or command starts.
_BARE = (
    r"(?:[\u4e00-\u9fff]{1,8}(?=\d{3}))?(?:(?<==)[\u4e00-\u9fff]++|"
    r"""(?![&;,][\w.-]{1,40}=|&&|\|\||\\+[nr"]|["'`](?!\w)|,["']|</)"""
    r"(?:\\++|[!-~\u00a1-\u052f]))++"
)
_EXPRESSION = (
    r"(?![A-Z][a-z]+\(\d)[&*!(\[{]*[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*!?"
    r"(?:[(\[<](?:$|[\"'])|\(.*\)|\[.*\]).*"
    r"|[A-Za-z_][\w.]*[a-z][(\[<][A-Za-z_.(\[]*"
    r"|(?:self|this|os|process|env|req|request|args|opts|options|cfg|config|settings|ctx|var|data"
    r"|user|props|secrets|import)\??\.[A-Za-z_].*"
    r"|(?:~|\.{1,2}|/[a-z.]+|[A-Z]:)[/\\].*|[(\[{].?"
)
_NO_VALUE = (
    r"(?i:null|none|nil|undefined|true|false|yes|no|on|off|&?str|&?string|bytes|int|number|bool"
    r"|boolean|any|unknown|optional|secretstr|await|new|typeof|lambda|function|async|if|not|include|omit"
    r"|same-origin|write|read|inherit|bearer|basic|digest|token|[~^]?\d{1,3}\.\d{1,3}\.\d{1,3})"
)
_UNION_TYPE = r"_?(?:[A-Z][a-z]+){1,6}T? \| (?:None|null|undefined|str|string)\b"
_NO_ARGUMENT = r"--?[A-Za-z][a-z-]*(?:=.*)?|[A-Z_]+|[<>|].*|id=.*"
_PROSE = (
    r"(?i:[a-z]{2,}(?:ed|ing|ly)|a|an|the|this|that|your|is|was|are|must|should|can|cannot|could"
    r"|will|does|to|too|for|in|at|as|and|or|with|from|it|please|see|use|set|unset|sent|empty|blank"
    r"|wrong|bad|weak|strong|short|long|correct|incorrect|valid|invalid|error|permission|ok|still"
    r"|authentication|command|field|value|flag|options?|argument|mismatch|reset|hidden|available)"
)


def assigned_values(text: str) -> Iterator[Span]:
    # No value is read twice, which keeps this linear.
    position = 0
    while name := compiled(_NAME).search(text, position):
        position = name.end()
        secrecy = secrecy_of(name[0].rstrip("."))
        link = secrecy and compiled(_LINK).match(text, position)
        if secrecy and link and (span := _value(name, link, secrecy)):
            position = span[1]
            yield span


def _value(name: re.Match[str], link: re.Match[str], secrecy: Secrecy) -> Span | None:
    text, form = name.string, link.lastgroup or ""
    if name[0] == "PASS" and form == "colon":  # A test runner's verdict.
        return None
    if form in ("space", "comma") and name[0].startswith("-"):
        form = "flag"
    if form == "wrapped" or (form == "space" and name[0] == "secret"):
        secrecy = "maybe"
    # Judge by the start alone, and read on only if it is a secret.
    horizon = link.end() + 200
    if quoted := compiled(_QUOTED).match(text, link.end(), horizon):
        part = "wide" if quoted["text"] is None else "text"
        if not _is_secret_literal(quoted[part], form, secrecy):
            return None
        return (compiled(_QUOTED).match(text, link.end()) or quoted).span(part)
    bare = compiled(_BARE).match(text, link.end(), horizon)
    if not bare or compiled(_UNION_TYPE).match(text, link.end(), horizon):
        return None
    if not _is_secret_word(name, _trimmed(bare[0]), form, secrecy):
        return None
    if secrecy == "password" and _fills_its_line(name, form):
        bare = compiled(r"(?:(?! #| //|\\+n|, |[\"'])(?:\\++|.))++").match(text, link.end()) or bare
    whole = max(bare[0].rstrip(), (compiled(_BARE).match(text, link.end()) or bare)[0], key=len)
    return link.end(), link.end() + len(_trimmed(whole))


def _trimmed(value: str) -> str:
    """Without the punctuation of the code or sentence around it."""
    return value.rstrip(
        ".,;:\\" + "".join(end for start, end in ("()", "[]", "{}") if start not in value)
    )


def _fills_its_line(name: re.Match[str], form: str) -> bool:
    """In YAML and INI files a bare value may hold spaces."""
    before = name.string[max(0, name.start() - 40) : name.start()]
    return (
        form in ("colon", "code")
        and not before.rpartition("\n")[2].strip(" -")
        and name[0].isascii()
    )


def _is_secret_literal(value: str, form: str, secrecy: Secrecy) -> bool:
    # A quote before these closes a string, as in `input("Password: ")`.
    if is_placeholder(value) or compiled(r"\s|[,;)\]}]+(?:[\s;,:.\"']|$)").match(value):
        return False
    if secrecy == "maybe":
        return _is_opaque(value)
    if form in ("space", "comma"):
        return _is_opaque(value) or (secrecy == "password" and _is_no_word(value))
    return secrecy == "password" or not compiled(_NO_VALUE + "|.{0,3}").fullmatch(value)


def _is_secret_word(name: re.Match[str], value: str, form: str, secrecy: Secrecy) -> bool:
    if is_placeholder(value) or compiled(f"{_NO_VALUE}|{_EXPRESSION}").fullmatch(value):
        return False
    if secrecy == "maybe":
        return _is_opaque(value)
    if form == "flag":
        return not compiled(f"{_NO_ARGUMENT}|{_PROSE}").fullmatch(value)
    if form in ("field", "element") or (form == "equals" and name[0].isupper()):
        return True
    is_file_name = name.string.endswith("/", 0, name.start()) and form != "equals"
    if is_file_name or _is_variable(value, name[0], form):
        return False
    if secrecy == "token":
        is_set = form == "equals" or (form != "space" and _is_no_word(value))
        return _is_opaque(value) or (len(value) >= 6 and is_set)
    if form == "space":
        return _is_no_word(value) and (not value.isdigit() or not name[0].isascii())
    if form == "prose" and len(value) < 3:
        return False
    return form == "equals" or not compiled(_PROSE).fullmatch(value)


def _is_variable(value: str, name: str, form: str) -> bool:
    """As in `password=password`, `token=settings.api_token` or `password = form.field`."""
    if not compiled(r"[A-Za-z_.]{1,80}").fullmatch(value) or looks_generated(value):
        return False
    if form == "code" and compiled(r"[a-z]{1,2}|[a-z_]+\.[a-z_.]+").fullmatch(value):
        return True
    is_compound = compiled(r"[_.]|[a-z][A-Z]").search(value)
    return value == name.rpartition(".")[2] or bool(is_compound and secrecy_of(value))


def _is_no_word(value: str) -> bool:
    """Whether it has a digit or a sign that no word, name or place in a file would have."""
    return len(value) >= 5 and bool(
        compiled(r"[^\s(/:]*[\d!@#$%^&+][^\s(:]*").fullmatch(value[:80])
    )


def _is_opaque(value: str) -> bool:
    return (
        len(value) >= 12
        and bool(compiled(r"[\w+/=%.~:-]+").fullmatch(value))
        and looks_generated(value)
    )
