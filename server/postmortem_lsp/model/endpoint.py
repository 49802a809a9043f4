"""Where a request goes. There is no default: only the user's own settings name an endpoint."""

import os
import re
from urllib.parse import SplitResult, urlsplit

from msgspec import Struct

from postmortem_lsp.language import Phrase
from postmortem_lsp.model.failure import ModelError
from postmortem_lsp.readers.transcript import Transcript
from postmortem_lsp.settings import ModelSettings, Server

_NO_URL = Phrase(
    "no endpoint is set; set base_url under [model] in config.toml, or POSTMORTEM_MODEL_BASE_URL",
    "尚未设置端点；请在 config.toml 的 [model] 中设置 base_url，或设置 POSTMORTEM_MODEL_BASE_URL",
)
_BAD_URL = Phrase(
    "base_url must be an http or https address with no password or query in it",
    "base_url 必须是 http 或 https 地址，且不能包含密码或查询参数",
)
_NO_NAME = Phrase(
    "no model is named; set name under [model] in config.toml, or POSTMORTEM_MODEL_NAME",
    "尚未指定模型；请在 config.toml 的 [model] 中设置 name，或设置 POSTMORTEM_MODEL_NAME",
)
# The variable goes unnamed, since a key pasted in its place would be shown.
_NO_KEY = Phrase(
    "the environment variable that api_key_env names is not set",
    "api_key_env 指定的环境变量未设置",
)
_BAD_KEY = Phrase("the key holds characters that no key has", "密钥含有不应出现的字符")
_DEEPSEEK_HOST = "api.deepseek.com"
_OLLAMA_PORT = 11434
# The session's model is log text, so only a name of this shape is taken from it.
_DEEPSEEK_MODEL = r"deepseek(-v[0-9](\.[0-9])?)?(-(chat|reasoner|flash|pro|vision|exp)){1,3}"


class Endpoint(Struct, frozen=True):
    """Raises `ModelError` if the address or the key cannot be used."""

    base_url: str
    model: str
    key: str | None = None
    server: Server = "other"

    def __post_init__(self) -> None:
        _parts(self.base_url)
        if self.key and not re.fullmatch(r"[!-~]+", self.key):
            raise ModelError("not_set_up", _BAD_KEY)

    def __repr__(self) -> str:
        return f"Endpoint({self.base_url!r}, {self.model!r})"


def endpoint_from(settings: ModelSettings, transcript: Transcript) -> Endpoint:
    if not settings.base_url:
        raise ModelError("not_set_up", _NO_URL)
    server, name = server_of(settings), model_name(settings, transcript)
    if not name:
        raise ModelError("not_set_up", _NO_NAME)
    key = os.environ.get(settings.api_key_env, "").strip() if settings.api_key_env else None
    if key == "":
        raise ModelError("not_set_up", _NO_KEY)
    return Endpoint(settings.base_url, name, key, server)


def model_name(settings: ModelSettings, transcript: Transcript) -> str | None:
    """The one in the settings; else, for DeepSeek's endpoint, the session's own."""
    if settings.name or server_of(settings) != "deepseek":
        return settings.name
    own = transcript.text(transcript.session.model).subject
    return own if re.fullmatch(_DEEPSEEK_MODEL, own) else None


def server_of(settings: ModelSettings) -> Server:
    if settings.server or not settings.base_url:
        return settings.server or "other"
    parts = _parts(settings.base_url)
    if parts.hostname == _DEEPSEEK_HOST:
        return "deepseek"
    return "ollama" if parts.port == _OLLAMA_PORT else "other"


def host_of(base_url: str) -> str:
    """For telling the user where a request goes."""
    return _parts(base_url).netloc


def _parts(base_url: str) -> SplitResult:
    try:
        parts = urlsplit(base_url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or "@" in parts.netloc or re.search(r"[\x00-\x20\x7f?#]", base_url):
        raise ModelError("not_set_up", _BAD_URL)
    return parts
