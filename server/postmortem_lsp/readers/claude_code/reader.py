"""From the lines of a Claude Code log to a trace: which conversation each row belongs to."""

from postmortem_lsp.readers import facts
from postmortem_lsp.readers.claude_code import names, rows
from postmortem_lsp.readers.claude_code.conversation import Conversation
from postmortem_lsp.readers.claude_code.texts import DIRECTORY
from postmortem_lsp.signals.digests import shareable_id
from postmortem_lsp.trace import Event, Session

# From the least to the most fitting.
_TITLES = ("summary", "ai-title", "custom-title")


class ClaudeCodeReader:
    def __init__(self) -> None:
        self.session = Session(agent=names.AGENT)
        self._main = Conversation(self.session)
        # The conversation of each row so far, by its uuid, and of each subagent, by its id.
        self._owners: dict[str, Conversation] = {}
        self._agents: dict[str, Conversation] = {}
        self._session_ids: set[str] = set()
        self._title_rank = 0

    def lose(self, number: int) -> None:
        facts.note_damage(self.session, number)

    def take(self, number: int, row: rows.Row, is_unsendable: bool = False) -> None:
        if row.type in _TITLES:
            self._title(number, row)
        elif row.uuid not in self._owners and (row.uuid or row.type in rows.MESSAGE_TYPES):
            self._hand_on(number, row, is_unsendable)

    def _hand_on(self, number: int, row: rows.Row, is_unsendable: bool) -> None:
        conversation = self._sidechain(row) if row.is_sidechain else self._main
        if row.session_id not in self._session_ids and not row.is_sidechain:
            self._identify(row)
        if row.uuid:
            self._owners[row.uuid] = conversation
        if row.forked_from and not row.is_sidechain:
            self.session.parent = shareable_id(row.forked_from.session_id, names.SESSION_ID)
            self.session.directory = self.session.directory or Event(line=number, part=DIRECTORY)
            return
        if row.message is None and row.type in rows.MESSAGE_TYPES:
            facts.note_damage(conversation.session, number)
            return
        is_first = conversation is not self._main and not conversation.session.turns
        conversation.take(number, row)
        if turn := conversation.turns.latest:
            if is_first and turn.prompts:
                self._main.calls.child_began(conversation.session.id, turn.prompts[0].digest)
            if is_unsendable and row.type == "user":
                turn.unsendable.append(Event(line=number, step=turn.step))

    def _identify(self, row: rows.Row) -> None:
        session = self.session
        if not row.session_id or session.is_subagent:
            return
        # A resumed session can start with a copy of the old one, still under the old id.
        is_resumed = self._session_ids and row.parent_uuid in self._owners
        if is_resumed:
            session.parent = session.id
            self._main.drop_inherited()
            session.inline_children.clear()
        if is_resumed or not session.turns:
            session.id = shareable_id(row.session_id, names.SESSION_ID)
        self._session_ids.add(row.session_id)

    def _sidechain(self, row: rows.Row) -> Conversation:
        known = self._agents.get(row.agent_id) or self._owners.get(row.parent_uuid or "")
        if known and (known is not self._main or self.session.is_subagent):
            return known
        conversation = self._main
        if self._owners or not row.agent_id:
            conversation = Conversation(Session(agent=names.AGENT))
            self.session.inline_children.append(conversation.session)
        if row.agent_id:
            self._agents[row.agent_id] = conversation
        child = conversation.session
        child.id = shareable_id(row.agent_id or row.uuid, names.AGENT_ID)
        child.parent, child.is_subagent = shareable_id(row.session_id, names.SESSION_ID), True
        return conversation

    def _title(self, number: int, row: rows.Row) -> None:
        # A log often starts with summaries of other sessions.
        if row.type == "summary" and row.leaf_uuid not in self._owners:
            return
        if (rank := _TITLES.index(row.type)) >= self._title_rank:
            self._title_rank, self.session.title = rank, Event(line=number)
