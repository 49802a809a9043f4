"""Model requests that the provider refused or did not answer."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="provider-auth",
        codes=("turn_failed",),
        kind="correct_credential",
        fixer="user",
        title=Phrase(
            "The provider rejected the credentials",
            "模型服务商拒绝了凭据",
        ),
        meaning=Phrase(
            "The provider answered 401 or 403, or the login has expired.",
            "服务商返回 401 或 403，或登录已过期。",
        ),
        advice=Phrase(
            "Replace the API key or sign in again; retrying will not help. Check that the key "
            "belongs to the configured endpoint and may use this model, and that no old key in "
            "the environment overrides it.",
            "更换 API 密钥或重新登录，重试没有用。确认密钥与所配置的接口地址对应、有权使用该模型，"
            "并且没有被环境变量里的旧密钥覆盖。",
        ),
        verification=Phrase(
            "Done when a short test prompt gets a reply.",
            "发一条简短的测试消息能收到回复，即为完成。",
        ),
    ),
    Cause(
        name="missing-credential",
        codes=("turn_failed",),
        kind="correct_credential",
        fixer="user",
        title=Phrase(
            "No API key was set for the provider",
            "没有为模型服务商配置 API 密钥",
        ),
        meaning=Phrase(
            "The harness found no usable key or login for the chosen provider, so it sent no "
            "request.",
            "智能体程序找不到所选服务商可用的密钥或登录信息，请求没有发出。",
        ),
        advice=Phrase(
            "Set the provider's key, or sign in, where the harness is started, then restart it. "
            "In DSH, the DeepSeek route reads `DEEPSEEK_API_KEY`. Never paste the key into the "
            "chat.",
            "在启动智能体程序的环境中配置密钥或登录，然后重启。在 DSH 中，"
            "DeepSeek 渠道读取的是 `DEEPSEEK_API_KEY`。不要把密钥贴进对话。",
        ),
        verification=Phrase(
            "Done when a short test prompt gets a reply.",
            "发一条简短的测试消息能收到回复，即为完成。",
        ),
    ),
    Cause(
        name="provider-quota",
        codes=("turn_failed",),
        kind="check_resource",
        fixer="user",
        title=Phrase(
            "The provider account ran out of balance or quota",
            "模型服务的余额或额度已用完",
        ),
        meaning=Phrase(
            "The provider refused the request because the balance, the quota or the plan's usage "
            "limit is spent.",
            "余额、额度或套餐用量已耗尽，服务商拒绝了请求。",
        ),
        advice=Phrase(
            "Top up the account, switch to another provider, or wait for the reset time that the "
            "error often gives. Retrying before then will not help.",
            "充值、换一家服务商，或等额度重置（报错里通常写有时间）。在此之前重试没有用。",
        ),
        verification=Phrase(
            "Done when the account has quota again and a request succeeds.",
            "账户恢复额度，请求成功，即为完成。",
        ),
    ),
    Cause(
        name="provider-rate-limit",
        codes=("turn_failed",),
        kind="wait_for_rate_limit",
        fixer="provider",
        title=Phrase(
            "The provider rate-limited the requests",
            "请求被模型服务商限流",
        ),
        meaning=Phrase(
            "The provider answered 429: too many requests or tokens in a short time.",
            "服务商返回 429：短时间内的请求数或 token 数过多。",
        ),
        advice=Phrase(
            "Wait a minute, or as long as the provider asks, then continue. If it comes back, run "
            "fewer sessions and subagents at once on this key.",
            "等一分钟（或按服务商要求的时间）再继续。如果反复出现，"
            "减少同一密钥下同时运行的会话和子智能体。",
        ),
        verification=Phrase(
            "Done when the turn continues with no further rate limit error.",
            "本轮得以继续，不再被限流，即为完成。",
        ),
    ),
    Cause(
        name="provider-server",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="provider",
        title=Phrase(
            "The provider had a server error",
            "模型服务商的服务端出错",
        ),
        meaning=Phrase(
            "The provider, or a gateway before it, answered 5xx or said that it was overloaded.",
            "服务商或其前面的网关返回 5xx，或提示负载过高。",
        ),
        advice=Phrase(
            "Wait a few minutes, then continue from where the work stopped. If it lasts, check "
            "the provider's status page or switch to another route.",
            "等几分钟，再从中断处继续。如果一直不恢复，查看服务商的状态页，或换一个接入渠道。",
        ),
        verification=Phrase(
            "Done when a request to the model gets a full reply.",
            "模型请求得到完整的回复，即为完成。",
        ),
    ),
    Cause(
        name="provider-timeout",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="provider",
        title=Phrase(
            "The provider did not answer in time",
            "模型服务商响应超时",
        ),
        meaning=Phrase(
            "The request or its stream stayed silent until the harness gave up.",
            "请求或响应流长时间没有数据，智能体程序放弃了等待。",
        ),
        advice=Phrase(
            "Continue once more. If it recurs, check the provider's status and any proxy's idle "
            "timeout, and give a slow model a longer timeout or a shorter input.",
            "再继续一次。如果仍然超时，检查服务商状态和代理的空闲超时；模型本身较慢的话，"
            "放宽超时或缩短输入。",
        ),
        verification=Phrase(
            "Done when a request to the model gets a full reply in time.",
            "模型请求在时限内得到完整的回复，即为完成。",
        ),
    ),
    Cause(
        name="provider-unreachable",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="user",
        title=Phrase(
            "The connection to the provider failed",
            "与模型服务商的连接失败",
        ),
        meaning=Phrase(
            "A name lookup, a connection or a TLS handshake with the provider failed, or the "
            "connection was reset.",
            "访问服务商时域名解析、建立连接或 TLS 握手失败，或连接被重置。",
        ),
        advice=Phrase(
            "Check the base URL's host and port, the network, and the proxy or VPN that the "
            "harness uses. For a local model, check that its server is running.",
            "检查接口地址的主机和端口、网络，以及智能体程序所用的代理或 VPN。用的是本地模型的话，"
            "确认服务已启动。",
        ),
        verification=Phrase(
            "Done when the harness reaches the endpoint and a test prompt gets a reply.",
            "能连上接口，测试消息收到回复，即为完成。",
        ),
    ),
    Cause(
        name="provider-bad-request",
        codes=("turn_failed",),
        kind="check_compatibility",
        fixer="user",
        title=Phrase(
            "The provider rejected the request as invalid",
            "模型服务商认为请求无效",
        ),
        meaning=Phrase(
            "The provider answered 400 or the like, or the route does not support a setting or a "
            "kind of content in the request.",
            "服务商返回 400 之类的错误，或该渠道不支持请求中的某项设置或某类内容。",
        ),
        advice=Phrase(
            "Remove or correct what the error names, such as an option, a reasoning level or an "
            "image that this model does not take. If a new session works with the same settings, "
            "the fault is in the old one's history, so go on in the new one.",
            "去掉或改正报错指出的内容，例如该模型不支持的参数、推理强度或图片。"
            "如果同样的设置在新会话里正常，问题就出在旧会话的历史上，请改用新会话。",
        ),
        verification=Phrase(
            "Done when the provider accepts the next request.",
            "服务商接受了下一个请求，即为完成。",
        ),
    ),
    Cause(
        name="provider-not-found",
        codes=("turn_failed",),
        kind="check_resource",
        fixer="user",
        title=Phrase(
            "The configured model or endpoint was not found",
            "找不到所配置的模型或接口",
        ),
        meaning=Phrase(
            "The provider answered 404, or the harness knows no such model or route.",
            "服务商返回 404，或智能体程序不认识这个模型或渠道。",
        ),
        advice=Phrase(
            "Check the model's name against the provider's list, and the base URL and API style "
            "against its documentation. Check that the account may use this model.",
            "对照服务商的模型列表核对模型名，对照其文档核对接口地址和 API 类型，"
            "并确认账号有权使用该模型。",
        ),
        verification=Phrase(
            "Done when a test prompt to that model gets a reply.",
            "向该模型发送测试消息能收到回复，即为完成。",
        ),
    ),
    Cause(
        name="wrong-base-url",
        refines="provider-not-found",
        codes=("turn_failed",),
        kind="check_resource",
        fixer="user",
        title=Phrase(
            "The provider's base URL likely has a piece of path too many",
            "模型接口地址多半多写了一段路径",
        ),
        meaning=Phrase(
            "A request failed on a URL with a doubled piece, such as `/v1/v1/`. The harness adds "
            "that piece itself.",
            "请求的 URL 中有重复的片段，如 `/v1/v1/`。这一段智能体程序会自动补上。",
        ),
        advice=Phrase(
            "Take the doubled piece, such as `/v1` or `/chat/completions`, off the end of the "
            "configured base URL, then restart the harness.",
            "从配置的接口地址（base URL）末尾去掉重复的那一段，如 `/v1` 或 `/chat/completions`，"
            "然后重启智能体程序。",
        ),
        verification=Phrase(
            "Done when a test prompt gets a reply instead of a 404.",
            "测试消息收到回复，不再返回 404，即为完成。",
        ),
    ),
    Cause(
        name="content-filtered",
        refines="provider-bad-request",
        codes=("turn_failed",),
        kind="review_prior_findings",
        fixer="user",
        title=Phrase(
            "The provider's content filter refused the request",
            "请求被模型服务商的内容审核拒绝",
        ),
        meaning=Phrase(
            "The provider refused the input, or stopped the reply, under its content policy.",
            "服务商依据内容政策拒绝了输入，或中止了回复。",
        ),
        advice=Phrase(
            "Do not resend the same history: it will likely be refused again. Have the user "
            "review the last prompt, file or page that came in. If the task does not need it, go "
            "on in a new session without it; if the refusal looks mistaken, raise it with the "
            "provider.",
            "不要重发同一段历史，多半还会被拒。请用户检查最后加入的提示词、文件或网页："
            "任务用不到它，就开一个不含它的新会话；认为是误判，就向服务商反馈。",
        ),
        verification=Phrase(
            "Done when a request within the provider's policy gets a reply.",
            "符合服务商政策的请求得到回复，即为完成。",
        ),
    ),
    Cause(
        name="empty-response",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="provider",
        title=Phrase(
            "The model returned an empty reply",
            "模型返回了空回复",
        ),
        meaning=Phrase(
            "The provider ended its reply normally, with no text and no tool call.",
            "服务商正常结束了响应，但其中既没有文本也没有工具调用。",
        ),
        advice=Phrase(
            "Ask once more. If the reply is empty again, try a new session, then another route: a "
            "gateway is likely dropping the content.",
            "再请求一次。如果还是空的，先试新会话，再试别的接入渠道，多半是网关把内容丢了。",
        ),
        verification=Phrase(
            "Done when the model replies with text or a tool call.",
            "模型回复了文本或工具调用，即为完成。",
        ),
    ),
    Cause(
        name="stream-cut",
        codes=("turn_failed",),
        kind="check_external_state",
        fixer="provider",
        title=Phrase(
            "The model's reply broke off midway",
            "模型的回复中途断开",
        ),
        meaning=Phrase(
            "The stream ended or became unreadable before the reply was complete.",
            "回复还没结束，响应流就中断或无法解析了。",
        ),
        advice=Phrase(
            "Continue the turn, and treat any half-written tool call as not run. If it recurs, "
            "look for a proxy or gateway that closes long streams, or switch route.",
            "继续本轮，写到一半的工具调用按未执行处理。如果反复出现，"
            "排查是否有代理或网关会切断长连接，或换一个接入渠道。",
        ),
        verification=Phrase(
            "Done when a reply streams to its end.",
            "回复完整传输到结束，即为完成。",
        ),
    ),
    Cause(
        name="retry-pending",
        codes=("model_retry",),
        kind="wait_for_rate_limit",
        fixer="provider",
        title=Phrase(
            "A model request failed and is being retried",
            "模型请求失败，正在自动重试",
        ),
        meaning=Phrase(
            "The log ends in a retry that the harness scheduled. The turn has not failed.",
            "日志停在智能体程序安排的一次重试上，本轮尚未失败。",
        ),
        advice=Phrase(
            "Wait, and do not start the same task a second time. Cancel only if the retries go on "
            "and on; in DSH, the retry mode `always` has no limit.",
            "等待即可，不要把同一个任务再启动一遍。只有迟迟不停时才需要取消；在 DSH 中，"
            "重试模式 `always` 没有次数上限。",
        ),
        verification=Phrase(
            "Done when the model replies, or the turn ends with a final error.",
            "模型给出回复，或本轮以最终的错误结束，即为完成。",
        ),
    ),
)
