"""Claude Code's own tools, error codes and id shapes: the names that may be repeated."""

import re

from postmortem_lsp.trace import MCP_TOOL, PLUGIN_TOOL, UNKNOWN_TOOL, Action

AGENT = "claude-code"

SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
AGENT_ID = re.compile(r"a[0-9a-f]{16}|[0-9a-f]{7,8}")
CALL_ID = re.compile(r"toolu_(?:bdrk_|vrtx_)?01[A-Za-z0-9]{22}")

_TOOLS: dict[Action, str] = {
    "shell": "Bash PowerShell",
    "read": "Read NotebookRead ReadMcpResourceTool",
    "search": "Glob Grep LS LSP ListMcpResourcesTool",
    "web": "WebFetch WebSearch",
    "change": "Edit MultiEdit Write NotebookEdit",
    "delegate": "Agent Task",
    "poll": "BashOutput TaskOutput AgentOutputTool",
    "note": """TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate AskUserQuestion
        EnterPlanMode ExitPlanMode exit_plan_mode Skill SlashCommand ToolSearch StructuredOutput
        KillBash KillShell TaskStop SendUserMessage PushNotification ScheduleWakeup CronList""",
    "other": """SendMessage TeamCreate TeamDelete EnterWorktree ExitWorktree CronCreate CronDelete
        Monitor RemoteTrigger Workflow""",
}
ACTIONS = {name: action for action, names in _TOOLS.items() for name in names.split()}

# The codes of Claude Code and of the API, with the cause that each suggests.
PROVIDER_CAUSES = {
    "authentication_failed": "provider-auth",
    "authentication_error": "provider-auth",
    "permission_error": "provider-auth",
    "billing_error": "provider-quota",
    "rate_limit": "provider-rate-limit",
    "rate_limit_error": "provider-rate-limit",
    "invalid_request": "provider-bad-request",
    "invalid_request_error": "provider-bad-request",
    "model_not_found": "provider-not-found",
    "not_found_error": "provider-not-found",
    "request_too_large": "context-overflow",
    "server_error": "provider-server",
    "api_error": "provider-server",
    "overloaded_error": "provider-server",
    "timeout_error": "provider-timeout",
    "max_output_tokens": "max-tokens",
}


def public_tool(name: str) -> str:
    if name in ACTIONS:
        return name
    if not name:
        return UNKNOWN_TOOL
    return MCP_TOOL if name.startswith("mcp__") else PLUGIN_TOOL
