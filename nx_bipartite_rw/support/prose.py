"""Parts of the sentences of ``methods_text``, in which ``$name`` cites a source."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(words: object) -> str:
    """A user's own words, which cite nothing."""
    return f"“{str(words).replace('$', '$$')}”"
