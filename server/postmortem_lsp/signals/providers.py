"""Why a model request failed, from the agent's own code, the HTTP status and the message."""

from postmortem_lsp.signals.signatures import compiled

_LONGEST_MESSAGE = 2000

# No connection was ever made, so nothing was cut or left waiting.
_NO_CONNECTION = (
    "enotfound|eai_again|econnrefused|ehostunreach|enetunreach|connection refused"
    "|connectionrefused|getaddrinfo|dns error|name resolution|could not resolve host"
    "|no such host|network is unreachable|certificate|proxy error|proxyerror|connect to proxy"
    "|proxy authentication|tunnel error"
)
# Each phrase is lower case; `*` stands for any text between its pieces.
_PHRASES = {
    "invalid-tool-json": (
        "tool input is invalid json|tool*arguments*not valid json|invalid json*tool call"
        "|failed to parse tool call|error parsing tool call|tool call could not be parsed"
    ),
    "content-filtered": (
        "content exists risk|content policy|content_policy|content_filter|content filter"
        "|content management policy|violat*usage polic|data_inspection_failed|datainspectionfailed"
        "|inappropriate content|considered high risk|requires moderation|敏感内容|不安全*内容"
        "|内容*不合规|内容审核"
    ),
    "poisoned-history": (
        "tool_calls*must be followed|insufficient tool messages|tool_use*without*tool_result"
        "|unexpected*tool_use_id|tool_use*ids must be unique|tool use concurrency"
        "|role*tool*must be a response|no tool output found|no tool call found for"
        "|tool_call_id*not found|tool_call_ids did not have|duplicate*tool_call_id"
        "|tool call result does not follow|tool result's tool id|surrogate|end of hex escape"
        "|must be passed back|thinking*cannot be modified|signature*in*thinking"
        "|expected*thinking*but found|reasoning_content*is missing|missing*reasoning_content"
        "|without its required*item|missing a thought_signature|encrypted content*could not be"
        "|text content blocks must|content or tool_calls must be set"
        "|number of function response parts"
    ),
    "context-overflow": (
        "maximum context length|context_length_exceeded|context length exceeded|prompt is too long"
        "|exceed*context window|context window*exceed|exceed*context length|exceed*context size"
        "|exceed*context limit|context size*exceeded|out of room in the model|input is too long"
        "|prompt too long|maximum model length|maximum prompt length|range of input length"
        "|input token count*exceeds|exceeded model token limit|prompt exceeds max length"
        "|longer than the model's context|request_too_large|request entity too large"
        "|exceed max message tokens|上下文*超|超*上下文|输入*超长|输入*过长|prompt 超长"
        "|reduce the length of the messages|input length*exceeds|prompt token count*exceeds"
        "|greater than the context length|max_tokens must be at least 1, got -"
    ),
    "provider-quota": (
        "insufficient*balance|insufficient_quota|insufficient*quota|insufficient credits"
        "|exceeded your current quota|credit balance is too low|more credits|out of credits"
        "|usage limit|usage_limit|hit your*limit|hour limit reached|weekly limit|session limit"
        "|out of extra usage|spend limit|spending limit|billing hard limit|payment required"
        "|quota*exhausted|quota exceeded|free-models-per-day|arrearage|overdue|key limit exceeded"
        "|余额不足|欠费|额度不足|额度*用完|额度*用尽|配额*用完|使用上限|套餐*到期"
    ),
    "missing-credential": (
        "no api key|missing api key|api key is missing|api key is required|api_key*not set"
        "|api key*not set|didn't provide an api key|missing environment variable|not logged in"
        "|no auth credentials|missing bearer|could not resolve authentication method|未配置*key"
    ),
    "provider-auth": (
        "invalid api key|invalid_api_key|incorrect api key|invalid x-api-key|api key*invalid"
        "|api key expired|api key not valid|authentication fail|authentication_error"
        "|unauthorized|run /login"
        "|token has expired|token*revoked|token could not be refreshed|sign in again"
        "|令牌*过期|无效的令牌|身份验证失败|鉴权失败|认证失败"
    ),
    "provider-rate-limit": (
        "rate limit|rate_limit|too many requests|per minute|temporarily limiting"
        "|rate-limited|resource exhausted|resource_exhausted|resource has been exhausted"
        "|限流|速率限制|频率|并发数过高|请求过于频繁"
    ),
    "provider-timeout": "timed out|timeout|etimedout|deadline exceeded|超时",
    "provider-server": (
        "overloaded|server error|server_error|service unavailable|bad gateway|high demand"
        "|at capacity|server is busy|loading model|runner*terminated|繁忙|负载已饱和|内部错误"
        "|server had an error|provider returned error|upstream request failed"
    ),
    "stream-cut": (
        "stream disconnected|stream closed|stream ended|premature close|socket hang up|econnreset"
        "|connection reset|connection closed|connection was closed|other side closed"
        "|unexpected eof|incomplete chunked|terminated|closed connection|connection lost"
        "|error decoding response body|broken pipe"
    ),
    "provider-unreachable": f"{_NO_CONNECTION}|ssl error|ssl routines|unable to connect|无法连接",
    "empty-response": "empty response|no content|response was empty|空响应",
    "provider-not-found": (
        "model *not found|model_not_found|model *not exist|no endpoints found|not_found_error"
        "|not a valid model|issue with the selected model|模型不存在"
    ),
    "provider-bad-request": "invalid_request|invalid request|bad request|参数*有误|参数错误",
}
# What an HTTP client says when it never got an answer and gives no reason.
_NO_ANSWER = "fetch failed|connection error|error sending request"

_REJECTED = ("content-filtered", "poisoned-history", "context-overflow", "provider-quota")
# The causes that a message may put in place of each broader one.
_REFINEMENTS = {
    "provider-bad-request": (*_REJECTED, "invalid-tool-json", "provider-auth"),
    "provider-quota": ("context-overflow",),
    "provider-rate-limit": ("provider-quota",),
    "provider-auth": ("content-filtered", "provider-quota", "missing-credential"),
    "provider-server": ("invalid-tool-json", *_REJECTED),
    "stream-cut": ("invalid-tool-json", *_REJECTED),
    "empty-response": ("content-filtered",),
}
# More of them, for a cause that rests on the status alone.
_STATUS_REFINEMENTS = {
    "provider-bad-request": ("provider-not-found",),
    "context-overflow": ("provider-rate-limit",),
}
_BY_STATUS = {
    401: "provider-auth",
    402: "provider-quota",
    403: "provider-auth",
    404: "provider-not-found",
    407: "provider-unreachable",
    408: "provider-timeout",
    413: "context-overflow",
    429: "provider-rate-limit",
    451: "content-filtered",
    504: "provider-timeout",
    524: "provider-timeout",
}
_STATUS = (
    r"(?:^\W{0,3}|\b(?:http(?:/[\d.]+)?|status(?:[ _]?code)?|error(?: code)?|code)[\"' :=(_]{1,4}"
    r"|状态码[:： ]{0,2}|(?<!count )\((?=\d{3}\))|: (?=\d{3} [a-z{\"]))"
    r"([45]\d\d)(?![\w-]|[.,]\d| (?:tokens|ms|bytes|char|sec|req))"
)


def provider_cause(hint: str | None, status: int | None, message: str) -> str:
    """The cause of a failed request. `hint` is the one that the agent's own code suggests."""
    text = message[:_LONGEST_MESSAGE].lower()
    status = status or status_in(text)
    cause = hint or _status_cause(status)
    if (status == 404 or cause == "provider-not-found") and _doubles_a_path(text):
        return "wrong-base-url"
    if cause == "provider-server" and "requires --" in text:
        return "provider-bad-request"  # llama.cpp answers 500 to what it was not started for
    candidates = _REFINEMENTS.get(cause, ()) if cause else tuple(_PHRASES)
    if cause and not hint:
        candidates += _STATUS_REFINEMENTS.get(cause, ())
    cause = next((finer for finer in candidates if _fits(finer, text)), cause)
    if cause == "stream-cut" and _says(text, _NO_CONNECTION):
        return "provider-unreachable"
    return cause or ("provider-unreachable" if _says(text, _NO_ANSWER) else "turn-failed")


def status_in(message: str) -> int | None:
    """The HTTP error status that a message states."""
    match = compiled(_STATUS).search(message[:_LONGEST_MESSAGE].lower())
    return int(match[1]) if match else None


def _status_cause(status: int | None) -> str | None:
    if status is None or status < 400:
        return None
    return _BY_STATUS.get(status, "provider-server" if status >= 500 else "provider-bad-request")


def _fits(cause: str, text: str) -> bool:
    # A quota per minute is a rate limit.
    if cause == "provider-quota" and _says(text, "per min|per_min|perminute"):
        return _says(text, "per day|per_day|perday") and _says(text, _PHRASES[cause])
    return _says(text, _PHRASES[cause])


def _doubles_a_path(text: str) -> bool:
    return compiled(r"((?:/[\w.-]{1,30}){1,3})/?\1(?![\w.-])").search(text) is not None


def _says(text: str, phrases: str) -> bool:
    return any(_holds_in_order(text, phrase.split("*")) for phrase in phrases.split("|"))


def _holds_in_order(text: str, pieces: list[str]) -> bool:
    offset = 0
    for piece in pieces:
        offset = text.find(piece, offset)
        if offset < 0:
            return False
        offset += len(piece)
    return True
