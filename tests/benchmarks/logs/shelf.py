"""The benchmark's logs as files, each made when it is first asked for."""

from tests.benchmarks.logs import dsh_home, long
from tests.support.shared import CORPUS, REPOSITORY

_MB = 1_000_000
# Decoded, as in the outside corpus.
_LARGE_SIZES = {4: 83 * _MB, 0: 24 * _MB}


class Shelf:
    def __init__(self, folder):
        self._folder = folder
        self.has_corpus = (CORPUS / "large").is_dir()
        self.small = REPOSITORY / "server" / "postmortem_lsp" / "demo" / "session.v4.jsonl.zstd"

    def large(self, version=4):
        name = f"long-v{version}.jsonl.zstd"
        if self.has_corpus:
            return self._file(name, (CORPUS / "large" / name).read_bytes)
        return self._file(f"generated-{name}", lambda: long.dsh(_LARGE_SIZES[version], version))

    def tenfold(self):
        large = self.large()
        return self._file(f"tenfold-{large.name}", lambda: long.repeated(large.read_bytes(), 10))

    def of_50_mb(self, build, suffix=".jsonl"):
        return self._file(build.__name__ + suffix, lambda: build(50 * _MB))

    def shaped(self, build, scale):
        return self._file(f"{build.__name__}-{scale}.jsonl.zstd", lambda: build(scale).compressed())

    def sessions(self, count):
        root = self._folder / f"sessions-{count}"
        if not root.exists():
            unfinished = root.with_suffix(".part")
            dsh_home.write_sessions(unfinished, count)
            unfinished.rename(root)
        return root

    def _file(self, name, content):
        """In a folder of its own, since a log's neighbours may be searched for subagents."""
        path = self._folder / name.partition(".")[0] / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content())
        return path
