"""Codex's own tools, sentences, error codes and id shapes, and what each means."""

import re

from postmortem_lsp.trace import MCP_TOOL, PLUGIN_TOOL, UNKNOWN_TOOL, Action

SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
CALL_ID = re.compile(rf"call_[A-Za-z0-9]{{24}}|exec-{SESSION_ID.pattern}")

_TOOLS: dict[Action, str] = {
    "shell": "shell shell_command exec_command local_shell container.exec unified_exec",
    "read": "read_file view_image read_mcp_resource",
    "search": "grep_files list_dir tool_search list_mcp_resources list_mcp_resource_templates",
    "web": "web_search",
    "change": "apply_patch",
    "delegate": "spawn_agent send_input followup_task",
    "poll": "write_stdin wait wait_agent list_agents",
    "code": "exec js_repl",
    "note": """update_plan request_user_input request_permissions create_goal get_goal update_goal
        close_agent resume_agent interrupt_agent list_agent_models js_repl_reset""",
    "other": "send_message spawn_agents_on_csv report_agent_job_result image_generation",
}
ACTIONS = {name: action for action, names in _TOOLS.items() for name in names.split()}
_OWN_NAMESPACES = ("functions", "collaboration", "multi_agent_v1")


def full_name(name: str, namespace: str | None) -> str:
    """A name that no tool from elsewhere shares with a built-in one."""
    return f"{namespace}.{name}" if namespace and namespace not in _OWN_NAMESPACES else name


def public_tool(name: str) -> str:
    if name in ACTIONS:
        return name
    if not name:
        return UNKNOWN_TOOL
    return MCP_TOOL if "__" in name else PLUGIN_TOOL


def _by_code(causes: dict[str | None, str]) -> dict[str, str | None]:
    return {code: cause for cause, codes in causes.items() for code in codes.split()}


# A code under None is known, but leaves the cause to the status and the message.
PROVIDER_CAUSES = _by_code(
    {
        "context-overflow": "context_window_exceeded",
        "provider-quota": """usage_limit_exceeded session_budget_exceeded
            api_key_spend_limit_exceeded project_spend_limit_exceeded
            organization_spend_limit_exceeded""",
        "provider-rate-limit": "rate_limit_exceeded",
        "provider-server": "server_overloaded internal_server_error policy_capacity_unavailable",
        "provider-not-found": "model_not_found",
        "provider-auth": "unauthorized",
        "provider-bad-request": "bad_request invalid_prompt",
        "content-filtered": "cyber_policy bio_policy misalignment_policy_violation",
        None: """other http_connection_failed response_stream_connection_failed sandbox_error
            response_stream_disconnected response_too_many_failed_attempts inference_hook_denied""",
    }
)
# Errors about something that the user asked for on the side. The turn goes on.
SIDE_ERRORS = ("active_turn_not_steerable", "thread_rollback_failed")
