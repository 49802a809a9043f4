"""The secrets that were planted in the recorded runs of the outside corpus."""

import re

PIECE = 7


def planted_secrets(truth):
    return [each for each in truth["canaries"] if not each.startswith("CANARY_")]


def pieces_of(secret):
    """Every stretch of it but a provider's prefix, which masking keeps on purpose."""
    body = re.sub(r"^(AKIA|[a-z]+[-_])", "", secret)
    return {body[start : start + PIECE] for start in range(len(body) - PIECE + 1)}
