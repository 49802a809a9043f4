"""The DSH runtime, driven through its SDK for the length of one attempt."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from deepseek_harness import DeepSeekHarness  # type: ignore[import-untyped]
from deepseek_harness.errors import HarnessError, JsonRpcError  # type: ignore[import-untyped]
from msgspec import Struct
from pydantic import BaseModel

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts import snippets
from postmortem_lsp.language import Phrase
from postmortem_lsp.readers.dsh.setup import SANDBOXES
from postmortem_lsp.recovery.proposal import Proposal

_PATCH = [
    # Sends the session's log along with each model request.
    {"id": "session-log-deepseek", "disabled": True},
    # Would move an older DSH's settings.yaml into the sdk profile, and so take it from its owner.
    {"id": "settings", "disabled": True},
    {"insert": [{"id": "postmortem-link", "name": str(Path(__file__).with_name("link.mjs"))}]},
]
_START_SECONDS = 60
_SHUTDOWN_SECONDS = 10
_POLL_SECONDS = 0.2

_UNKNOWN_PROVIDER = Phrase(
    "the session's provider is not set up in the sdk profile of your DSH home",
    "你的 DSH 主目录的 sdk profile 中没有配置该会话所用的服务商",
)
_NOT_STARTED = Phrase("DSH could not start the new session", "DSH 未能启动新会话")


class StartError(PostmortemError):
    def __init__(self, said: str) -> None:
        super().__init__(_UNKNOWN_PROVIDER if "no adapter registered" in said else _NOT_STARTED)
        # DSH's own words, masked. They may hold paths, so they are no part of the message.
        self.excerpt = snippets.head(said, 8)


class Link(Struct, frozen=True):
    log: str = ""
    sandbox: str = ""
    error: str | None = None


class Runtime:
    def __init__(self, proposal: Proposal, session_id: str, folder: Path) -> None:
        self._proposal, self._id, self._folder = proposal, session_id, folder
        (patch := folder / "patch.yml").write_text(json.dumps(_PATCH, ensure_ascii=False), "utf-8")
        self._dsh = DeepSeekHarness(
            provider=proposal.provider,
            model=proposal.model,
            reasoning_effort=proposal.reasoning_effort,
            max_tokens=proposal.max_tokens,
            cwd=str(proposal.directory),
            # DSH loads the .env of the directory it starts in, and a log must not choose that.
            runtime_cwd=str(folder),
            dsh_home=str(proposal.dsh_home),
            patches=(str(patch),),
            initialize_timeout_seconds=_START_SECONDS,
            shutdown_timeout_seconds=_SHUTDOWN_SECONDS,
        )

    def start(self) -> None:
        """Also has DSH check the provider and model, before there is a session to leave behind."""
        with _starting():
            self._dsh.start()

    def link(self) -> Link:
        """Creates the session, still empty."""
        proposal, answer = self._proposal, self._folder / "answer.json"
        session = {
            "sessionId": self._id,
            "meta": {"cwd": str(proposal.directory), "parentSession": proposal.parent},
            "agentOptions": {"provider": proposal.provider, "model": proposal.model},
        }
        allowed = SANDBOXES[: SANDBOXES.index(proposal.sandbox) + 1]
        request = {"session": session, "allowed": allowed, "mayAsk": proposal.may_ask}
        deadline = time.monotonic() + _START_SECONDS
        with _starting(), self._dsh.client.subscribe_notifications() as notifications:
            (draft := self._folder / "request.tmp").write_bytes(msgspec.json.encode(request))
            draft.replace(self._folder / "request.json")
            while not answer.exists():
                if time.monotonic() > deadline:
                    raise TimeoutError("the plugin that links the session did not answer")
                notifications.drain(lambda _: None)  # raises if the runtime has gone
                time.sleep(_POLL_SECONDS / 10)
            link = msgspec.json.decode(answer.read_bytes(), type=Link)
        if link.error is not None:
            raise StartError(link.error)
        return link

    def work(self, meanwhile: Callable[[], object], is_stopped: Callable[[], bool]) -> bool:
        """Sends the prompt, and says whether the agent and its subagents came to rest."""
        client, prompt = self._dsh.client, self._proposal.handoff.prompt
        with _starting():
            self._dsh.resume_session(self._id)
            if is_stopped():
                return False
            client.session_prompt(self._id, [{"type": "text", "text": prompt}])
        # The SDK's own `run` returns while subagents still work, and cannot be stopped.
        waiter = ThreadPoolExecutor(1)
        idle = waiter.submit(
            client.request, "session/wait", {"sessionId": self._id}, response_model=_Nothing
        )
        waiter.shutdown(wait=False)
        while not wait([idle], _POLL_SECONDS).done:
            if is_stopped():
                return False
            meanwhile()
        # A failed turn comes back as an error too, but that is for its log to tell.
        return isinstance(idle.exception(), JsonRpcError | None) and not is_stopped()

    def close(self) -> None:
        """DSH ends an open turn, stops its commands and completes the log before it exits."""
        self._dsh.close()


class _Nothing(BaseModel):
    pass


@contextmanager
def runtime_for(proposal: Proposal, session_id: str) -> Iterator[Runtime]:
    with TemporaryDirectory(prefix="postmortem-", ignore_cleanup_errors=True) as folder:
        runtime = Runtime(proposal, session_id, Path(folder))
        try:
            runtime.start()
            yield runtime
        finally:
            runtime.close()


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except (HarnessError, OSError, ValueError) as error:
        raise StartError(str(error)) from error
