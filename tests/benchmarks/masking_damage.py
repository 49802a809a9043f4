"""What masking changes in real logs: `python -m tests.benchmarks.masking_damage FOLDER... [-v]`.

Each distinct text of a prompt, reply, call or result counts once, whole. `-v` lists the distinct
masked pieces with their surroundings, unmasked, so that they can be judged.
"""

import sys
from collections import Counter
from pathlib import Path

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.inert import printable
from postmortem_lsp.excerpts.masking import secret_spans
from postmortem_lsp.readers.transcript import Transcript


def texts_in(folder):
    for path in sorted(folder.rglob("*.jsonl*")):
        try:
            transcript = Transcript(path)
        except PostmortemError:
            continue
        for turn in transcript.session.turns:
            results = [call.result for call in turn.calls if call.result]
            for _, text in transcript.texts([*turn.events(), *results]):
                yield printable(text.subject or text.body)


def measure(folder, pieces):
    counts = Counter()
    for text in set(texts_in(folder)):
        hidden = set()
        for start, end in secret_spans(text):
            hidden.update(range(start, end))
            pieces.setdefault(text[start:end], []).append(text[max(0, start - 50) : end + 25])
        counts.update(characters=len(text), masked=len(hidden), lines=text.count("\n") + 1)
        counts["changed"] += len({text.count("\n", 0, position) for position in hidden})
    return counts


if __name__ == "__main__":
    pieces = {}
    for folder in [Path(word) for word in sys.argv[1:] if word != "-v"]:
        counts = measure(folder, pieces)
        print(
            f"{folder.name}: {counts['masked'] / counts['characters']:.3%} of "
            f"{counts['characters']} characters, {counts['changed'] / counts['lines']:.2%} of "
            f"{counts['lines']} lines"
        )
    print(f"{sum(map(len, pieces.values()))} places, {len(pieces)} distinct pieces")
    for piece, places in sorted(pieces.items()) if "-v" in sys.argv else ():
        print(f"{len(places):5}  {piece[:50]!r}  in  {min(places)[:150]!r}")
