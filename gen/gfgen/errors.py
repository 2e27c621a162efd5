"""The error that every command reports as bad input, and the wording that messages share."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Bad input or usage. Each argument is one finished line for stderr."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def quote(text: object) -> str:
    """Quotes a user's text for a message: on one line, and not too long."""
    shown = repr(text)
    return shown if len(shown) <= 80 else shown[:76] + "...'"


def one_of(words: Iterable[str]) -> str:
    """Gives `'a', 'b' or 'c'`."""
    *others, last = map(quote, words)
    return f"{', '.join(others)} or {last}" if others else last


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """Gives `; did you mean 'x'?` for a near miss, and otherwise nothing."""
    by_folded = {candidate.lower(): candidate for candidate in reversed(list(candidates))}
    close = difflib.get_close_matches(word[:80].lower(), by_folded, n=1, cutoff=0.65)
    return f"; did you mean {quote(by_folded[close[0]])}?" if close else ""
