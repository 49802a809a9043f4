"""Outside data, which lies beside the checkout and not in it. Tests that need it skip without."""

from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
CORPUS = REPOSITORY.parent / "shared" / "corpus"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the outside corpus is absent")
