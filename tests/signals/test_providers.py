"""Messages of providers and HTTP clients, shortened, most as public bug reports quote them."""

import pytest

from postmortem_lsp.signals.providers import provider_cause, status_in

# Under each cause: the HTTP status, if the agent recorded one, and the message.
ERRORS = {
    "provider-quota": [
        (402, "Insufficient Balance"),  # DeepSeek
        (None, '{"error":{"message":"Insufficient Balance","code":"invalid_request_error"}}'),
        (429, "You exceeded your current quota, please check your plan and billing details."),
        (400, "Your credit balance is too low to access the Anthropic API."),
        (400, "You have reached your specified API usage limits."),
        (402, "This request requires more credits, or fewer max_tokens."),  # OpenRouter
        (429, "Rate limit exceeded: free-models-per-day."),
        (403, "Key limit exceeded (total limit)."),
        (429, "You exceeded your current quota. GenerateRequestsPerDayPerProjectPerModel"),
        (429, "Quota exceeded: RequestsPerMinutePerProject, RequestsPerDayPerProject"),
        (429, "余额不足或无可用资源包,请充值。"),
        (None, "You've hit your limit · resets 3pm"),
    ],
    "provider-rate-limit": [
        (429, "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 29000"),
        (429, "This request would exceed the rate limit for your organization"),  # Anthropic
        (None, "429 Provider returned error"),  # OpenRouter
        (None, "z-ai/glm is temporarily rate-limited upstream. Please retry shortly"),
        (429, "Resource has been exhausted (e.g. check quota)."),  # Gemini
        (None, "Resource exhausted. Please try again later."),
        (429, "Quota exceeded for quota metric 'Generate Content API requests per minute'"),
        (429, "Quota exceeded for generate_content_requests_per_minute_per_project"),
        (429, "You exceeded your current quota. GenerateContentInputTokensPerModelPerMinute"),
        (413, "Request too large for model on tokens per minute (TPM): Limit 6000"),
    ],
    "provider-auth": [
        (401, "Authentication Fails, Your api key: ****abcd is invalid"),  # DeepSeek
        (None, "Incorrect API key provided: sk-ab***cd."),  # OpenAI
        (None, '401 {"type":"authentication_error","message":"invalid x-api-key"}'),
        (None, "401 User not found."),  # OpenRouter
        (400, "API key not valid. Please pass a valid API key."),  # Gemini
        (400, "API key expired. Please renew the API key."),
        (403, "Country, region, or territory not supported"),
    ],
    "missing-credential": [
        (None, "No API key for provider: openai"),
        (None, "Missing environment variable: `OPENAI_API_KEY`."),
        (401, "You didn't provide an API key."),
        (401, "No auth credentials found"),
    ],
    "context-overflow": [
        (400, "This model's maximum context length is 131072 tokens. However, you requested"),
        (400, "Your input exceeds the context window of this model."),  # OpenAI
        (400, "prompt is too long: 213462 tokens > 200000 maximum"),  # Anthropic
        (400, "input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000"),
        (400, "The input token count (1196265) exceeds the maximum number of tokens allowed"),
        (400, "the request exceeds the available context size, try increasing it"),  # llama.cpp
        (500, "Context size has been exceeded."),
        (400, "max_tokens must be at least 1, got -186."),  # vLLM
        (400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192"),
        (400, "Please reduce the length of the messages or completion."),
        (400, "Input length 300000 exceeds the maximum allowed input length of 262144 tokens."),
        (400, "prompt token count of 130000 exceeds the limit of 128000"),
        (400, "tokens to keep from the initial prompt is greater than the context length"),
        (413, "Request exceeds the maximum size"),
    ],
    "provider-not-found": [
        (400, "Model Not Exist"),  # DeepSeek
        (404, "The model `gpt-9` does not exist or you do not have access to it."),
        (None, 'model "llama3" not found, try pulling it first'),  # Ollama
        (400, "google/gemini-2.0-pro-exp-02-05:free is not a valid model ID"),  # OpenRouter
        (404, "No endpoints found that support tool use."),
        (404, "models/gemini-pro is not found for API version v1beta"),
        (404, "The model `qwen/qwen` does not exist."),
        (None, "404 page not found"),
    ],
    "wrong-base-url": [
        (404, "Invalid URL (POST /v1/v1/chat/completions)"),
        (None, "404 Cannot POST /v1/chat/completions/chat/completions"),
        (404, "Not Found: /v1/messages/v1/messages"),
    ],
    "provider-bad-request": [
        (422, "Failed to deserialize the JSON body into the target type: messages[1]"),
        (400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
        (400, "Unsupported parameter: 'timeout' is not supported with this model."),
        (400, "gemma3:4b does not support tools"),  # Ollama
        (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser'),
        (500, "tools param requires --jinja flag"),  # llama.cpp
        (400, "Invalid schema for function 'model_info': property 'x' not found"),
    ],
    "poisoned-history": [
        (400, "An assistant message with 'tool_calls' must be followed by tool messages"),
        (400, "`tool_use` ids were found without `tool_result` blocks immediately after"),
        (400, "No tool output found for function call call_abc."),
        (400, "The request body is not valid JSON: no low surrogate in string"),
        (400, "Function call is missing a thought_signature in functionCall parts."),
    ],
    "content-filtered": [
        (400, "Content Exists Risk"),
        (400, "Output blocked by content filtering policy"),
        (400, "Your prompt was flagged as potentially violating our usage policy."),
    ],
    "invalid-tool-json": [(500, "error parsing tool call: raw='{', err=unexpected end of JSON")],
    "provider-server": [
        (529, "Overloaded"),
        (None, '{"type":"overloaded_error","message":"Overloaded"}'),
        (None, "The server had an error while processing your request. Sorry about that!"),
        (500, "model requires more system memory (7.5 GiB) than is available (5.2 GiB)"),
        (None, "llama runner process has terminated: exit status 2"),
        (503, "Loading model"),
        (None, "Provider returned error"),
        (None, "500 status code (no body)"),
        (502, "upstream connect error: connection refused"),
    ],
    "provider-timeout": [
        (None, "Request timed out."),
        (None, "connect ETIMEDOUT 192.0.2.1:443"),
        (None, "Unable to connect to API (ETIMEDOUT)"),
        (None, "net/http: TLS handshake timeout"),
        (None, "stream disconnected before completion: idle timeout waiting for SSE"),
        (504, "Gateway Timeout"),
        (408, ""),
    ],
    "stream-cut": [
        (None, "terminated"),
        (None, "socket hang up"),
        (None, "Unable to connect to API (ECONNRESET)"),
        (None, "stream disconnected before completion: stream closed before response.completed"),
        (None, "peer closed connection without sending complete message body"),
        (None, "Network connection lost."),
        (None, "error decoding response body"),
    ],
    "provider-unreachable": [
        (None, "connect ECONNREFUSED 127.0.0.1:11434"),
        (None, "getaddrinfo ENOTFOUND api.example.invalid"),
        (None, "self-signed certificate in certificate chain"),
        (None, "Connection error."),
        (None, "fetch failed"),
    ],
    "empty-response": [(None, "Provider returned an empty response")],
    "turn-failed": [(None, ""), (None, "Cannot read properties of undefined (reading 'prepare')")],
}


@pytest.mark.parametrize(
    ("status", "message", "cause"), [(*e, cause) for cause, some in ERRORS.items() for e in some]
)
def test_catch_all_code(status, message, cause):
    assert provider_cause(None, status, message) == cause


@pytest.mark.parametrize(
    ("hint", "message", "cause"),
    [
        ("provider-bad-request", "maximum context length is 65536 tokens", "context-overflow"),
        ("provider-quota", "Your input exceeds the context window", "context-overflow"),
        ("provider-rate-limit", "insufficient_quota", "provider-quota"),
        ("provider-auth", "rate limit", "provider-auth"),
        ("provider-timeout", "TLS handshake timeout", "provider-timeout"),
        ("provider-timeout", "unable to connect", "provider-timeout"),
        ("stream-cut", "fetch failed", "stream-cut"),
        ("stream-cut", "terminated: SSL routines::unexpected eof while reading", "stream-cut"),
        ("stream-cut", "fetch failed: connect ECONNREFUSED 127.0.0.1:1", "provider-unreachable"),
    ],
)
def test_message_refines_the_agents_code(hint, message, cause):
    assert provider_cause(hint, None, message) == cause


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("API Error: 529 {}", 529),
        ("Error code: 402 - {'error': {}}", 402),
        ("unexpected status 401 Unauthorized", 401),
        ("请求失败，状态码: 400", 400),
        ('{"error": {"code": 429}}', 429),
        ("500 tokens were left", None),
        ("connect ECONNREFUSED 192.0.2.1:443", None),
        ("The input token count (512) exceeds the maximum", None),
    ],
)
def test_status_in(message, status):
    assert status_in(message) == status
