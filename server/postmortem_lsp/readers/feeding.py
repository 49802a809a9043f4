"""From lines to rows for any agent's reader, past whatever cannot be read."""

from postmortem_lsp.logs.rows import ROW_ERRORS, decode_mended
from postmortem_lsp.readers.agent import Agent, Reader


def feed(agent: Agent, reader: Reader, first: int, lines: list[bytes]) -> None:
    decode, take = agent.decode_usual, reader.take
    for number, line in enumerate(lines, first):
        try:
            try:
                row = decode(line)
            except ROW_ERRORS:
                _feed_unusual(agent, reader, number, line)
            else:
                take(number, row)
        except RecursionError:  # nested almost too deep to decode, and too deep to work with
            reader.lose(number)


def _feed_unusual(agent: Agent, reader: Reader, number: int, line: bytes) -> None:
    if line.isspace():
        return
    try:
        row, is_unsendable = agent.decode(line), False
    except ROW_ERRORS:
        row, is_unsendable = decode_mended(agent.decode, line)
    if row is None:
        reader.lose(number)
    else:
        reader.take(number, row, is_unsendable)
