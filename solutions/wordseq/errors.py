"""The errors that a user can mend."""


class WordseqError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause."""


class UnknownWordError(WordseqError, LookupError):
    """The word is outside the vocabulary, so it has no id and no vector."""

    def __init__(self, word: str, *, known_as: str | None = None, nor: str = "") -> None:
        advice = f"; try {known_as!r}" if known_as else ""
        super().__init__(f"{word!r} is not in the vocabulary{nor and ', nor is '}{nor}{advice}")
