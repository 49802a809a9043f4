"""DSH's own tools, error codes and id shapes: the names that may be repeated, and their meaning."""

import re

from postmortem_lsp.trace import MCP_TOOL, PLUGIN_TOOL, UNKNOWN_TOOL, Action

_UUID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
SESSION_ID = re.compile(rf"(?:session-|postmortem-recovery-)?{_UUID}")
CALL_ID = re.compile(r"call_\d\d_[A-Za-z0-9]{20,24}(?::(?:ptc|code):\d{1,6})?")

_TOOLS: dict[Action, str] = {
    "shell": "bash pwsh",
    "read": "read read_image read_mcp_resource session_event_read",
    "search": """glob grep lsp session_search session_trace session_event_search
        session_event_trace list_mcp_resources list_mcp_resource_templates""",
    "web": "web_search web_fetch",
    "change": "write edit str_replace_editor",
    "delegate": "subagent subagent_fork subagent_codex subagent_claude_code spawn_teammate",
    "poll": "job_output job_list list_agents wait_agent terminal_read terminal_list",
    "code": "run_code",
    "note": """todo_write create_goal get_goal update_goal exit_plan_mode ask_user_question skill
        present report structured_output working_directory job_kill interrupt_agent
        list_subagent_models team_task_create team_task_get team_task_list team_task_update""",
    "other": """send_message workflow ralph load_workspace_dependencies create_worktree
        terminal_open terminal_send terminal_signal terminal_close schedule_create schedule_list
        schedule_update schedule_delete cordis_inspect_list cordis_inspect_query cordis_define
        cordis_undefine cordis_run cordis_stop cordis_inspect_self""",
}
ACTIONS = {name: action for action, names in _TOOLS.items() for name in names.split()}


def public_tool(name: str) -> str:
    if name in ACTIONS:
        return name
    if not name:
        return UNKNOWN_TOOL
    return MCP_TOOL if name.startswith("mcp_") else PLUGIN_TOOL


def _by_code(causes: dict[str | None, str]) -> dict[str, str | None]:
    return {code: cause for cause, codes in causes.items() for code in codes.split()}


# A code under None is known, but says nothing that has a cause of its own.
TOOL_CAUSES = _by_code(
    {
        "unknown-tool": "UNKNOWN_TOOL",
        "invalid-args": """INVALID_ARGS INVALID_ARGUMENT SEARCH_INVALID_PATTERN WEB_INVALID_URL
            SCRIPT_PARSE META_INVALID EMPTY_QUESTIONS FS_NOT_REGULAR_FILE""",
        "runtime-killed": "TOOL_OUTCOME_UNKNOWN TOOL_NOT_STARTED",
        "call-aborted": """ABORTED ABORTED_BEFORE_DISPATCH TOOL_ABORTED TOOL_ABORTED_BEFORE_DISPATCH
            FS_ABORTED SEARCH_ABORTED WEB_ABORTED ASK_ABORTED CANCELLED""",
        "timeout": "TOOL_TIMEOUT WEB_FETCH_TIMEOUT",
        "sandbox-unavailable": "SANDBOX_UNAVAILABLE",
        "sandbox-denied": "FS_SANDBOX_DENIED",
        "file-not-found": "FS_NOT_FOUND FS_NOT_DIRECTORY ENOENT",
        "permission-denied": "FS_PERMISSION_DENIED EACCES EPERM",
        "edit-without-read": "FS_NOT_OBSERVED",
        "edit-stale": "FS_STALE_VERSION",
        "edit-no-match": "FS_EDIT_NOT_FOUND",
        "edit-ambiguous": "FS_AMBIGUOUS_EDIT",
        "approval-rejected": "AUTO_REVIEW_DENIED",
        "web-provider-failed": """WEB_PROVIDER_ERROR WEB_PROVIDER_CREDENTIAL_MISSING
            WEB_PROVIDER_UNAVAILABLE WEB_PROVIDER_AMBIGUOUS WEB_PROVIDER_CONFIGURED_MISSING
            WEB_PROVIDER_CONFIGURED_UNAVAILABLE""",
        None: """INVALID_TOOL_OUTPUT UNSUPPORTED_SCHEMA CODE_RUN_FAILED FS_NOT_TEXT FS_TOO_LARGE
            FS_IO_ERROR SEARCH_FAILED SEARCH_RAW_OUTPUT_OVERFLOW WEB_BLOCKED_URL
            WEB_REDIRECT_BLOCKED WEB_FETCH_TOO_LARGE WEB_UNSUPPORTED_CONTENT_TYPE ASK_TIMED_OUT
            NO_PROVIDER BAD_ANSWER BAD_INTENT BAD_TIMEOUT CALLER_NOT_LIVE DELEGATED_CALLER
            NOT_CONTINUABLE NOT_RESUMABLE CONTINUATION_UNAVAILABLE PARENT_UNAVAILABLE
            PRESET_UNAVAILABLE PERSISTENCE_UNAVAILABLE UNSUPPORTED_CAPABILITY UNAUTHORIZED
            DUPLICATE_CHILD DRAINING INPUT_CLOSED AGENT_START NO_SESSION FOREIGN_SESSION
            SEND_ACTIVE NO_BACKEND DUPLICATE_NAME""",
    }
)
PROVIDER_CAUSES = _by_code(
    {
        "provider-auth": "AUTH ACCOUNT_SIGN_IN_REQUIRED ACCOUNT_TOKEN_INVALID",
        "missing-credential": "MISSING_CREDENTIAL INVALID_CREDENTIAL",
        "provider-quota": "QUOTA ACCOUNT_QUOTA",
        "provider-rate-limit": "RATE_LIMIT",
        "provider-server": "SERVER",
        "provider-timeout": "TIMEOUT",
        "stream-cut": "TRANSPORT STREAM_CLOSED MALFORMED_RESPONSE",
        "empty-response": "EMPTY_RESPONSE",
        "context-overflow": "CONTEXT_WINDOW_EXCEEDED",
        "content-filtered": "CONTENT_FILTER",
        "provider-not-found": "NO_ADAPTER UNKNOWN_MODEL",
        "poisoned-history": "INVALID_REPLAY_STATE",
        "provider-bad-request": """INVALID_REQUEST MODEL_UNSUPPORTED UNSUPPORTED_REASONING_EFFORT
            UNSUPPORTED_OPTION INVALID_CONFIG UNSUPPORTED_CONTENT IMAGE_OFFLOAD_REQUIRED""",
        None: """PI_AI_ERROR UNKNOWN ABORTED FILES_API INVALID_RESPONSE REQUEST_EXTENSION
            CLIENT_UPGRADE_REQUIRED""",
    }
)
