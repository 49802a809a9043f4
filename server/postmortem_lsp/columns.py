"""Text in aligned columns, where a Chinese character takes two."""


def display_width(text: str) -> int:
    """The columns that printable text takes in a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Slow to import, and most text is ASCII.

    width: int = wcswidth(text)
    return width if width >= 0 else len(text)


def pad(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))
