"""The error that every command reports as bad input, and the wording that messages share."""

import bisect
import difflib
from collections.abc import Iterable

_NEIGHBOURS = 15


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


def _alphabetical_neighbours(word: str, words: Iterable[str]) -> list[str]:
    ordered = sorted(words)
    place = bisect.bisect(ordered, word)
    return ordered[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is a near miss for, if any."""
    by_folded = {candidate.lower(): candidate for candidate in reversed(list(candidates))}
    folded, compared = word[:80].lower(), list(by_folded)
    if len(compared) > 10 * _NEIGHBOURS:
        # Comparing is slow, and a slip leaves the start or the end of a word alone.
        by_ending = _alphabetical_neighbours(folded[::-1], (each[::-1] for each in compared))
        compared = _alphabetical_neighbours(folded, compared) + [each[::-1] for each in by_ending]
    close = difflib.get_close_matches(folded, compared, n=1, cutoff=0.65)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """Gives `; did you mean 'x'?` for a near miss, and otherwise nothing."""
    meant = nearest(word, candidates)
    return f"; did you mean {quote(meant)}?" if meant else ""
