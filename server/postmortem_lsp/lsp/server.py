"""Building the server, and running it on standard input and output."""

import gc
import os
import signal

from postmortem_lsp.lsp.documents import Documents
from postmortem_lsp.lsp.protocol import Connection
from postmortem_lsp.lsp.requests import (
    code_actions,
    code_lenses,
    commands,
    configuration,
    content,
    definition,
    folding,
    hover,
    outline,
    semantic_tokens,
    sessions,
    synchronization,
)

_REQUESTS = (
    *(configuration, synchronization, content, semantic_tokens, hover, code_actions),
    *(code_lenses, commands, outline, folding, definition, sessions),
)


def create_server() -> tuple[Connection, Documents]:
    connection = Connection()
    documents = Documents(connection)
    for module in _REQUESTS:
        module.register(connection, documents)
    return connection, documents


def serve() -> None:
    connection, documents = create_server()

    def clean_up() -> None:
        documents.scratch.clear()
        connection.stop_workers()

    def leave(number: int, _: object) -> None:
        # An orderly exit would wait for the thread that reads standard input.
        clean_up()
        os._exit(128 + number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)
    # The protocol gets streams of its own, which the processes of a scan do not inherit.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Later collections need not walk through the many classes of the protocol.
    gc.freeze()
    try:
        connection.start_io(incoming, outgoing)
    finally:
        clean_up()
