"""What is asked of a model, and the JSON body that asks it."""

from typing import Any

from msgspec import Struct

from postmortem_lsp.language import Language
from postmortem_lsp.settings import Server

LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Simplified Chinese"}

# Other endpoints get none of these, since some refuse a field that they do not know.
_THINKING_OFF: dict[Server, dict[str, Any]] = {
    "deepseek": {"thinking": {"type": "disabled"}},
    "ollama": {"reasoning_effort": "none"},
    "llama.cpp": {"chat_template_kwargs": {"enable_thinking": False}},
}
_TAKES_SCHEMAS = ("ollama", "llama.cpp")


class Question(Struct, frozen=True, kw_only=True):
    instructions: str
    material: str
    # The JSON Schema of the answer. It keeps a small model to the form.
    schema: dict[str, Any]
    max_tokens: int


def body_of(question: Question, model: str | None, server: Server) -> dict[str, Any]:
    form: dict[str, Any] = {"type": "json_object"}
    if server in _TAKES_SCHEMAS:
        form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": question.schema}}
    return {
        "model": model,
        "temperature": 0,
        "max_tokens": question.max_tokens,
        "response_format": form,
        **_THINKING_OFF.get(server, {}),
        "messages": [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.material},
        ],
    }


def object_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
