"""Codex logs a model's answer item by item. This gathers the items into replies and steps."""

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.codex import rows
from postmortem_lsp.readers.codex.cursor import Cursor
from postmortem_lsp.trace import Reply


class Steps:
    def __init__(self, cursor: Cursor) -> None:
        self._at = cursor
        # The reply that more items may still join.
        self._reply: Reply | None = None
        # Its text, as long as it has no call.
        self._text = ""
        self._total: rows.Usage | None = None
        # Some versions log the usage of a request before its answer.
        self._early_usage: rows.Usage | None = None

    def start_turn(self) -> None:
        self.close()
        self._early_usage = None

    def close(self) -> None:
        """The model is given something new, so what it says next is another step."""
        self._reply, self._text = None, ""

    def reasoned(self) -> None:
        self._current().has_reasoning = True

    def called(self) -> None:
        reply = self._current()
        if not reply.has_calls:
            reply.has_calls, reply.wording, self._text = True, None, ""

    def said(self, text: str) -> Reply:
        has_text = bool(text) and not text.isspace()
        if has_text and self._text:
            self.close()
        reply, at = self._current(), self._at
        if has_text and not reply.has_text:
            reply.line, reply.seq, reply.timestamp = at.line, at.seq, at.timestamp
            facts.describe_reply(reply, text)
            self._text = "" if reply.has_calls else text
        return reply

    def compacted(self, summary: object) -> None:
        """The summary is logged like an answer to the user, which it is not."""
        if self._text and isinstance(summary, str) and summary.endswith(self._text):
            turn = self._at.turn
            turn.replies.pop()
            turn.step -= 1
            self._text = ""
        self.start_turn()

    def counted(self, info: rows.TokenInfo) -> None:
        usage, total = info.last_token_usage, info.total_token_usage or info.last_token_usage
        # The last count is logged again whenever the rate limits are.
        if usage is None or total == self._total or not usage.input_tokens:
            return
        self._total = total
        replies = self._at.turn.replies
        if replies and not replies[-1].input_tokens:
            _charge(replies[-1], usage)
        else:
            self._early_usage = usage

    def finish(self) -> bool:
        """End the turn's last step, and say whether the model answered its last request."""
        if self._early_usage and self._reply is None:
            self._current()  # an answer with nothing in it
        reply = self._reply
        self.close()
        return reply is not None and bool(reply.has_text or reply.input_tokens)

    def _current(self) -> Reply:
        if self._reply is None:
            at = self._at
            turn = at.turn
            turn.step += 1
            self._reply = Reply(line=at.line, step=turn.step, seq=at.seq, timestamp=at.timestamp)
            turn.replies.append(self._reply)
            if self._early_usage:
                _charge(self._reply, self._early_usage)
                self._early_usage = None
        return self._reply


def _charge(reply: Reply, usage: rows.Usage) -> None:
    reply.input_tokens, reply.output_tokens = usage.input_tokens, usage.output_tokens
