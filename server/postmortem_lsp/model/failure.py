"""Why a model gave no usable answer."""

from typing import Literal

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.language import Phrase

Kind = Literal[
    "not_set_up",
    "request_failed",
    "timed_out",
    "rate_limited",
    "upstream_error",
    "http_error",
    "missing_text_choice",
    "invalid_output",
]

NOT_THE_FORM = Phrase(
    "the model's answer is not the JSON that was asked for", "模型的回答不是所要求的 JSON"
)
_BY_STATUS = {
    400: Phrase(
        "the endpoint turned the request down (HTTP {status}); check the model's name and context "
        "size",
        "端点拒绝了请求（HTTP {status}）；请检查模型名称和上下文长度",
    ),
    401: Phrase("the endpoint refused the key (HTTP {status})", "端点拒绝了密钥（HTTP {status}）"),
    402: Phrase("the account has no credit (HTTP {status})", "账户余额不足（HTTP {status}）"),
    403: Phrase("the endpoint refused access (HTTP {status})", "端点拒绝访问（HTTP {status}）"),
    404: Phrase(
        "the endpoint has no such model or path (HTTP {status}); check name and base_url",
        "端点没有该模型或路径（HTTP {status}）；请检查 name 和 base_url",
    ),
    429: Phrase(
        "the endpoint is limiting requests (HTTP {status})", "端点正在限流（HTTP {status}）"
    ),
}
_REDIRECTED = Phrase(
    "the endpoint redirects (HTTP {status}), which is never followed; check base_url",
    "端点要求重定向（HTTP {status}），本工具不会跟随；请检查 base_url",
)
_HTTP = Phrase("the endpoint answered HTTP {status}", "端点返回了 HTTP {status}")


class ModelError(PostmortemError):
    """Its message is our own: it never holds the key or anything that the endpoint said."""

    def __init__(self, kind: Kind, phrase: Phrase, status: int | None = None, **fields: object):
        super().__init__(phrase, {"status": status, **fields})
        self.kind = kind
        self.status = status


def http_failure(status: int) -> ModelError:
    kind: Kind = "upstream_error" if status >= 500 else "http_error"
    phrase = _BY_STATUS.get(status, _REDIRECTED if status < 400 else _HTTP)
    return ModelError("rate_limited" if status == 429 else kind, phrase, status)
