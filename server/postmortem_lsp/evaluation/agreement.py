"""How far two labels for each record agree, beyond what chance would give.

Both measures are undefined, and so None, when every label is the same.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

Ratings = Sequence[tuple[Hashable, Hashable]]


def cohen_kappa(ratings: Ratings) -> float | None:
    """The first label of every pair must be one reviewer's, and the second the other's."""
    firsts, seconds = Counter(a for a, _ in ratings), Counter(b for _, b in ratings)
    by_chance = len(ratings) ** 2 - sum(count * seconds[label] for label, count in firsts.items())
    return 1 - len(ratings) * _disagreements(ratings) / by_chance if by_chance else None


def krippendorff_alpha(ratings: Ratings) -> float | None:
    """For nominal labels. The two reviewers may change from record to record."""
    labels = Counter(label for pair in ratings for label in pair)
    by_chance = labels.total() ** 2 - sum(count**2 for count in labels.values())
    return 1 - (labels.total() - 1) * 2 * _disagreements(ratings) / by_chance if by_chance else None


def _disagreements(ratings: Ratings) -> int:
    return sum(first != second for first, second in ratings)
