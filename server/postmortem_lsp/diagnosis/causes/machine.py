"""What the machine and the network around a command failed to provide."""

from postmortem_lsp.diagnosis.causes.cause import Cause
from postmortem_lsp.language import Phrase

CAUSES = (
    Cause(
        name="network-failure",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="user",
        title=Phrase(
            "{subject} failed on a network request",
            "{subject} 的网络请求失败",
        ),
        meaning=Phrase(
            "A name lookup, a connection, a TLS handshake or a download failed.",
            "域名解析、建立连接、TLS 握手或下载失败。",
        ),
        advice=Phrase(
            "Check the address, the proxy settings and, for a local service, that it is running; "
            "leave certificate checks on. If the sandbox blocks the network, ask the user for "
            "access. On Windows, `SEC_E_NO_CREDENTIALS` likely comes from DSH's sandbox, not from "
            "the server.",
            "检查地址和代理设置，本地服务还要确认它已启动；不要关闭证书校验。如果是沙箱禁止联网，"
            "请向用户申请。Windows 上的 `SEC_E_NO_CREDENTIALS` 多半是 DSH 沙箱造成的，"
            "与服务器无关。",
        ),
        verification=Phrase(
            "Done when the same request succeeds from the agent's environment.",
            "同一个请求在智能体的环境中能够成功，即为完成。",
        ),
    ),
    Cause(
        name="not-logged-in",
        codes=("tool_error",),
        kind="correct_credential",
        fixer="user",
        title=Phrase(
            "{subject} was refused for want of a valid login",
            "{subject} 因未登录或登录失效被拒绝",
        ),
        meaning=Phrase(
            "A tool such as git, gh, npm or docker had no credentials that the remote service "
            "accepts.",
            "git、gh、npm、docker 等工具没有远端服务认可的凭据。",
        ),
        advice=Phrase(
            "Have the user log in from their own terminal (`gh auth login`, `npm login`, `docker "
            "login` or an SSH key), and check that the account has access. Do not search for "
            "credentials or paste a token into the chat.",
            "请用户在自己的终端里登录（`gh auth login`、`npm login`、"
            "`docker login` 或配置 SSH 密钥），并确认该账号有访问权限。不要四处翻找凭据，"
            "也不要把令牌贴进对话。",
        ),
        verification=Phrase(
            "Done when the same command is accepted by the remote service.",
            "同一条命令通过远端服务的认证，即为完成。",
        ),
    ),
    Cause(
        name="port-in-use",
        codes=("tool_error",),
        kind="check_external_state",
        fixer="agent",
        title=Phrase(
            "{subject} needs a port that is already in use",
            "{subject} 要用的端口已被占用",
        ),
        meaning=Phrase(
            "A server could not listen because another process holds its port.",
            "端口被别的进程占着，服务无法监听。",
        ),
        advice=Phrase(
            "Find what holds the port (`ss -ltnp`, `lsof -i` or `netstat -ano`); it is likely an "
            "earlier run of the same server. Reuse it or pick a free port, and stop it only if "
            "you started it.",
            "查一下是谁占着端口（`ss -ltnp`、`lsof -i` 或 `netstat -ano`），"
            "多半是之前启动的同一个服务。可以直接复用，或换个空闲端口；"
            "只有自己启动的进程才可以停掉。",
        ),
        verification=Phrase(
            "Done when the server starts and answers on its port.",
            "服务成功启动并能在端口上响应，即为完成。",
        ),
    ),
    Cause(
        name="disk-full",
        codes=("tool_error",),
        kind="check_resource",
        fixer="user",
        title=Phrase(
            "{subject} ran out of disk space",
            "{subject} 遇到磁盘空间不足",
        ),
        meaning=Phrase(
            "A write failed because a disk or a quota was full.",
            "磁盘或配额已满，写入失败。",
        ),
        advice=Phrase(
            "Find the full volume with `df -h` and `df -i`, including the temporary folder's. "
            "Free space, asking the user before you delete anything that you did not create, and "
            "check for files left half-written.",
            "用 `df -h` 和 `df -i` 找出写满的分区，别漏了临时目录。"
            "腾出空间（删除不是自己生成的文件前先问用户），再检查有没有写到一半的文件。",
        ),
        verification=Phrase(
            "Done when the volume has room and the same write succeeds.",
            "分区有了空间，同一次写入成功，即为完成。",
        ),
    ),
    Cause(
        name="web-provider-failed",
        codes=("tool_error",),
        kind="correct_credential",
        fixer="user",
        title=Phrase(
            "{subject} got an error from its web search backend",
            "{subject} 的联网搜索后端出错",
        ),
        meaning=Phrase(
            "The service behind web search or fetch failed or is not set up. It has its own key "
            "and balance, so it can fail while the model works.",
            "联网搜索或抓取所用的服务出错或尚未配置。它的密钥和余额是独立的，"
            "所以模型正常时它也可能失败。",
        ),
        advice=Phrase(
            "Check the search provider's own key, balance and endpoint; rewording the query will "
            "not help. Until it works, say which facts could not be looked up.",
            "检查搜索服务自己的密钥、余额和接口地址，换搜索词没有用。恢复之前，"
            "请说明哪些信息未能查证。",
        ),
        verification=Phrase(
            "Done when a web search returns results.",
            "联网搜索能返回结果，即为完成。",
        ),
    ),
)
