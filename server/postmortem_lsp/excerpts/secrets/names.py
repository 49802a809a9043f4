"""Whether the name of a variable, field, header or flag says that its value is secret."""

from functools import lru_cache
from typing import Literal

from postmortem_lsp.excerpts.secrets.rule import compiled

# A password can be any word. A token is seldom one. A mere "key" is secret only if it looks it.
Secrecy = Literal["password", "token", "maybe"]

CHINESE_PASSWORDS = "密码|密碼|口令"
CHINESE_TOKENS = "密钥|秘钥|密鑰|金鑰|令牌|授权码|凭证|凭据"
NAME_HINTS = (
    *("pass", "pw", "secret", "token", "key", "auth", "cred", "sig", "sess", "_pat", "_sk"),
    *CHINESE_PASSWORDS.split("|"),
    *CHINESE_TOKENS.split("|"),
)

_QUALIFIERS = (
    r"(?:_(?:\d+|v|value|val|str|string|text|plain|raw|b|base|hex|data|prod|production|dev|test"
    r"|staging|live|local|old|new|backup|confirm|confirmation))*"
)
_KINDS: tuple[tuple[str, Secrecy | None], ...] = (
    (r"^_(?:old_?)?pwd$|_(?:no|ask|has|is|use|show|with|require|requires)_[a-z]+$", None),
    (r"_(?:public|pub|primary|foreign|cache|sort|partition|idempotency|row|object)_key$", None),
    (r"_(?:page|next|continuation|cancellation|cancel|eos|bos|pad|unk|sep|cls|per)_token$", None),
    (r"^_pass$|_(?:first|second|last|next|single|render|tests?|all|must|should|to)_pass$", "maybe"),
    (rf"(?:pass(?:word|wd|_?phrase|code)|secret|pwd|_(?:store|key|db|require)?pass|_pw)"
     rf"{_QUALIFIERS}$", "password"),
    (rf"(?:token|credentials?|_creds|_auth|authorization|(?:api|access|secret|private|app"
     rf"|auth|account|master|signing|encryption|license|client|subscription|admin|role|shared)"
     rf"_?keys?){_QUALIFIERS}$", "token"),
    (r"(?:_key|_sk|_pat|_sig|signature|sessionid|sessid|_tokens|_secrets|_passwords)$"
     r"|_(?:password|secret|token|api_key)_(?!.*(?:id|hash|sha|name|file|path|url|arn))", "maybe"),
)  # fmt: skip


@lru_cache(maxsize=4096)
def secrecy_of(name: str) -> Secrecy | None:
    if not name.isascii():
        return "password" if name in CHINESE_PASSWORDS else "token"
    if name in ("pwd", "Pwd"):  # As in a connection string; `PWD` is the working directory.
        return "password"
    words = "_" + "_".join(compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(name)).lower()
    for pattern, secrecy in _KINDS:
        if compiled(pattern).search(words):
            is_variable = name.isupper() and name.endswith("_KEY")
            return "token" if secrecy == "maybe" and is_variable else secrecy
    return None
